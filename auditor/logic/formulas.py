"""The formulas of the logic. Equal ones are one object, and every operation is total: 1/0 is 0.

Numbers are kept multiplied out, and sums are split by linearity, so formulas that differ by such algebra are equal.
A bound variable is its distance from its binder, so nothing that is put into a formula can be captured.
"""

import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import count
from typing import Any, NoReturn, TypeAlias, Union, final
from weakref import WeakValueDictionary

from auditor.errors import DeclarationError
from auditor.numbers.exact import typed
from auditor.terms.operators import Declined

MOST_PRODUCTS = 20_000

REAL, INTEGER, TRUTH, HISTORY = "real", "integer", "truth", "history"
Sort: TypeAlias = "str | tuple[Sort, ...]"
"""A function's sort lists those of its arguments, and then that of its value."""
Like: TypeAlias = Union["Formula", int, float, str, Fraction]

# The sorts of each operator's operands, and then of its value.
SIGNATURES: dict[str, tuple[Sort, ...]] = {
    **dict.fromkeys(["inv", "exp", "log", "sqrt"], (REAL, REAL)),
    **dict.fromkeys(["min", "max"], (REAL, REAL, REAL)),
    **dict.fromkeys(["nonnegative", "positive", "zero"], (REAL, TRUTH)),
    "pi": (REAL,),
    "floor": (REAL, INTEGER),
    "indicator": (TRUTH, INTEGER),
    "not": (TRUTH, TRUTH),
    "implies": (TRUTH, TRUTH, TRUTH),
    "sum": ((INTEGER, REAL), INTEGER, REAL),
    "same": (HISTORY, HISTORY, TRUTH),
    "empty": (HISTORY,),
    "length": (HISTORY, INTEGER),
    "entry": (HISTORY, INTEGER, INTEGER),
    "prefix": (HISTORY, INTEGER, HISTORY),
    "extend": (HISTORY, INTEGER, HISTORY),
}
_CACHED = 1 << 17


@final
@dataclass(frozen=True, eq=False, repr=False)
class Formula:
    """``loose`` has a bit for each variable that is bound outside. ``key`` orders formulas, alike in every process."""

    op: str
    args: tuple["Formula", ...]
    value: Any
    sort: Sort
    free: frozenset["Formula"]
    loose: int
    key: int

    def __add__(self, other: Like) -> "Formula":
        return polynomial([*summands(self), *summands(lift(other))])

    def __mul__(self, other: Like) -> "Formula":
        left, right = list(summands(self)), list(summands(lift(other)))
        if len(left) * len(right) > MOST_PRODUCTS:
            raise Declined("a product with so many terms")
        return polynomial((_times(m, n), a * b) for m, a in left for n, b in right)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Formula":
        return self * -1

    def __sub__(self, other: Like) -> "Formula":
        return self + -lift(other)

    def __rsub__(self, other: Like) -> "Formula":
        return -self + other

    def __truediv__(self, other: Like) -> "Formula":
        return self * apply("inv", other)

    def __rtruediv__(self, other: Like) -> "Formula":
        return lift(other) / self

    def __pow__(self, power: int) -> "Formula":
        return reduce(Formula.__mul__ if power >= 0 else Formula.__truediv__, [self] * abs(power), ONE)

    def __abs__(self) -> "Formula":
        return apply("max", self, -self)

    def __le__(self, other: Like) -> "Formula":
        return apply("nonnegative", other - self)

    def __lt__(self, other: Like) -> "Formula":
        return apply("positive", other - self)

    def __ge__(self, other: Like) -> "Formula":
        return lift(other) <= self

    def __gt__(self, other: Like) -> "Formula":
        return lift(other) < self

    def equals(self, other: Like) -> "Formula":
        return apply("same", self, other) if self.sort == HISTORY else apply("zero", self - other)

    def __invert__(self) -> "Formula":
        return apply("not", self)

    def __and__(self, other: "Formula") -> "Formula":
        return conjunction([self, other])

    def __or__(self, other: "Formula") -> "Formula":
        return ~(~self & ~other)

    def __rshift__(self, other: "Formula") -> "Formula":
        return apply("implies", self, other)

    def __call__(self, *operands: Like) -> "Formula":
        args = _checked(self.sort, tuple(map(lift, operands)))
        return (
            _moved(self.args[0], 0, args, 0) if self.op == "function" else _make("call", (self, *args), self.sort[-1])
        )

    def __bool__(self) -> NoReturn:
        raise DeclarationError("Python cannot say whether a formula is true; write x.equals(y), &, | and ~")


_INTERNED: WeakValueDictionary[tuple[Any, ...], Formula] = WeakValueDictionary()
_UNUSED = count()


def _make(op: str, args: tuple[Formula, ...], sort: Sort, value: Any = None) -> Formula:
    if (found := _INTERNED.get(name := (op, value, sort, args))) is None:
        loose = reduce(int.__or__, (arg.loose for arg in args), 1 << value if op == "bound" else 0)
        free = frozenset[Formula]().union(*(arg.free for arg in args))
        key = hash((zlib.crc32(f"{op}{value}{sort}".encode()), *(arg.key for arg in args)))
        loose >>= len(sort) - 1 if op == "function" else 0
        found = _INTERNED[name] = Formula(op, args, value, sort, free, loose, key)
        if op == "variable":
            object.__setattr__(found, "free", frozenset([found]))
    return found


def fits(sort: Sort, wanted: Sort) -> bool:
    if isinstance(sort, tuple) and isinstance(wanted, tuple):
        return sort[:-1] == wanted[:-1] and fits(sort[-1], wanted[-1])
    return sort == wanted or (sort, wanted) == (INTEGER, REAL)


def _checked(signature: Sort, args: tuple[Formula, ...]) -> tuple[Formula, ...]:
    if isinstance(signature, str) or len(args) != len(signature) - 1 or not all(map(fits, _sorts(args), signature)):
        raise DeclarationError(
            f"{_sorts(args)} was given where {signature[:-1] if isinstance(signature, tuple) else 'nothing'} is needed"
        )
    return args


def _sorts(args: Iterable[Formula]) -> tuple[Sort, ...]:
    return tuple(arg.sort for arg in args)


def variable(name: str, sort: Sort = REAL, origin: str = "") -> Formula:
    """Variables of one name differ if their ``origin`` does."""
    return _make("variable", (), sort, (name, origin))


def lift(value: Like) -> Formula:
    return value if isinstance(value, Formula) else polynomial([(ONE, value if type(value) is int else typed(value))])


def summands(number: Formula) -> Iterable[tuple[Formula, Any]]:
    """Each monomial, with its coefficient."""
    if number.sort not in (REAL, INTEGER):
        raise DeclarationError(f"a formula of the sort {number.sort} stands where a number is needed")
    return zip(number.args, number.value, strict=True) if number.op == "polynomial" else [(number, 1)]


def factors(monomial: Formula) -> tuple[Formula, ...]:
    return monomial.args if monomial.op == "product" else (monomial,)


def constant(number: Formula) -> Fraction | None:
    parts = dict(summands(number))
    return Fraction(parts.get(ONE, 0)) if parts.keys() <= {ONE} else None


def polynomial(parts: Iterable[tuple[Formula, Any]]) -> Formula:
    added: dict[Formula, Any] = {}
    for monomial, coefficient in parts:
        added[monomial] = added.get(monomial, 0) + coefficient
    args = _ordered(each for each in added if added[each])
    coefficients = tuple(int(c) if (c := added[each]).denominator == 1 else c for each in args)
    is_whole = REAL not in _sorts(args) and all(isinstance(each, int) for each in coefficients)
    return args[0] if coefficients == (1,) else _make("polynomial", args, INTEGER if is_whole else REAL, coefficients)


def _ordered(args: Iterable[Formula]) -> tuple[Formula, ...]:
    return tuple(sorted(args, key=lambda each: each.key))


@lru_cache(_CACHED)
def _times(left: Formula, right: Formula) -> Formula:
    again = (each for each in factors(right) if each.op != "indicator" or each not in factors(left))
    args = _ordered([*factors(left), *again])
    return args[0] if len(args) == 1 else _make("product", args, REAL if REAL in _sorts(args) else INTEGER)


def conjunction(parts: Iterable[Formula]) -> Formula:
    args = tuple(dict.fromkeys(each for part in parts for each in conjuncts(part)))
    _checked((TRUTH,) * (len(args) + 1), args)
    return FALSE if FALSE in args else args[0] if len(args) == 1 else _make("and", args, TRUTH)


def conjuncts(statement: Formula) -> tuple[Formula, ...]:
    return statement.args if statement.op == "and" else (statement,)


def apply(op: str, *operands: Like) -> Formula:
    args, sort = _checked(SIGNATURES[op], tuple(map(lift, operands))), SIGNATURES[op][-1]
    if op in ("nonnegative", "positive", "zero") and (value := constant(args[0])) is not None:
        return TRUE if {"nonnegative": value >= 0, "positive": value > 0, "zero": value == 0}[op] else FALSE
    match op, args:
        case "zero", [number] if next(iter(summands(number)))[1] < 0:
            args = (-number,)
        case "not", [inner] if inner.op == "not":
            return inner.args[0]
        case "implies", [premise, conclusion] if premise in (TRUE, FALSE):
            return conclusion if premise is TRUE else TRUE
        case "indicator", [condition] if condition in (TRUE, FALSE):
            return lift(int(condition is TRUE))
        case "min" | "max", _:
            args, sort = _ordered(args), REAL if REAL in _sorts(args) else INTEGER
        case "inv", [number] if len(parts := list(summands(number))) <= 1:
            return sum((_inverse(monomial) * Fraction(1, c) for monomial, c in parts), lift(0))
        case "sum", [term, length]:
            return sum((_sum(monomial, length) * c for monomial, c in summands(term.args[0])), lift(0))
    return _make(op, args, sort)


def _inverse(monomial: Formula) -> Formula:
    inverses = (each.args[0] if each.op == "inv" else _make("inv", (each,), REAL) for each in factors(monomial))
    return reduce(Formula.__mul__, inverses, ONE)


def _sum(monomial: Formula, length: Formula) -> Formula:
    """The factors that do not read the index stand before the sum."""
    inner = reduce(_times, (each for each in factors(monomial) if each.loose & 1), ONE)
    outer = reduce(
        Formula.__mul__, (_moved(each, 0, (ONE,), 0) for each in factors(monomial) if not each.loose & 1), ONE
    )
    term = _make("function", (inner,), (INTEGER, inner.sort))
    return outer * (apply("max", length, 0) if inner is ONE else _make("sum", (term, length), inner.sort))


def _bound(distance: int, sort: Sort = INTEGER) -> Formula:
    return _make("bound", (), sort, distance)


def function(sorts: Sequence[Sort], body: Callable[..., Like]) -> Formula:
    variables = [variable("", sort, f"unused {next(_UNUSED)}") for sort in sorts]
    return abstracted(variables, lift(body(*variables)))


def abstracted(variables: Sequence[Formula], body: Formula) -> Formula:
    @lru_cache(None)
    def visit(each: Formula, depth: int) -> Formula:
        if each.free.isdisjoint(variables):
            return each
        return _bound(depth + variables.index(each), each.sort) if each in variables else _descend(each, depth, visit)

    return _make("function", (visit(body, 0),), (*_sorts(variables), body.sort))


def universal(predicate: Formula) -> Formula:
    """That a predicate holds whatever its arguments are."""
    if predicate.op != "function" or predicate.sort[-1] != TRUTH:
        raise DeclarationError("only a relation can hold for all values")
    return _make("all", (predicate,), TRUTH)


def recursion(base: Formula, step: Formula) -> Formula:
    """The f with f(n, *x) = base(*x) for n <= 0, and otherwise step(g, n, *x), where g(*y) is f(n - 1, *y)."""
    own = step.sort[0]
    if not (fits(base.sort, own) and fits(step.sort, (own, INTEGER, *own)) and own[-1] in (REAL, INTEGER)):
        raise DeclarationError("the two parts of a recursion do not fit each other")
    return _make("recursion", (base, step), (INTEGER, *own))


def rebuilt(old: Formula, args: Sequence[Formula]) -> Formula:
    match old.op:
        case "polynomial":
            return polynomial((m, a * b) for arg, a in zip(args, old.value, strict=True) for m, b in summands(arg))
        case "product":
            return reduce(Formula.__mul__, args, ONE)
        case "function":
            return _make("function", tuple(args), (*old.sort[:-1], args[0].sort))
        case "call":
            return args[0](*args[1:])
        case "and":
            return conjunction(args)
        case "all":
            return universal(*args)
    return recursion(*args) if old.op == "recursion" else apply(old.op, *args)


def _descend(old: Formula, depth: int, visit: Callable[[Formula, int], Formula]) -> Formula:
    inside = depth + (len(old.sort) - 1 if old.op == "function" else 0)
    args = tuple(visit(arg, inside) for arg in old.args)
    return old if args == old.args else rebuilt(old, args)


@lru_cache(_CACHED)
def _moved(old: Formula, depth: int, values: tuple[Formula, ...], shift: int) -> Formula:
    """The nearest variables that are bound beyond ``depth`` take these values, and the others move by ``shift``."""
    if not old.loose >> depth:
        return old
    if old.op != "bound":
        return _descend(old, depth, lambda arg, inside: _moved(arg, inside, values, shift))
    if old.value - depth < len(values):
        return _moved(values[old.value - depth], 0, (), depth)
    return _bound(old.value - len(values) + shift, old.sort)


def substitution(replacements: Mapping[Formula, Formula]) -> Callable[[Formula], Formula]:
    """All at once."""
    for old, new in replacements.items():
        if new.loose or old.loose or not fits(new.sort, old.sort):
            raise DeclarationError(f"a formula of the sort {new.sort} cannot stand for one of the sort {old.sort}")
    done = dict(replacements)

    def visit(each: Formula, _: int = 0) -> Formula:
        if each not in done:
            done[each] = _descend(each, 0, visit) if any(old.free <= each.free for old in replacements) else each
        return done[each]

    return visit


def where(condition: Formula, then: Like, otherwise: Like) -> Formula:
    return apply("indicator", condition) * (lift(then) - otherwise) + otherwise


def Min(first: Like, second: Like) -> Formula:
    return apply("min", first, second)


def Max(first: Like, second: Like) -> Formula:
    return apply("max", first, second)


def series(length: Like, term: Callable[[Formula], Like]) -> Formula:
    """The sum from 0 to length - 1."""
    return apply("sum", function([INTEGER], term), length)


def forall(*ranges_and_body: Any) -> Formula:
    """A range is a sort, or a number n for the integers from 0 to n - 1. The body may give a list of relations."""
    *ranges, body = ranges_and_body

    def restricted(*values: Formula) -> Formula:
        within = (between(value, size) for value, size in zip(values, ranges, strict=True) if not isinstance(size, str))
        return conjunction(within) >> (found if isinstance(found := body(*values), Formula) else conjunction(found))

    return (
        universal(function([each if isinstance(each, str) else INTEGER for each in ranges], restricted))
        if ranges
        else restricted()
    )


def between(index: Formula, size: Like) -> Formula:
    return (index >= 0) & (index < size)


ONE, TRUE = _make("product", (), INTEGER), _make("and", (), TRUTH)
FALSE, EMPTY = _make("not", (TRUE,), TRUTH), _make("empty", (), HISTORY)

"""The formulas of the logic, and the normal form in which they are kept.

Three things hold of every formula:

- Equal formulas are one object, so ``is`` compares them.
- It is in normal form. Numbers are multiplied out and sums are split by linearity, so formulas that differ by such
  algebra are equal. Each function here that makes a formula says which identities it uses, and all of them are trusted.
- A bound variable has no name. It is its distance from its binder (a de Bruijn index), so nothing that is put into a
  formula can be captured.

Every operation is total: 1/0 is 0. The normal form of a sum binds a variable, and putting in a value normalises again,
so the two halves of this module call each other.
"""

import math
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache, partial, reduce
from itertools import count
from operator import attrgetter
from typing import Any, NoReturn, TypeAlias, Union, final
from weakref import WeakValueDictionary

from auditor.errors import DeclarationError
from auditor.logic.sorts import HISTORY, INTEGER, REAL, SIGNATURES, TRUTH, Sort, all_in_words, fits, in_words
from auditor.numbers.exact import typed
from auditor.terms.operators import Declined

MOST_PRODUCTS = 20_000
"""Multiplying out one product may give at most so many terms."""
_CACHE_SIZE = 1 << 17

Like: TypeAlias = Union["Formula", int, float, str, Fraction]
"""A formula, or a number that stands for one."""


@final
@dataclass(frozen=True, eq=False, repr=False)
class Formula:
    """An operator with its operands. Make one with Python's operators and the functions of this module.

    Attributes
    ----------
    op, args, value
        An operator of `SIGNATURES` has its operands in ``args``, and no value. The other operators are these:

        - "variable": a free variable. The value is its name and its origin.
        - "bound": a bound variable. The value is its distance from its binder.
        - "product": a monomial, with its factors in order. That of no factors is 1.
        - "polynomial": a sum of monomials in order. The value has their rational coefficients.
        - "and": a conjunction. That of no parts is true.
        - "function": its one operand is its body. Its sort says how many variables it binds.
        - "call": a variable or a recursion, and then the arguments at which it is read.
        - "all": its one operand is a function, which is true at all arguments.
        - "recursion": its base and its step; see `recursion`.
    free
        Its free variables.
    loose
        A bit for each variable that it reads and that is bound outside it. The lowest bit is for the nearest.
    key
        The number by which operands are ordered. It is the same in every process.
    """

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
        return polynomial(
            (_times(left_monomial, right_monomial), left_coefficient * right_coefficient)
            for left_monomial, left_coefficient in left
            for right_monomial, right_coefficient in right
        )

    __radd__ = __add__
    __rmul__ = __mul__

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
        result = ONE
        for _ in range(abs(power)):
            result = result * self if power > 0 else result / self
        return result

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
        """That two numbers, or two histories, are equal."""
        if self.sort == HISTORY:
            return apply("same", self, other)
        return apply("zero", self - other)

    def __invert__(self) -> "Formula":
        return apply("not", self)

    def __and__(self, other: "Formula") -> "Formula":
        return conjunction([self, other])

    def __or__(self, other: "Formula") -> "Formula":
        return ~(~self & ~other)

    def __rshift__(self, other: "Formula") -> "Formula":
        """``p >> q`` says that p implies q."""
        return apply("implies", self, other)

    def __call__(self, *operands: Like) -> "Formula":
        """The value of a function. If it has a body, that is the body with the operands put in."""
        args = tuple(map(lift, operands))
        _check_operands(self.value[0] if self.op == "variable" else "this formula", self.sort, args)
        if self.op == "function":
            return _with_bound_values(self.args[0], 0, args, 0)
        return _make("call", (self, *args), self.sort[-1])

    def __bool__(self) -> NoReturn:
        raise DeclarationError("Python cannot say whether a formula is true; write x.equals(y), &, | and ~")


# Making a formula

_INTERNED: WeakValueDictionary[tuple[Any, ...], Formula] = WeakValueDictionary()


def _make(op: str, args: tuple[Formula, ...], sort: Sort, value: Any = None) -> Formula:
    """The one formula with these parts. The caller has checked their sorts, and put them in normal form."""
    parts = (op, value, sort, args)
    formula = _INTERNED.get(parts)
    if formula is not None:
        return formula
    loose = 1 << value if op == "bound" else 0
    for arg in args:
        loose |= arg.loose
    loose >>= _variables_bound_by(op, sort)
    free = frozenset[Formula]().union(*[arg.free for arg in args])
    key = hash((zlib.crc32(f"{op}{value}{sort}".encode()), *[arg.key for arg in args]))
    formula = _INTERNED[parts] = Formula(op, args, value, sort, free, loose, key)
    if op == "variable":  # it is free in itself, which cannot be said before it exists
        object.__setattr__(formula, "free", frozenset([formula]))
    return formula


def _variables_bound_by(op: str, sort: Sort) -> int:
    return len(sort) - 1 if op == "function" else 0


def _sorts(args: Iterable[Formula]) -> list[Sort]:
    return [arg.sort for arg in args]


def _in_order(args: Iterable[Formula]) -> tuple[Formula, ...]:
    return tuple(sorted(args, key=attrgetter("key")))


def _check_operands(name: str, signature: Sort, args: Sequence[Formula]) -> None:
    given = _sorts(args)
    if isinstance(signature, str):
        raise DeclarationError(f"{name} is {in_words(signature)}, and not a function of {all_in_words(given)}")
    if len(given) != len(signature) - 1 or not all(map(fits, given, signature)):
        raise DeclarationError(f"{name} takes {all_in_words(signature[:-1])}, but was given {all_in_words(given)}")


def variable(name: str, sort: Sort = REAL, origin: str = "") -> Formula:
    """A free variable. Two of one name are different if their sorts or their origins are."""
    return _make("variable", (), sort, (name, origin))


def lift(value: Like) -> Formula:
    """A formula as it is, or a number as a formula. A float must be a short decimal, and stands for that."""
    if isinstance(value, Formula):
        return value
    return polynomial([(ONE, value if type(value) is int else typed(value))])


def apply(op: str, *operands: Like) -> Formula:
    """An operator of `SIGNATURES` at its operands, in normal form."""
    args, signature = tuple(map(lift, operands)), SIGNATURES[op]
    _check_operands(op, signature, args)
    if op in _NORMAL_FORMS:
        return _NORMAL_FORMS[op](*args)
    return _make(op, args, signature[-1])


def composed(op: str, args: Sequence[Formula], coefficients: Any = None) -> Formula:
    """Any operator that binds no variable, at these operands, in normal form. Only a polynomial has coefficients."""
    match op:
        case "polynomial":
            return polynomial(
                (monomial, outer * inner)
                for arg, outer in zip(args, coefficients, strict=True)
                for monomial, inner in summands(arg)
            )
        case "product":
            return math.prod(args, start=ONE)
        case "call":
            return args[0](*args[1:])
        case "and":
            return conjunction(args)
        case "all":
            return universal(*args)
        case "recursion":
            return recursion(*args)
    return apply(op, *args)


# The normal form of numbers


def summands(number: Formula) -> Iterable[tuple[Formula, Any]]:
    """Each monomial of a number, with its coefficient."""
    if number.sort not in (REAL, INTEGER):
        raise DeclarationError(f"{in_words(number.sort)} stands where a number is needed")
    if number.op == "polynomial":
        return zip(number.args, number.value, strict=True)
    return [(number, 1)]


def factors(monomial: Formula) -> tuple[Formula, ...]:
    return monomial.args if monomial.op == "product" else (monomial,)


def constant(number: Formula) -> Fraction | None:
    """The value of a number, if it is a plain rational."""
    coefficients = dict(summands(number))
    return Fraction(coefficients.get(ONE, 0)) if coefficients.keys() <= {ONE} else None


def polynomial(parts: Iterable[tuple[Formula, Any]]) -> Formula:
    """The sum of monomials times rationals. Like monomials are collected, and those that cancel are dropped."""
    collected: dict[Formula, Any] = {}
    for monomial, coefficient in parts:
        collected[monomial] = collected.get(monomial, 0) + coefficient
    monomials = _in_order([monomial for monomial in collected if collected[monomial] != 0])
    coefficients, sort = [], INTEGER
    for monomial in monomials:
        coefficient = collected[monomial]
        is_whole = coefficient.denominator == 1
        coefficients.append(int(coefficient) if is_whole else coefficient)
        if not is_whole or monomial.sort == REAL:
            sort = REAL
    if coefficients == [1]:
        return monomials[0]
    return _make("polynomial", monomials, sort, tuple(coefficients))


def _sort_of_all(numbers: Iterable[Formula]) -> Sort:
    return REAL if REAL in _sorts(numbers) else INTEGER


@lru_cache(_CACHE_SIZE)
def _times(left: Formula, right: Formula) -> Formula:
    """The product of two monomials. An indicator times itself is itself."""
    known = factors(left)
    added = [factor for factor in factors(right) if factor.op != "indicator" or factor not in known]
    args = _in_order([*known, *added])
    return args[0] if len(args) == 1 else _make("product", args, _sort_of_all(args))


def _inverse(number: Formula) -> Formula:
    """1/0 = 0, 1/(x y) = (1/x) (1/y), and 1/(1/x) = x. Since 1/0 is 0, the last two hold at 0 too."""
    parts = list(summands(number))
    if not parts:
        return lift(0)
    if len(parts) > 1:
        return _make("inv", (number,), REAL)
    ((monomial, coefficient),) = parts
    inverse = ONE
    for factor in factors(monomial):
        inverse *= factor.args[0] if factor.op == "inv" else _make("inv", (factor,), REAL)
    return inverse * Fraction(1, coefficient)


def _extreme(op: str, first: Formula, second: Formula) -> Formula:
    """A minimum or a maximum does not depend on the order of its operands."""
    return _make(op, _in_order([first, second]), _sort_of_all([first, second]))


def _indicator(condition: Formula) -> Formula:
    """That of true is 1, and that of false is 0."""
    if condition is TRUE:
        return lift(1)
    if condition is FALSE:
        return lift(0)
    return _make("indicator", (condition,), INTEGER)


def _sum(term: Formula, length: Formula) -> Formula:
    """A sum is linear, so it is split into one for each monomial of its term."""
    if term.op != "function":
        raise DeclarationError("the term of a sum must be written out, as in series(n, lambda i: f(i))")
    (body,) = term.args
    total = lift(0)
    for monomial, coefficient in summands(body):
        total += _sum_of_monomial(monomial, length) * coefficient
    return total


def _sum_of_monomial(monomial: Formula, length: Formula) -> Formula:
    """The factors that do not read the index stand before the sum. A sum of n ones is max(n, 0)."""
    reading = [factor for factor in factors(monomial) if factor.loose & 1]
    others = [factor for factor in factors(monomial) if not factor.loose & 1]
    inside = reduce(_times, reading, ONE)
    # These leave the binder. They do not read its index, so any value for that will do.
    outside = math.prod([_with_bound_values(factor, 0, (ONE,), 0) for factor in others], start=ONE)
    if inside is ONE:
        return outside * apply("max", length, 0)
    term = _make("function", (inside,), (INTEGER, inside.sort))
    return outside * _make("sum", (term, length), inside.sort)


# The normal form of relations


def _truth(holds: bool) -> Formula:
    return TRUE if holds else FALSE


def _nonnegative(number: Formula) -> Formula:
    """This and the next two are decided at once for a plain rational."""
    value = constant(number)
    return _make("nonnegative", (number,), TRUTH) if value is None else _truth(value >= 0)


def _positive(number: Formula) -> Formula:
    value = constant(number)
    return _make("positive", (number,), TRUTH) if value is None else _truth(value > 0)


def _zero(number: Formula) -> Formula:
    """x = 0 and -x = 0 are one formula, whose first coefficient is positive."""
    value = constant(number)
    if value is not None:
        return _truth(value == 0)
    _, first_coefficient = next(iter(summands(number)))
    return _make("zero", (-number if first_coefficient < 0 else number,), TRUTH)


def _negation(statement: Formula) -> Formula:
    """Two negations cancel."""
    return statement.args[0] if statement.op == "not" else _make("not", (statement,), TRUTH)


def _implication(premise: Formula, conclusion: Formula) -> Formula:
    """A true premise is dropped, and a false one implies anything."""
    if premise is TRUE:
        return conclusion
    if premise is FALSE:
        return TRUE
    return _make("implies", (premise, conclusion), TRUTH)


def conjunction(parts: Iterable[Formula]) -> Formula:
    """That all the parts hold. It is flat, has no part twice, and is false if a part is."""
    args = tuple(dict.fromkeys([conjunct for part in parts for conjunct in conjuncts(part)]))
    for arg in args:
        if arg.sort != TRUTH:
            raise DeclarationError(f"{in_words(arg.sort)} stands where a relation is needed")
    if FALSE in args:
        return FALSE
    return args[0] if len(args) == 1 else _make("and", args, TRUTH)


def conjuncts(statement: Formula) -> tuple[Formula, ...]:
    return statement.args if statement.op == "and" else (statement,)


_NORMAL_FORMS: dict[str, Callable[..., Formula]] = {
    "inv": _inverse,
    "min": partial(_extreme, "min"),
    "max": partial(_extreme, "max"),
    "indicator": _indicator,
    "sum": _sum,
    "nonnegative": _nonnegative,
    "positive": _positive,
    "zero": _zero,
    "not": _negation,
    "implies": _implication,
}
"""Any other operator of `SIGNATURES` stays as it is written."""


# Binding variables, and putting in values

_SERIALS = count()


def function(sorts: Sequence[Sort], body: Callable[..., Like]) -> Formula:
    """The function with arguments of these sorts, whose value is what ``body`` makes of them."""
    fresh = [variable("", sort, f"unused {next(_SERIALS)}") for sort in sorts]
    return abstracted(fresh, lift(body(*fresh)))


def abstracted(variables: Sequence[Formula], body: Formula) -> Formula:
    """The body as a function of these free variables. The first of them becomes the nearest bound variable."""

    @cache
    def visit(part: Formula, depth: int) -> Formula:
        if part.free.isdisjoint(variables):
            return part
        if part in variables:
            return _make("bound", (), part.sort, depth + variables.index(part))
        return _with_operands_visited(part, depth, visit)

    return _make("function", (visit(body, 0),), (*_sorts(variables), body.sort))


def universal(predicate: Formula) -> Formula:
    """That a predicate holds whatever its arguments are."""
    if predicate.op != "function" or predicate.sort[-1] != TRUTH:
        raise DeclarationError("only a relation can hold for all values")
    return _make("all", (predicate,), TRUTH)


def recursion(base: Formula, step: Formula) -> Formula:
    """The f with f(n, *x) = base(*x) for n <= 0, and otherwise step(g, n, *x), where g(*y) is f(n - 1, *y).

    The step can read f only at n - 1, so exactly one such f exists, and defining it cannot make the logic inconsistent.
    """
    earlier = step.sort[0]
    if not fits(base.sort, earlier):
        raise DeclarationError(f"the base of a recursion is {in_words(base.sort)}, and must be {in_words(earlier)}")
    if not fits(step.sort, (earlier, INTEGER, *earlier)):
        raise DeclarationError("the step of a recursion must take the recursion, an integer, and the base's arguments")
    if earlier[-1] not in (REAL, INTEGER):
        raise DeclarationError("the value of a recursion must be a number")
    return _make("recursion", (base, step), (INTEGER, *earlier))


def substitution(replacements: Mapping[Formula, Formula]) -> Callable[[Formula], Formula]:
    """The function that puts each new formula in the place of its old one, all at once."""
    for old, new in replacements.items():
        if old.loose or new.loose:
            raise DeclarationError("a formula with a variable that is bound outside it cannot be substituted")
        if not fits(new.sort, old.sort):
            raise DeclarationError(f"{in_words(new.sort)} cannot stand for {in_words(old.sort)}")
    done = dict(replacements)

    def visit(part: Formula, _depth: int = 0) -> Formula:
        if part not in done:
            may_change = any(old.free <= part.free for old in replacements)
            done[part] = _with_operands_visited(part, 0, visit) if may_change else part
        return done[part]

    return visit


@lru_cache(_CACHE_SIZE)
def _with_bound_values(part: Formula, depth: int, values: tuple[Formula, ...], shift: int) -> Formula:
    """A part of a function's body, with values for the function's variables.

    The part stands under ``depth`` variables that are bound inside the body, and those stay. The next ones take the
    values. Those that are bound further out come nearer by the number of values, and then move away by ``shift``.
    """
    if not part.loose >> depth:
        return part
    if part.op != "bound":
        return _with_operands_visited(part, depth, lambda arg, inner: _with_bound_values(arg, inner, values, shift))
    place = part.value - depth
    if place < len(values):  # the value comes under `depth` more binders, so its own loose variables move away
        return _with_bound_values(values[place], 0, (), depth)
    return _make("bound", (), part.sort, part.value - len(values) + shift)


def _with_operands_visited(old: Formula, depth: int, visit: Callable[[Formula, int], Formula]) -> Formula:
    """The same operator at what ``visit`` makes of each operand and of the number of variables bound around it."""
    inner = depth + _variables_bound_by(old.op, old.sort)
    args = tuple([visit(arg, inner) for arg in old.args])
    if args == old.args:
        return old
    if old.op == "function":
        return _make("function", args, (*old.sort[:-1], args[0].sort))
    return composed(old.op, args, old.value)


ONE = _make("product", (), INTEGER)
TRUE = _make("and", (), TRUTH)
FALSE = _make("not", (TRUE,), TRUTH)
EMPTY = _make("empty", (), HISTORY)

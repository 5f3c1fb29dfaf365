"""Expressions: what the user typed, built by Python's operators and never simplified."""

import math
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, partial, reduce
from numbers import Real
from typing import Any, NamedTuple, NoReturn, TypeAlias, final
from weakref import WeakValueDictionary

from auditor.errors import DeclarationError, InputError
from auditor.numbers.exact import Rounded, brief, typed
from auditor.terms import canonical, conversion, printing
from auditor.terms.canonical import MAX_TERMS, SELF, TRUE, Input, Term
from auditor.terms.graphs import reached
from auditor.terms.lowering import canonical_form
from auditor.terms.operators import OPERATORS

Expr: TypeAlias = Any
"""An `Expression`, or a number that stands for one."""

MAX_NESTING = 200

_LONG_CHAIN = 50
"""A sum or a product with so many operands gets its canonical form only when that is needed."""


class Notation(NamedTuple):
    """How a symbol or a definition prints. Reports spell out the definitions that are ``listed``.

    If it ``presumes``, its last operand is a premise of every claim that mentions it. If it ``requires``, that operand
    must follow from what the claim says, and the text tells how to see to that.
    A symbol that ``is_random`` is a random variable, and not a plain vector.
    Messages call a definition by its ``python_name``, if it has one.
    """

    text: str
    latex: str | None = None
    listed: bool = False
    presumes: bool = False
    requires: str = ""
    is_random: bool = False
    python_name: str = ""

    @property
    def is_a_condition(self) -> bool:
        """Whether it presumes or requires something. Such a definition prints as its meaning."""
        return self.presumes or bool(self.requires)


class Compound:
    """A vector, a matrix or a family: no number, but made of them. It has operators of its own."""

    is_a_bound = False
    """Whether a number can be said to equal it, as one can a big-O."""

    def added_over(self, index: Expr, first: Expr, last: Expr) -> Any:
        """Its sum as an index runs from ``first`` to ``last``."""
        raise NotImplementedError


def _binary(op: str, *, reflected: bool = False) -> Callable[["Expression", Expr], "Expression"]:
    """The method by which a Python operator builds this operator of the table."""

    def method(self: "Expression", other: Expr) -> Any:
        if isinstance(other, Compound):
            return NotImplemented
        return apply(op, other, self) if reflected else apply(op, self, other)

    return method


@final
@dataclass(frozen=True, eq=False, repr=False)
class Expression:
    """An operator of the table with its operands, or else a "number", a "symbol" or a "definition".

    The first operand of a definition is what it means, and the others are what it shows. Expressions that were
    typed alike are one object, so they can be the keys of a dict although ``==`` builds a relation.
    """

    op: str
    args: tuple["Expression", ...]
    value: Any
    nesting: int
    size: int

    @cached_property
    def term(self) -> Term:
        """The canonical form."""
        return _term(self.op, self.args, self.value)

    __add__ = _binary("add")
    __sub__ = _binary("sub")
    __rsub__ = _binary("sub", reflected=True)
    __mul__ = _binary("mul")
    __rmul__ = _binary("mul", reflected=True)
    __truediv__ = _binary("div")
    __rtruediv__ = _binary("div", reflected=True)
    __pow__ = _binary("pow")
    __rpow__ = _binary("pow", reflected=True)
    __lt__ = _binary("lt")
    __le__ = _binary("le")
    __gt__ = _binary("gt")
    __ge__ = _binary("ge")
    __and__ = _binary("and")
    __rand__ = _binary("and", reflected=True)
    __or__ = _binary("or")
    __ror__ = _binary("or", reflected=True)
    __hash__ = object.__hash__

    def __radd__(self, other: Expr) -> "Expression":
        # Python's sum starts from a 0 that nobody typed.
        return as_number(self) if type(other) is int and other == 0 else apply("add", other, self)

    def __eq__(self, other: object) -> "Expression":  # type: ignore[override]
        return self._compared("eq", other)

    def __ne__(self, other: object) -> "Expression":  # type: ignore[override]
        return self._compared("ne", other)

    def _compared(self, op: str, other: object) -> "Expression":
        if isinstance(other, Compound) and other.is_a_bound:
            return NotImplemented  # type: ignore[no-any-return]
        if self.term.sort == "truth" and isinstance(other, Expression) and other.term.sort == "truth":
            return apply(op, indicator(self), indicator(other))
        return apply(op, self, other)

    def __neg__(self) -> "Expression":
        return apply("neg", self)

    def __pos__(self) -> "Expression":
        return as_number(self)

    def __abs__(self) -> "Expression":
        return apply("abs", self)

    def __invert__(self) -> "Expression":
        return apply("not", self)

    def __rshift__(self, other: Expr) -> "Expression":
        return apply("or", ~self, other)

    def __floor__(self) -> "Expression":
        return apply("floor", self)

    def __ceil__(self) -> "Expression":
        return defined(Notation("ceil(#1)", r"\left\lceil #1\right\rceil"), -apply("floor", -self), self)

    def __floordiv__(self, other: Expr) -> "Expression":
        return apply("floor", self / other)

    def __rfloordiv__(self, other: Expr) -> "Expression":
        return apply("floor", other / self)

    def __mod__(self, other: Expr) -> "Expression":
        notation = Notation("mod(#*)", r"\operatorname{mod}\left(#*\right)")
        return defined(notation, self - other * (self // other), self, other)

    def __rmod__(self, other: Expr) -> "Expression":
        return expression(other) % self

    def __xor__(self, other: Expr) -> NoReturn:
        raise DeclarationError("^ is not a power in Python; write ** in its place")

    __rxor__ = __xor__

    def __bool__(self) -> NoReturn:
        raise DeclarationError(
            f"Python asked whether {printing.quoted(self)} is true, which only the audit can say; write "
            "[0 < x, x < 1] for 0 < x < 1; &, | and ~ for `and`, `or` and `not`; where(...) for `if`; "
            "and Min and Max for min and max"
        )

    def __float__(self) -> NoReturn:
        raise DeclarationError(
            f"{printing.quoted(self)} went into a function of math, numpy or sympy; use log, exp and sqrt from auditor"
        )

    def __index__(self) -> NoReturn:
        raise DeclarationError(f"Python cannot count up to {printing.quoted(self)}; use series(term, i, first, last)")

    def __array_ufunc__(self, function: Any, method: str, *operands: Any) -> Any:
        """What numpy calls when one of its numbers stands on the left of an operator."""
        if function.__name__ not in _UFUNCS:
            self.__float__()
        return _UFUNCS[function.__name__](*map(expression, operands))

    def __repr__(self) -> str:
        return printing.text(self)

    def _repr_latex_(self) -> str:
        return f"${printing.latex(self)}$"

    def __reduce__(self) -> tuple[Any, ...]:
        return node, (self.op, self.args, self.value)

    def subs(self, old: "Expression | Mapping[Expression, Expr]", new: Expr = None) -> "Expression":
        """With other expressions in place of some, all at once.

        >>> from auditor import reals
        >>> x, y = reals("x y")
        >>> (x / (1 + x)).subs(x, 2 * y)
        2*y/(1 + 2*y)
        """
        pairs = old if isinstance(old, Mapping) else {old: new}
        replacements = {expression(key): expression(value) for key, value in pairs.items()}
        for index in replacements:
            _check_is_written_out(self, index)
        return substituted(self, replacements)

    def diff(self, variable: "Expression") -> "Expression":
        """The derivative, as sympy finds it. It may be defined at more points than the expression is."""
        return from_sympy(to_sympy(self).diff(to_sympy(variable)), *symbols_of(self))

    @cached_property
    def symbols(self) -> frozenset["Expression"]:
        if self.op == "symbol":
            return frozenset([self])
        return frozenset[Expression]().union(*(arg.symbols for arg in self.args))

    @cached_property
    def conditions(self) -> frozenset["Expression"]:
        """The parts of its meaning that presume or require something."""
        if self.op != "definition":
            return frozenset[Expression]().union(*(arg.conditions for arg in self.args))
        inner = self.args[0].conditions
        return inner | {self} if self.value.is_a_condition else inner

    def mentions(self, other: "Expression") -> bool:
        return other in self.symbols if other.op == "symbol" else any(part is other for part in parts(self))


_UFUNCS = {
    "add": operator.add, "subtract": operator.sub, "multiply": operator.mul, "divide": operator.truediv,
    "power": operator.pow, "less": operator.lt, "less_equal": operator.le, "greater": operator.gt,
    "greater_equal": operator.ge, "equal": operator.eq, "not_equal": operator.ne,
}  # fmt: skip
_INTERNED: WeakValueDictionary[tuple[Any, ...], Expression] = WeakValueDictionary()


def node(op: str, args: tuple[Expression, ...] = (), value: Any = None) -> Expression:
    """The one expression with these parts."""
    key = (op, value, *map(id, args))
    found = _INTERNED.get(key)
    if found is None:
        nesting = 1 + max((arg.nesting for arg in args), default=0)
        size = 1 + sum(arg.size for arg in shown_operands(op, args))
        found = _checked(Expression(op, args, value, nesting, size))
        lower(found)  # so that a mistake is reported at the line that makes it
        _INTERNED[key] = found
    return found


def shown_operands(op: str, args: tuple[Expression, ...]) -> tuple[Expression, ...]:
    """The operands that are printed. A definition hides its meaning."""
    return args[1:] if op == "definition" else args


def _extended(chain: Expression, last: Expression) -> Expression:
    """A long sum or product with one operand more.

    Python's sum makes every partial sum on its way, so none of them is sorted until its canonical form is needed.
    """
    args = (*chain.args, as_number(last))
    nesting, size = max(chain.nesting, last.nesting + 1), chain.size + last.size
    return _checked(Expression(chain.op, args, None, nesting, size))


def _checked(made: Expression) -> Expression:
    if made.nesting > MAX_NESTING or made.size > MAX_TERMS:
        raise DeclarationError(f"a formula is past the limit of {MAX_TERMS:,} terms, nested {MAX_NESTING} deep")
    return made


def _term(op: str, args: tuple[Expression, ...], value: Any) -> Term:
    """The canonical form of an expression with these parts. Raises if an operand is of the wrong sort."""
    match op:
        case "number" if isinstance(value[0], bool):
            return TRUE if value[0] else ~TRUE
        case "number":
            return canonical.term(value[0])
        case "symbol":
            return canonical.make("input", value=value[0])
        case "definition":
            return args[0].term
    takes = OPERATORS[op].takes
    for place, arg in enumerate(args):
        if takes[min(place, len(takes) - 1)] == "truth":
            as_relation(arg)
        else:
            as_number(arg)
    return canonical_form(op, tuple(arg.term for arg in args), value)


def apply(op: str, *operands: Expr, value: Any = None) -> Expression:
    """An operator of the table at its operands."""
    args = tuple(map(expression, operands))
    if op in ("add", "mul") and args[0].op == op:  # a + b + c is one sum, however long it gets
        if len(args[0].args) >= _LONG_CHAIN and len(args) == 2:
            return _extended(*args)
        args = (*args[0].args, *args[1:])
    return node(op, args, value)


def expression(value: object) -> Expression:
    """An expression as it is, or a number as an expression. Text is read as a number, and never run."""
    if isinstance(value, Expression):
        return value
    if isinstance(value, bool):
        return node("number", value=(value, str(value)))
    if isinstance(value, Compound):
        raise DeclarationError(f"`{value}` is not one number; take an entry of it, as in z[k], or a norm")
    if not isinstance(value, str | Decimal | Real):
        is_sympy = type(value).__module__.startswith("sympy.")
        fix = "sympy may have rewritten it, so make its symbols with reals(...) or integers(...)"
        raise DeclarationError(f"{brief(value)} is not a formula; {fix if is_sympy else 'use symbols and numbers'}")
    try:
        number = typed(value)
        shown = number if isinstance(value, Rounded) else value
        return node("number", value=(number, "".join(str(shown).split()).removesuffix(".0")))
    except InputError as error:
        if isinstance(value, str) and re.search(r"[<>=*(]|^\W*[a-zA-Z]", value):
            raise DeclarationError(f"{brief(value)} is text; write the formula without quotes, in symbols") from None
        raise DeclarationError(str(error)) from None


def as_number(value: Expr) -> Expression:
    if (found := expression(value)).term.sort == "truth":
        raise DeclarationError(f"{printing.quoted(found)} is true or false, not a number; wrap it in indicator(...)")
    return found


def as_relation(value: Expr) -> Expression:
    if (found := expression(value)).term.sort != "truth":
        raise DeclarationError(
            f"{printing.quoted(found)} is a number, not a relation; compare it with something, "
            "and put each comparison beside & or | in brackets"
        )
    return found


def symbol(of: Input, latex: str | None = None) -> Expression:
    return node("symbol", value=(of, Notation(of.name, latex)))


def defined(notation: Notation, meaning: Expr, *shown: Expr) -> Expression:
    """An expression that has this meaning, and prints in this notation with these operands."""
    return node("definition", tuple(map(expression, (meaning, *shown))), notation)


def presuming(value: Expr, premise: Expr) -> Expression:
    """A value whose premise is added to every claim that mentions it."""
    return defined(Notation("#1", "#1", presumes=True), value, value, premise)


def requiring(value: Expr, premise: Expr, fix: str = "narrow the range of its index") -> Expression:
    """A value that has a meaning only under a premise. A claim that does not ensure the premise is refused."""
    return defined(Notation("#1", "#1", requires=fix), value, value, premise)


def presumed(*roots: Expression) -> list[Expression]:
    """The premises that come with the notions in these."""
    meant = frozenset[Expression]().union(*(root.conditions for root in roots))
    return list(dict.fromkeys(part.args[-1] for part in parts(*roots) if part in meant and part.value.presumes))


def with_index_bound(body: Expression, index: Expression) -> Expression:
    """A binder's body, which now requires what it presumed of the index. No premise can speak of a bound index."""
    while presumptions := [part for part in body.conditions if part.value.presumes and part.args[-1].mentions(index)]:
        body = substituted(body, {part: requiring(part.args[1], part.args[2]) for part in presumptions}, renaming=False)
    return body


def indicator(condition: Expr) -> Expression:
    """1 where a relation holds, and 0 where it fails."""
    return defined(Notation("1{#1}", r"\mathbf{1}\left\{#1\right\}"), apply("where", condition, 1, 0), condition)


def lower(value: Expr) -> Term:
    """The canonical form."""
    return expression(value).term


def name_of(symbol: Expr) -> str:
    """The name of a parameter or a table, given as a symbol or as text."""
    if isinstance(symbol, str):
        return symbol
    if not isinstance(symbol, Expression) or symbol.term.op != "input":
        raise DeclarationError(f"{brief(symbol)} is not a symbol, so it cannot be given a value")
    return str(symbol.term.value.name)


def parts(*roots: Expression, shown_only: bool = False) -> Iterator[Expression]:
    """Every subexpression once, from the outside in. With ``shown_only``, not what a definition hides."""
    return reached(roots, lambda part: shown_operands(part.op, part.args) if shown_only else part.args)


def symbols_of(*roots: Expression) -> list[Expression]:
    return [part for part in parts(*roots) if part.op == "symbol"]


def _check_is_written_out(root: Expression, index: Expression) -> None:
    """Refuses to replace the step, state or action of a table, which does not name them."""
    if index.op != "symbol" or index.term not in (canonical.STEP, canonical.STATE, canonical.ACTION):
        return
    for part in parts(root):
        is_a_table = part.op in ("symbol", "backward", "forward", "each_step") and part is not index
        if is_a_table and part.term.axes & index.term.axes:
            raise DeclarationError(
                f"subs cannot choose an entry of the tables in {printing.quoted(root)}; "
                "restrict the claim with `given`, as in given=action == 0, or use in_state(...)"
            )


def substituted(
    root: Expression, replacements: Mapping[Expression, Expression], *, renaming: bool = True
) -> Expression:
    """With each part replaced where it is written. Without ``renaming``, that is so under a binder too."""
    done = dict(replacements)
    are_symbols = all(old.op == "symbol" for old in replacements)

    def visit(part: Expression) -> Expression:
        if are_symbols and part.symbols.isdisjoint(replacements):
            return part
        if part not in done:
            if part.op in ("backward", "forward") and any(old.term is SELF for old in replacements):
                args = part.args  # it binds its own reference to itself
            elif part.op == "series" and renaming:
                args = (*inside(*part.args[:2]), *map(visit, part.args[2:]))
            else:
                args = tuple(map(visit, part.args))
            done[part] = node(part.op, args, part.value)
        return done[part]

    def inside(body: Expression, index: Expression) -> tuple[Expression, Expression]:
        """A binder's body and index. The index is not replaced, and is renamed if a replacement mentions it."""
        kept = {old: new for old, new in replacements.items() if not old.mentions(index) and body.mentions(old)}
        fresh = index
        if any(new.mentions(index) for new in kept.values()):
            while any(formula.mentions(fresh) for formula in (body, *kept.values())):
                fresh = symbol(Input(f"{fresh}'", sort="integer", own=True))
        return substituted(body, kept if fresh is index else {**kept, index: fresh}), fresh

    return visit(root)


def to_sympy(formula: Expr) -> Any:
    """A formula about numbers as one of sympy's, with every name spelled out. A table counts as one symbol."""
    return conversion.term_to_sympy(lower(formula))


def from_sympy(formula: Any, *known: Expression) -> Expression:
    """A sympy expression as it now stands. A symbol becomes the ``known`` one of its name, or else a new one."""
    by_name = {str(given): given for given in known}
    sympy = conversion.sympy
    constants = {sympy.E: e, sympy.pi: pi, sympy.oo: INFINITY, sympy.true: expression(True)}

    def read(part: Any) -> Expression:
        if part.is_Symbol:
            return by_name.get(part.name, symbol(conversion.input_of(part)))
        if part.is_Rational or part.is_Float:
            return expression(Fraction(part.p, part.q) if part.is_Rational else float(part))
        if part in constants:
            return constants[part]
        op, operands = conversion.operation_of(part)
        if op == "where" or len(operands) == 1:
            return apply(op, *map(read, operands))
        return reduce(partial(apply, op), map(read, operands))

    return read(sympy.sympify(formula, strict=True))


INFINITY = node("number", value=(math.inf, "oo"))
e = defined(Notation("e", "e"), apply("exp", 1))
pi = defined(Notation("pi", r"\pi"), apply("times_pi", 1))

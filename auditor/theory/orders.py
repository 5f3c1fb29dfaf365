"""Big-O, as a definition: a bound with a constant that the claim leaves open, so that a proof must find one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from auditor.errors import DeclarationError
from auditor.terms import canonical
from auditor.terms.expressions import Compound, Expr, Expression, Notation, as_number, defined
from auditor.terms.functions import Abs, own
from auditor.terms.notation import to_latex
from auditor.theory.conditions import Statement, listed

CONSTANT = own("C_O")
"""The factor of each big-O of a claim, and the value from which its sizes count as large.

One number serves for all of these, since a larger one only weakens the claim.
"""

_NAME = "big_o"
_FORMS = "write f == big_o(g), f == h + big_o(g) or f <= h + big_o(g)"


@dataclass(frozen=True, eq=False)
class BigO(Compound):
    """``leading`` + O(``order``). It is no number, so it can stand only where its meaning is plain."""

    order: Expression
    growing: tuple[Expression, ...]
    leading: Expression | None = None

    __array_ufunc__ = None  # so that a number of numpy's leaves the sum to us
    is_a_bound = True

    def __repr__(self) -> str:
        return f"O({self.order})" if self.leading is None else f"{self.leading} + O({self.order})"

    def __add__(self, other: Expr) -> "BigO":
        if isinstance(other, BigO):
            raise DeclarationError(f"write one big-O for {self} + {other}, of the sum of their orders")
        return replace(self, leading=as_number(other) if self.leading is None else self.leading + other)

    __radd__ = __add__

    def __eq__(self, measured: object) -> Statement:  # type: ignore[override]
        return self._bounds(as_number(measured), is_two_sided=True)

    def __ge__(self, measured: Expr) -> Statement:
        return self._bounds(as_number(measured), is_two_sided=False)

    __hash__ = object.__hash__

    def added_over(self, *_: Any) -> NoReturn:
        raise DeclarationError(f"{self} has no one meaning there; {_FORMS}")

    __le__ = __lt__ = __gt__ = __ne__ = __neg__ = __sub__ = __rsub__ = added_over
    __mul__ = __rmul__ = __truediv__ = __rtruediv__ = __pow__ = __rpow__ = added_over

    def _bounds(self, measured: Expression, *, is_two_sided: bool) -> Statement:
        excess = measured if self.leading is None else measured - self.leading
        _check_has_no_constant([excess, self.order, *self.growing])
        meaning = (Abs(excess) if is_two_sided else excess) <= CONSTANT * Abs(self.order)
        sign, latex_sign = ("=", "=") if is_two_sided else ("<=", r"\le")
        leading = "" if self.leading is None else f"{to_latex(self.leading)} + "
        latex = rf"{to_latex(measured)} {latex_sign} {leading}O\left({to_latex(self.order)}\right)"
        relation = defined(Notation(f"{measured} {sign} {self}", latex, listed=True, python_name=_NAME), meaning)
        return Statement(relation, tuple(size >= CONSTANT for size in self.growing))


def big_o(order: Expr, growing: Expr = ()) -> BigO:
    """O(order), with one constant for all the cases of a claim; or for those in which each ``growing`` size is large.

    >>> from auditor import integers
    >>> n = integers("n")
    >>> ((n + 1) ** 2 == n**2 + big_o(n, growing=n)).relation
    (n + 1)**2 = n**2 + O(n)
    """
    sizes = tuple(map(as_number, listed(growing)))
    for size in sizes:
        if size.term.op == "const":
            raise DeclarationError(f"the number {size} does not grow; `growing` takes symbols, such as n or 1 / eps")
    return BigO(as_number(order), sizes)


def is_a_big_o(statement: Statement) -> bool:
    return statement.relation.op == "definition" and statement.relation.value.python_name == _NAME


def check_places(statements: Iterable[Statement], others: Iterable[Expression]) -> None:
    """Refuses a big-O that is not a whole conclusion. In a premise, say, the proof could not choose its constant."""
    for statement in statements:
        thresholds = (part for part in statement.given if part.op == "ge" and part.args[1] is CONSTANT)
        allowed = {statement.relation, *thresholds} if is_a_big_o(statement) else set()
        _check_has_no_constant(part for part in statement.parts if part not in allowed)
    _check_has_no_constant(others)


def negation(
    statement: Statement, premises: Iterable[Statement], size: Expr, family: Mapping[Expr, Expr]
) -> list[Expression]:
    """That the member of a family meets the premises of a big-O, and breaks it if the constant is the member's size."""
    values = {symbol: as_number(value) for symbol, value in family.items()}
    excess, bound = statement.relation.args[0].args
    relations = [*(premise.implication for premise in premises), *statement.given, excess > bound]
    if any(term.axes or term.op == "entry" for term in canonical.walk(*(relation.term for relation in relations))):
        raise DeclarationError("a family can disprove only a big-O about single numbers")
    for symbol, value in values.items():
        if not _is_a_symbol(symbol) or not any(relation.mentions(symbol) for relation in relations):
            raise DeclarationError(f"the claim has no symbol {symbol}; give the family as in {{n: t**2}}")
        if symbol.term.sort == "integer" and value.term.sort != "integer":
            raise DeclarationError(f"{symbol} is an integer, and {value} may not be; use floor(...)")
    if not _is_a_symbol(size):
        raise DeclarationError(f'{size} cannot be the size of a family; make one with integers("t")')
    return [relation.subs({**values, CONSTANT: size}) for relation in relations]


def _is_a_symbol(value: object) -> bool:
    return isinstance(value, Expression) and value.op == "symbol" and not value.term.axes


def _check_has_no_constant(formulas: Iterable[Expression]) -> None:
    if any(formula.mentions(CONSTANT) for formula in formulas):
        raise DeclarationError(
            f"a big-O can only be a whole conclusion, and {CONSTANT} is its constant; "
            "elsewhere write the bound out, with a symbol of your own"
        )

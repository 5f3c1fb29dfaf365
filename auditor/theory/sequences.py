"""Families of numbers with integer indices, and the usual functions that are sums or products."""

from dataclasses import dataclass
from typing import Any

from auditor.errors import DeclarationError
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.canonical import Key
from auditor.terms.expressions import INFINITY, Compound, Expr, Expression, apply, as_number
from auditor.terms.functions import log, own, product, where
from auditor.terms.notation import operator
from auditor.terms.operators import PARTIAL
from auditor.theory.laws import has_a_distribution, is_a_policy, summed
from auditor.theory.matrices import unknown_matrix
from auditor.theory.quantities import start_probability

oo = INFINITY

_FACTOR = own("a factor", sort="integer")
_UNDEFINED = 1 / as_number(0)


@dataclass(frozen=True)
class Indexed(Compound):
    """A family: a number, or a matrix of one ``shape``, for each list of integers. Make one with `indexed`."""

    key: Key
    shape: tuple[Expr, ...]

    def __getitem__(self, indices: Any) -> Any:
        indices = indices if isinstance(indices, tuple) else (indices,)
        if self.shape:
            return unknown_matrix(self.key, indices, *self.shape)
        return apply("entry", *indices, value=self.key)

    def __repr__(self) -> str:
        return self.key.name

    def __iter__(self) -> Any:
        raise DeclarationError(
            f"{self} is one family with no end; make each with indexed(...), and add with series(...)"
        )

    def added_over(self, *_: Expr) -> Any:
        raise DeclarationError(f"{self} needs its index, as in {self}[k]")

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = added_over
    __pow__ = __rpow__ = __lt__ = __le__ = __gt__ = __ge__ = added_over


def indexed(name: str, *shape: Expr, integer: bool = False) -> Indexed:
    """A number for each integer, or for several: ``z[k]``, ``w[t, i]``. With a shape, a vector or a matrix for each."""
    if len(str(own(name)).split()) > 1 or len(shape) > 2:
        raise DeclarationError('indexed takes one name, and at most two sizes, as in indexed("x", d)')
    return Indexed(Key(name, "integer" if integer else "real"), shape)


def factorial(n: Expr) -> Expression:
    """The factorial of an integer. It is undefined below 0."""
    meaning = where(as_number(n) >= 0, product(_FACTOR, _FACTOR, 1, n), _UNDEFINED)
    return operator("factorial(#1)", r"\left(#1\right)!", meaning, n)


def binomial(n: Expr, k: Expr) -> Expression:
    """n choose k, for any n and an integer k. It is 0 for k below 0, and above a whole n that is at least 0."""
    meaning = where(as_number(k) >= 0, product((n - _FACTOR + 1) / _FACTOR, _FACTOR, 1, k), 0)
    if any(part.op in PARTIAL or part.op == "series" for part in canonical.walk(as_number(n).term)):
        meaning += 0 * as_number(n)  # an empty product would not notice that n is undefined
    return operator("binomial(#1, #2)", r"\binom{#1}{#2}", meaning, n, k)


def kl(x: Expr, y: Expr) -> Expression:
    """The divergence of two Bernoulli means, or of two distributions. 0 log 0 is 0, and x log(x/0) is infinite."""
    x, y = as_number(x), as_number(y)

    def share(x: Expression, y: Expression) -> Expression:
        return where(x == 0, 0, where(y == 0, INFINITY, x * (log(x) - log(y))))

    tables = canonical.in_the_same_cell((x + y).term)
    if any(table.op == "forward" or table is start_probability.term for table in tables):
        raise DeclarationError(
            f'kl({x}, {y}) does not go over the states; write its terms out inside sum_over_cells(..., "state")'
        )
    if (x + y).term.axes & Axis.SUCCESSOR or any(map(is_a_policy, tables)):
        if not (has_a_distribution(x) or has_a_distribution(y)):
            raise DeclarationError(
                f"kl({x}, {y}) has a value for each atom, but no distribution; use distribution(...)"
            )
        meaning = summed(share(x, y))
    else:
        are_chances = (x >= 0) & (x <= 1) & (y >= 0) & (y <= 1)
        meaning = where(are_chances, share(x, y) + share(1 - x, 1 - y), _UNDEFINED)
    return operator("kl(#1, #2)", r"\operatorname{kl}\left(#1, #2\right)", meaning, x, y)

"""Rational functions with rational coefficients, in lowest terms."""

from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx

from auditor.numbers.arithmetic import as_fraction
from auditor.terms.operators import Declined

FlintPolynomial: TypeAlias = Any

MOST_ATOMS = 64
# Multiplying out and factoring are not counted in z3's steps, and cannot be interrupted.
MOST_TERMS, MOST_PAIRS, HIGHEST_DEGREE = 5000, 1_000_000, 1000
RING = fmpq_mpoly_ctx.get(("x", MOST_ATOMS), "degrevlex")


@dataclass(frozen=True, eq=False)
class Ratio:
    """The denominator's leading coefficient is 1, so equal functions have equal parts."""

    top: FlintPolynomial
    bottom: FlintPolynomial

    @classmethod
    def of(cls, value: "Ratio | Fraction | int | FlintPolynomial") -> "Ratio":
        if isinstance(value, Ratio):
            return value
        if isinstance(value, Fraction | int | fmpq):
            value = RING.constant(fmpq(value.numerator, value.denominator))
        return cls(value, RING.constant(1))

    @classmethod
    def reduced(cls, top: FlintPolynomial, bottom: FlintPolynomial) -> "Ratio":
        common = top.gcd(bottom) * bottom.leading_coefficient()
        return cls(top / common, bottom / common)

    @property
    def constant(self) -> Fraction | None:
        if not (self.top.is_constant() and self.bottom.is_constant()):
            return None
        return as_fraction(self.top.leading_coefficient()) if self.top else Fraction(0)

    @property
    def atoms(self) -> frozenset[int]:
        return atoms_of(self.top) | atoms_of(self.bottom)

    def factors(self) -> tuple[Fraction, list[tuple[FlintPolynomial, int]]]:
        """A constant, and irreducible polynomials with their powers."""
        (above, tops), (below, bottoms) = self.top.factor(), self.bottom.factor()
        return as_fraction(above / below), [*tops, *((factor, -power) for factor, power in bottoms)]

    def __repr__(self) -> str:
        return f"({self.top})/({self.bottom})"

    def __add__(self, other: Any) -> "Ratio":
        other = Ratio.of(other)
        return Ratio.reduced(
            _times(self.top, other.bottom) + _times(other.top, self.bottom), _times(self.bottom, other.bottom)
        )

    def __mul__(self, other: Any) -> "Ratio":
        other = Ratio.of(other)
        return Ratio.reduced(_times(self.top, other.top), _times(self.bottom, other.bottom))

    def __neg__(self) -> "Ratio":
        return Ratio(-self.top, self.bottom)

    def __sub__(self, other: Any) -> "Ratio":
        return self + -Ratio.of(other)

    def __truediv__(self, other: Any) -> "Ratio":
        return self * Ratio.of(other) ** -1

    def __pow__(self, power: int) -> "Ratio":
        top, bottom = (self.top, self.bottom) if power >= 0 else (self.bottom, self.top)
        return Ratio.reduced(_raised(top, abs(power)), _raised(bottom, abs(power)))


def _times(left: FlintPolynomial, right: FlintPolynomial) -> FlintPolynomial:
    if len(left) * len(right) <= MOST_PAIRS:
        product = left * right
        if len(product) <= MOST_TERMS and product.total_degree() <= HIGHEST_DEGREE:
            return product
    raise Declined("a polynomial of this size")


def _raised(base: FlintPolynomial, power: int) -> FlintPolynomial:
    return reduce(_times, [base] * power, RING.constant(1))


def atoms_of(polynomial: FlintPolynomial) -> frozenset[int]:
    return frozenset(atom for atom, degree in enumerate(polynomial.degrees()) if degree > 0)

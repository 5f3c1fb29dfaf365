"""A monomial by its powers: a positive number, times a rational power of each of some bases."""

import math
from dataclasses import dataclass
from fractions import Fraction

from auditor.logic.formulas import ONE, Formula, constant, factors, summands
from auditor.logic.notation import exp, sqrt
from auditor.tactics.base.polynomials import product_of


@dataclass(frozen=True)
class Powers:
    """``size`` is the logarithm of the number."""

    size: float
    exponents: dict[Formula, Fraction]

    def __mul__(self, other: "Powers") -> "Powers":
        bases = {**self.exponents, **other.exponents}
        added = {base: self.exponents.get(base, Fraction(0)) + other.exponents.get(base, 0) for base in bases}
        return Powers(self.size + other.size, {base: exponent for base, exponent in added.items() if exponent})

    def __pow__(self, power: Fraction | int) -> "Powers":
        return Powers(self.size * power, {base: exponent * power for base, exponent in self.exponents.items()})

    def __truediv__(self, other: "Powers") -> "Powers":
        return self * other**-1

    @property
    def monomial(self) -> Formula | None:
        """The product of the powers, without the number, if each is whole or half of that."""
        if any(exponent.denominator > 2 for exponent in self.exponents.values()):
            return None
        whole = (base ** int(exponent) for base, exponent in self.exponents.items() if exponent.denominator == 1)
        halves = (
            sqrt(base) ** int(2 * exponent) for base, exponent in self.exponents.items() if exponent.denominator == 2
        )
        return product_of([*whole, *halves])


def powers_of(number: Formula) -> Powers:
    """A sum of several terms, and any atom that is no power, is a base of its own."""
    terms = list(summands(number))
    if len(terms) != 1 or terms[0][1] < 0:
        return Powers(0, {number: Fraction(1)})
    ((monomial, coefficient),) = terms
    whole = Powers(math.log(coefficient.numerator) - math.log(coefficient.denominator), {})
    for factor in factors(monomial):
        whole *= _of_an_atom(factor)
    return whole


def _of_an_atom(atom: Formula) -> Powers:
    if atom.op in ("inv", "sqrt"):
        return powers_of(atom.args[0]) ** (-1 if atom.op == "inv" else Fraction(1, 2))
    if atom.op == "exp":
        whole = Powers(0, {})
        for monomial, times in summands(atom.args[0]):
            if monomial.op == "log":
                whole *= powers_of(monomial.args[0]) ** times
            else:
                whole *= Powers(times, {}) if monomial is ONE else Powers(0, {exp(monomial): Fraction(times)})
        return whole
    if atom.op == "log" and (inner := constant(atom.args[0])) and inner > 1:
        return Powers(math.log(math.log(inner)), {})
    return Powers(math.log(math.pi), {}) if atom.op == "pi" else Powers(0, {atom: Fraction(1)})

"""The polynomials of one case as formulas, and the support for computing with them.

A polynomial cancels an atom against its inverse, and a formula does not. So each such step cites a law.
"""

import math
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction

from auditor.logic.formulas import ONE, Formula, lift
from auditor.numbers import polynomials
from auditor.numbers.polynomials import Monomial, Polynomial, monomial
from auditor.proofs.certificates.steps import Support, cancelled, is_the_inverse, remembered
from auditor.tactics.certificates.atoms import Quotient
from auditor.tactics.certificates.translation import UNIT, Divisor, Translation
from auditor.tactics.laws import scaled, square, times


class Algebra(ABC):
    """What follows from the formulas and the ranges of the atoms. Each method's docstring says what it supports."""

    def __init__(self, case: Translation) -> None:
        self.case = case
        self._formulas: dict[Polynomial, Formula] = {}

    @abstractmethod
    def atom(self, name: str) -> Formula:
        """The formula that an atom stands for."""

    @abstractmethod
    def atom_range(self, name: str) -> Support:
        """That an atom lies in its range."""

    @abstractmethod
    def premise(self, room: Polynomial) -> Support:
        """That a premise of the case is at least 0."""

    def monomial(self, powers: Monomial) -> Formula:
        return math.prod((self.atom(name) ** power for name, power in powers), start=ONE)

    def polynomial(self, value: Polynomial) -> Formula:
        if value not in self._formulas:
            self._formulas[value] = sum((self.monomial(powers) * weight for powers, weight in value), lift(0))
        return self._formulas[value]

    def quotient(self, value: Quotient) -> Formula:
        return self.polynomial(value.top) * self._inverses(value.bottom)

    def _inverses(self, divisors: Sequence[Polynomial]) -> Formula:
        return math.prod((1 / self.polynomial(divisor) for divisor in divisors), start=ONE)

    # Equations

    def product(self, left: Polynomial, right: Polynomial, weight: Formula = ONE) -> Support:
        """That the formula of a product is the product of the formulas, each times the weight."""
        cancelling: dict[tuple[str, ...], Formula] = defaultdict(lambda: lift(0))
        for left_powers, left_weight in left:
            for right_powers, right_weight in right:
                if names := _cancelling(left_powers, right_powers):
                    remaining = self.monomial(monomial(left_powers + right_powers))
                    cancelling[names] += remaining * left_weight * right_weight
        for names, rest in cancelling.items():
            rest *= weight
            for name in names:
                yield from self.atom_range(name)
                yield cancelled(self.atom(name), rest)
                rest = rest * self.atom(name) / self.atom(name)

    def quotient_product(self, left: Quotient, right: Quotient) -> Support:
        """That the formula of a product of quotients is the product of the formulas."""
        return self.product(left.top, right.top, self._inverses(left.bottom + right.bottom))

    def quotient_sum(self, left: Quotient, right: Quotient) -> Support:
        """That the formula of a sum of quotients is the sum of the formulas."""
        mine, theirs = Counter(left.bottom), Counter(right.bottom)
        yield from self._widened(left, list((theirs - mine).elements()))
        yield from self._widened(right, list((mine - theirs).elements()))

    def inverse(self, number: Formula, value: Quotient, result: Quotient) -> Support:
        """That the inverse of a number is the result, if the number is the value."""
        yield scaled(number - self.quotient(value), self.quotient(result))
        yield from self.quotient_product(value, result)
        yield from self._widened(UNIT, value.bottom + result.bottom)
        yield is_the_inverse(number, self.quotient(result))

    def _widened(self, value: Quotient, divisors: Sequence[Polynomial]) -> Support:
        """That a quotient stays the same when its top and its bottom are multiplied by these."""
        for divisor in divisors:
            wider = Quotient(value.top * divisor, (*value.bottom, divisor))
            yield from self.is_positive(self.case.divisors[divisor])
            yield cancelled(self.polynomial(divisor), self.quotient(value))
            yield from self.product(value.top, divisor, self._inverses(wider.bottom))
            value = wider

    # Signs and ranges

    def same_sign(self, value: Quotient) -> Support:
        """That a quotient has the sign of its top."""
        so_far = self.polynomial(value.top)
        for divisor in value.bottom:
            inverse = 1 / self.polynomial(divisor)
            yield from self.is_positive(self.case.divisors[divisor])
            yield from inverse_signs(self.polynomial(divisor))
            yield times(so_far, inverse)
            yield times(-so_far, inverse)
            so_far *= inverse

    def is_positive(self, divisor: Divisor) -> Support:
        """That the polynomial for which these reasons were found is positive."""
        rest, premise = divisor
        yield from self.polynomial_range(rest)
        if premise is not None:
            yield from self.premise(premise)

    def quotient_range(self, value: Quotient) -> Support:
        """That a quotient lies in its range."""
        yield from self.polynomial_range(value.top)
        if not value.bottom:
            return
        yield from self.same_sign(value)
        bottom, number = polynomials.ONE, self.quotient(value)
        for divisor in value.bottom:
            bottom *= divisor
        yield from self.polynomial_range(bottom)
        yield from self.quotient_product(value, Quotient(bottom))
        yield from self._widened(Quotient(value.top), value.bottom)
        yield from self._times_each_end(bottom, number)

    def polynomial_range(self, value: Polynomial) -> Support:
        """That a polynomial lies in its range."""
        for powers, _ in value:
            yield from self.monomial_range(powers)

    @remembered
    def monomial_range(self, powers: Monomial) -> Support:
        """That a monomial lies in its range. Its factors are multiplied in one at a time."""
        if not powers:
            return
        *others, (name, power) = powers
        atom, known = self.atom(name), self.case.atoms.ranges.get(name)
        if known is not None:
            yield from self.atom_range(name)
        is_signed = known is None or known.low < 0
        taken = 2 if is_signed and power > 1 else 1 if power > 0 else -1
        last, rest = ((name, taken),), monomial([*others, (name, power - taken)])
        if rest:
            yield from self.monomial_range(rest)
            yield from self.monomial_range(last)
            yield times(self.monomial(rest), self.monomial(last))
            if known is not None:
                yield from self._times_each_end(Polynomial({last: Fraction(1)}), self.monomial(rest))
        elif taken == 2:
            yield square(atom)
        elif taken == -1:
            yield from inverse_signs(atom)
            yield cancelled(atom, ONE)
            yield from self._times_each_end(Polynomial.of(name), 1 / atom)

    def _times_each_end(self, value: Polynomial, weight: Formula) -> Support:
        """That the bounds on a polynomial may be multiplied by a weight that is not negative."""
        known, number = self.case.atoms.range_of(Quotient(value)), self.polynomial(value)
        if math.isfinite(known.low):
            yield times(number - Fraction(known.low), weight)
        if math.isfinite(known.high):
            yield times(Fraction(known.high) - number, weight)


def inverse_signs(number: Formula) -> Support:
    """That the inverse of a positive number is positive."""
    return [cancelled(number, ONE), times(number, -1 / number)]


def _cancelling(left: Monomial, right: Monomial) -> tuple[str, ...]:
    """Each atom, as often as it meets its inverse in the product of two monomials."""
    theirs = dict(right)
    names: list[str] = []
    for name, power in left:
        if power * theirs.get(name, 0) < 0:
            names += [name] * min(abs(power), abs(theirs[name]))
    return tuple(names)

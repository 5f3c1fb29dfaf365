"""The sums of a certificate, as derivations that the polynomial of a case is at least 0."""

from collections.abc import Sequence
from fractions import Fraction

from auditor.logic.formulas import Formula
from auditor.logic.sequents import Sequent
from auditor.numbers.polynomials import ONE, Polynomial
from auditor.proofs.certificates.steps import Support, assumed, provided, shown
from auditor.proofs.certificates.values import Values
from auditor.tactics.certificates.checker import Factor, Mean, Proof, Split, Square, product
from auditor.tactics.laws import square, times


class Sums:
    """Follows the proof of one case. The ``splits`` are the polynomials that are assumed to be at least 0."""

    def __init__(self, values: Values, splits: Sequence[Polynomial] = ()) -> None:
        self._values, self._splits = values, splits
        self._obligation = values.case.obligation()
        for split in splits:
            self._obligation = self._obligation.given(split)

    def show(self, target: Formula, support: Sequence[Sequent], proof: Proof) -> Sequent:
        """Derive a target that follows, with the support, once the polynomial of the case is at least 0."""
        if isinstance(proof, Split):
            halves = []
            for side, half in ((proof.on, proof.above), (-proof.on, proof.below)):
                shown_there = Sums(self._values, [*self._splits, side]).show(target, support, half)
                halves.append(provided(shown_there, [self._values.polynomial(side) >= 0]))
            return shown(target, halves)
        facts = list(support)
        for summand in proof.summands:
            facts += self._values.monomial_range(summand.powers)
            facts += self._product(Polynomial({summand.powers: Fraction(1)}), summand.factors)
        return shown(target, facts)

    def _product(self, start: Polynomial, factors: Sequence[Factor]) -> Support:
        """That a polynomial which is at least 0 stays so when it is multiplied by the factors."""
        values, so_far = self._values, start
        for factor in factors:
            value = product(self._obligation, (factor,))
            yield from self._factor(factor)
            if so_far != ONE:
                yield times(values.polynomial(so_far), values.polynomial(value))
                yield from values.product(so_far, value)
            so_far *= value

    def _factor(self, factor: Factor) -> Support:
        """That one factor is at least 0."""
        values = self._values
        if isinstance(factor, Square):
            yield square(values.polynomial(factor.root))
            yield from values.product(factor.root, factor.root)
        elif isinstance(factor, Mean):
            inside = product(self._obligation, factor.factors)
            yield from values.mean(factor.measure, values.polynomial(inside), self._product(ONE, factor.factors))
            yield from values.constant_part(factor.measure, inside)
        elif factor in self._splits:
            yield assumed(values.polynomial(factor) >= 0)
        else:
            yield from values.premise(factor)

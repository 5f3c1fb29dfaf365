"""Bounding each term of one side by a multiple of a term of the other, with the constant worked out.

A bound between two monomials is linear in their logarithms. So a linear program finds which of the known bounds to
multiply, and how often, for the least constant. That also covers a product whose factors are bounded one by one.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from auditor.logic.formulas import ONE, TRUE, Formula, lift, summands
from auditor.logic.notation import sqrt
from auditor.tactics.base.context import Context, Prover
from auditor.tactics.base.known import Known, follows
from auditor.tactics.base.polynomials import ZERO, signed_parts
from auditor.tactics.lemmas import arithmetic, exponentials
from auditor.tactics.numbers.clearing import polynomial_form
from auditor.tactics.numbers.monomials import Powers, powers_of
from auditor.tactics.numbers.nonlinear import by_arithmetic
from auditor.tactics.numbers.signs import holds, linearly_with, relevant, settled
from auditor.tactics.numbers.simplifying import restated, simplified

MOST_PAIRS = 60
MOST_BASES = 16
HIGHEST_ROOT = 30
DEEPEST = 2
LARGEST_SIZE = 100
_CONSTANTS = [lift(value) for value in (4, 2, 1, "1/2", "1/4")]


class _Bound(NamedTuple):
    """``known`` says that 0 <= small <= large."""

    small: Formula
    large: Formula
    known: Known

    @property
    def ratio(self) -> Powers:
        return powers_of(self.large) / powers_of(self.small)


def by_domination(context: Context, goal: Formula, prove: Prover) -> Known | None:
    for form in dict.fromkeys([goal, polynomial_form(context, goal).new]):
        if form.op in ("nonnegative", "positive"):
            domination = _Domination(context, form, prove)
            if known := domination.shown(form):
                reasons = () if form is goal else polynomial_form(context, goal).reasons
                return follows(goal, known, *reasons)
    return None


class _Domination:
    def __init__(self, context: Context, goal: Formula, prove: Prover) -> None:
        self.context, self.prove = context, prove
        self._facts = [part for fact in relevant(context, goal) for part in settled(context, fact)]
        self._bounds: dict[tuple[Formula, Formula], _Bound | None] = {}
        self._bases: dict[Formula, None] = {}

    def shown(self, goal: Formula) -> Known | None:
        large, small = signed_parts(goal.args[0])
        if ZERO in (large, small):
            return None
        bounds = list(self._each_pair(small, large))
        return linearly_with(self.context, goal, bounds) if bounds else None

    def _each_pair(self, small: Formula, large: Formula) -> Iterator[Known]:
        lesser, greater = ([monomial for monomial, _ in summands(side)] for side in (small, large))
        if len(lesser) * len(greater) > MOST_PAIRS or not all(holds(self.context, term >= 0) for term in greater):
            return
        for term in lesser:
            found = [bound for other in greater if (bound := self._dominated(term, other, DEEPEST))]
            if not found:
                return
            yield from (bound.known.by("one monomial by another") for bound in found)
        yield from filter(None, (holds(self.context, term > 0) or holds(self.context, term >= 0) for term in greater))

    def _dominated(self, small: Formula, large: Formula, depth: int) -> _Bound | None:
        """That one monomial is at most the least multiple of another that the known bounds give."""
        wanted = powers_of(large) / powers_of(small)
        self._look_at(wanted.exponents)
        bounds = [*filter(None, self._bounds.values()), *self._between(wanted), *self._of_a_sum(wanted, depth)]
        ratios = [bound.ratio for bound in bounds]
        costs = [ratio.size for ratio in ratios]
        weights = self.context.solver.cheapest_mix([ratio.exponents for ratio in ratios], costs, wanted.exponents)
        if weights is None or not holds(self.context, small >= 0):
            return None
        used = [(bound, weight) for bound, weight in zip(bounds, weights, strict=True) if weight]
        factor = _rounded_up(sum(bound.ratio.size * weight for bound, weight in used) - wanted.size)
        return self._multiplied(small, large * factor, used) if factor else None

    def _multiplied(self, small: Formula, large: Formula, used: Sequence[tuple[_Bound, Fraction]]) -> _Bound | None:
        """Shows the bound between whole powers of both sides, by the product of the bounds that are used."""
        halves = (exponent.denominator for side in (small, large) for exponent in powers_of(side).exponents.values())
        root = math.lcm(*(weight.denominator for _, weight in used), *halves)
        if root > HIGHEST_ROOT or sum(weight * root for _, weight in used) > 4 * HIGHEST_ROOT:
            return None
        whole = _Bound(ONE, ONE, follows(TRUE))
        for bound, weight in used:
            for _ in range(int(weight * root)):
                ends = {"a": whole.small, "A": whole.large, "b": bound.small, "B": bound.large}
                known = arithmetic.ordered_factors.given(whole.known, bound.known, **ends)
                whole = _Bound(whole.small * bound.small, whole.large * bound.large, known)
        ordered = follows(whole.small <= whole.large, whole.known)
        cleared = restated(ordered, polynomial_form(self.context, ordered.statement))
        powered = small**root <= large**root
        form = polynomial_form(self.context, powered)
        shown = linearly_with(self.context, form.new, [cleared]) or by_arithmetic(self.context, form.new, [cleared])
        signs = holds(self.context, small >= 0), holds(self.context, large >= 0)
        if not (shown and signs[0] and signs[1]):
            return None
        known = arithmetic.by_powers(root).given(signs[1], shown, *form.reasons, x=small, y=large)
        return _Bound(small, large, follows((small >= 0) & (small <= large), signs[0], known))

    def _look_at(self, bases: Iterable[Formula]) -> None:
        """Finds the bounds that mention these bases, and then those of the bases that they bring in."""
        for base in list(bases):
            if base not in self._bases and len(self._bases) < MOST_BASES:
                self._bases[base] = None
                for bound in list(self._bounds_on(base)):
                    self._look_at(bound.ratio.exponents)

    def _bounds_on(self, base: Formula) -> Iterator[_Bound]:
        above = (self._bound(number, base) for number in _CONSTANTS)
        below = (self._bound(base, number) for number in _CONSTANTS[::-1])
        yield from filter(None, (next(filter(None, above), None), next(filter(None, below), None)))
        for fact in self._facts:
            if fact.statement.op not in ("nonnegative", "positive", "zero"):
                continue
            large, small = signed_parts(fact.statement.args[0])
            pairs = [(small, large), (large, small)] if fact.statement.op == "zero" else [(small, large)]
            for lesser, greater in pairs:
                for term in _terms(lesser):
                    if base in {**powers_of(term).exponents, **powers_of(greater).exponents}:
                        yield from filter(None, [self._bound(term, greater)])
        if base.op in ("min", "max", "floor"):
            for arg in _operands(base, base.op):
                yield from filter(None, [self._bound(arg, base) if base.op == "max" else self._bound(base, arg)])
        if base.op == "polynomial":
            yield from filter(None, (self._bound(term, base) for term in _terms(base)))
        if base.op == "log" and (is_defined := holds(self.context, base.args[0] > 0)):
            (inner,) = base.args
            is_small = exponentials.log_is_small.given(is_defined, x=inner)
            for other in (inner, 2 * sqrt(inner)):
                yield from filter(None, [self._bound(base, other, lambda _, goal: follows(goal, is_small))])

    def _between(self, wanted: Powers) -> Iterator[_Bound]:
        """Each base that must be lost, against each of its kind that must be gained."""
        lost, gained = ([base for base, power in wanted.exponents.items() if power * way > 0] for way in (-1, 1))
        for small, large in product(lost, gained):
            are_alike = small.op == large.op and small.op not in ("variable", "call") and small.free & large.free
            if bound := self._bound(small, large, self.prove if are_alike else holds):
                yield bound

    def _of_a_sum(self, wanted: Powers, depth: int) -> Iterator[_Bound]:
        """A sum that must be lost is bounded term by term, by the monomial that would make up for it."""
        sums = [base for base, power in wanted.exponents.items() if power < 0 and base.op == "polynomial"]
        if len(sums) != 1 or depth == 0:
            return
        (whole,) = sums
        others = wanted * powers_of(whole) ** -wanted.exponents[whole]
        target = (others ** (-1 / wanted.exponents[whole])).monomial
        if target is None:
            return
        for large, bounds in self._of_each_term(whole, simplified(self.context, target).new, depth):
            sign = holds(self.context, whole >= 0)
            if sign and (known := linearly_with(self.context, whole <= large, bounds)):
                yield _Bound(whole, large, follows((whole >= 0) & (whole <= large), sign, known))

    def _of_each_term(self, whole: Formula, target: Formula, depth: int) -> Iterator[tuple[Formula, list[Known]]]:
        large, bounds = ZERO, []
        for monomial, times in summands(whole):
            if times < 0:
                continue
            if not (bound := self._dominated(monomial, target, depth - 1)):
                return
            large += bound.large * times
            bounds.append(bound.known)
        yield large, bounds

    def _bound(self, small: Formula, large: Formula, prove: Prover = holds) -> _Bound | None:
        if (small, large) not in self._bounds:
            known = None if ZERO in (small, large) else prove(self.context, small <= large)
            sign = known and holds(self.context, small >= 0)
            both = (small >= 0) & (small <= large)
            self._bounds[small, large] = _Bound(small, large, follows(both, sign, known)) if known and sign else None
        return self._bounds[small, large]


def _terms(number: Formula) -> list[Formula]:
    return [monomial * times for monomial, times in summands(number) if times > 0]


def _operands(atom: Formula, op: str) -> list[Formula]:
    """Those of a minimum or a maximum of several."""
    return [leaf for arg in atom.args for leaf in (_operands(arg, op) if arg.op == op else [arg])]


def _rounded_up(size: float) -> Fraction | None:
    """A simple fraction that is exp of the size up to rounding, or else one just above that."""
    if abs(size) > LARGEST_SIZE:
        return None
    value = math.exp(size)
    simple = Fraction(value).limit_denominator(10_000)
    if math.isclose(simple, value, rel_tol=1e-12):
        return simple
    unit = Fraction(10) ** (math.floor(math.log10(value)) - 4)
    return math.ceil(value / unit) * unit

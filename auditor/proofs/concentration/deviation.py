"""Reading a one-sided comparison as: a sum of independent draws is at most its mean plus a radius."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, reduce
from math import prod

from auditor.logic.formulas import ONE, TRUE, Formula, factors, function, lift, polynomial, substitution, summands
from auditor.logic.notation import between
from auditor.logic.runs import O, W
from auditor.logic.sequents import NotDerived, Sequent
from auditor.logic.sorts import HISTORY, INTEGER, TRUTH
from auditor.proofs.concentration import ranges
from auditor.proofs.concentration.knowledge import Knowledge, equal_in, linear
from auditor.proofs.concentration.lemmas import cited, tails
from auditor.proofs.concentration.reduction import TIME, Reduced
from auditor.proofs.concentration.sources import (
    OUTCOME,
    Observed,
    Source,
    averaged,
    for_each_outcome,
    mean_of,
    of_outcome,
    total_of,
)
from auditor.tactics.laws import scaled, square, times
from auditor.tactics.matching import parts


@dataclass(frozen=True, eq=False)
class Shape:
    """A comparison says that ``scale`` times a combination of sums over one source is at most ``rest``.

    ``terms`` has each of those sums with its coefficient, and ``value`` is what their combination sums.
    """

    source: Source
    observed: Mapping[Formula, Observed]
    terms: Mapping[Formula, Formula]
    value: Formula
    scale: Formula
    rest: Formula


def shape_of(leaf: Reduced) -> Shape | None:
    """The shape of a comparison, or None if it has no sum of draws. Raises `NotDerived` if it has another shape."""
    observed = leaf.place.observed(leaf.goal)
    sums = {term: reading for term, reading in observed.items() if not reading.is_a_count}
    if not sums:
        return None
    source, *others = dict.fromkeys(reading.source for reading in observed.values())
    if others or leaf.goal.op not in ("nonnegative", "positive"):
        raise NotDerived("the statement is no bound on one sum of draws")
    room = substitution({term: source.count for term in observed if term not in sums})(leaf.goal.args[0])
    rest, weighted = lift(0), []
    for monomial, coefficient in summands(room):
        term = next((factor for factor in factors(monomial) if factor in sums), None)
        beside = Counter(factors(monomial)) - Counter([term] if term is not None else [])
        if any(part in sums for factor in beside for part in parts(factor)):
            raise NotDerived("the statement is not linear in its sums of draws")
        if term is None:
            rest += monomial * coefficient
        else:
            weighted.append((term, beside, -coefficient))
    if not weighted:
        raise NotDerived("the statement is no bound on one sum of draws")
    shared = reduce(Counter.__and__, (beside for _, beside, _ in weighted))
    terms = dict.fromkeys(sums, lift(0))
    for term, beside, coefficient in weighted:
        terms[term] += prod((beside - shared).elements(), start=ONE) * coefficient
    value = sum((coefficient * sums[term].value for term, coefficient in terms.items()), lift(0))
    if not value.free.isdisjoint([W, TIME]):
        raise NotDerived("what is summed changes with the time")
    return Shape(source, observed, terms, value, prod(shared.elements(), start=ONE), rest)


def cancelled(number: Formula) -> Formula:
    """A number with each factor that stands beside its own inverse taken out. It is the same unless one is 0."""
    terms = []
    for monomial, coefficient in summands(number):
        powers = Counter(factors(monomial))
        for inverse in [factor for factor in powers if factor.op == "inv"]:
            pairs = min(powers[inverse], powers[inverse.args[0]])
            powers -= Counter({inverse: pairs, inverse.args[0]: pairs})
        terms.append((prod(powers.elements(), start=ONE), coefficient))
    return polynomial(terms)


def counted(shape: Shape, known: Knowledge) -> Knowledge:
    """With what is known of the source's count."""
    bounded = cited(tails.count_is_bounded, {**picking(shape.source), tails.moment: shape.source.time})
    known = known.adding(*shape.source.counting(known))
    count = shape.source.count
    return known.adding(linear(between(count, shape.source.time + 1), known.use(bounded), *known.near(count >= 0)))


def picking(source: Source) -> dict[Formula, Formula]:
    """The value that turns a lemma about picked steps into one about a source."""
    return {tails.picked: function([HISTORY], source.picked)}


def as_sums(shape: Shape, known: Knowledge) -> list[Sequent]:
    """That each term of the comparison that reads the history is the sum that it was read as."""
    equations = []
    for term, reading in shape.observed.items():
        equation = term.equals(total_of(shape.source, reading.value))
        equations.append(linear(equation, known.use(reading.lemma())))
    return equations


def before_any_draw(leaf: Reduced, shape: Shape, known: Knowledge) -> Sequent:
    """Derives a comparison where the count is 0, so that each of its sums is."""
    known, goal, steps = counted(shape, known), leaf.goal, as_sums(shape, known)
    for term, reading in shape.observed.items():
        summed = function([HISTORY, INTEGER], lambda _, outcome, value=reading.value: of_outcome(value)(outcome))
        values = {**picking(shape.source), tails.moment: shape.source.time, tails.X: summed}
        goal, congruence = equal_in(goal, term, lift(0))
        steps += [known.use(cited(tails.nothing_yet, values)), congruence]
    return linear(leaf.goal, known.show(goal), *steps, *known.plain)


@dataclass(frozen=True, eq=False)
class Deviation:
    """The sum of a value less its mean over a source, and the radius within which a comparison needs it.

    ``around`` is what is known at the comparison, which may mention the history, the time and any index.
    """

    leaf: Reduced
    shape: Shape
    around: Knowledge

    @property
    def source(self) -> Source:
        return self.shape.source

    @property
    def value(self) -> Formula:
        return self.shape.value

    @cached_property
    def sizes(self) -> dict[Formula, Formula]:
        """The indices on which the sum depends, with their sizes. The union bound goes over these alone."""
        mentioned = total_of(self.source, self.value).free
        return {index: size for index, size in self.leaf.place.sizes.items() if index in mentioned}

    @cached_property
    def changing(self) -> frozenset[Formula]:
        """The variables on which the choice of an inequality may not depend."""
        return frozenset([W, TIME, OUTCOME, *(index for index in self.leaf.place.sizes if index not in self.sizes)])

    def is_fixed(self, formula: Formula) -> bool:
        return self.changing.isdisjoint(formula.free)

    @cached_property
    def beforehand(self) -> Knowledge:
        """What is known at the cell before any outcome is drawn."""
        return self.around.without(self.changing)

    @cached_property
    def at_an_outcome(self) -> Knowledge:
        known = self.beforehand.assuming(between(OUTCOME, O)).about(self.value)
        return ranges.with_operations(self.value, known, _is_random)

    @cached_property
    def mean(self) -> Formula:
        return self.mean_of(self.value)[0]

    def mean_of(self, value: Formula) -> tuple[Formula, Sequent]:
        return mean_of(self.source, value, self.beforehand)

    @cached_property
    def radius(self) -> Formula:
        """It has no sum whose value is known, such as that of all chances."""
        radius = self.shape.rest / self.shape.scale - self.source.count * self.mean
        known = self.around.about(radius).by_statement
        sums = (part for part in parts(radius) if part.op == "sum")
        values = {total: lift(value) for total in sums for value in (0, 1) if total.equals(value) in known}
        return cancelled(substitution(values)(radius))

    @property
    def is_strict(self) -> bool:
        return self.leaf.goal.op == "positive"

    def has_room(self, radius: Formula) -> Formula:
        """What a strict comparison also needs: the library's bounds are strict only where their radius is not 0."""
        return radius > 0 if self.is_strict else TRUE

    def highest(self, value: Formula) -> list[Formula]:
        """Upper bounds on a value at every outcome."""
        return ranges.upper_bounds(value, self.with_moments, _is_random, self._is_particular)

    def _is_particular(self, monomial: Formula) -> bool:
        return any(part.op == "sum" for part in parts(monomial)) or not monomial.free.isdisjoint(self.sizes)

    @cached_property
    def ends(self) -> tuple[list[Formula], list[Formula]]:
        """The lower and the upper bounds on the value."""
        known = self.at_an_outcome
        lows = ranges.lower_bounds(self.value, known, _is_random, self._is_particular)
        return lows, ranges.upper_bounds(self.value, known, _is_random, self._is_particular)

    @cached_property
    def moments(self) -> list[Sequent]:
        """The mean is in the value's range, and the variance is from 0 to the most that this range allows."""
        lows, highs = self.ends
        above, below = [self.value - low for low in lows], [high - self.value for high in highs]
        pointwise = [self.at_an_outcome.show(room >= 0) for room in (*above, *below)]
        spread = self.value - self.mean
        pointwise.append(linear(spread**2 >= 0, square(spread)))
        if above and below:
            pointwise.append(linear(above[0] * below[0] >= 0, times(above[0], below[0]), *pointwise))
        return [averaged(self.source, fact, self.beforehand) for fact in pointwise]

    @cached_property
    def with_moments(self) -> Knowledge:
        return self.at_an_outcome.adding(*self.moments)

    def at_each_outcome(self, statements: Iterable[Formula]) -> list[Sequent]:
        """Derives those of the statements that bound the value at each outcome."""
        general = [statement for statement in statements if statement.op == "all"]
        bodies = [statement.args[0](OUTCOME) for statement in general if statement.args[0].sort == (INTEGER, TRUTH)]
        bounds = [body.args[1] for body in bodies if body.op == "implies" and body.args[0] is between(OUTCOME, O)]
        return [for_each_outcome(self.with_moments.show(bound)) for bound in bounds]

    @cached_property
    def known(self) -> Knowledge:
        """All that a comparison of radii may use."""
        return counted(self.shape, self.around).adding(*self.moments).about(self.radius, *self.ends[0], *self.ends[1])

    def concluded(self, *facts: Sequent) -> Sequent:
        """Derives the comparison from facts that put the sum of the centred value within the radius."""
        shape, count = self.shape, self.source.count
        total = sum((term * coefficient for term, coefficient in shape.terms.items()), lift(0))
        room = self.radius + count * self.mean - total
        steps = [*facts, scaled(total_of(self.source, lift(1)) - count, self.mean), *as_sums(shape, self.known)]
        for term, coefficient in shape.terms.items():
            steps.append(scaled(term - total_of(self.source, shape.observed[term].value), coefficient))
        goal = self.leaf.goal
        for term in (term for term in shape.observed if term not in shape.terms):
            goal, congruence = equal_in(goal, term, count)
            steps.append(congruence)
        has_room = room > 0 if self.is_strict else room >= 0
        return linear(
            self.leaf.goal, self.known.show(has_room >> goal, times(room, shape.scale)), *steps, *self.known.plain
        )


def _is_random(monomial: Formula) -> bool:
    return OUTCOME in monomial.free

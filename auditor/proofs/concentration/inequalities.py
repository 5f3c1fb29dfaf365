"""The library's inequalities, as the arguments that might put a deviation within its radius.

An exponential bound has three parts, each chosen from a short list: a bound on the generating function of one draw, a
way to cover the counts, and the level, which is the logarithm in the radius.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from typing import NamedTuple

from auditor.logic.formulas import TRUE, Formula, Like, abstracted, function, lift, substitution, variable
from auditor.logic.notation import indicator, log, series
from auditor.logic.runs import E
from auditor.logic.sequents import NotDerived, Sequent
from auditor.logic.sorts import HISTORY, INTEGER
from auditor.proofs.concentration import ranges
from auditor.proofs.concentration.deviation import Deviation, picking
from auditor.proofs.concentration.knowledge import cut
from auditor.proofs.concentration.lemmas import cited, events, generating, moments, portions, tails
from auditor.proofs.concentration.sources import Samples, of_outcome, total_of
from auditor.proofs.foundations import probability
from auditor.proofs.foundations.probability import Process
from auditor.tactics.laws import scaled
from auditor.tactics.matching import parts

_COUNT = variable("count", INTEGER, "concentration")
_MAXIMAL = "Ville's maximal inequality"

Values = Mapping[Formula, Like]
"""Values for the variables of a lemma."""


class Argument(NamedTuple):
    """If the ``conditions`` hold, a likely statement puts a deviation within its radius.

    ``likely`` derives that the statement is likely. It is read ``at`` some values, and joined to the conditions by the
    facts from ``links``. Nothing costly is derived until those two are called. The ``methods`` are for a reader.
    """

    methods: Sequence[str]
    conditions: Sequence[Formula]
    likely: Callable[[], Sequent]
    at: Sequence[Formula] = ()
    links: Callable[[], Sequence[Sequent]] = tuple


class _Draw(NamedTuple):
    """One centred draw is sub-gamma with this variance and scale, by a lemma with these values and moments."""

    name: str
    variance: Formula
    scale: Formula
    lemma: Callable[[], Sequent]


class _Cover(NamedTuple):
    """A way to cover the counts: the present one has this ``chance``, and the radius must be wide for this ``size``."""

    name: str
    chance: Formula
    size: Formula
    lemma: Callable[[Values], Sequent]
    at: Sequence[Formula]


def exponential(
    deviation: Deviation, process: Process, share: Formula, is_plausible: Callable[[Formula], bool]
) -> Iterator[Argument]:
    """The arguments by Hoeffding's and Bernstein's inequalities, but for those with a level that is plainly too low."""
    draws, source, radius = list(_draws(deviation)), deviation.source, deviation.radius
    if not draws:
        return
    yield from _lines(deviation, process, share, draws)
    for cover in _covers(deviation, process):
        chance = share * cover.chance
        for level, is_covered, link in _levels(deviation, chance):
            if not is_plausible(is_covered):
                continue
            for draw in draws:
                is_wide = tails.is_wide(radius, cover.size * draw.variance, draw.scale, level)
                likely = partial(_likely, deviation, process, draw, cover.lemma, share)
                at = [source.time, *cover.at, level, radius]
                conditions = [is_covered, (level > 0) >> (is_wide & deviation.has_room(radius))]
                yield Argument([draw.name, cover.name], conditions, likely, at, link)


def _lines(deviation: Deviation, process: Process, share: Formula, draws: Sequence[_Draw]) -> Iterator[Argument]:
    """Ville's inequality at one rate, for a radius that is linear in the count."""
    source, radius = deviation.source, deviation.radius
    if deviation.is_fixed(source.count):
        return
    offset = substitution({source.count: lift(0)})(radius)
    slope = substitution({source.count: lift(1)})(radius) - offset
    if radius is not slope * source.count + offset or not deviation.is_fixed(slope + offset):
        return

    def links(link: Callable[[], Sequence[Sequent]]) -> list[Sequent]:
        return [*link(), scaled(total_of(source, lift(1)) - source.count, slope)]

    def lemma(level: Formula, values: Values) -> Sequent:
        return cited(tails.below_a_line, {**values, tails.slope: slope, tails.offset: offset, tails.level: level})

    for (level, is_covered, link), draw in product(_levels(deviation, share), draws):
        if deviation.is_fixed(level):
            is_steep = tails.is_steep(slope, offset, draw.variance, draw.scale, level)
            likely = partial(_likely, deviation, process, draw, partial(lemma, level), share)
            conditions = [is_covered, (level > 0) >> (is_steep & deviation.has_room(offset))]
            yield Argument([draw.name, _MAXIMAL], conditions, likely, [source.time], partial(links, link))


def _likely(
    deviation: Deviation, process: Process, draw: _Draw, lemma: Callable[[Values], Sequent], share: Formula
) -> Sequent:
    known, source = deviation.beforehand.adding(*deviation.moments), deviation.source
    centred = of_outcome(deviation.value - deviation.mean)
    values = {**process.variables, **picking(source), tails.variance: draw.variance, tails.scale: draw.scale}
    tables = {generating.weight: of_outcome(source.weight), generating.value: centred}
    at_picked_steps = known.use(cited(tails.at_picked_steps, {**values, **tables}), draw.lemma())
    differences = function([HISTORY, INTEGER], lambda _, outcome: centred(outcome))
    return known.use(lemma({**values, tails.X: differences, tails.share: share}), at_picked_steps)


# One draw


def _draws(deviation: Deviation) -> Iterator[_Draw]:
    """Hoeffding's lemma for each range, and Bernstein's about the mean, about 0 and about the largest value."""
    (lows, highs), value, mean = deviation.ends, deviation.value, deviation.mean
    for low, high in product(lows, highs):
        variance = (high - low) ** 2 / 4
        ends = {generating.low: low, generating.high: high, generating.variance: variance}
        lemma = partial(cited, generating.hoeffding)
        yield _Draw("Hoeffding's inequality", variance, lift(0), partial(_of_one_draw, deviation, lemma, ends))
    if not highs:
        return
    centres = [(mean, reach) for reach in deviation.highest(value - mean)]
    centres += [(high, lift(0)) for high in highs]
    centres += [(lift(0), high) for high in highs if deviation.with_moments.plainly(high >= 0)]
    for centre, reach in dict.fromkeys(centres):
        second, is_the_moment = deviation.mean_of((value - centre) ** 2)
        values = {generating.centre: centre, generating.reach: reach, generating.variance: second}
        lemma = partial(cited, generating.bernstein)
        derive = partial(_of_one_draw, deviation, lemma, values, is_the_moment)
        yield _Draw("Bernstein's inequality", second, reach / 3, derive)


def _of_one_draw(
    deviation: Deviation, lemma: Callable[[Values], Sequent], values: Values, *facts: Sequent, sign: int = 1
) -> Sequent:
    """A lemma about the deviation's value, or about its opposite, with its hypotheses shown."""
    value = deviation.value * sign
    mean, is_the_mean = deviation.mean_of(value)
    tables = {generating.weight: of_outcome(deviation.source.weight), generating.value: of_outcome(value)}
    fact = lemma({**tables, generating.mu: mean, **values})
    known = deviation.beforehand.adding(*deviation.moments, is_the_mean, *facts)
    return known.use(fact, *deviation.at_each_outcome(fact.hypotheses))


# All counts


def _covers(deviation: Deviation, process: Process) -> Iterator[_Cover]:
    """No union bound up to a last count; then equal portions up to it, and two series of portions for all counts."""
    count, n = deviation.source.count, _COUNT

    def must_go(monomial: Formula) -> bool:
        return not deviation.is_fixed(monomial) or E in monomial.free

    def up_to(last: Formula, values: Values) -> Sequent:
        return cited(tails.up_to_a_count, {**values, tails.last: last})

    lasts = ranges.upper_bounds(count, deviation.known, must_go)
    for last in lasts:
        yield _Cover(_MAXIMAL, lift(1), last, partial(up_to, last), [])
    if deviation.is_fixed(count):
        return
    union, steps = partial(_union, deviation, process), {probability.steps: process.steps}
    for last in lasts:
        yield union(1 / last, n <= last, partial(cited, portions.equal, {**steps, portions.last: last}))
    floors = [bound for bound in ranges.lower_bounds(count, deviation.known, must_go) if bound.sort == INTEGER]
    for first in [bound for bound in floors if deviation.beforehand.plainly(bound >= 1)] or [lift(1)]:
        adds_up = partial(cited, portions.telescoping, {**steps, portions.first: first})
        yield union(first / n / (n + 1), n >= first, adds_up)
    yield union((1 / n) ** 2 / portions.SUM_OF_INVERSE_SQUARES, TRUE, partial(cited, portions.inverse_squares, steps))


def _union(
    deviation: Deviation, process: Process, portion: Formula, is_admitted: Formula, adds_up: Callable[[], Sequent]
) -> _Cover:
    """The union bound in which each admitted count has a portion of the share. Both are formulas in `_COUNT`."""
    count, known = deviation.source.count, deviation.beforehand
    tables = {tails.portion: abstracted([_COUNT], portion), tails.admitted: abstracted([_COUNT], is_admitted)}

    def lemma(values: Values) -> Sequent:
        own = abstracted([_COUNT], indicator(is_admitted) * portion)
        whole = known.show(series(process.steps, lambda earlier: own(earlier + 1)) <= 1, known.use(adds_up()))
        return cut(cited(tails.at_every_count, {**values, **tables}), whole)

    return _Cover("a union bound over the counts", tables[tails.portion](count), count, lemma, [count])


# The level


def _levels(deviation: Deviation, chance: Formula) -> Iterator[tuple[Formula, Formula, Callable[[], list[Sequent]]]]:
    """Each level, with the condition that its tail is within a chance, and the link from that condition to the tail.

    The claim's own logarithms and exponents come first, since they leave only algebra to be done.
    """
    for tail in parts(chance):
        if tail.op == "exp":
            yield -tail.args[0], tail <= chance, list
    stated = [deviation.radius, *(fact.conclusion for fact in deviation.known.near(deviation.radius >= 0))]
    printed = [part.args[0] for formula in stated for part in parts(formula) if part.op == "log"]
    for odds in dict.fromkeys([*printed, 1 / chance]):
        is_covered = (odds > 0) & (odds * chance >= 1)
        yield log(odds), is_covered, partial(_tail_of_a_logarithm, odds, chance)


def _tail_of_a_logarithm(odds: Formula, chance: Formula) -> list[Sequent]:
    return [cited(events.tail_of_a_logarithm, {events.odds: odds, events.share: chance})]


# Bounds that need no exponential


def surely(deviation: Deviation, is_plausible: Callable[[Formula], bool]) -> Sequent | None:
    """Derives a comparison that no history can break, such as one with the cap of a radius."""
    source, centred = deviation.source, deviation.value - deviation.mean
    for high in deviation.ends[1]:
        reach = high - deviation.mean
        room = deviation.radius - source.count * reach
        has_room = room > 0 if deviation.is_strict else room >= 0
        if not is_plausible(has_room):
            continue
        with suppress(NotDerived):
            is_wide = deviation.known.show(has_room)
            values = {generating.value: of_outcome(centred), generating.reach: reach, tails.moment: source.time}
            lemma = cited(tails.surely, {**picking(source), **values})
            bounded = deviation.known.use(lemma, *deviation.at_each_outcome(lemma.hypotheses))
            return deviation.concluded(bounded, is_wide, scaled(total_of(source, lift(1)) - source.count, reach))
    return None


def polynomial(deviation: Deviation, process: Process, share: Formula) -> Iterator[Argument]:
    """The arguments by Markov's and Chebyshev's inequalities, for a fixed number of samples.

    Chebyshev's statement is the same for a value and for its opposite, so it bounds both sides at one price.
    """
    size, radius = deviation.source.count, deviation.radius
    if not isinstance(deviation.source, Samples) or not deviation.is_fixed(size) or not deviation.is_fixed(radius):
        return
    values: dict[Formula, Like] = {probability.steps: process.steps, tails.share: share}
    values |= {moments.time: size, moments.radius: radius}
    for low in deviation.ends[0]:
        room = deviation.mean - low
        likely = partial(_of_one_draw, deviation, partial(cited, moments.markov), {**values, generating.low: low})
        is_wide = moments.is_wide_for_markov(radius, size, room, share)
        yield Argument(["Markov's inequality"], [is_wide & deviation.has_room(radius + size * room)], likely)
    variance, is_the_variance = deviation.mean_of((deviation.value - deviation.mean) ** 2)
    sign = 1 if unsigned(deviation.value) is deviation.value else -1
    values[generating.variance] = variance
    likely = partial(_of_one_draw, deviation, partial(cited, moments.chebyshev), values, is_the_variance, sign=sign)
    is_wide = moments.is_wide_for_chebyshev(radius, size, variance, share)
    yield Argument(["Chebyshev's inequality"], [is_wide & deviation.has_room(radius)], likely)


def unsigned(value: Formula) -> Formula:
    """A value or its opposite, and the same one for both."""
    return min(value, -value, key=lambda signed: signed.key)

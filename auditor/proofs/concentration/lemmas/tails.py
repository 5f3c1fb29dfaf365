"""How far a sum of sub-gamma differences strays, at all times at once.

The sum is that of X over the steps that are ``picked``, and the count is the number of those steps. Each lemma is about
any process, and says that a statement about W fails with a chance of at most ``share``. The statement has the lemma's
numerical conditions as premises, so they can be shown later, where a claim's own guards are known.
"""

from functools import partial

from auditor.logic.formulas import FALSE, Formula, Like, abstracted, variable
from auditor.logic.notation import Max, between, entry, exp, forall, indicator, length, log, prefix, series, sqrt, where
from auditor.logic.runs import O, W
from auditor.logic.sorts import HISTORY, INTEGER, REAL, TRUTH
from auditor.proofs.concentration.lemmas.generating import is_sub_gamma, reach, value, weight
from auditor.proofs.foundations.numbers import by_squares, exp_of_log, exp_of_sum, exp_rises, log_of_exp
from auditor.proofs.foundations.probability import (
    ANY,
    almost_surely,
    any_law,
    at_all_times,
    consequence,
    law,
    mean,
    so_far,
    steps,
    supermartingale,
    union,
    ville,
)
from auditor.proofs.foundations.sums import term_below_sum
from auditor.tactics.facts import Fact, Reason, axiom, product
from auditor.tactics.proof import Proof, lemma

X, picked = variable("X", (HISTORY, INTEGER, REAL)), variable("picked", (HISTORY, TRUTH))
variance, scale, share, level = map(variable, ["variance", "scale", "share", "level"])
slope, offset, last, rate, cost = map(variable, ["slope", "offset", "last", "rate", "cost"])
moment = variable("moment", INTEGER)
portion, admitted = variable("portion", (INTEGER, REAL)), variable("admitted", (INTEGER, TRUTH))


def deviation(t: Like) -> Formula:
    return so_far(t, lambda w, o: indicator(picked(w)) * X(w, o))


def count(t: Like) -> Formula:
    return so_far(t, lambda w, _: indicator(picked(w)))


def is_within(value: Formula, radius: Formula) -> Formula:
    """That a value is at most a radius, and is less unless the radius is 0."""
    return (value <= radius) & ((radius > 0) >> (value < radius))


def is_wide(radius: Formula, variances: Formula, scale: Formula, level: Formula) -> Formula:
    """That a radius is at least sqrt(2 variances level) + scale level."""
    return (radius >= scale * level) & (2 * variances * level <= (radius - scale * level) ** 2)


def is_steep(slope: Formula, offset: Formula, variance: Formula, scale: Formula, level: Formula) -> Formula:
    """That a line in the count lies above the curve of `is_wide`."""
    return (slope >= 0) & (offset >= scale * level) & (variance * level <= 2 * slope * (offset - scale * level))


def _differences(p: Proof) -> Fact:
    p.include(any_law)
    p.assume(variance >= 0, scale >= 0)
    each = forall(HISTORY, lambda w: picked(w) >> is_sub_gamma(partial(law, w), partial(X, w), variance, scale))
    return p.assume(each, keep=False)


@lemma
def _at_a_rate(p: Proof) -> Fact:
    sub_gamma = _differences(p)
    p.assume(rate >= 0, rate * scale < 1, rate**2 <= 2 * cost * (1 - rate * scale))
    discount = exp(-cost * variance)

    def D(w: Formula, o: Formula) -> Formula:
        return indicator(picked(w)) * (rate * X(w, o) - cost * variance)

    @p.show(forall(HISTORY, lambda w: mean(w, lambda o: exp(D(w, o))) <= 1))
    def fair(w: Formula) -> Reason:
        def bound(o: Formula) -> Formula:
            return where(picked(w), exp(rate * X(w, o)) * discount, 1)

        def is_below(o: Formula) -> Reason:
            return p.have(exp(D(w, o)) <= bound(o), exp_of_sum(rate * X(w, o), -cost * variance)) * law(w, o)

        means = p.sum(forall(O, lambda o: law(w, o) * exp(D(w, o)) <= law(w, o) * bound(o)), is_below)
        small = sub_gamma(w, rate, cost) * discount
        return means, small, exp_of_sum(cost * variance, -cost * variance)

    goal = at_all_times(lambda t: rate * deviation(t) <= cost * variance * count(t) + level)
    inverse = p.have((exp(level) * exp(-level)).equals(1), exp_of_sum(level, -level)) / exp(level)
    likely = ville(D=D, odds=exp(level))
    return consequence(p, ANY.likely(goal, exp(-level)), likely, budget=inverse)(
        lambda known, t: [known(t), log_of_exp(x=level)]
    )


@lemma
def count_is_bounded(p: Proof) -> Fact:
    p.assume(moment >= 0)
    each = p.sum(forall(moment, lambda u: [indicator(picked(prefix(W, u))) >= 0, indicator(picked(prefix(W, u))) <= 1]))
    return p.have(between(count(moment), moment + 1), each)


@lemma
def _strictly_below_a_line(p: Proof) -> Fact:
    """Ville's inequality lets the sum touch the line, so the bound is shown for every larger allowance."""
    _differences(p)
    p.assume(level > 0, offset > 0, is_steep(slope, offset, variance, scale, level))
    statement = at_all_times(lambda t: deviation(t) < slope * count(t) + offset)

    @p.show(forall(REAL, lambda more: (more > exp(-level)) >> ANY.likely(statement, more)))
    def nearly(more: Formula) -> Reason:
        lower = Max(level / 2, -log(more))
        middle = (lower + level) / 2
        p.have(lower < level, exp_rises(x=log(more), y=-level), exp_of_log(more))
        p.have(exp(-lower) <= more, exp_rises(x=-lower, y=log(more)), exp_of_log(more))
        own_rate, own_cost = _rate_for(middle)
        tuned = p.use(_is_tuned(middle=middle))

        @consequence(p, ANY.likely(statement, more), _at_a_rate(rate=own_rate, cost=own_cost, level=lower))
        def below(known: Fact, t: Formula) -> Reason:
            p.use(count_is_bounded(moment=t))
            room = product(own_rate * slope - own_cost * variance, count(t))
            return known(t), tuned, room, product(own_rate, deviation(t) - slope * count(t) - offset)

        return below

    return p.have(ANY.likely(statement, exp(-level)), nearly((ANY.chance(~statement) + exp(-level)) / 2))


def _rate_for(middle: Formula) -> tuple[Formula, Formula]:
    """The rate at which the line's offset is worth this level, and its cost."""
    own_rate = middle / offset
    return own_rate, own_rate**2 / (1 - own_rate * scale) / 2


@lemma
def _is_tuned(p: Proof) -> Fact:
    middle = variable("middle")
    p.assume(variance >= 0, scale >= 0, offset > 0, is_steep(slope, offset, variance, scale, level))
    p.assume(middle > 0, middle < level)
    own_rate, own_cost = _rate_for(middle)
    rest = 1 - own_rate * scale
    p.have(scale * middle < offset, product(scale, level - middle))
    p.have(rest > 0, product(offset - scale * middle, 1 / offset))
    unit = p.have((rest / rest).equals(1))
    p.have((2 * own_cost * rest).equals(own_rate**2), unit * own_rate**2)
    lower = p.have(
        variance * middle <= 2 * slope * (offset - scale * middle),
        product(variance + 2 * slope * scale, level - middle),
    )
    small = p.have(own_rate * variance <= 2 * slope * rest, lower / offset)
    p.have(own_cost * variance <= own_rate * slope, small * (own_rate / rest), unit * (own_rate * slope))
    is_a_rate = (own_rate > 0) & (rest > 0) & (own_rate**2 <= 2 * own_cost * rest)
    return p.have(is_a_rate & (own_rate * offset).equals(middle) & (own_cost * variance <= own_rate * slope))


@lemma
def _never_rises(p: Proof) -> Fact:
    """With no variance and no scale, no outcome that has a chance adds to the sum."""
    sub_gamma = _differences(p)
    p.assume(variance.equals(0), scale.equals(0))

    @p.show(forall(HISTORY, O, lambda w, o: (picked(w) & (law(w, o) > 0)) >> (X(w, o) <= 0)))
    def falls(w: Formula, o: Formula) -> Reason:
        @p.show((X(w, o) > 0) >> FALSE)
        def absurd() -> Reason:
            large = 1 / law(w, o) / X(w, o)
            p.have(large > 0)
            p.have(exp(large**2 * variance).equals(1), product(variance, large**2))
            whole = p.have(mean(w, lambda other: exp(large * X(w, other))) <= 1, sub_gamma(w, large, large**2))
            one = p.use(term_below_sum(n=O, k=o, f=lambda other: law(w, other) * exp(large * X(w, other))))
            return whole, one, product(law(w, o), exp(large * X(w, o)) - 1 - large * X(w, o))

        return absurd

    @consequence(p, ANY.likely(at_all_times(lambda t: deviation(t) <= 0), 0), almost_surely())
    def never(had_a_chance: Fact, t: Formula) -> Reason:
        each = forall(t, lambda u: indicator(picked(prefix(W, u))) * X(prefix(W, u), entry(W, u)) <= 0)
        return p.sum(each, lambda u: [had_a_chance(u), falls(prefix(W, u), entry(W, u))])

    return never


@lemma
def below_a_line(p: Proof) -> Fact:
    """The sum stays below a line in the count. This is Ville's inequality at one rate."""
    _differences(p)
    p.assume(share >= 0)
    is_covered, steep = exp(-level) <= share, is_steep(slope, offset, variance, scale, level)

    def holds(t: Formula) -> Formula:
        return is_covered >> ((level > 0) & (steep >> is_within(deviation(t), slope * count(t) + offset)))

    statement = at_all_times(holds)
    goal = ANY.likely(statement, share)
    p.have((~is_covered | ((level > 0) & ~steep)) >> goal, lambda: consequence(p, goal)(lambda t: None))
    p.have(
        (is_covered & (level <= 0)) >> goal,
        lambda: p.use(supermartingale(f=lambda w: indicator(~abstracted([W], statement)(w)), bound=lambda w: 1)),
    )

    @p.show((is_covered & (level > 0) & steep & (offset > 0)) >> goal)
    def _() -> Reason:
        return consequence(p, goal, _strictly_below_a_line())(lambda known, t: known(t))

    @p.show((is_covered & (level > 0) & steep & (offset <= 0)) >> goal)
    def _() -> Reason:
        p.have(scale.equals(0) & offset.equals(0), product(scale, level))
        p.have(variance.equals(0), product(variance, level), product(offset - scale * level, slope))
        return consequence(p, goal, _never_rises())(
            lambda known, t: [known(t), count_is_bounded(moment=t), product(slope, count(t))]
        )

    return p.have(goal)


def _covers(t: Formula, size: Formula, chance: Formula, level: Formula, radius: Formula) -> Formula:
    """That at any level whose tail is within the chance, the sum is within any radius that is wide for this size."""
    is_close = is_wide(radius, size * variance, scale, level) >> is_within(deviation(t), radius)
    return (exp(-level) <= chance) >> ((level > 0) & is_close)


@lemma
def _tangent(p: Proof) -> Fact:
    """The tangent to the curve at the count ``last`` is steep, and up to there it is below any wide radius."""
    higher, radius, n = map(variable, ["higher", "radius", "n"])
    p.assume(variance >= 0, scale >= 0, level > 0, level <= higher, n >= 1, n <= last)
    p.assume(is_wide(radius, last * variance, scale, higher))
    root = sqrt(2 * last * variance * level)
    own_slope, own_offset = _tangent_at(level)
    squared = p.have((root >= 0) & (root**2).equals(2 * last * variance * level), axiom("roots", x=root.args[0]))
    steep = p.have(is_steep(own_slope, own_offset, variance, scale, level), squared / last)
    larger = product(higher - level, last * variance)
    p.have(root <= radius - scale * higher, by_squares(x=root, y=radius - scale * higher), larger)
    p.have(own_slope * n + own_offset <= radius, product(last - n, root / last), product(scale, higher - level))
    p.have((own_offset <= 0) >> (own_slope * n + own_offset <= 0), product(root, n / last))
    line = own_slope * n + own_offset
    return p.have(steep.formula & (line <= radius) & ((own_offset <= 0) >> (line <= 0)))


def _tangent_at(level: Formula) -> tuple[Formula, Formula]:
    root = sqrt(2 * last * variance * level)
    return root / last / 2, root / 2 + scale * level


@lemma
def up_to_a_count(p: Proof) -> Fact:
    """Until the count passes ``last``, the sum is within the radius for that count. No union bound is needed."""
    _differences(p)
    p.assume(share >= 0)
    least = -log(share)
    own_slope, own_offset = _tangent_at(least)

    def holds(t: Formula, level: Formula, radius: Formula) -> Formula:
        return ((count(t) >= 1) & (count(t) <= last)) >> _covers(t, last, share, level, radius)

    line = below_a_line(level=least, slope=own_slope, offset=own_offset)

    @consequence(p, ANY.likely(forall(length(W) + 1, REAL, REAL, holds), share), line)
    def covered(known: Fact, t: Formula, level: Formula, radius: Formula) -> Reason:
        p.have((least <= level) & (exp(-least) <= share), exp_of_log(share), exp_rises(x=log(share), y=-level))
        p.have(least > 0, known(t))
        return p.have(
            is_wide(radius, last * variance, scale, level) >> is_within(deviation(t), radius),
            lambda: [known(t), _tangent(level=least, higher=level, radius=radius, n=count(t))],
        )

    return covered


@lemma
def at_every_count(p: Proof) -> Fact:
    """By a union bound, in which each count that is ``admitted`` has its ``portion`` of the share."""
    _differences(p)

    def own(n: Formula) -> Formula:
        return indicator(admitted(n)) * portion(n)

    p.assume(share >= 0, forall(INTEGER, lambda n: ((n >= 1) & admitted(n)) >> (portion(n) >= 0)))
    whole = p.assume(series(steps, lambda i: own(i + 1)) <= 1)
    each = union(p, [steps], lambda i: up_to_a_count(last=i + 1, share=share * own(i + 1)))

    def holds(t: Formula, n: Formula, level: Formula, radius: Formula) -> Formula:
        return (count(t).equals(n) & (n >= 1) & admitted(n)) >> _covers(t, n, share * portion(n), level, radius)

    goal = ANY.likely(forall(length(W) + 1, INTEGER, REAL, REAL, holds), share)

    @consequence(p, goal, each, budget=whole * share)
    def covered(known: Fact, t: Formula, n: Formula, level: Formula, radius: Formula) -> Reason:
        return known(n - 1, t, level, radius), count_is_bounded(moment=t)

    return covered


@lemma
def at_picked_steps(p: Proof) -> Fact:
    """Where the next outcome has the law ``weight``, a bound under that weight is one under the process."""
    p.assume(forall(HISTORY, O, lambda w, o: picked(w) >> law(w, o).equals(weight(o))))
    bounded = p.assume(is_sub_gamma(weight, value, variance, scale), keep=False)

    @p.show(forall(HISTORY, lambda w: picked(w) >> is_sub_gamma(partial(law, w), value, variance, scale)))
    def each(w: Formula, rate: Formula, cost: Formula) -> Reason:
        same = forall(O, lambda o: (law(w, o) * exp(rate * value(o))).equals(weight(o) * exp(rate * value(o))))
        return p.sum(same), bounded(rate, cost)

    return each


@lemma
def nothing_yet(p: Proof) -> Fact:
    """A sum over no picked steps is 0."""

    def is_picked(u: Formula) -> Formula:
        return indicator(picked(prefix(W, u)))

    @p.show(count(moment).equals(0) >> deviation(moment).equals(0))
    def empty() -> Reason:
        each = forall(moment, lambda u: (is_picked(u) * X(prefix(W, u), entry(W, u))).equals(0))
        return p.sum(each, lambda u: term_below_sum(n=moment, k=u, f=is_picked))

    return empty


@lemma
def surely(p: Proof) -> Fact:
    """On every history, a sum of values that are at most ``reach`` is at most that times the count."""
    p.assume(forall(O, lambda o: value(o) <= reach), moment <= length(W))
    p.assume(forall(length(W), lambda t: between(entry(W, t), O)))
    return p.sum(forall(moment, lambda u: indicator(picked(prefix(W, u))) * (reach - value(entry(W, u))) >= 0))

"""From a recursion of the gaps along each episode to the regret."""

from collections.abc import Callable

from auditor.logic.formulas import TRUE, Formula, Like, variable
from auditor.logic.notation import Max, Min, exp, forall, indicator, log, series
from auditor.logic.runs import E, H, S, moment
from auditor.logic.sorts import HISTORY, INTEGER
from auditor.proofs.deviations import C, odds
from auditor.proofs.episodes import RUN, action, any_run, over_steps, state, successor
from auditor.proofs.models import mean, moments, next_step, variance, within
from auditor.proofs.noise import along_the_run, table
from auditor.proofs.numbers import exp_of_sum, exp_rises
from auditor.proofs.planning import first_state
from auditor.proofs.probability import consequence
from auditor.proofs.reading import Reader
from auditor.proofs.stopping import telescope_until
from auditor.tactics.facts import Fact, Reason, definition, product
from auditor.tactics.proof import Proof, lemma
from auditor.theory.definitions import policy_value
from auditor.theory.quantities import value

Gap = Callable[[Formula, Formula, Formula, Formula], Formula]

share, margin, pace = map(variable, ["share", "margin", "pace"])


def gap_of(read: Reader, top: Like) -> Gap:
    """How far V is above the policy's value. It is kept within [0, top] off the good event too."""
    return lambda b, j, h, s: Min(Max(read.at(value - policy_value, j, b=b, h=h, s=s), 0), top)


def gap_ends(p: Proof, read: Reader, top: Like) -> Fact:
    gap = gap_of(read, top)
    ends = forall(HISTORY, INTEGER, S, lambda b, j, s: gap(b, j, H, s).equals(0))
    return p.have(ends, lambda b, j, s: definition(read.at(value - policy_value, j, b=b, h=H, s=s)))


def residual(gap: Gap, share: Like, j: Formula, h: Formula) -> Formula:
    """What a step's gap has beyond 1 + share times the mean of the next."""
    onward = mean(state(j, h), action(j, h), next_step(gap, moment(j), j, h))
    return Max(gap(moment(j), j, h, state(j, h)) - onward - onward * share, 0)


@lemma
def gaps_add_up(p: Proof) -> Fact:
    """For a ``table`` in [0, C] that is 0 at the end. The steps get weights that rise at a ``pace``.

    That must pay for the ``share``, and for a ``margin`` by which Freedman's inequality covers the variances.
    """
    p.include(any_run)
    p.assume(forall(HISTORY, INTEGER, INTEGER, S, lambda b, j, h, s: within(table(b, j, h, s), C)))
    ends = p.assume(forall(HISTORY, INTEGER, S, lambda b, j, s: table(b, j, H, s).equals(0)), keep=False)
    p.assume(C > 0, odds > 0, pace >= 0, margin > 0, margin <= 1)
    pays = p.assume((1 + pace) * (1 - margin) >= 1 + share)
    growth = exp(pace * H)

    def weighted(b: Formula, j: Formula, h: Formula, s: Formula) -> Formula:
        return indicator(h <= H) * exp(pace * h) * table(b, j, h, s)

    def is_less(h: Formula) -> Fact:
        return p.have((h <= H) >> (exp(pace * h) <= growth), exp_rises(x=pace * h, y=pace * H), product(H - h, pace))

    def bounded(b: Formula, j: Formula, h: Formula, s: Formula) -> Reason:
        return is_less(h) * table(b, j, h, s), product(C - table(b, j, h, s), growth)

    top, scale = growth * C, growth * C * (1 / (2 * margin) + "1/3")
    ranges = p.have(forall(HISTORY, INTEGER, INTEGER, S, lambda *cell: within(weighted(*cell), top)), bounded)
    noise = p.use(along_the_run(table=weighted, live=lambda _: TRUE, C=top, weight=margin / top, scale=scale), ranges)

    def holds(k: Formula) -> Formula:
        starts = series(k + 1, lambda j: table(moment(j), j, 0, first_state(j)))
        return starts <= growth * over_steps(k + 1, lambda j, h: residual(table, share, j, h)) + scale * log(odds)

    def sides(j: Formula, h: Formula) -> tuple[Formula, Formula]:
        s, a, later = state(j, h), action(j, h), next_step(weighted, moment(j), j, h)
        fall = indicator(h < H) * (weighted(moment(j), j, h, s) - later(successor(j, h)))
        return fall, mean(s, a, later) - later(successor(j, h)) - margin / top * variance(s, a, later)

    def one_step(j: Formula, h: Formula) -> Reason:
        s, a, own = state(j, h), action(j, h), residual(table, share, j, h)
        onward = mean(s, a, next_step(table, moment(j), j, h))
        p.use(moments(s=s, a=a, f=next_step(table, moment(j), j, h)))
        spread = p.use(
            moments(s=s, a=a, f=next_step(weighted, moment(j), j, h), C=top), lambda y: ranges(moment(j), j, h + 1, y)
        )
        rises = p.have((1 + pace) * exp(pace * h) <= exp(pace * (h + 1)), exp_of_sum(pace, pace * h) * exp(pace * h))
        above = product(own - table(moment(j), j, h, s) + (1 + share) * onward, exp(pace * h))
        return (
            spread * (margin / top),
            rises * ((1 - margin) * onward),
            pays * (exp(pace * h) * onward),
            above,
            is_less(h) * own,
        )

    @consequence(p, RUN.likely(forall(E, holds), 1 / odds), noise)
    def total(known: Fact, k: Formula) -> Reason:
        p.sum(
            forall(k + 1, H, lambda j, h: sides(j, h)[0] <= sides(j, h)[1] + growth * residual(table, share, j, h)),
            one_step,
        )

        def telescoped(j: Formula) -> Reason:
            along = telescope_until(j=j, stop_at=H, value=lambda h, s: weighted(moment(j), j, h, s), C=top)
            known = p.use(along, lambda h, s: ranges(moment(j), j, h, s), ends(moment(j), j))
            return known, product(exp(0) - 1, table(moment(j), j, 0, first_state(j)))

        p.sum(
            forall(k + 1, lambda j: table(moment(j), j, 0, first_state(j)) <= series(H, lambda h: sides(j, h)[0])),
            telescoped,
        )
        return known(k)

    return total

"""Sums along a run that stop, in each episode, once a pair's count has grown by more than a share 1/m.

Before that, the count with which the agent planned is nearly the running one. Only the episodes that are ``counted``
add to the sums and to the counts. With m = 1 this is `auditor.along_undoubled`.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from auditor.logic import runs
from auditor.logic.formulas import TRUE, Formula, Like, apply, function, lift, recursion, variable
from auditor.logic.notation import between, fold, forall, indicator, log, prefix, series, where
from auditor.logic.runs import E, H, S, W, action_of, moment, state_of
from auditor.logic.sorts import HISTORY, INTEGER, TRUTH
from auditor.proofs.foundations.deviations import C, odds
from auditor.proofs.foundations.episodes import (
    RUN,
    N,
    action,
    any_run,
    as_sum,
    clock,
    counted_run,
    is_at,
    on_time,
    over_steps,
    state,
    successor,
)
from auditor.proofs.foundations.models import mean, next_step, variance, within
from auditor.proofs.foundations.noise import along_the_run, table
from auditor.proofs.foundations.probability import consequence, earlier
from auditor.proofs.foundations.sums import best_index, last_term, minimum
from auditor.tactics.facts import Fact, Reason, same_value
from auditor.tactics.proof import Proof, lemma

j, h, m = (variable(name, INTEGER) for name in "jhm")
counted = variable("counted", (HISTORY, INTEGER, TRUTH))
"""Of the history before an episode, and of its number."""


class Stop(NamedTuple):
    m: Like = 1
    counted: Callable[[Formula, Formula], Formula] = lambda b, j: TRUE

    def tally(self, w: Formula, s: Formula, a: Formula) -> Formula:
        def step(own: Formula, _: Formula, w: Formula, s: Formula, a: Formula) -> Formula:
            return own(runs.parent(w), s, a) + self.added(runs.parent(w), s, a)

        sorts = [HISTORY, INTEGER, INTEGER]
        return recursion(function(sorts, lambda *_: 0), function([(*sorts, INTEGER), INTEGER, *sorts], step))(
            apply("length", w), w, s, a
        )

    def added(self, w: Formula, s: Formula, a: Formula) -> Formula:
        return indicator(is_at(w, s, a)) * indicator(self.counted(runs.beginning_of(w), runs.episode_of(w)))

    def on(self, j: Formula) -> Formula:
        return self.counted(moment(j), j)

    def episodes(self, count: Like) -> Formula:
        """How many of the first episodes are counted."""
        return series(count, lambda j: indicator(self.on(j)))

    def is_over(self, w: Formula, b: Formula, j: Formula) -> Formula:
        """At the step after w, in the episode after b."""
        running, planned = (self.tally(each, state_of(w), action_of(w)) for each in (w, b))
        return (running + indicator(self.counted(b, j))) * self.m > planned * (lift(self.m) + 1)

    def candidate(self, j: Formula, h: Formula) -> Formula:
        return where(self.is_over(moment(j, h), moment(j), j), h, H)

    def time(self, j: Formula) -> Formula:
        return fold("min", H, partial(self.candidate, j))

    def is_live(self, j: Formula, h: Formula) -> Formula:
        return (h < self.time(j)) & self.on(j)

    def stops(self, j: Formula) -> Formula:
        return self.on(j) & (self.time(j) <= H - 1)

    def total(self, episodes: Like, term: Callable[[Formula, Formula], Like]) -> Formula:
        return over_steps(episodes, lambda j, h: indicator(self.is_live(j, h)) * term(j, h))

    def planned(self, j: Formula, h: Formula) -> Formula:
        """The visited pair's count as the episode began."""
        return self.tally(moment(j), state(j, h), action(j, h))

    def running(self, j: Formula, h: Formula) -> Formula:
        return self.tally(moment(j, h), state(j, h), action(j, h))

    @property
    def values(self) -> dict[str, object]:
        """For the lemmas about any stop."""
        return {"m": self.m, "counted": self.counted}


ANY_STOP = Stop(m, counted)
tally, on = ANY_STOP.tally, ANY_STOP.on
s, a = variable("s", INTEGER), variable("a", INTEGER)


@lemma
def tally_step(p: Proof) -> Fact:
    p.include(counted_run)
    p.assume(between(j, E), between(h, H))
    p.use(clock())
    for t in (H * j + h, H * j + h + 1):
        as_sum(p, lambda w: tally(w, s, a), lambda w, _: ANY_STOP.added(w, s, a), t)
    one = indicator(on(j)) * indicator(is_at(moment(j, h), s, a))
    last = last_term(H * j + h, lambda u: ANY_STOP.added(prefix(W, u), s, a))
    return p.have(tally(moment(j, h + 1), s, a).equals(tally(moment(j, h), s, a) + one), last)


@lemma
def tally_starts(p: Proof) -> Fact:
    whole = as_sum(p, lambda w: tally(w, s, a), lambda w, _: ANY_STOP.added(w, s, a), 0)
    return p.have(tally(moment(0), s, a).equals(0), whole, last_term(0, lambda u: ANY_STOP.added(prefix(W, u), s, a)))


@lemma
def tally_grows(p: Proof) -> Fact:
    """From step h to any later one, and no faster than the count over all episodes."""
    p.include(counted_run)
    p.assume(between(j, E), between(h, H + 1))

    def holds(d: Formula) -> Formula:
        rise, whole = (count(moment(j, h + d), s, a) - count(moment(j, h), s, a) for count in (tally, Stop().tally))
        return within(rise, indicator(on(j)) * d) & (rise <= whole)

    return p.upward(H - h, holds)(lambda d, _: [tally_step(h=h + d), tally_step(h=h + d, counted=Stop().counted)])


@lemma
def tally_is_bounded(p: Proof) -> Fact:
    p.include(counted_run)

    def holds(k: Formula) -> Formula:
        return within(tally(moment(k), s, a), H * ANY_STOP.episodes(k)) & (tally(moment(k), s, a) <= N(k, s, a))

    def count(k: Like) -> Fact:
        return last_term(k, lambda j: indicator(on(j)))

    return p.upward(E, holds, tally_starts(), tally_starts(counted=Stop().counted), count(0))(
        lambda k, _: [tally_grows(j=k, h=0)(H), count(k)]
    )


@lemma
def while_live(p: Proof) -> Fact:
    p.include(counted_run)
    p.assume(between(j, E), between(h, H), m >= 1, ANY_STOP.is_live(j, h))
    *_, first = p.use(minimum(n=H, f=partial(ANY_STOP.candidate, j)))
    planned, running, cell = ANY_STOP.planned(j, h), ANY_STOP.running(j, h), {"s": state(j, h), "a": action(j, h)}
    near = p.have(m * (running + 1) <= (m + 1) * planned, first(h))
    grown = p.have(planned <= running, tally_grows(h=0, **cell)(h))
    bounds = (planned >= 1) & (planned <= N(j, *cell.values())) & (planned <= H * ANY_STOP.episodes(j))
    return p.have(near.formula & grown.formula & bounds, grown * m, tally_is_bounded(**cell)(j))


@lemma
def time_is_a_step(p: Proof) -> Fact:
    p.include(any_run)
    place = best_index("min", H, partial(ANY_STOP.candidate, j))
    stopped = (ANY_STOP.time(j) <= H - 1) >> ANY_STOP.is_over(moment(j, place), moment(j), j)
    return p.have(
        within(ANY_STOP.time(j), H) & between(place, H) & stopped, minimum(n=H, f=partial(ANY_STOP.candidate, j))
    )


@lemma
def shortfall_is_small(p: Proof) -> Fact:
    """`along_the_run` applies, since whether a step is live is known before its outcome."""
    p.include(any_run)
    weight, scale = variable("weight"), variable("scale")
    p.assume(forall(HISTORY, INTEGER, INTEGER, S, lambda b, j, h, y: (j >= 0) >> within(table(b, j, h, y), C)))
    p.assume(C > 0, weight > 0, odds > 0, scale >= C / 3 + 1 / (2 * weight))

    def calm(w: Formula, b: Formula, j: Formula, h: Formula) -> Formula:
        return forall(h + 1, lambda i: ~ANY_STOP.is_over(prefix(w, H * j + i), b, j))

    def known(w: Formula, b: Formula, j: Formula, h: Formula) -> Formula:
        return calm(w, b, j, h) & counted(b, j)

    def live(w: Formula) -> Formula:
        return known(w, runs.beginning_of(w), runs.episode_of(w), runs.step_of(w))

    def excess(j: Formula, h: Formula) -> Formula:
        s, a, later = state(j, h), action(j, h), next_step(table, moment(j), j, h)
        return mean(s, a, later) - later(successor(j, h)) - weight * variance(s, a, later)

    def agree(j: Formula, h: Formula) -> Reason:
        def same(i: Formula) -> Reason:
            old = prefix(moment(j, h), H * j + i)
            return earlier(W, H * j + h, H * j + i), same_value(
                lambda w: ANY_STOP.is_over(w, moment(j), j), [old], [moment(j, i)]
            )

        p.use(clock(j=j, h=h))
        *_, first = p.use(minimum(n=H, f=partial(ANY_STOP.candidate, j)))
        place, so_far = best_index("min", H, partial(ANY_STOP.candidate, j)), calm(moment(j, h), moment(j), j, h)
        p.have((h < ANY_STOP.time(j)) >> so_far, lambda i: [same(i), first(i)])
        p.have(so_far >> (h < ANY_STOP.time(j)), lambda: [p.have(so_far)(place), same(place)])
        return on_time(partial(known, moment(j, h)), j, h)

    goal = forall(E, lambda k: ANY_STOP.total(k + 1, excess) <= scale * log(odds))

    @consequence(p, RUN.likely(goal, 1 / odds), along_the_run(live=live))
    def small(known: Fact, k: Formula) -> Reason:
        same = forall(
            k + 1,
            H,
            lambda j, h: (indicator(ANY_STOP.is_live(j, h)) * excess(j, h)).equals(
                indicator(live(moment(j, h))) * excess(j, h)
            ),
        )
        return p.sum(same, agree), known(k)

    return small

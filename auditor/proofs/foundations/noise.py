"""Freedman's inequality along a run, for a table that the agent knows before each episode."""

from collections.abc import Callable
from functools import partial

from auditor.logic import runs
from auditor.logic.formulas import Formula, variable
from auditor.logic.notation import entry, forall, indicator, log, prefix, series
from auditor.logic.runs import E, H, O, S, W, action_of, moment, next_chance, state_of, to
from auditor.logic.sorts import HISTORY, INTEGER, REAL, TRUTH
from auditor.proofs.foundations.episodes import RUN, action, any_run, clock, on_time, over_steps, state, successor
from auditor.proofs.foundations.martingales import bernstein
from auditor.proofs.foundations.models import mean, mean_by_outcome, next_mean, next_step, variance, within
from auditor.proofs.foundations.probability import consequence
from auditor.proofs.foundations.sums import in_blocks
from auditor.tactics.facts import Fact, Reason
from auditor.tactics.proof import Proof, lemma

C, odds = variable("C"), variable("odds")
table = variable("table", (HISTORY, INTEGER, INTEGER, INTEGER, REAL))
"""Of an episode's first history, its number, a step and a state. So the agent knows it before the episode."""
live = variable("live", (HISTORY, TRUTH))


@lemma
def along_the_run(p: Proof) -> Fact:
    """How far a ``table`` in [0, C] at the next state falls short of its mean, over the ``live`` steps."""
    p.include(any_run)
    weight, scale = variable("weight"), variable("scale")
    p.assume(forall(HISTORY, INTEGER, INTEGER, S, lambda b, j, h, y: (j >= 0) >> within(table(b, j, h, y), C)))
    p.assume(C > 0, weight > 0, odds > 0, scale >= C / 3 + 1 / (2 * weight))

    def later(w: Formula) -> Callable[[Formula], Formula]:
        return next_step(table, runs.beginning_of(w), runs.episode_of(w), runs.step_of(w))

    def X(w: Formula, o: Formula) -> Formula:
        return indicator(live(w)) * (
            mean(state_of(w), action_of(w), later(w)) - later(w)(to(state_of(w), action_of(w), o))
        )

    def v(w: Formula) -> Formula:
        return indicator(live(w)) * variance(state_of(w), action_of(w), later(w))

    def means(w: Formula) -> Reason:
        return [
            mean_by_outcome(s=state_of(w), a=action_of(w), f=each) for each in (later(w), lambda y: later(w)(y) ** 2)
        ]

    p.have(
        forall(HISTORY, O, lambda w, o: X(w, o) <= C),
        lambda w, _: next_mean(p, state_of(w), action_of(w), lambda y: later(w)(y) <= C),
    )
    p.have(forall(HISTORY, lambda w: series(O, lambda o: next_chance(w, o) * X(w, o)) <= 0), means)
    p.have(forall(HISTORY, lambda w: series(O, lambda o: next_chance(w, o) * X(w, o) ** 2) <= v(w)), means)

    def excess(j: Formula, h: Formula, b: Formula, episode: Formula, step: Formula) -> Formula:
        s, a, values = state(j, h), action(j, h), next_step(table, b, episode, step)
        return indicator(live(moment(j, h))) * (
            mean(s, a, values) - values(successor(j, h)) - weight * variance(s, a, values)
        )

    goal = forall(E, lambda k: over_steps(k + 1, lambda j, h: excess(j, h, moment(j), j, h)) <= scale * log(odds))

    @consequence(p, RUN.likely(goal, 1 / odds), bernstein(law=next_chance, steps=E * H, X=X, v=v))
    def bounded(known: Fact, k: Formula) -> Reason:
        def term(u: Formula) -> Formula:
            return X(prefix(W, u), entry(W, u)) - weight * v(prefix(W, u))

        same = forall(k + 1, H, lambda j, h: term(H * j + h).equals(excess(j, h, moment(j), j, h)))
        p.sum(same, lambda j, h: on_time(partial(excess, j, h), j, h))
        return known(H * k + H), clock(j=k, h=0), in_blocks(n=k + 1, m=H, f=term)

    return bounded

"""The martingale along a run."""

from collections.abc import Callable
from functools import partial

from auditor.logic.formulas import TRUE, Formula
from auditor.logic.notation import Max, Min, forall, indicator
from auditor.logic.runs import H, P, S, moment
from auditor.proofs.derivations.table import any_stop, at_the_next_step, derives
from auditor.proofs.foundations.episodes import action, counted_run, state, successor
from auditor.proofs.foundations.models import mean, next_step, variance
from auditor.proofs.foundations.noise import along_the_run
from auditor.proofs.foundations.premises import ClaimProof
from auditor.proofs.foundations.probability import consequence
from auditor.proofs.foundations.stopping import shortfall_is_small
from auditor.proofs.library import noise, runs
from auditor.tactics.facts import Fact, Reason, product


def _with_the_table_clipped(p: ClaimProof, likely: Callable[..., Fact], is_live: Callable[..., Formula]) -> Reason:
    """The martingale is that of the table clipped to its range. In a run that meets the premises, that is the table."""
    top, weight, onward = p.read(runs.C), p.read(noise.weight), at_the_next_step(p, runs.f)

    def clipped(*cell: Formula) -> Formula:
        return Min(Max(onward(*cell), 0), top)

    def excess(table: Callable[..., Formula], j: Formula, h: Formula) -> Formula:
        s, a, later = state(j, h), action(j, h), next_step(table, moment(j), j, h)
        return indicator(is_live(j, h)) * (mean(s, a, later) - later(successor(j, h)) - weight * variance(s, a, later))

    def same(j: Formula, h: Formula) -> Reason:
        s, a = state(j, h), action(j, h)
        own, other = (next_step(table, moment(j), j, h) for table in (onward, clipped))
        in_range = [p.have(premise)(j, h, s, a) for premise in p.of_the_run]
        equal = p.have(forall(S, lambda y: (P(s, a, y) > 0) >> own(y).equals(other(y))), in_range)

        def weighted(y: Formula) -> list[Formula]:
            return [(P(s, a, y) * own(y) ** n).equals(P(s, a, y) * other(y) ** n) for n in (1, 2)]

        def multiples(y: Formula) -> Reason:
            gap, weights = own(y) - other(y), (P(s, a, y), P(s, a, y) * (own(y) + other(y)))
            vanishing = product(P(s, a, y), gap), product(P(s, a, y), gap * (own(y) + other(y)))
            return equal(y), vanishing, [product(gap, weight) for weight in weights]

        means = p.sum(forall(S, weighted), multiples)
        return equal(successor(j, h)), means * weight, means * (weight * (mean(s, a, own) + mean(s, a, other)))

    values = {"C": top, "weight": weight, "scale": p.read(noise.scale), "odds": p.read(noise.odds)}

    @consequence(p, p.goal, p.use(likely(table=clipped, **values)))
    def bounded(known: Fact, k: Formula) -> Reason:
        p.include(counted_run)
        return known(k), p.sum(forall(k + 1, H, lambda j, h: excess(onward, j, h).equals(excess(clipped, j, h))), same)

    return bounded


@derives(noise.freedman_along)
def _(p: ClaimProof) -> Reason:
    return _with_the_table_clipped(p, partial(along_the_run, live=lambda _: TRUE), lambda *_: TRUE)


@derives(noise.freedman_until_a_stop)
def _(p: ClaimProof) -> Reason:
    return _with_the_table_clipped(p, partial(shortfall_is_small, **any_stop(p).values), any_stop(p).is_live)

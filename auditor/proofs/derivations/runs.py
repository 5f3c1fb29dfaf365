"""Sums along a run."""

from collections.abc import Callable
from functools import partial

from auditor.logic.formulas import Formula, Like
from auditor.logic.notation import forall, indicator, series, sqrt, where
from auditor.logic.runs import A, H, S, moment
from auditor.proofs.derivations.table import any_stop, at_the_next_step, derives, each_part
from auditor.proofs.foundations import pigeonhole
from auditor.proofs.foundations.episodes import moves, state, successor
from auditor.proofs.foundations.planning import first_state
from auditor.proofs.foundations.premises import ClaimProof
from auditor.proofs.foundations.stopping import time_is_a_step, while_live
from auditor.proofs.foundations.sums import last_term
from auditor.proofs.library import runs
from auditor.tactics.facts import Fact, Reason


def _falls(p: ClaimProof, j: Formula, until: Like, holds: Callable[[Formula, Formula, Formula], Formula]) -> Fact:
    """By induction, something of the sum of the falls of f so far, and of f before and after them."""
    now, onward = partial(p.read.unknown(runs.f), moment(j), j), partial(at_the_next_step(p, runs.f), moment(j), j)

    def fall(h: Formula) -> Formula:
        return indicator(h < until) * (now(h, state(j, h)) - onward(h + 1, successor(j, h)))

    def so_far(n: Formula) -> Formula:
        return holds(n, series(n, fall), now(0, first_state(j)) - where(n < H, now(n, state(j, n)), 0))

    first = last_term(0, fall), moves(j=j, h=0)
    return p.upward(H, so_far, first)(lambda n, _: [last_term(n, fall), moves(j=j, h=n)])(H)


@derives(runs.telescoping)
def _(p: ClaimProof) -> Reason:
    now, onward = p.read.unknown(runs.f), at_the_next_step(p, runs.f)

    def reasons(j: Formula) -> Reason:
        def fall(h: Formula) -> Formula:
            return now(moment(j), j, h, state(j, h)) - onward(moment(j), j, h + 1, successor(j, h))

        all_count = p.sum(forall(H, lambda h: (indicator(h < H) * fall(h)).equals(fall(h))))
        return all_count, _falls(p, j, H, lambda _, falls, drop: falls.equals(drop))

    return reasons


@derives(runs.telescoping_until_a_stop)
def _(p: ClaimProof) -> Reason:
    stop, top, now, onward = any_stop(p), p.read(runs.C), p.read.unknown(runs.f), at_the_next_step(p, runs.f)

    def reasons(j: Formula) -> Reason:
        def holds(n: Formula, falls: Formula, drop: Formula) -> Formula:
            return falls >= where(n - 1 < stop.time(j), drop, now(moment(j), j, 0, first_state(j)) - top)

        def same(h: Formula) -> Formula:
            fall = now(moment(j), j, h, state(j, h)) - onward(moment(j), j, h + 1, successor(j, h))
            return (indicator(stop.is_live(j, h)) * fall).equals(
                indicator(stop.on(j)) * indicator(h < stop.time(j)) * fall
            )

        p.use(time_is_a_step(j=j, **stop.values))
        return p.sum(forall(H, same)), _falls(p, j, stop.time(j), holds)

    return reasons


@derives(runs.live_counts)
def _(p: ClaimProof) -> Reason:
    stop = any_stop(p)

    def reasons(j: Formula, h: Formula) -> Reason:
        return while_live(j=j, h=h, **stop.values), last_term(j, lambda i: indicator(stop.on(i))) * H

    return each_part(p, reasons)


@derives(runs.few_stops)
def _(p: ClaimProof) -> Reason:
    return lambda j: pigeonhole.few_stops(k=j + 1, **any_stop(p).values)


@derives(runs.inverse_counts)
def _(p: ClaimProof) -> Reason:
    stop = any_stop(p)

    def reasons(j: Formula) -> Reason:
        p.sum(forall(j + 1, lambda i: indicator(stop.on(i)) >= 0))
        return pigeonhole.sum_of_inverses(k=j + 1, most=p.read(runs.most), **stop.values)

    return reasons


@derives(runs.inverse_root_counts)
def _(p: ClaimProof) -> Reason:
    m, most = p.read(runs.m), p.read(runs.most)
    tuning = {"factor": sqrt(1 + 1 / m), "root": sqrt(S * A * H * most), "most": most, **any_stop(p).values}
    return lambda j: p.use(pigeonhole.sum_of_inverse_roots(k=j + 1, **tuning))

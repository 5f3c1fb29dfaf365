"""Theorem 1. An arm is played too often only in rounds in which its own mean, or the best arm's, misleads."""

import auditor as a
from auditor import Phat, exp, indicator, log, named, optimal_q, q_value, total, when, where
from auditor import episode as n
from auditor import visits as N
from auditor.agents.ucb1 import ucb1
from auditor.proofs import ProofWriter, Reasons, bellman, cite, greedy
from auditor.proofs.library import bandits
from auditor.proofs.library.bandits import is_played, paid_when
from auditor.proofs.library.sums import inverse_squares
from theorems.ucb1.claims import gap, per_arm, theorem_1

t, width, level = a.integers("t"), ucb1.bonus, 4 * log(n)
overrated, underrated = bandits.is_overrated(width), bandits.best_is_underrated(width)
is_early = gap**2 * N <= 8 * log(n)
mistakes = named("mistakes", paid_when(gap, overrated) + paid_when(gap, underrated))
learning = named("learning", where(gap > 0, 8 * log(n) / gap + gap, 0))
chance = a.horizon * (n - 1) / exp(level)


@theorem_1.proof
def _(p: ProofWriter) -> Reasons:
    p.have(gap >= 0, by=bellman)
    p.have([optimal_q == a.reward, Phat(a.value) == 0])

    # An arm that is played is overrated, or the best arm is underrated, or its gap is at most twice its width.
    index = p.have(when(~bandits.is_underrated(width), optimal_q <= q_value))
    p.have(when(is_played & ~underrated, a.optimal_value <= q_value), by=[index, greedy])
    p.have(when(~is_early, [N > 0, 2 * width < gap]))
    causes = indicator(is_played & is_early) + indicator(overrated) + indicator(underrated)
    p.have(indicator(is_played) <= causes)
    blamed = p.have(gap * indicator(is_played) <= gap * causes)

    # The last can happen only 8 log(n) / gap^2 + 1 times.
    chain = p.calc(a.regret).eq(paid_when(gap, is_played), by=bandits.regret_by_arms)
    chain.le(paid_when(gap, is_played & is_early) + mistakes, by=blamed)
    few = cite(bandits.early_plays, {bandits.growth[t]: 8 * log(t)})
    chain.le(a.sum_over_cells(learning, "choice") + mistakes, by=few)

    # Each of the others has a chance of at most n^-4 at each count. Take expectations.
    p.have(chance <= 1 / (2 * n**2))
    p.calc(total(chance)).le(total(1 / n**2) / 2).le(1, by=cite(inverse_squares, n=n))
    p.have(learning + 2 * gap * total(chance) <= per_arm)
    return [cite(rare, weight=gap, level=level) for rare in (bandits.rarely_overrated, bandits.best_rarely_underrated)]

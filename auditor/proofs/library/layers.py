"""Runs in a layered MDP, where each state has a step of its own. So an episode visits a pair at most once.

The logarithm L of a bonus may rise with the episode. The weights w can pick out some of the pairs.
"""

from auditor.claims.lemma import lemma
from auditor.terms.expressions import Expr, Expression, as_number, indicator
from auditor.terms.functions import Abs, log, reals, sqrt
from auditor.theory import quantities as q
from auditor.theory.conditions import when
from auditor.theory.counts import lowest_so_far, total
from auditor.theory.counts import visits as N
from auditor.theory.definitions import (
    along,
    at_successor,
    forward,
    model_error,
    per_visit,
    sum_over_cells,
    this_step,
    variance,
    visited,
)

H, S, A, k = q.horizon, q.n_states, q.n_actions, q.episode
f, w, L = q.free_table("f", "node"), q.free_table("w", "choice"), q.free_table("L", "episode")
v = q.free_table("v", "choice", each_episode=True)
C, odds = reals("C odds")


def never_falls(value: Expr) -> Expression:
    """The relation that a number is at least as large in each episode as in all the earlier ones."""
    opposite = -as_number(value)
    return opposite <= lowest_so_far(opposite)


IS_A_LEVEL = [L >= 0, never_falls(L)]
IS_IN_RANGE = [at_successor(f) >= 0, at_successor(f) <= C]
IS_CAPPED = when(visited(w) > 0, visited(N) + 1 <= C * L)

barrier = q.free_table("barrier", "choice")
IS_OPEN = ~(barrier >= 0)
WAYS_IN = forward(indicator(q.start_probability > 0), indicator((this_step > 0) & IS_OPEN))
"""Positive at each state that a path can reach through open pairs. A pair is blocked where ``barrier >= 0``."""

reachable_onward = lemma(
    "reachable_onward",
    "If a state is reachable through open pairs, so are the next states of its open pairs",
    layered=True,
    holds=when([WAYS_IN > 0, IS_OPEN, q.step + 1 < H], at_successor(WAYS_IN) > 0),
)

layered_bernstein = lemma(
    "layered_bernstein",
    "Bernstein's inequality for a fixed table at all counts of a layered run, with any bound v on the variance",
    layered=True,
    given=[C >= 0, *IS_IN_RANGE, odds > 1],
    holds=when(
        [N > 0, variance(f) <= v, log(odds * N**2) <= L],
        Abs(model_error(f)) <= 1.42 * sqrt(v * L * per_visit) + C * L * per_visit / 2,
    ),
    allowance=4 * S * A / odds,
)

capped_counts = lemma(
    "capped_counts",
    "Pairs that are played only while their counts are below a cap get few visits",
    layered=True,
    given=[w >= 0, C >= 0, *IS_A_LEVEL, IS_CAPPED],
    holds=[when(w > 0, N <= C * L), total(along(w)) <= C * L * sum_over_cells(w)],
)

layered_inverse_counts = lemma(
    "layered_inverse_counts",
    "The pigeonhole bound on the sum of L/N along a layered run, but for each pair's first visit",
    layered=True,
    given=[w >= 0, *IS_A_LEVEL],
    holds=total(along(w * indicator(N > 0) * L * per_visit)) <= sum_over_cells(w) * L * (1 + log(k)),
)

layered_inverse_root_counts = lemma(
    "layered_inverse_root_counts",
    "The pigeonhole bound on the sum of sqrt(L/N) along a layered run",
    layered=True,
    given=[(w == 0) | (w == 1), *IS_A_LEVEL],
    holds=total(along(w * sqrt(L * per_visit))) <= 2 * sqrt(sum_over_cells(w) * H * k * L),
)

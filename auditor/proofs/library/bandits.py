"""Bandits: the regret arm by arm, how often an arm is played, and how often its mean reward misleads."""

from auditor.claims.lemma import lemma
from auditor.terms.expressions import Expr, Expression, indicator
from auditor.terms.functions import exp, sqrt, where
from auditor.terms.notation import standard
from auditor.theory import quantities as q
from auditor.theory.conditions import when
from auditor.theory.counts import total, visits
from auditor.theory.definitions import (
    mean_reward,
    min_over_actions,
    optimal_q,
    optimal_value,
    per_visit,
    regret,
    sum_over_cells,
)
from auditor.theory.sequences import indexed

k = q.episode
weight, level, growth = q.free_table("weight", "choice"), q.free_table("level", "episode"), indexed("growth")

gap = standard("gap", r"\Delta_a", optimal_value - optimal_q)
"""How much worse an arm is than the best."""
is_played = q.action == q.policy


def paid_when(cost: Expr, event: Expr) -> Expression:
    """The sum of an arm's cost, over all arms and all episodes so far at which an event holds."""
    return total(sum_over_cells(cost * indicator(event), "choice"))


def is_overrated(radius: Expr) -> Expr:
    """That an arm's empirical mean is above its true mean by more than a radius."""
    return (visits > 0) & (mean_reward > q.reward + radius)


def is_underrated(radius: Expr) -> Expr:
    """That an arm's empirical mean is below its true mean by more than a radius."""
    return (visits > 0) & (mean_reward < q.reward - radius)


def best_is_underrated(radius: Expr) -> Expression:
    """That every best arm is underrated."""
    return min_over_actions(where(is_underrated(radius), 1, gap)) > 0


_IS_A_BANDIT = [q.n_states == 1, q.horizon == 1]

regret_by_arms = lemma(
    "regret_by_arms",
    "The regret decomposition of a bandit: each play of an arm costs its gap",
    given=_IS_A_BANDIT,
    holds=regret == paid_when(gap, is_played),
)

early_plays = lemma(
    "early_plays",
    "The regret of a bandit's plays at which the count is still too small to tell the arm's gap",
    given=[*_IS_A_BANDIT, growth[k] >= 0, growth[k] <= growth[k + 1]],
    holds=paid_when(gap, is_played & (gap**2 * visits <= growth[k]))
    <= sum_over_cells(where(gap > 0, growth[k] / gap + gap, 0), "choice"),
)

RADIUS = sqrt(level * per_visit / 2)
_FOR_HOEFFDING = [q.least_reward >= 0, q.largest_reward <= 1, weight >= 0, when(k > 1, level > 0)]
_expected = sum_over_cells(weight, "choice") * total(q.horizon * (k - 1) / exp(level))

rarely_overrated = lemma(
    "rarely_overrated",
    "The expected number of episodes in which an arm is overrated, by Hoeffding's inequality at each count",
    given=_FOR_HOEFFDING,
    measured=paid_when(weight, is_overrated(RADIUS)),
    at_most=_expected,
    defaults={weight: 1},
)

best_rarely_underrated = lemma(
    "best_rarely_underrated",
    "The expected number of episodes in which the best arm is underrated, by Hoeffding's inequality at each count",
    given=_FOR_HOEFFDING,
    measured=paid_when(weight, best_is_underrated(RADIUS)),
    at_most=_expected,
    defaults={weight: 1},
)

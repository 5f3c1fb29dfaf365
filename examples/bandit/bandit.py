"""The regret of an optimistic bandit algorithm, as in a textbook. A bandit is an MDP with one state and one step."""

import auditor as a
from auditor import Abs, delta, indicator, log, mean_reward, q_value, reward, sqrt, visits, when, where
from auditor.proofs import bellman, cite, greedy
from auditor.proofs.library.bandits import early_plays, gap, growth, is_played, paid_when, regret_by_arms

t, L = a.integers("t"), a.named("L", log(2 * a.n_actions * a.episodes / delta))
bonus = a.named("bonus", sqrt(L * a.per_visit / 2))
is_a_bandit = [a.n_states == 1, a.horizon == 1, a.least_reward >= 0, a.largest_reward <= 1]
ucb = a.Agent("ucb", bonus=bonus, assumes=[*is_a_bandit, delta > 0, delta <= 1])

bound = a.high_probability(
    "bandit.regret",
    agent=ucb,
    allowance=delta,
    holds=a.regret <= a.sum_over_cells(where(gap > 0, 2 * L / gap + gap, 0), "choice"),
)


@bound.proof
def _(p):
    p.have(L >= 0)
    p.have(gap >= 0, by=bellman)
    p.have([a.optimal_q == reward, a.Phat(a.value) == 0])  # nothing comes after the one step

    # Concentration: each empirical mean is within the bonus of the true one.
    with p.with_probability(p.likely(when(visits > 0, Abs(mean_reward - reward) <= bonus), delta)):
        # Optimism: the index of the arm that is played is at least the best mean.
        optimistic = p.have(a.optimal_q <= q_value)
        p.have(when(is_played, a.optimal_value <= q_value), by=[optimistic, greedy, bellman])

        # So an arm is played only while its bonus is at least half its gap.
        p.have(when(is_played & (visits > 0), gap <= 2 * bonus))
        is_early = gap**2 * visits <= 2 * L
        early = p.have(gap * indicator(is_played) <= gap * indicator(is_played & is_early))

        # Each play costs the arm's gap, and an arm has at most 2 L / gap**2 + 1 early plays.
        chain = p.calc(a.regret).eq(paid_when(gap, is_played), by=regret_by_arms)
        chain.le(paid_when(gap, is_played & is_early), by=early)
        return cite(early_plays, {growth[t]: 2 * L})

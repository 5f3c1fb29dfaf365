"""Optimism and regret with each of the two bonuses. Only those with Hoeffding's have written proofs."""

from auditor import (
    Domain,
    Paper,
    delta,
    episode,
    episodes,
    equal,
    high_probability,
    horizon,
    log,
    n_actions,
    n_states,
    named,
    optimistic,
    reals,
    regret,
    sqrt,
    worst_regret,
)
from auditor.agents.azar import ucbvi_bf, ucbvi_ch
from auditor.mdp import recipes

UCBVI = Paper(
    "Minimax Regret Bounds for Reinforcement Learning",
    "Azar, Osband and Munos, ICML 2017, arXiv 1703.05449.",
    "The statements come from third parties' restatements of the paper, not from its own text.",
)

H, S, A, K = horizon, n_states, n_actions, episodes
c1, c2, c3 = reals("c1 c2 c3")
L1 = named("L1", log(5 * H * S * A * K * H / delta), "L_1")

known_rewards = Domain([recipes.gamble], values={delta: ["1/10"]}, episodes=500_000)
# Only in a bandit do the bounds come below the trivial one within a few million episodes.
bandits = Domain([recipes.sure_bandit], values={delta: ["1/2"]}, episodes=1_000_000, ties=["first", "last"])

optimism = optimistic(
    "ucbvi.optimism",
    ucbvi_ch,
    source=UCBVI.at("proof of Theorem 1"),
    title="Optimism with Hoeffding's bonus",
    on=known_rewards,
    headline=True,
)
optimism_bf = optimistic(
    "ucbvi.optimism.bf",
    ucbvi_bf,
    source=UCBVI.at("proof of Theorem 2"),
    title="Optimism with Bernstein's bonus",
    on=known_rewards,
)

theorem_1 = high_probability(
    "ucbvi.theorem-1",
    source=UCBVI.at("Theorem 1"),
    title="Regret with Hoeffding's bonus",
    headline=True,
    agent=ucbvi_ch,
    on=bandits,
    allowance=delta,
    given=equal(episode, K),
    trivial=worst_regret,
    uses=[optimism],
    holds=regret <= c1 * H * sqrt(H) * L1 * sqrt(S * A * K) + c2 * H**2 * S**2 * A * L1**2,
    constants={c1: 20, c2: 250},
)
theorem_2 = high_probability(
    "ucbvi.theorem-2",
    source=UCBVI.at("Theorem 2"),
    title="Regret with Bernstein's bonus",
    headline=True,
    agent=ucbvi_bf,
    on=bandits.but(episodes=4_000_000),
    allowance=delta,
    given=equal(episode, K),
    trivial=worst_regret,
    holds=regret <= c1 * H * L1 * sqrt(S * A * K) + c2 * H**2 * S**2 * A * L1**2 + c3 * H * sqrt(H * K * L1),
    constants={c1: 30, c2: 2500, c3: 4},
    uses=[optimism_bf],
)

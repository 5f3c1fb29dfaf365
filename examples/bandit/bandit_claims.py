"""An agent that adds rate/2 + L/(rate N) to each arm's mean reward. A bandit is an MDP with one step."""

from auditor import (
    Abs,
    Agent,
    Domain,
    E,
    delta,
    episode,
    exp,
    high_probability,
    horizon,
    inequality,
    largest_reward,
    least_reward,
    log,
    mean_reward,
    n_actions,
    n_states,
    per_visit,
    random_variable,
    reals,
    regret,
    reward,
    visits,
    worst_regret,
)
from auditor.mdp import recipes

X, (rate, c) = random_variable("X"), reals("rate c")
arms = n_states * n_actions
L = log(2 * arms / delta)

premises = [horizon == 1, least_reward >= 0, largest_reward <= 1, delta > 0, delta <= 1, rate > 0]
mine = Agent("mine", bonus=rate / 2 + L / rate * per_visit, assumes=premises)
coins = Domain([recipes.coin], values={rate: ["1/10"]}, episodes=20_000)

hoeffding = inequality(
    "bandit.hoeffding", given=[rate >= 0, Abs(X) <= 1, E(X) <= 0], holds=E(exp(rate * X)) <= exp(rate**2 / 2)
)
covered = high_probability(
    "bandit.covered",
    agent=mine,
    on=coins,
    allowance=delta,
    uses=[hoeffding],
    given=visits > 0,
    holds=Abs(mean_reward - reward) <= mine.bonus,
)
bound = high_probability(
    "bandit.regret",
    agent=mine,
    on=coins,
    allowance=delta,
    uses=[covered],
    trivial=worst_regret,
    constants={c: 4},
    holds=regret <= rate * episode + c * arms * L / rate * log(1 + episode / arms) + arms,
)

"""Where the runs are made. Dense random MDPs prune nothing, so forks, trees and sparse MDPs stand in."""

from auditor import MDP, Domain, beta, delta, gap
from auditor.mdp import recipes
from auditor.pruning.shaping import shaped

small_mdps = Domain(
    [recipes.gamble, recipes.two_successor_mdp, recipes.known_reward_mdp, recipes.fork],
    values={beta: [1, "6/5", 2], delta: ["1/10", "1/100"]},
    episodes=10_000,
)

noisy_mdps = small_mdps.but(mdps=[recipes.gamble, recipes.two_successor_mdp], values={delta: ["1/10"]})

prunable = small_mdps.but(mdps=[recipes.fork, recipes.tree, recipes.deterministic_mdp, recipes.two_successor_mdp])

# The bounds on visits exceed the number of episodes until that is above 100,000.
long_runs = prunable.but(
    mdps=[recipes.sure_bandit, recipes.fork, recipes.gamble],
    values={beta: [1, "6/5"], delta: ["1/10"]},
    episodes=400_000,
    ties=["first", "last"],
)

# The paper's 8x8 maze with V* as its shaping, for the deep profile.
open_grid = Domain(
    [lambda _: shaped(MDP.load("open-grid:8"))], {beta: [1], delta: ["1/10"], gap: [1]}, 10**7, ["first"]
)

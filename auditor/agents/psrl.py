"""PSRL (Osband, Russo and Van Roy, 2013): solve one MDP drawn from the posterior.

Each row has a Dirichlet prior with parameters 1/S. A mean reward has a normal prior with mean 1 and the weight of one
sample, under noise of a known ``scale``, where the paper has a normal-gamma prior.
"""

import numpy as np

from auditor.agents.compiling import compiled
from auditor.mdp.model import Floats, Integers
from auditor.simulate.python_agents import python_agent
from auditor.simulate.recordings import Trajectory

# Most of a draw's entries are far below this, and skipping them makes the backup sparse.
NEGLIGIBLE = 1e-12


class Psrl:
    def __init__(self, n_states: int, n_actions: int, horizon: int, rng: np.random.Generator, scale: float) -> None:
        self.horizon, self.rng, self.scale = horizon, rng, scale
        self.concentrations = np.full((n_states, n_actions, n_states), 1 / n_states)
        self.weights, self.paid = np.ones((2, n_states, n_actions))

    def draw(self) -> tuple[Floats, Floats]:
        """Draw the transitions and the mean rewards from the posterior."""
        masses = self.rng.standard_gamma(self.concentrations)
        rewards = self.rng.normal(self.paid / self.weights, self.scale / np.sqrt(self.weights))
        return masses / masses.sum(axis=2, keepdims=True), rewards

    def plan(self) -> Integers:
        return _optimal_policy(*self.draw(), self.horizon)

    def observe(self, trajectory: Trajectory) -> None:
        states, actions, rewards = trajectory
        np.add.at(self.concentrations, (states[:-1], actions, states[1:]), 1)
        np.add.at(self.weights, (states[:-1], actions), 1)
        np.add.at(self.paid, (states[:-1], actions), rewards)


@compiled
def _optimal_policy(transitions: Floats, rewards: Floats, horizon: int) -> Integers:
    """Backward induction, compiled, since there is a new MDP to solve in every episode."""
    n_states, n_actions = rewards.shape
    rows = transitions.reshape(-1, n_states)
    pairs, successors = np.nonzero(rows > NEGLIGIBLE)
    chances = rows.reshape(-1)[pairs * n_states + successors]
    policy, values = np.zeros((horizon, n_states), dtype=np.int64), np.zeros(n_states)
    for step in range(horizon - 1, -1, -1):
        q = rewards.copy().reshape(-1)
        for edge in range(len(pairs)):
            q[pairs[edge]] += chances[edge] * values[successors[edge]]
        for state in range(n_states):
            policy[step, state] = q[state * n_actions : (state + 1) * n_actions].argmax()
            values[state] = q[state * n_actions + policy[step, state]]
    return policy


psrl = python_agent("psrl", Psrl, scale=1)

"""StrongEuler (Simchowitz and Jamieson, 2019), and its form with Q clipped to a table.

The reward and transition bonuses are not confirmed at the source. L(u) is read without the printed root.
"""

import math

import numpy as np

from auditor.agents.compiling import compiled
from auditor.agents.empirical import VISITS, Model, moments, reward_moments
from auditor.agents.planning import PUBLISHED, Learner, Workspace, greedy
from auditor.mdp.model import Floats
from auditor.simulate.python_agents import python_agent


class StrongEuler(Learner):
    """With a ``ceiling`` of shape (step, state, action), Q is clipped to it."""

    def __init__(
        self,
        n_states: int,
        n_actions: int,
        horizon: int,
        delta: float,
        ties: str,
        rng: np.random.Generator,
        ceiling: Floats | None = None,
    ) -> None:
        super().__init__(
            n_states, n_actions, horizon, episodes=0, delta=delta, ties=ties, rng=rng, form=PUBLISHED, scale=1
        )
        _, _, caps = self.limits
        self.ceiling = np.minimum(np.full(self.shape, np.inf) if ceiling is None else ceiling, caps[:, None, None])

    def update(self) -> None:
        _plan(self.model, self.delta, self.ceiling, self.workspace)


@compiled
def _plan(model: Model, delta: float, ceiling: Floats, workspace: Workspace) -> None:
    """Fill the upper and the lower values. A pair with fewer than two visits has the ceiling and 0."""
    ties, q, upper, lower, policy = workspace
    horizon, n_states, n_actions = q.shape
    visits = np.maximum(model[VISITS], 2)
    rewards, reward_variances = reward_moments(model)
    logarithms = 2 * np.log(10 * q.size**2 * visits / delta)
    for_reward = np.sqrt(2 * reward_variances * logarithms / visits) + 8 * logarithms / (3 * (visits - 1))
    lower_q = np.zeros(n_actions)
    for step in range(horizon - 1, -1, -1):
        for state in range(n_states):
            for action in range(n_actions):
                high, low, variance, _, square_difference = moments(model, state, action, upper, lower, step)
                n = visits[state, action]
                rate = logarithms[state, action] / n
                for_moves = math.sqrt(2 * rate) * (math.sqrt(variance) + math.sqrt(square_difference))
                for_moves += 8 * horizon * rate * n / (3 * (n - 1))
                strong = math.sqrt(square_difference * n_states * rate) + 8 * n_states * horizon * rate / 3
                bonus = min(for_reward[state, action], 1) + min(for_moves, horizon) + strong
                if model[VISITS][state, action] <= 1:
                    bonus = math.inf
                q[step, state, action] = min(rewards[state, action] + high + bonus, ceiling[step, state, action])
                lower_q[action] = max(rewards[state, action] + low - bonus, 0)
            best = greedy(q, step, state, ties)
            policy[step, state], upper[step, state], lower[step, state] = best, q[step, state, best], lower_q[best]


strong_euler = python_agent("strong-euler", StrongEuler)

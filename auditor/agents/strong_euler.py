"""StrongEuler (Simchowitz and Jamieson, 2019), and its clipped form for Q-shaping.

The reward and transition bonuses are not confirmed at the source. L(u) is read without the printed root.
"""

import math
from typing import Any

import numpy as np

from auditor.agents.empirical import PUBLISHED, Learner, Model, compiled, greedy, moments, reward_moments
from auditor.mdp.model import Floats, Integers
from auditor.simulate.python_agents import python_agent


class StrongEuler(Learner):
    """With a ``ceiling`` of shape (step, state, action), Q is clipped to it."""

    def __init__(
        self, n_states: int, n_actions: int, horizon: int, delta: float, ties: str, rng: np.random.Generator,
        ceiling: Floats | None = None,
    ) -> None:  # fmt: skip
        super().__init__(n_states, n_actions, horizon, 0, delta, ties, rng, PUBLISHED, 1)
        self.ceiling = np.minimum(np.full(self.shape, np.inf) if ceiling is None else ceiling, self.caps[:, None, None])

    def plan(self) -> dict[str, Any]:
        _plan(self.model, self.delta, self.ceiling, self.ties, self.q, self.upper, self.lower, self.policy)
        return self.tables


@compiled
def _plan(
    model: Model,
    delta: float,
    ceiling: Floats,
    ties: Integers,
    q: Floats,
    upper: Floats,
    lower: Floats,
    policy: Integers,
) -> None:
    (horizon, n_states, n_actions), floors = q.shape, np.zeros(q.shape[2])
    visits, (rewards, reward_variances) = np.maximum(model[0], 2), reward_moments(model)
    L = 2 * np.log(10 * q.size**2 * visits / delta)
    for_reward = np.minimum(np.sqrt(2 * reward_variances * L / visits) + 8 * L / (3 * (visits - 1)), 1)
    for step in range(horizon - 1, -1, -1):
        for state in range(n_states):
            for action in range(n_actions):
                high, low, spread, _, gap = moments(model, state, action, upper, lower, step)
                n, rate = visits[state, action], L[state, action] / visits[state, action]
                for_moves = math.sqrt(2 * rate) * (math.sqrt(spread) + math.sqrt(gap)) + 8 * horizon * rate * n / (
                    3 * (n - 1)
                )
                strong = math.sqrt(gap * n_states * rate) + 8 * n_states * horizon * rate / 3
                bonus = for_reward[state, action] + min(for_moves, horizon) + strong
                bonus = bonus if model[0][state, action] > 1 else math.inf
                q[step, state, action] = min(rewards[state, action] + high + bonus, ceiling[step, state, action])
                floors[action] = max(rewards[state, action] + low - bonus, 0)
            policy[step, state] = action = greedy(q, step, state, ties)
            upper[step, state], lower[step, state] = q[step, state, action], floors[action]


strong_euler = python_agent("strong-euler", StrongEuler)

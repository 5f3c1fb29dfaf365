"""EULER (Zanette and Brunskill, 2019), which keeps an upper and a lower value.

Its three lower-order terms, and the bonus of the lower value, are not confirmed at the source.
"""

import math

import numpy as np

from auditor.agents.compiling import compiled
from auditor.agents.empirical import VISITS, Model, moments, reward_moments
from auditor.agents.planning import Learner, Limits, Workspace, greedy, in_forms


class Euler(Learner):
    def update(self) -> None:
        horizon, n_states, n_actions = self.shape
        logarithm = math.log(28 * n_states * n_actions * self.episodes * horizon / self.delta)
        _plan(self.model, logarithm, self.scale, self.limits, self.workspace)


@compiled
def _plan(model: Model, logarithm: float, scale: float, limits: Limits, workspace: Workspace) -> None:
    """Fill the upper and the lower values. A pair with fewer than two visits has the cap and 0."""
    reward_span, spans, caps = limits
    ties, q, upper, lower, policy = workspace
    visits = np.maximum(model[VISITS], 2)
    rewards, reward_variances = reward_moments(model)
    root = np.sqrt(2 * logarithm / visits)
    for_reward = root * np.sqrt(reward_variances) + 7 * reward_span * logarithm / (3 * (visits - 1))
    per_span = logarithm / (3 * (visits - 1)) + (4 * logarithm / 3 + math.sqrt(2 * logarithm)) / visits

    def bonus(step: int, state: int, action: int, variance: float, square_difference: float) -> float:
        for_moves = root[state, action] * (math.sqrt(variance) + math.sqrt(square_difference))
        return float(scale * (for_moves + (for_reward[state, action] + spans[step] * per_span[state, action])))

    for step in range(len(q) - 1, -1, -1):
        for state in range(q.shape[1]):
            for action in range(q.shape[2]):
                high, _, variance, _, square_difference = moments(model, state, action, upper, lower, step)
                estimate = rewards[state, action] + high + bonus(step, state, action, variance, square_difference)
                q[step, state, action] = min(estimate, caps[step]) if model[VISITS][state, action] > 1 else caps[step]
            best = greedy(q, step, state, ties)
            policy[step, state], upper[step, state] = best, q[step, state, best]
            _, low, _, variance, square_difference = moments(model, state, best, upper, lower, step)
            estimate = rewards[state, best] + low - bonus(step, state, best, variance, square_difference)
            lower[step, state] = max(estimate, 0) if model[VISITS][state, best] > 1 else 0


euler, euler_general, euler_uniform = in_forms("euler", Euler)

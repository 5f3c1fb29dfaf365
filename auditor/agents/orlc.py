"""ORLC: Algorithm 1 of Dann, Li, Wei and Brunskill (2019). None of its constants is confirmed at the source.

The EQO paper discusses that paper's tighter Algorithm 3, which this is not.
"""

import math

import numpy as np

from auditor.agents.compiling import compiled
from auditor.agents.empirical import VISITS, Model, moments, reward_moments
from auditor.agents.planning import Learner, Limits, Workspace, greedy, in_forms


class Orlc(Learner):
    def update(self) -> None:
        _plan(self.model, self.delta, self.scale, self.limits, self.workspace)


@compiled
def _plan(model: Model, delta: float, scale: float, limits: Limits, workspace: Workspace) -> None:
    """Fill the upper and the lower values. The lower one is that of the action that the upper one chooses."""
    reward_span, spans, caps = limits
    ties, q, upper, lower, policy = workspace
    horizon, n_states, n_actions = q.shape
    visits = np.maximum(model[VISITS], 1)
    rewards, _ = reward_moments(model)
    union = math.log(26 * n_states * n_actions * (horizon + 1 + n_states) / delta)
    widths = np.minimum(np.sqrt(0.52 / visits * (1.4 * np.log(np.log(np.maximum(visits, math.e))) + union)), 1)
    lower_q = np.zeros(n_actions)
    for step in range(horizon - 1, -1, -1):
        for state in range(n_states):
            for action in range(n_actions):
                high, low, variance, _, _ = moments(model, state, action, upper, lower, step)
                width = widths[state, action]
                bonus = (reward_span + math.sqrt(12 * variance)) * width + 45 * n_states * (spans[step] * width) ** 2
                bonus = scale * (bonus + (high - low) / horizon) if model[VISITS][state, action] else math.inf
                q[step, state, action] = min(max(rewards[state, action] + high + bonus, 0), caps[step])
                lower_q[action] = min(max(rewards[state, action] + low - bonus, 0), caps[step])
            best = greedy(q, step, state, ties)
            policy[step, state], upper[step, state], lower[step, state] = best, q[step, state, best], lower_q[best]


orlc, orlc_general, orlc_uniform = in_forms("orlc", Orlc)

"""UCBVI-Shaped as an object, for agents that hold several of them or replace its counts.

A declared agent learns from its own episodes only, and its bonus is a formula in the counts. So those agents cannot
use the declaration in `ucbvi_shaped`. A test checks that the two make the same runs.
"""

import math
from typing import Any

import numpy as np

from auditor.agents.compiling import compiled
from auditor.agents.empirical import VISITS, Model, counted, empty_model
from auditor.agents.planning import greedy, tie_state
from auditor.agents.practical import C
from auditor.mdp.model import Floats, Integers
from auditor.simulate.recordings import Trajectory


class ShapedLearner:
    """A ``practical`` learner has the bonus of the paper's experiments, and the other that of its Eq 1.

    Counts are kept by step, so the states of its model are the nodes, numbered ``step * n_states + state``.
    """

    def __init__(
        self,
        rewards: Floats,
        shaping: Floats,
        beta: float,
        delta: float,
        ties: str,
        rng: np.random.Generator,
        practical: float,
    ) -> None:
        horizon, n_states = shaping.shape
        self.rewards, self.beta, self.delta = rewards, beta, delta
        self.practical = bool(practical)
        self.played = 0
        self.shaping = np.append(shaping, np.zeros(n_states))  # it is 0 after the last step
        self.ceiling = beta * self.shaping
        self.model = empty_model(shaping.size, rewards.shape[1])
        self.ties = tie_state(ties, rng)
        self.q = np.zeros((horizon, *rewards.shape))
        self.values = np.zeros((horizon + 1, n_states))
        self.policy = np.zeros(shaping.shape, dtype=np.int64)

    def novelty(self) -> Floats:
        """What the practical bonus is proportional to; shape (node, action)."""
        return 1 / np.sqrt(np.maximum(self.model[VISITS], 1))

    def bonuses(self) -> Floats:
        """Shape (node, action)."""
        if self.practical:
            return C * self.shaping[: self.policy.size, None] * self.novelty()
        return _equation_1(self.model, self.shaping, self.beta, 2 * self.q.size / self.delta, self.played + 1)

    def plan(self) -> dict[str, Any]:
        tables = self.q, self.values.reshape(-1), self.policy
        _plan(self.model, self.rewards, self.bonuses(), self.practical, self.ceiling, self.ties, *tables)
        return {"policy": self.policy, "q": self.q, "v": self.values}

    def observe(self, trajectory: Trajectory) -> None:
        states, actions, rewards = trajectory
        self.played += 1
        nodes = np.arange(len(states)) * len(self.rewards) + states
        self.model = counted(self.model, nodes, actions, rewards)


@compiled
def _equation_1(model: Model, shaping: Floats, beta: float, union: float, episode: int) -> Floats:
    """The bonus of each node and action. ``union`` is 2SA / delta."""
    visits, _, _, n_seen, successors, arrivals = model
    top = shaping.max()
    bonuses = np.full(visits.shape, 2 * beta * top)
    for node, action in zip(*np.nonzero(visits)):  # noqa: B905
        n, squares = visits[node, action], 0.0
        for place in range(n_seen[node, action]):
            squares += arrivals[node, action, place] * shaping[successors[node, action, place]] ** 2
        estimate = 16 * math.sqrt(squares * math.log(union)) / n + 12 * top * math.log(union * episode) / n
        bonuses[node, action] = beta * min(estimate, 2 * top)
    return bonuses


@compiled
def _plan(
    model: Model,
    rewards: Floats,
    bonuses: Floats,
    capped_if_new: bool,
    ceiling: Floats,
    ties: Integers,
    q: Floats,
    values: Floats,
    policy: Integers,
) -> None:
    """Optimistic value iteration, with V cut off at the ``ceiling``. That and ``values`` go by node."""
    visits, _, _, n_seen, successors, arrivals = model
    horizon, n_states, n_actions = q.shape
    for step in range(horizon - 1, -1, -1):
        for state in range(n_states):
            node = step * n_states + state
            for action in range(n_actions):
                estimate = rewards[state, action] + bonuses[node, action]
                for place in range(n_seen[node, action]):
                    chance = arrivals[node, action, place] / visits[node, action]
                    estimate += chance * values[successors[node, action, place]]
                if capped_if_new and not visits[node, action]:
                    estimate = horizon
                q[step, state, action] = min(estimate, horizon)
            policy[step, state] = greedy(q, step, state, ties)
            values[node] = min(q[step, state, policy[step, state]], ceiling[node])

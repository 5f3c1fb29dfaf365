"""UCBVI-Shaped as an object, for agents that hold several of them or replace its counts."""

import math
from typing import Any

import numpy as np

from auditor.agents.empirical import Model, compiled, counted, empty_model, greedy, tie_state
from auditor.agents.practical import C
from auditor.mdp.model import Floats, Integers
from auditor.simulate.recordings import Trajectory


class ShapedLearner:
    """Counts are kept by step. A ``practical`` learner has the experiments' bonus, and the other Eq 1."""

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
        self.rewards, self.beta, self.delta, self.practical, self.played = rewards, beta, delta, bool(practical), 0
        self.shaping = np.append(shaping, np.zeros(n_states))
        self.ceiling = beta * self.shaping
        self.model, self.ties = empty_model(shaping.size, rewards.shape[1]), tie_state(ties, rng)
        self.q, self.values = np.zeros((horizon, *rewards.shape)), np.zeros((horizon + 1, n_states))
        self.policy = np.zeros(shaping.shape, dtype=np.int64)

    def novelty(self) -> Floats:
        """What the practical bonus is proportional to; shape (node, action)."""
        return 1 / np.sqrt(np.maximum(self.model[0], 1))

    def plan(self) -> dict[str, Any]:
        bonuses = (
            C * self.shaping[: len(self.model[0]), None] * self.novelty() if self.practical else self._equation_1()
        )
        tables = self.q, self.values.reshape(-1), self.policy
        _plan(self.model, self.rewards, bonuses, self.practical, self.ceiling, self.ties, *tables)
        return {"policy": self.policy, "q": self.q, "v": self.values}

    def observe(self, trajectory: Trajectory) -> None:
        states, actions, rewards = trajectory
        self.played += 1
        self.model = counted(self.model, states + np.arange(len(states)) * len(self.rewards), actions, rewards)

    def _equation_1(self) -> Floats:
        return _equation_1(self.model, self.shaping, self.beta, 2 * self.q.size / self.delta, self.played + 1)


@compiled
def _equation_1(model: Model, shaping: Floats, beta: float, union: float, episode: int) -> Floats:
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
    model: Model, rewards: Floats, bonuses: Floats, capped_if_new: bool, ceiling: Floats, ties: Integers,
    q: Floats, values: Floats, policy: Integers,
) -> None:  # fmt: skip
    visits, _, _, n_seen, successors, arrivals = model
    horizon, n_states, n_actions = q.shape
    for step in range(horizon - 1, -1, -1):
        for state in range(n_states):
            node = step * n_states + state
            for action in range(n_actions):
                estimate = rewards[state, action] + bonuses[node, action]
                for place in range(n_seen[node, action]):
                    estimate += (
                        arrivals[node, action, place] / visits[node, action] * values[successors[node, action, place]]
                    )
                q[step, state, action] = (
                    horizon if capped_if_new and not visits[node, action] else min(estimate, horizon)
                )
            policy[step, state] = greedy(q, step, state, ties)
            values[node] = min(q[step, state, policy[step, state]], ceiling[node])

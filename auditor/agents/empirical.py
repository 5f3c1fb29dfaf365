"""What the compiled planners share: a sparse empirical model, and the three forms of an algorithm."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np

from auditor.mdp.model import Floats, Integers
from auditor.simulate.jit import cached
from auditor.simulate.python_agents import PythonAgent, python_agent
from auditor.simulate.recordings import Trajectory

F = TypeVar("F", bound=Callable[..., Any])

# Visits, reward sums, sums of squared rewards, successors seen, those successors, and the arrivals at each.
Model: TypeAlias = tuple[Floats, Floats, Floats, Integers, Integers, Floats]

# As published; with rewards known only to lie in [0, H]; and using that the steps to come pay at most 1 each.
PUBLISHED, GENERAL, UNIFORM = range(3)


def compiled(function: F) -> F:
    return cached(function, error_model="numpy")


def inlined(function: F) -> F:
    return cast(F, numba.njit(function, inline="always", error_model="numpy"))


class Learner:
    """A planner on the empirical model. ``scale`` multiplies its bonus, and is 1 in the theory."""

    def __init__(
        self, n_states: int, n_actions: int, horizon: int, episodes: int, delta: float, ties: str,
        rng: np.random.Generator, form: float, scale: float,
    ) -> None:  # fmt: skip
        self.shape, self.episodes, self.delta, self.scale, self.played = (
            (horizon, n_states, n_actions),
            episodes,
            delta,
            scale,
            0,
        )
        self.model, self.ties = empty_model(n_states, n_actions), tie_state(ties, rng)
        self.q, self.policy = np.zeros(self.shape), np.zeros(self.shape[:2], dtype=np.int32)
        self.upper, self.lower = np.zeros((2, horizon + 1, n_states))
        self.tables = {"policy": self.policy, "q": self.q, "v": self.upper}
        remaining = horizon - np.arange(horizon, dtype=np.float64)
        self.caps = np.full(horizon, float(horizon)) if form == GENERAL else remaining
        self.spans = remaining - 1 if form == UNIFORM else np.full(horizon, float(horizon))
        self.reward_span = float(horizon if form == GENERAL else 1)

    def observe(self, trajectory: Trajectory) -> None:
        self.played += 1
        self.model = counted(self.model, *trajectory)


def in_forms(name: str, learner: type[Learner], published: int = PUBLISHED) -> list[PythonAgent]:
    """An algorithm as published, and then in the general and the uniform form."""
    forms = {name: published, f"{name}-general": GENERAL, f"{name}-uniform": UNIFORM}
    return [python_agent(each, learner, form=form, scale=1) for each, form in forms.items()]


def empty_model(n_states: int, n_actions: int) -> Model:
    pairs, edges = (n_states, n_actions), (n_states, n_actions, 1)
    counts = np.zeros(pairs, dtype=np.int64), np.zeros(edges, dtype=np.int64)
    return np.zeros(pairs), np.zeros(pairs), np.zeros(pairs), *counts, np.zeros(edges)


def counted(model: Model, states: Integers, actions: Integers, rewards: Floats) -> Model:
    """The model with one more episode. Its rows are widened when a pair shows more successors than they hold."""
    done = 0
    while (done := _count(model, states, actions, rewards, done)) < len(actions):
        room = ((0, 0), (0, 0), (0, model[4].shape[2]))
        model = (*model[:4], np.pad(model[4], room), np.pad(model[5], room))
    return model


def tie_state(ties: str, rng: np.random.Generator) -> Integers:
    """The rule (0 first, 1 last, 2 random), and the state of a generator for the last."""
    return np.array([("first", "last", "random").index(ties), rng.integers(2**62)])


@compiled
def _count(model: Model, states: Integers, actions: Integers, rewards: Floats, first: int) -> int:
    visits, paid, paid_squares, n_seen, successors, arrivals = model
    for step in range(first, len(actions)):
        state, action, place = states[step], actions[step], 0
        while place < n_seen[state, action] and successors[state, action, place] != states[step + 1]:
            place += 1
        if place == successors.shape[2]:
            return step
        n_seen[state, action] = max(n_seen[state, action], place + 1)
        successors[state, action, place] = states[step + 1]
        arrivals[state, action, place] += 1
        visits[state, action] += 1
        paid[state, action] += rewards[step]
        paid_squares[state, action] += rewards[step] ** 2
    return len(actions)


@inlined
def moments(model: Model, state: int, action: int, upper: Floats, lower: Floats, step: int) -> tuple[float, ...]:
    """The means of two tables at the next step, their variances, and the mean square of their difference."""
    visits, _, _, n_seen, successors, arrivals = model
    high = low = high_square = low_square = gap_square = 0.0
    for place in range(n_seen[state, action]):
        weight, to = arrivals[state, action, place], successors[state, action, place]
        up, down = upper[step + 1, to], lower[step + 1, to]
        high, high_square = high + weight * up, high_square + weight * up * up
        low, low_square = low + weight * down, low_square + weight * down * down
        gap_square += weight * (up - down) ** 2
    share = 1 / max(visits[state, action], 1)
    high, low = high * share, low * share
    return high, low, max(high_square * share - high**2, 0), max(low_square * share - low**2, 0), gap_square * share


@inlined
def reward_moments(model: Model) -> tuple[Floats, Floats]:
    """The mean and the variance; shape (state, action)."""
    visits = np.maximum(model[0], 1)
    return model[1] / visits, np.maximum(model[2] / visits - (model[1] / visits) ** 2, 0)


@inlined
def greedy(q: Floats, step: int, state: int, ties: Integers) -> int:
    best, tied = 0, 1
    for action in range(1, q.shape[2]):
        if q[step, state, action] > q[step, state, best]:
            best, tied = action, 1
        elif q[step, state, action] == q[step, state, best] and ties[0]:
            tied += 1
            ties[1] = ties[1] * 6364136223846793005 + 1442695040888963407  # Knuth's MMIX generator
            best = action if ties[0] == 1 or ((ties[1] >> 32) & 0xFFFFFFFF) * tied < 2**32 else best
    return best

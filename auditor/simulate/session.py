"""A session: one run of an agent that is Python code, recorded for the monitors to follow."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np

from auditor.errors import InputError
from auditor.mdp.model import Floats, Integers
from auditor.simulate.compile.memory import EDGE, PAIR, PAYMENT
from auditor.simulate.distributions import Chances, Distributions, first_outcomes
from auditor.simulate.jit import cached
from auditor.simulate.recordings import Finished, Recording, Trajectory
from auditor.theory.instance import Instance

CELLS_PER_CHUNK = 500_000
# An infinite value of V or Q is taken to be this large.
LARGEST_VALUE = 1e150

# A plain tuple, since numba takes several times as long to recognise a named one on each call.
_World: TypeAlias = tuple[int, Integers, Integers, Floats, Integers, Integers, Integers, Floats, Floats]


class Session:
    """It draws what the agent sees. Each episode is an `announce`, then a `play` or the single moves, and a `finish`.

    ``sink`` gets the episodes in chunks, and one ends at each of the ``stops``. It must copy what it keeps. V and Q are
    recorded only with ``values``.
    """

    def __init__(
        self, instance: Instance, seed: int, stops: Sequence[int], sink: Callable[[Recording], object], *, values: bool
    ) -> None:
        mdp, layout = instance.mdp, instance.layout
        self.instance, self.seed, self.played, self._values = instance, seed, 0, values
        self.shape = (mdp.horizon, max(len(stage.pairs) for stage in mdp.stages), mdp.n_actions)
        self._stops, self._sink, self._row = sorted({*stops, instance.episodes}, reverse=True), sink, 0
        self._draws, self._tie_draws = np.random.default_rng([seed, 0]), np.random.default_rng([seed, 1])
        drawn = Distributions.of(layout)
        self._world = (
            mdp.n_actions,
            layout.first_state,
            layout.first_edge,
            _cumulative(drawn.moves),
            layout.successors,
            layout.payout_of_edge,
            first_outcomes(drawn.pays),
            _cumulative(drawn.pays),
            drawn.rewards,
        )
        self._start_chances, self._start_states = _cumulative(drawn.starts)[:-1], drawn.start_states
        self._size = max(1, min(CELLS_PER_CHUNK // int(np.prod(self.shape)), instance.episodes))
        self._chunk: Recording | None = None
        self._uniforms = np.zeros((0, 2 * mdp.horizon + 1))
        self._trace = np.zeros((self._size, mdp.horizon, 3), dtype=np.uint64)

    def announce(self, plan: Any) -> None:
        """Record what the agent means to do in this episode."""
        tables = _, v, q = self._tables_of(plan)
        if self._chunk is None:
            self._chunk = Recording(
                policy=np.zeros((self._size, *self.shape[:2]), dtype=np.int32),
                v=np.zeros((self._size, 0, 0) if v is None else (self._size, *v.shape)),
                q=np.zeros((self._size, 0, 0, 0) if q is None else (self._size, *q.shape)),
                trace=self._trace,
            )
        for table, store in zip(tables, self._chunk.plans, strict=True):
            if (table is None) != (not store.shape[1]):
                raise InputError("its plans do not all have the same tables")
            if table is not None:
                store[self._row] = table

    def start(self) -> int:
        """The first state of this episode."""
        if self.played >= self.instance.episodes:
            raise Finished
        if not len(self._uniforms):
            self._uniforms = self._draws.random((self._size, self._uniforms.shape[1]))
        return int(self._start_states[self._start_chances.searchsorted(self._uniforms[0, -1], "right")])

    def move(self, step: int, state: int, action: int) -> tuple[int, float]:
        """Take one action, which replaces the announced one at this step and state."""
        if self._chunk:
            self._chunk.policy[self._row, step, state] = action
        successor, reward = _move(self._world, self._uniforms[0], self._trace[self._row], step, state, action)
        return int(successor), float(reward)

    def play(self) -> Trajectory:
        """Play the announced policy for a whole episode."""
        assert self._chunk
        start, policy, trace = self.start(), self._chunk.policy[self._row], self._trace[self._row]
        return Trajectory(*_play(self._world, self._uniforms[0], trace, policy, start))

    def finish(self) -> None:
        """End the episode, and hand the chunk over if it is complete."""
        assert self._chunk
        self.played, self._row, self._uniforms = self.played + 1, self._row + 1, self._uniforms[1:]
        if self._row == self._size or self.played == self._stops[-1]:
            self._sink(self._chunk.part(0, self._row))
            self._stops, self._row = [stop for stop in self._stops if stop > self.played], 0

    def _tables_of(self, plan: Any) -> tuple[Integers, Floats | None, Floats | None]:
        """The policy, V and Q of a plan, which is Q, a policy, or a mapping with any of "policy", "v" and "q"."""
        if not isinstance(plan, Mapping):
            plan = {"policy" if np.ndim(plan) == 2 else "q": plan}
        if not plan.keys() <= {"policy", "v", "q"} or not plan.keys() & {"policy", "q"}:
            raise InputError('its plan needs "q" or "policy", and may also have "v"')
        needs_q = self._values or "policy" not in plan
        q = _checked_values("Q", plan["q"], self.shape) if needs_q and "q" in plan else None
        policy = _checked_policy(plan["policy"], self.shape) if "policy" in plan else self._greedy(np.asarray(q))
        if not self._values:
            return policy, None, None
        if "v" in plan:
            return policy, _checked_values("V", plan["v"], self.shape[:2]), q
        return policy, None if q is None else q.max(axis=2), q

    def _greedy(self, q: Floats) -> Integers:
        if self.instance.ties == "last":
            return np.asarray(q.shape[2] - 1 - q[..., ::-1].argmax(axis=2))
        if self.instance.ties == "random":
            q = (q == q.max(axis=2, keepdims=True)) + self._tie_draws.random(q.shape)
        return np.asarray(q.argmax(axis=2))


def _checked_policy(table: Any, shape: tuple[int, int, int]) -> Integers:
    policy = np.asarray(table)
    if policy.shape != shape[:2] or policy.dtype.kind not in "iu":
        raise InputError(f"its policy has shape {policy.shape} and type {policy.dtype}, not {shape[:2]} and integers")
    if not _within(policy, shape[2]):
        raise InputError(f"its policy has an action outside 0 to {shape[2] - 1}")
    return policy


def _checked_values(name: str, table: Any, shape: tuple[int, ...]) -> Floats:
    """V or Q as finite floats, without the step after the last, which the agent may include."""
    values = np.asarray(table, dtype=np.float64)
    if values.shape[1:] != shape[1:] or values.shape[:1] not in (shape[:1], (shape[0] + 1,)):
        raise InputError(f"its {name} has shape {values.shape}, not {shape}")
    if abs(values).max() <= LARGEST_VALUE:
        return values[: shape[0]]
    if np.isnan(values).any():
        raise InputError(f"its {name} is NaN at {tuple(np.argwhere(np.isnan(values))[0].tolist())}")
    return np.clip(values[: shape[0]], -LARGEST_VALUE, LARGEST_VALUE)


def _cumulative(chances: Chances) -> Floats:
    return np.array([float(total) for law in chances for total in accumulate(law)])


def _within_limits(policy: Any, n_actions: int) -> bool:
    return bool(policy.min() >= 0 and policy.max() < n_actions)


def _one_move(world: _World, uniforms: Floats, trace: Any, step: int, state: int, action: int) -> tuple[int, float]:
    n_actions, first_state, first_edge, edge_totals, successors, payouts, first_payment, payment_totals, rewards = world
    pair = (first_state[step] + state) * n_actions + action
    edge = first_edge[pair]
    while edge_totals[edge] <= uniforms[2 * step]:
        edge += 1
    payment = first_payment[payouts[edge]]
    while payment_totals[payment] <= uniforms[2 * step + 1]:
        payment += 1
    trace[step, PAIR], trace[step, EDGE], trace[step, PAYMENT] = pair, edge, payment
    return successors[edge], rewards[payment]


def _one_episode(
    world: _World, uniforms: Floats, trace: Any, policy: Any, start: int
) -> tuple[Integers, Integers, Floats]:
    horizon = len(policy)
    states, actions, paid = np.full(horizon + 1, start), np.zeros(horizon, dtype=np.int64), np.zeros(horizon)
    for step in range(horizon):
        actions[step] = policy[step, states[step]]
        states[step + 1], paid[step] = _move(world, uniforms, trace, step, states[step], actions[step])
    return states, actions, paid


_within, _move, _play = cached(_within_limits), cached(_one_move), cached(_one_episode)

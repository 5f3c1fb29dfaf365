"""A session: one run of an agent that is Python code, recorded for the monitors to follow."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np

from auditor.errors import InputError
from auditor.mdp.model import Floats, Integers
from auditor.simulate.compile.memory import EDGE, PAIR, PAYMENT
from auditor.simulate.jit import cached
from auditor.simulate.recordings import Finished, Recording, Trajectory
from auditor.theory.instance import Instance

CELLS_PER_CHUNK, LARGEST_VALUE = 500_000, 1e150

# A plain tuple, since numba takes several times as long to recognise a named one on each call.
_World: TypeAlias = tuple[int, Integers, Integers, Floats, Integers, Integers, Integers, Floats, Floats]


class Session:
    """``sink`` gets the episodes in chunks, and one ends at each of the ``stops``. It must copy what it keeps."""

    def __init__(
        self, instance: Instance, seed: int, stops: Sequence[int], sink: Callable[[Recording], object], *, values: bool
    ) -> None:
        mdp, layout = instance.mdp, instance.layout
        self.instance, self.seed, self.played, self._values = instance, seed, 0, values
        self.shape = (mdp.horizon, max(len(stage.pairs) for stage in mdp.stages), mdp.n_actions)
        self._stops, self._sink, self._row = sorted({*stops, instance.episodes}, reverse=True), sink, 0
        self._draws, self._tie_draws = np.random.default_rng([seed, 0]), np.random.default_rng([seed, 1])
        pairs = mdp.flat
        self._world = (
            mdp.n_actions,
            layout.first_state,
            layout.first_edge,
            _cumulative([pair.successors for pair in pairs]),
            layout.successors,
            layout.payout_of_edge,
            np.cumsum([0, *map(len, layout.payouts)]),
            _cumulative(layout.payouts),
            np.array([float(value) for law in layout.payouts for value, _ in law]),
        )
        self._start_chances, self._start_states = _cumulative([mdp.start])[:-1], [state for state, _ in mdp.start]
        self._size = max(1, min(CELLS_PER_CHUNK // int(np.prod(self.shape)), instance.episodes))
        self._chunk: Recording | None = None
        self._uniforms = np.zeros((0, 2 * mdp.horizon + 1))
        self._trace = np.zeros((self._size, mdp.horizon, 3), dtype=np.uint64)

    def announce(self, plan: Any) -> None:
        """Record what the agent means to do in this episode."""
        tables = _tables(plan, self.shape, self._greedy, self._values)
        if self._chunk is None:
            rooms = [
                (self._size, *self.shape[:n]) if t is not None else (self._size, 0, 0, 0)[: n + 1]
                for t, n in zip(tables, (2, 2, 3), strict=True)
            ]
            self._chunk = Recording(
                np.zeros(rooms[0], dtype=np.int32), np.zeros(rooms[1]), np.zeros(rooms[2]), self._trace
            )
        for table, store in zip(tables, self._chunk.plans, strict=True):
            if (table is None) != (not store.shape[1]):
                raise InputError("its plans do not all have the same tables")
            if table is not None:
                store[self._row] = table

    def start(self) -> int:
        if self.played >= self.instance.episodes:
            raise Finished
        if not len(self._uniforms):
            self._uniforms = self._draws.random((self._size, self._uniforms.shape[1]))
        return self._start_states[int(self._start_chances.searchsorted(self._uniforms[0, -1], "right"))]

    def move(self, step: int, state: int, action: int) -> tuple[int, float]:
        """Take one action, which replaces the announced one at this step and state."""
        if self._chunk:
            self._chunk.policy[self._row, step, state] = action
        moved = _move(self._world, self._uniforms[0], self._trace[self._row], step, state, action)
        return int(moved[0]), float(moved[1])

    def play(self) -> Trajectory:
        """Play the announced policy for a whole episode."""
        assert self._chunk
        start, policy, trace = self.start(), self._chunk.policy[self._row], self._trace[self._row]
        return Trajectory(*_play(self._world, self._uniforms[0], trace, policy, start))

    def finish(self) -> None:
        assert self._chunk
        self.played, self._row, self._uniforms = self.played + 1, self._row + 1, self._uniforms[1:]
        if self._row == self._size or self.played == self._stops[-1]:
            self._sink(self._chunk.part(0, self._row))
            self._stops, self._row = [stop for stop in self._stops if stop > self.played], 0

    def _greedy(self, q: Floats) -> Integers:
        if self.instance.ties == "random":
            q = (q == q.max(axis=2, keepdims=True)) + self._tie_draws.random(q.shape)
        return np.asarray(
            q.shape[2] - 1 - q[..., ::-1].argmax(axis=2) if self.instance.ties == "last" else q.argmax(axis=2)
        )


def _tables(
    plan: Any, shape: tuple[int, int, int], greedy: Callable[[Floats], Integers], values: bool
) -> tuple[Integers, Floats | None, Floats | None]:
    """A plan is Q, a policy, or a mapping with any of "policy", "v" and "q"."""
    if not isinstance(plan, Mapping):
        plan = {"policy" if np.ndim(plan) == 2 else "q": plan}
    if not plan.keys() <= {"policy", "v", "q"} or not plan.keys() & {"policy", "q"}:
        raise InputError('its plan needs "q" or "policy", and may also have "v"')
    needs_q = "q" in plan and (values or "policy" not in plan)
    q = _checked("Q", plan["q"], shape) if needs_q else None
    policy = np.asarray(plan["policy"]) if "policy" in plan else greedy(np.asarray(q))
    if "policy" in plan and (policy.shape != shape[:2] or policy.dtype.kind not in "iu"):
        raise InputError(f"its policy has shape {policy.shape} and type {policy.dtype}, not {shape[:2]} and integers")
    if "policy" in plan and not _within(policy, shape[2]):
        raise InputError(f"its policy has an action outside 0 to {shape[2] - 1}")
    if not values:
        return policy, None, None
    return policy, _checked("V", plan["v"], shape[:2]) if "v" in plan else None if q is None else q.max(axis=2), q


def _checked(name: str, table: Any, shape: tuple[int, ...]) -> Floats:
    """A table may include the step after the last. An infinite value is a very large one."""
    values = np.asarray(table, dtype=np.float64)
    if values.shape[1:] != shape[1:] or values.shape[:1] not in (shape[:1], (shape[0] + 1,)):
        raise InputError(f"its {name} has shape {values.shape}, not {shape}")
    if abs(values).max() <= LARGEST_VALUE:
        return values[: shape[0]]
    for index in np.argwhere(np.isnan(values)):
        raise InputError(f"its {name} is NaN at {tuple(index.tolist())}")
    return np.clip(values[: shape[0]], -LARGEST_VALUE, LARGEST_VALUE)


def _cumulative(laws: Sequence[Sequence[tuple[Any, Any]]]) -> Floats:
    return np.array([float(total) for law in laws for total in accumulate(chance for _, chance in law)])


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

"""The episode loop: plan, play, monitor, update. Tables have shape (cell, lane).

All but playing are routines compiled from declarations; this loop is the same for every agent.
Indices are unsigned where it matters, which spares numba its test for negative ones.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from auditor.mdp.model import Floats, Integers
from auditor.simulate.compile.memory import EDGE, PAIR, PAYMENT
from auditor.simulate.compile.shape import LANES
from auditor.simulate.intrinsics import call, draw_row
from auditor.simulate.jit import cached
from auditor.theory import streams
from auditor.theory.streams import DRAW_BITS, INCREMENT

F = TypeVar("F", bound=Callable[..., Any])
Words: TypeAlias = NDArray[uint64]

# The places of the routines in the list that the loop is given.
PLAN, MONITOR, UPDATE = range(3)


class Laws(NamedTuple):
    """Several finite laws. Law i has the outcomes from ``first[i]`` up to ``first[i + 1]``.

    A steered run does not draw: it takes the outcome that is furthest behind its share in ``weights``.
    """

    first: Words
    keep: Words
    alias: Words
    weights: Floats
    owed: Floats


class World(NamedTuple):
    """An MDP, in the order of its `Layout`."""

    horizon: int
    n_actions: uint64
    first_node: Words
    first_state: Words
    starts: Laws
    start_states: Words
    moves: Laws
    successors: Words
    pays: Laws
    payout_of_edge: Words
    is_coupled: bool
    rewards: Floats
    steered: bool


class Runs(NamedTuple):
    """The state of the runs of one block, one in each lane."""

    seeds: Words
    streams: Words  # the state of each lane's generator at each draw of the next episode
    draws: Words
    states: Words
    trace: Words  # shape (step, part, lane)
    episode: Floats
    priority: Floats
    policy: NDArray[np.int32]
    start_state: Floats


def inlined(function: F) -> F:
    """Compile a function into its callers."""
    return cast(F, numba.njit(function, forceinline=True, error_model="numpy", _nrt=False))


_mix = inlined(streams.mix)


@inlined
def run(routines: Integers, which: int) -> None:
    """Call a routine. Each row of ``routines`` has the address of one, and that of its argument."""
    call(routines[which, 0], routines[which, 1])


@inlined
def _draw_bits(runs: Runs) -> None:
    """All the draws of an episode at once. If the start is drawn, it has already used the first."""
    for row in range(len(runs.draws)):
        draw_row(runs.streams.ctypes.data, runs.draws.ctypes.data, row, uint64(len(runs.draws)) * INCREMENT)


@inlined
def _at(cell: Any, lane: int) -> Any:
    """A place in a flattened table. Indexing by cell and lane would multiply by a width that numba does not know."""
    return uint64(cell) * uint64(LANES) + uint64(lane)


@inlined
def _drawn(laws: Laws, law: Any, bits: Any, lane: int) -> Any:
    """The alias method, with no branch for the CPU to mispredict."""
    first, stop = laws.first[law], laws.first[law + uint64(1)]
    scaled = bits * (stop - first)
    column = first + (scaled >> uint64(DRAW_BITS))
    moved = uint64(scaled & uint64(2**DRAW_BITS - 1) >= laws.keep[column])
    return laws.alias[column + column + moved]


@inlined
def _most_owed(laws: Laws, law: Any, bits: Any, lane: int) -> Any:
    """The outcome of a steered run: the one that is furthest behind its share."""
    chosen = laws.first[law]
    for outcome in range(laws.first[law], laws.first[law + uint64(1)]):
        laws.owed[outcome, lane] += laws.weights[outcome, lane]
        if laws.owed[outcome, lane] > laws.owed[chosen, lane]:
            chosen = uint64(outcome)
    laws.owed[chosen, lane] -= 1
    return chosen


def is_drawn(laws: Laws) -> bool:
    """Whether some law has more than one outcome."""
    return len(laws.keep) >= len(laws.first)


_is_drawn = inlined(is_drawn)


def _player(outcome: Callable[[Laws, Any, Any, int], Any]) -> tuple[Callable[[World, Runs], None], ...]:
    """The functions that start and play an episode, given how to choose an outcome of a law."""

    @inlined
    def start(world: World, runs: Runs) -> None:
        for lane in range(LANES):
            bits = _mix(runs.streams[0, lane]) >> uint64(64 - DRAW_BITS)
            runs.start_state[0, lane] = np.int64(world.start_states[outcome(world.starts, uint64(0), bits, lane)])

    @inlined
    def play(world: World, runs: Runs) -> None:
        draws, trace, draw = runs.draws.flat, runs.trace.flat, int(_is_drawn(world.starts))
        for lane in range(LANES):
            runs.states[lane] = np.int64(runs.start_state[0, lane])
        for step in range(world.horizon):
            first_node, first_state = world.first_node[step], world.first_state[step]
            pairs, edges, payments = 3 * step + PAIR, 3 * step + EDGE, 3 * step + PAYMENT
            for lane in range(LANES):
                state = runs.states[lane]
                action = uint64(runs.policy.flat[_at(first_node + state, lane)])
                pair = edge = (first_state + state) * world.n_actions + action
                if _is_drawn(world.moves):
                    edge = outcome(world.moves, pair, draws[_at(draw, lane)], lane)
                runs.states[lane] = world.successors[edge]
                trace[_at(pairs, lane)], trace[_at(edges, lane)], trace[_at(payments, lane)] = pair, edge, pair
            draw += _is_drawn(world.moves)
            # The reward is drawn from its law given the next state, which for most pairs is always the same one.
            if world.is_coupled:
                for lane in range(LANES):
                    trace[_at(payments, lane)] = world.payout_of_edge[trace[_at(edges, lane)]]
            if _is_drawn(world.pays):
                for lane in range(LANES):
                    payout = trace[_at(payments, lane)]
                    trace[_at(payments, lane)] = outcome(world.pays, payout, draws[_at(draw, lane)], lane)
                draw += 1

    return start, play


(_start, _play), (_steer_start, _steer) = _player(_drawn), _player(_most_owed)


@inlined
def _draw_priorities(runs: Runs) -> None:
    """Draw the priorities that break ties. Lanes are the inner loop, so that the table is written in order."""
    keys = runs.states  # free until the episode is played
    for lane in range(LANES):
        keys[lane] = _mix(uint64(runs.episode[0, lane]) * INCREMENT ^ runs.seeds[lane])
    for choice in range(len(runs.priority)):
        for lane in range(LANES):
            bits = _mix(keys[lane] + uint64(choice) * INCREMENT)
            runs.priority.flat[_at(choice, lane)] = np.int64(bits >> uint64(12))


def _advance(world: World, runs: Runs, routines: Integers, episodes: int, record: Words, lane: int) -> None:
    """Play more episodes. If ``record`` has rows, one lane's traces are copied into it."""
    for row in range(episodes):
        for every_lane in range(LANES):
            runs.episode[0, every_lane] += 1
        if len(runs.priority):
            _draw_priorities(runs)
        if _is_drawn(world.starts) and world.steered:
            _steer_start(world, runs)
        elif _is_drawn(world.starts):
            _start(world, runs)
        run(routines, PLAN)
        _draw_bits(runs)
        if world.steered:
            _steer(world, runs)
        else:
            _play(world, runs)
        run(routines, MONITOR)
        run(routines, UPDATE)
        if len(record):
            for step in range(world.horizon):
                for part in (PAIR, EDGE, PAYMENT):
                    record[row, step, part] = runs.trace[step, part, lane]


def _follow(
    world: World,
    runs: Runs,
    routines: Integers,
    policy: Any,
    v: Floats,
    q: Floats,
    traces: Words,
    values: Floats,
    q_values: Floats,
) -> None:
    """Monitor episodes that were played elsewhere, in the first lane."""
    n_actions = np.int64(world.n_actions)
    for row in range(len(policy)):
        runs.episode[0, 0] += 1
        runs.start_state[0, 0] = np.int64(traces[row, 0, PAIR] // world.n_actions)
        for step in range(world.horizon):
            first = np.int64(world.first_node[step])
            for state in range(np.int64(world.first_node[step + 1]) - first):
                runs.policy[first + state, 0] = policy[row, step, state]
                if len(values):
                    values[first + state, 0] = v[row, step, state]
                if len(q_values):
                    for action in range(n_actions):
                        q_values[(first + state) * n_actions + action, 0] = q[row, step, state, action]
            for part in (PAIR, EDGE, PAYMENT):
                for lane in range(LANES):
                    runs.trace[step, part, lane] = traces[row, step, part]
        run(routines, MONITOR)
        run(routines, UPDATE)


advance = cached(_advance, nogil=True, error_model="numpy", _nrt=False)
follow = cached(_follow, nogil=True, error_model="numpy", _nrt=False)

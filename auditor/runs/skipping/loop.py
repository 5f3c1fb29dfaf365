"""The loop that alternates certified stretches with ordinary episodes.

The length of a stretch is chosen, and certified for every outcome, before anything in it is drawn. Its episodes are
then independent plays of one policy, so their counts are multinomial, and the run has the same law as by stepping.
"""

from typing import Any, NamedTuple

import numba
import numpy as np

from auditor.mdp.model import Floats, Integers
from auditor.runs import kernel
from auditor.runs.kernel import EDGE, PAIR, PAYMENT, Runs, Words, World, inlined, run
from auditor.runs.lanes import LANES

# A stretch costs about as much as SHORTEST ordinary episodes. A run that cannot skip tries again after PATIENCE.
SHORTEST, PATIENCE = 32, 256
GROWTH, RETREAT, LONGEST_SHARE = 1.2, 0.6, 1 / 128

CHECK, CREDIT = 3, 4  # the routines after the kernel's


class Split(NamedTuple):
    """Laws for multinomial draws: each outcome's chance given that no earlier one came, and the last counts drawn."""

    first: Integers
    chances: Floats
    counts: Integers


class Skips(NamedTuple):
    """Tables have shape (cell, lane). ``crowd`` counts the episodes in each state, at this step and the next."""

    last_episode: int
    active: Floats
    wished: Floats
    skipped: Floats
    span: Floats
    room: Floats
    certified: Floats
    started: Floats
    by_start: Floats
    crowd: Integers
    starts: Split
    moves: Split
    pays: Split


@inlined
def _pair(world: World, runs: Runs, step: int, state: int, lane: int) -> int:
    action = np.int64(runs.policy[np.int64(world.first_node[step]) + state, lane])
    return int((np.int64(world.first_state[step]) + state) * np.int64(world.n_actions) + action)


@inlined
def _propose(world: World, runs: Runs, skips: Skips, lane: int) -> bool:
    """Choose a span, and give each pair room for a visit at every step at which the policy can reach it."""
    played = runs.episode[0, lane]
    wished = skips.wished[0, lane] or SHORTEST * (played % PATIENCE == 0)
    span = np.floor(min(wished, played * LONGEST_SHARE, skips.last_episode - played - 1)) * skips.active[0, lane]
    if span < SHORTEST:
        skips.span[0, lane] = skips.wished[0, lane] = 0
        return False
    skips.span[0, lane], skips.room[:, lane], skips.crowd[0] = span, 0, 0
    for state in world.start_states:
        skips.crowd[0, state] = 1
    for step in range(world.horizon):
        here, there = skips.crowd[step % 2], skips.crowd[1 - step % 2]
        there[:] = 0
        for state in range(len(here)):
            if here[state]:
                pair = _pair(world, runs, step, state, lane)
                skips.room[pair, lane] += span
                for edge in range(skips.moves.first[pair], skips.moves.first[pair + 1]):
                    there[world.successors[edge]] = 1
    return True


@inlined
def _split(split: Split, law: int, count: int, generator: Any) -> range:
    first, last = split.first[law], split.first[law + 1] - 1
    for outcome in range(first, last):
        split.counts[outcome] = generator.binomial(count, split.chances[outcome])
        count -= split.counts[outcome]
    split.counts[last] = count
    return range(first, last + 1)


@inlined
def _take(split: Split, law: int) -> int:
    outcome = int(split.first[law])
    while not split.counts[outcome]:
        outcome += 1
    split.counts[outcome] -= 1
    return outcome


@inlined
def _draw(world: World, runs: Runs, skips: Skips, lane: int, generator: Any, record: Words) -> None:
    """Add a stretch to the counts. ``record`` gets episodes with these counts: any order of them is a history."""
    skips.crowd[0] = 0
    for start in _split(skips.starts, 0, int(skips.span[0, lane]), generator):
        skips.crowd[0, world.start_states[start]] = skips.by_start[start, lane] = skips.starts.counts[start]
    for step in range(world.horizon):
        here, there = skips.crowd[step % 2], skips.crowd[1 - step % 2]
        there[:] = 0
        for state in range(len(here)):
            if not here[state]:
                continue
            pair = _pair(world, runs, step, state, lane)
            runs.visits[pair, lane] += here[state]
            if len(runs.node_visits):
                runs.node_visits[np.int64(world.first_node[step]) + state, lane] += here[state]
            for edge in _split(skips.moves, pair, here[state], generator):
                runs.arrivals[edge, lane] += skips.moves.counts[edge]
                there[world.successors[edge]] += skips.moves.counts[edge]
            for payment in _split(skips.pays, pair, here[state], generator):
                runs.reward_total[pair, lane] += skips.pays.counts[payment] * world.rewards[payment]
        for row in range(min(len(record), int(skips.span[0, lane]))):
            at = world.successors[record[row, step - 1, EDGE]] if step else world.start_states[_take(skips.starts, 0)]
            record[row, step, PAIR] = pair = _pair(world, runs, step, int(np.int64(at)), lane)
            record[row, step, EDGE], record[row, step, PAYMENT] = _take(skips.moves, pair), _take(skips.pays, pair)


@inlined
def _skip(world: World, runs: Runs, skips: Skips, routines: Integers, generators: Any, record: Words) -> None:
    run(routines, CHECK)
    skips.by_start[:] = 0
    for lane in range(LANES):
        span = skips.span[0, lane]
        skips.wished[0, lane] = span * (GROWTH if skips.certified[0, lane] else RETREAT)
        if span and skips.certified[0, lane]:
            _draw(world, runs, skips, lane, generators[lane], record[int(runs.episode[0, lane]) :])
            runs.episode[0, lane] += span
            skips.skipped[0, lane] += span
    for start in range(len(world.start_states)):
        for lane in range(LANES):
            runs.start_state[0, lane] = np.int64(world.start_states[start])
            skips.started[0, lane] = skips.by_start[start, lane]
        run(routines, CREDIT)


def _advance(
    world: World, runs: Runs, skips: Skips, routines: Integers, generators: Any, until: int, work: int, record: Words
) -> None:
    """Stop once an active run has played an ordinary episode at or after ``until``, or after about ``work`` of them.

    Where it stops changes no run. With a ``record``, only one lane may be active.
    """
    while work > 0:
        proposed = False
        for lane in range(LANES):
            proposed |= _propose(world, runs, skips, lane)
        if proposed:
            _skip(world, runs, skips, routines, generators, record)
        steps, left, recorded = PATIENCE, until, 0
        for lane in range(LANES):
            if skips.active[0, lane]:
                played, recorded = int(runs.episode[0, lane]), lane
                steps = min(steps, 1 if skips.wished[0, lane] else PATIENCE - played % PATIENCE)
                left = min(left, max(until - played, 1))
        steps = min(steps, left)
        kernel.advance(world, runs, routines, steps, record[int(runs.episode[0, recorded]) :], recorded)
        work = 0 if steps == left else work - steps - SHORTEST * proposed


advance = numba.njit(_advance, cache=True, nogil=True, error_model="numpy")

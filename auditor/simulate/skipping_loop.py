"""The loop that alternates certified stretches with ordinary episodes.

The length of a stretch is chosen, and certified for every outcome, before anything in it is drawn. Its episodes are
then independent plays of one policy, so their counts are multinomial, and the run has the same law as by stepping.
"""

from typing import Any, NamedTuple

import numpy as np

from auditor.mdp.model import Floats, Integers
from auditor.simulate import kernel
from auditor.simulate.compile.memory import EDGE, PAIR, PAYMENT
from auditor.simulate.compile.shape import LANES
from auditor.simulate.jit import cached
from auditor.simulate.kernel import Runs, Words, World, inlined, run

# A stretch costs about as much as this many ordinary episodes.
SHORTEST = 32
# A run that cannot skip tries again after so many episodes.
PATIENCE = 256
# The next stretch is so many times as long after one that was certified, and after one that was not.
GROWTH = 1.2
RETREAT = 0.6
# A stretch is at most this share of the run so far.
LONGEST_SHARE = 1 / 128

# The places of two more routines, after the kernel's.
CHECK, CREDIT = 3, 4


class Multinomials(NamedTuple):
    """Laws for multinomial draws: each outcome's chance given that no earlier one came, and the last counts drawn."""

    first: Integers
    chances: Floats
    counts: Integers


class Skips(NamedTuple):
    """What skipping needs beside the state of the runs. Tables have shape (cell, lane).

    ``wished`` is the length of the next stretch to try. ``crowd`` counts a stretch's episodes in each state, at this
    step and the next.
    """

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
    starts: Multinomials
    moves: Multinomials
    pays: Multinomials
    visits: Floats
    arrivals: Floats
    reward_total: Floats
    node_visits: Floats


class Log(NamedTuple):
    """One run's episodes: ``used[0]`` rows of traces, each played ``repeats`` times. Without rows, nothing is kept."""

    traces: Words
    repeats: Integers
    used: Integers


@inlined
def _is_full(log: Log) -> bool:
    return bool(log.used[0] == len(log.repeats))


@inlined
def _pair(world: World, runs: Runs, step: int, state: int, lane: int) -> int:
    action = np.int64(runs.policy[np.int64(world.first_node[step]) + state, lane])
    return int((np.int64(world.first_state[step]) + state) * np.int64(world.n_actions) + action)


@inlined
def _propose(world: World, runs: Runs, skips: Skips, lane: int) -> bool:
    """Choose a span, and give each pair room for a visit at every step at which the policy can reach it."""
    played = runs.episode[0, lane]
    wished = skips.wished[0, lane]
    if not wished and played % PATIENCE == 0:
        wished = SHORTEST
    span = np.floor(min(wished, played * LONGEST_SHARE, skips.last_episode - played - 1))
    if span < SHORTEST or not skips.active[0, lane]:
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
def _split(split: Multinomials, law: int, count: int, generator: Any) -> range:
    """Share so many draws of a law among its outcomes, and return those."""
    first, last = split.first[law], split.first[law + 1] - 1
    for outcome in range(first, last):
        split.counts[outcome] = generator.binomial(count, split.chances[outcome])
        count -= split.counts[outcome]
    split.counts[last] = count
    return range(first, last + 1)


@inlined
def _first_left(split: Multinomials, law: int) -> int:
    """The first outcome of a law that has draws left."""
    outcome = int(split.first[law])
    while not split.counts[outcome]:
        outcome += 1
    return outcome


@inlined
def _log_step(world: World, runs: Runs, skips: Skips, lane: int, log: Log, row: int, step: int) -> None:
    """Share out one step's outcomes among the rows from this one on. Episodes that part ways get a new row."""
    while row < log.used[0] and not _is_full(log):
        trace = log.traces[row]
        state = world.successors[trace[step - 1, EDGE]] if step else trace[0, PAIR]
        pair = _pair(world, runs, step, int(np.int64(state)), lane)
        edge = _first_left(skips.moves, pair)
        payment = _first_left(skips.pays, int(np.int64(world.payout_of_edge[edge])))
        alike = min(log.repeats[row], skips.moves.counts[edge], skips.pays.counts[payment])
        if alike < log.repeats[row]:
            for earlier in range(step + 1):
                for part in (PAIR, EDGE, PAYMENT):
                    log.traces[log.used[0], earlier, part] = trace[earlier, part]
            log.repeats[log.used[0]], log.repeats[row] = log.repeats[row] - alike, alike
            log.used[0] += 1
        skips.moves.counts[edge] -= alike
        skips.pays.counts[payment] -= alike
        trace[step, PAIR], trace[step, EDGE], trace[step, PAYMENT] = pair, edge, payment
        row += 1


@inlined
def _draw(world: World, runs: Runs, skips: Skips, lane: int, generator: Any, log: Log) -> None:
    """Add a stretch to the counts. The log gets episodes with these counts: any order of them is a history."""
    first_row = log.used[0]
    skips.crowd[0] = 0
    for start in _split(skips.starts, 0, int(skips.span[0, lane]), generator):
        skips.crowd[0, world.start_states[start]] = skips.by_start[start, lane] = skips.starts.counts[start]
        if skips.starts.counts[start] and not _is_full(log):  # a new row holds its start until its first step is known
            log.traces[log.used[0], 0, PAIR] = world.start_states[start]
            log.repeats[log.used[0]] = skips.starts.counts[start]
            log.used[0] += 1
    for step in range(world.horizon):
        here, there = skips.crowd[step % 2], skips.crowd[1 - step % 2]
        there[:] = 0
        for state in range(len(here)):
            if not here[state]:
                continue
            pair = _pair(world, runs, step, state, lane)
            skips.visits[pair, lane] += here[state]
            if len(skips.node_visits):
                skips.node_visits[np.int64(world.first_node[step]) + state, lane] += here[state]
            paid = 0
            for edge in _split(skips.moves, pair, here[state], generator):
                skips.arrivals[edge, lane] += skips.moves.counts[edge]
                there[world.successors[edge]] += skips.moves.counts[edge]
                paid, payout = paid + skips.moves.counts[edge], int(np.int64(world.payout_of_edge[edge]))
                if edge + 1 == len(world.successors) or world.payout_of_edge[edge + 1] != world.payout_of_edge[edge]:
                    for payment in _split(skips.pays, payout, paid, generator):
                        skips.reward_total[pair, lane] += skips.pays.counts[payment] * world.rewards[payment]
                    paid = 0
        _log_step(world, runs, skips, lane, log, first_row, step)


@inlined
def _skip(world: World, runs: Runs, skips: Skips, routines: Integers, generators: Any, log: Log) -> None:
    """Check each lane's proposed stretch, draw those that are certified, and add them to the monitors' totals."""
    run(routines, CHECK)
    skips.by_start[:] = 0
    for lane in range(LANES):
        span = skips.span[0, lane]
        skips.wished[0, lane] = span * (GROWTH if skips.certified[0, lane] else RETREAT)
        if span and skips.certified[0, lane]:
            _draw(world, runs, skips, lane, generators[lane], log)
            runs.episode[0, lane] += span
            skips.skipped[0, lane] += span
    for start in range(len(world.start_states)):
        for lane in range(LANES):
            runs.start_state[0, lane] = np.int64(world.start_states[start])
            skips.started[0, lane] = skips.by_start[start, lane]
        run(routines, CREDIT)


def _advance(
    world: World, runs: Runs, skips: Skips, routines: Integers, generators: Any, until: int, work: int, log: Log
) -> None:
    """Stop once an active run has played an ordinary episode at or after ``until``, or after about ``work`` of them.

    Where it stops changes no run. With a log, only one lane may be active.
    """
    while work > 0:
        proposed = False
        for lane in range(LANES):
            proposed |= _propose(world, runs, skips, lane)
        if proposed:
            _skip(world, runs, skips, routines, generators, log)
            work -= SHORTEST
        steps, left, recorded = PATIENCE, until, 0
        for lane in range(LANES):
            if skips.active[0, lane]:
                played, recorded = int(runs.episode[0, lane]), lane
                steps = min(steps, 1 if skips.wished[0, lane] else PATIENCE - played % PATIENCE)
                left = min(left, max(until - played, 1))
        steps = min(steps, left)
        rows = log.traces[log.used[0] : log.used[0] + steps]
        if len(log.repeats) and len(rows) < steps:
            log.used[0] = len(log.repeats)
            return
        kernel.advance(world, runs, routines, steps, rows, recorded)
        log.repeats[log.used[0] : log.used[0] + steps] = 1
        log.used[0] += len(rows)
        if steps == left:
            return
        work -= steps


advance = cached(_advance, nogil=True, error_model="numpy")

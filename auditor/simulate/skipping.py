"""A block of runs that skip ahead wherever a certificate allows it."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any

import numpy as np

from auditor.mdp.model import Floats
from auditor.simulate import skipping_loop as loop
from auditor.simulate.accelerate import stretches as inputs
from auditor.simulate.block import CELLS_PER_CALL, Block
from auditor.simulate.compile.phase import Phase
from auditor.simulate.compile.rewriting import cheapest
from auditor.simulate.compile.shape import LANES
from auditor.terms.canonical import Term
from auditor.terms.intervals import NoBounds
from auditor.theory import history
from auditor.theory import run_state as run
from auditor.theory.agent import Plan
from auditor.theory.history import History, TooLong
from auditor.theory.instance import Instance

# Below this, compiling the certificate costs more than skipping saves.
FEWEST_EPISODES = 10_000_000


def fastest_block(plan: Plan, instance: Instance, monitors: Sequence[Term], seeds: Sequence[int]) -> Block:
    """Skipping steps aside for a short run, and for a monitor that it cannot certify."""
    try:
        return (SkippingBlock if instance.episodes >= FEWEST_EPISODES else Block)(plan, instance, monitors, seeds)
    except NoBounds:
        return Block(plan, instance, monitors, seeds)


class SkippingBlock(Block):
    """LaneStates stop exactly at the last episode. At an earlier stop, one may be up to 1% further on."""

    def __init__(self, plan: Plan, instance: Instance, monitors: Sequence[Term], seeds: Sequence[int]) -> None:
        mdp = instance.mdp
        found = inputs.certificate(plan, monitors, instance.ties, one_start=len(mdp.start) == 1)
        super().__init__(plan, instance, monitors, seeds)
        self._tables |= {alias: self._table(cheapest(term, mdp.is_layered)) for term, alias in found.aliases.items()}
        self._link(*((Phase(tuple(each.items())),) for each in (found.check, found.credit)))
        starts = [state for state, _ in mdp.start]
        self._table(inputs.FIRST_START)[:], self._table(inputs.LAST_START)[:] = min(starts), max(starts)
        self._generators = tuple(map(np.random.default_rng, self._runs.seeds))
        pairs = mdp.flat
        self._skips = loop.Skips(
            last_episode=instance.episodes,
            active=np.zeros((1, LANES)),
            wished=np.zeros((1, LANES)),
            skipped=np.zeros((1, LANES)),
            span=self._table(inputs.SPAN),
            room=self._table(inputs.ROOM),
            certified=self._table(inputs.CERTIFIED),
            started=self._table(inputs.STARTED),
            by_start=np.zeros((len(starts), LANES)),
            crowd=np.zeros((2, max(map(mdp.layer_size, range(mdp.horizon + 1)))), dtype=np.int64),
            starts=_split([mdp.start]),
            moves=_split([pair.successors for pair in pairs]),
            pays=_split(instance.layout.payouts),
            visits=self._table(run.VISITS),
            arrivals=self._table(run.ARRIVALS),
            reward_total=self._table(run.REWARD_TOTAL),
            node_visits=self._tables.get(run.NODE_VISITS, np.zeros((0, LANES))),
        )

    @property
    def skipped(self) -> Floats:
        return self._skips.skipped[0, : self.n_runs].copy()

    def stretches(self, until: int) -> Iterator[int]:
        return self._stretches(until, range(self.n_runs), self._log(0))

    def record(self, episodes: int, lane: int = 0) -> History:
        log = self._log(min(2 * episodes, history.MOST_REPLAYED_STEPS // self.instance.mdp.horizon) + 1)
        for _ in self._stretches(episodes, [lane], log):
            if log.used[0] == len(log.repeats):
                raise TooLong
        # The run may have gone further than was asked.
        ends = np.minimum(log.repeats[: log.used[0]].cumsum(), episodes)
        rows = ends.searchsorted(episodes) + 1
        return History.traced(self._layout, log.traces[:rows], np.diff(ends[:rows], prepend=0))

    def _log(self, rows: int) -> loop.Log:
        traces = np.zeros((rows, self.instance.mdp.horizon, 3), dtype=np.uint64)
        return loop.Log(traces, np.zeros(rows, dtype=np.int64), np.zeros(1, dtype=np.int64))

    def _stretches(self, until: int, lanes: Sequence[int], log: loop.Log) -> Iterator[int]:
        """Routines work on all lanes at once, so a run that has arrived is set aside, and put back at the end."""
        episode, active, work = self._table(run.EPISODE)[0], self._skips.active[0], CELLS_PER_CALL // self._cells + 1
        state: list[Any] = [table for term, table in self._tables.items() if not term.is_static]
        state += [self._runs.streams, self._skips.wished]
        arrived: dict[int, list[Any]] = {}
        while True:
            arrived |= {n: [t[:, n].copy() for t in state] for n in lanes if n not in arrived and episode[n] >= until}
            active[:] = [lane in lanes and lane not in arrived for lane in range(LANES)]
            before, self.played = self.played, int(episode[active > 0].min(initial=until))
            yield self.played - before
            if not active.any():
                break
            loop.advance(self._world, self._runs, self._skips, self._calls, self._generators, until, work, log)
        for lane, columns in arrived.items():
            for table, column in zip(state, columns, strict=True):
                table[:, lane] = column


def _split(laws: Sequence[Sequence[tuple[Any, Fraction]]]) -> loop.Multinomials:
    chances = []
    for law in laws:
        masses = [chance for _, chance in law]
        before = accumulate(masses, initial=Fraction(0))
        chances += [float(mass / (1 - gone)) for mass, gone in zip(masses, before, strict=False)]
    return loop.Multinomials(np.cumsum([0, *map(len, laws)]), np.array(chances), np.zeros(len(chances), dtype=np.int64))

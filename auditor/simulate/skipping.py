"""A block of runs that skip ahead wherever a certificate allows it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

import numpy as np

from auditor.mdp.model import Floats
from auditor.numbers.arithmetic import Array
from auditor.simulate import skipping_loop
from auditor.simulate.accelerate import stretches
from auditor.simulate.block import NO_TABLE, Block
from auditor.simulate.compile.phase import Phase
from auditor.simulate.compile.rewriting import cheapest
from auditor.simulate.compile.shape import LANES
from auditor.simulate.distributions import Chances, Distributions, first_outcomes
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
    """A block that skips ahead, unless the run is short or has a monitor that cannot be certified."""
    if instance.episodes >= FEWEST_EPISODES:
        with suppress(NoBounds):
            return SkippingBlock(plan, instance, monitors, seeds)
    return Block(plan, instance, monitors, seeds)


class SkippingBlock(Block):
    """Runs stop exactly at the last episode. At an earlier stop, one may be up to 1% further on."""

    def __init__(self, plan: Plan, instance: Instance, monitors: Sequence[Term], seeds: Sequence[int]) -> None:
        mdp = instance.mdp
        certificate = stretches.certificate(plan, monitors, instance.ties, one_start=len(mdp.start) == 1)
        super().__init__(plan, instance, monitors, seeds)
        for running, alias in certificate.aliases.items():
            self._tables[alias] = self._table(cheapest(running, self._shape))
        self._link([Phase(tuple(certificate.check.items()))], [Phase(tuple(certificate.credit.items()))])
        drawn = Distributions.of(instance.layout)
        self._table(stretches.FIRST_START)[:] = drawn.start_states.min()
        self._table(stretches.LAST_START)[:] = drawn.start_states.max()
        self._generators = tuple(map(np.random.default_rng, self._runs.seeds))
        self._skips = skipping_loop.Skips(
            last_episode=instance.episodes,
            active=np.zeros((1, LANES)),
            wished=np.zeros((1, LANES)),
            skipped=np.zeros((1, LANES)),
            span=self._table(stretches.SPAN),
            room=self._table(stretches.ROOM),
            certified=self._table(stretches.CERTIFIED),
            started=self._table(stretches.STARTED),
            by_start=np.zeros((len(mdp.start), LANES)),
            crowd=np.zeros((2, max(map(mdp.layer_size, range(mdp.horizon + 1)))), dtype=np.int64),
            starts=_multinomials(drawn.starts),
            moves=_multinomials(drawn.moves),
            pays=_multinomials(drawn.pays),
            visits=self._table(run.VISITS),
            arrivals=self._table(run.ARRIVALS),
            reward_total=self._table(run.REWARD_TOTAL),
            node_visits=self._tables.get(run.NODE_VISITS, NO_TABLE),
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

    def _log(self, rows: int) -> skipping_loop.Log:
        traces = np.zeros((rows, self.instance.mdp.horizon, 3), dtype=np.uint64)
        return skipping_loop.Log(traces, np.zeros(rows, dtype=np.int64), np.zeros(1, dtype=np.int64))

    def _stretches(self, until: int, lanes: Sequence[int], log: skipping_loop.Log) -> Iterator[int]:
        """Routines work on all lanes at once, so a run that has arrived is set aside, and put back at the end."""
        episode, active = self._table(run.EPISODE)[0], self._skips.active[0]
        state: list[Array] = [table for term, table in self._tables.items() if not term.is_static]
        state += [self._runs.streams, self._skips.wished]
        arrived: dict[int, list[Array]] = {}
        while True:
            for lane in lanes:
                if lane not in arrived and episode[lane] >= until:
                    arrived[lane] = [table[:, lane].copy() for table in state]
            active[:] = [lane in lanes and lane not in arrived for lane in range(LANES)]
            before, self.played = self.played, int(episode[active > 0].min(initial=until))
            yield self.played - before
            if not active.any():
                break
            work = self._episodes_per_call
            skipping_loop.advance(self._world, self._runs, self._skips, self._calls, self._generators, until, work, log)
        for lane, columns in arrived.items():
            for table, column in zip(state, columns, strict=True):
                table[:, lane] = column


def _multinomials(chances: Chances) -> skipping_loop.Multinomials:
    given_no_earlier = []
    for law in chances:
        left = Fraction(1)
        for chance in law:
            given_no_earlier.append(float(chance / left))
            left -= chance
    counts = np.zeros(len(given_no_earlier), dtype=np.int64)
    return skipping_loop.Multinomials(first_outcomes(chances), np.array(given_no_earlier), counts)

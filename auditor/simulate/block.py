"""A block: up to eight runs of one agent on one instance, advanced together by the kernel."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import DTypeLike

from auditor.errors import InputError
from auditor.mdp.model import Floats, Integers
from auditor.numbers.arithmetic import BALLS, FLOATS, Array
from auditor.replay.tables import Tables
from auditor.simulate import kernel, phasing
from auditor.simulate.compile.emitter import NEUTRAL
from auditor.simulate.compile.memory import PAYMENTS, TRACE
from auditor.simulate.compile.routines import Routine, compile_routine
from auditor.simulate.compile.shape import LANES, Shape
from auditor.simulate.world import Steering, build_world
from auditor.terms import canonical
from auditor.terms.axes import CELL, Axis
from auditor.terms.canonical import Term
from auditor.terms.operators import LOGICAL
from auditor.theory import run_state as run
from auditor.theory import streams
from auditor.theory.agent import Plan
from auditor.theory.history import History, TooLong, can_step_through
from auditor.theory.instance import Instance

MAX_TABLE_BYTES = 4 * 2**30
# The kernel cannot be interrupted, so it is called for about this many cells at a time.
CELLS_PER_CALL = 30_000_000
# Static tables of smaller MDPs are computed exactly, so that equal values get equal floats.
MOST_EXACT_CELLS = 2000
# Compiling for one MDP takes about a second, which pays once episodes times cells reach this.
WORK_TO_TUNE = 300_000_000

NO_RECORD = np.zeros((0, 0, 0), dtype=np.uint64)

_ALIGNMENT = 64


class Block:
    """``monitors`` are terms with one value an episode, and `read` gives their latest values."""

    def __init__(
        self,
        plan: Plan | None,
        instance: Instance,
        monitors: Sequence[Term],
        seeds: Sequence[int],
        steering: Steering | None = None,
    ) -> None:
        self.instance, self.n_runs, self.played = instance, len(seeds), 0
        self._layout = layout = instance.layout
        self._cells = layout.size(CELL)
        self._exact, self._rounded = Tables(BALLS, instance), Tables(FLOATS, instance)
        self._tables: dict[Term, Array] = {}
        self._targets = {term: canonical.variable(f"monitor {i}", Axis.EPISODE) for i, term in enumerate(monitors)}
        watched = {target: term for term, target in self._targets.items()}
        planned = plan.assignments(instance.ties) if plan else {}
        is_long = instance.episodes * self._cells >= WORK_TO_TUNE
        self._shape, self._sizes = Shape.of(layout, unrolled=is_long), np.array([layout.mdp.horizon, layout.widest_row])
        self._routines: list[Routine] = []
        self._arguments: list[Integers] = []
        self._world = (
            build_world(layout, steering) if steering else instance.kept("world", [], lambda: build_world(layout, None))
        )
        arrange = phasing.tuned if is_long and plan else phasing.apart
        self._tables |= {TRACE: _aligned_zeros(3 * layout.mdp.horizon, np.uint64), PAYMENTS: self._world.rewards}
        updates, needed = phasing.updating([*planned.values(), *monitors], layout)
        self._link(*arrange(planned, {**watched, **needed}, self._shape), updates)
        self._runs = self._start(np.resize(np.array(seeds, dtype=np.uint64), LANES))

    @property
    def skipped(self) -> Floats:
        """How many episodes of each run were not played one by one."""
        return np.zeros(self.n_runs)

    def advance(self, until: int) -> None:
        for _ in self.stretches(until):
            pass

    def stretches(self, until: int) -> Iterator[int]:
        """Advance a fraction of a second at a time, and yield how many episodes each stretch had."""
        while self.played < until:
            episodes = min(until - self.played, CELLS_PER_CALL // self._cells + 1)
            kernel.advance(self._world, self._runs, self._calls, episodes, NO_RECORD, 0)
            self.played += episodes
            yield episodes

    def read(self, monitor: Term) -> Floats:
        """Shape (run,)."""
        return self._table(self._targets[monitor])[0, : self.n_runs].copy()

    def table(self, table: Term) -> Floats:
        """One of the run's inputs, such as the counts so far; shape (run, cell). A long run keeps no V or Q."""
        return self._table(table).T[: self.n_runs].copy()

    def record(self, episodes: int, lane: int = 0) -> History:
        """Play the first episodes, and return those of one run."""
        mdp = self.instance.mdp
        if not can_step_through(episodes, mdp.horizon):
            raise TooLong
        trace = np.zeros((episodes, mdp.horizon, 3), dtype=np.uint64)
        kernel.advance(self._world, self._runs, self._calls, episodes, trace, lane)
        self.played += episodes
        return History.traced(self._layout, trace)

    def _link(self, *routines: phasing.Phases) -> None:
        """Compile these routines, and list each with its argument in `_calls`."""
        self._routines += [compile_routine(phases, self._shape) for phases in routines]
        self._check_memory()
        self._arguments += map(self._addresses, self._routines[len(self._arguments) :])
        calls = zip(self._routines, self._arguments, strict=True)
        self._calls = np.array([(routine.address, tables.ctypes.data) for routine, tables in calls])

    def _check_memory(self) -> None:
        tables = {table for routine in self._routines for table in routine.tables}
        needed = sum(self._layout.size(t.axes) * 8 * (1 if t.is_static else LANES) for t in tables)
        if needed > MAX_TABLE_BYTES:
            limit = MAX_TABLE_BYTES // 2**30
            raise InputError(f"a run on this MDP needs {needed / 2**30:.1f} GB, above the limit of {limit} GB")

    def _table(self, table: Term) -> Floats:
        if table not in self._tables:
            if table.is_static:
                self._tables[table] = self._fixed(table)
            else:
                dtype = np.int32 if table is run.POLICY else np.float64
                self._tables[table] = _aligned_zeros(self._layout.size(table.axes), dtype)
                if table.op == "running":
                    self._tables[table][: self._layout.decided(table.axes)] = NEUTRAL[table.value]
                elif table.rule and table.rule.initial is not canonical.term(0):
                    decided = self._layout.decided(table.axes)
                    self._tables[table][:decided] = self._fixed(table.rule.initial, table.axes)[:decided, None]
        return self._tables[table]

    def _fixed(self, table: Term, axes: Axis = Axis.NONE) -> Floats:
        """A comparison is made exactly in an MDP of any size, since rounding would change more than a last digit."""
        is_exact = self._cells <= MOST_EXACT_CELLS or any(each.op in LOGICAL for each in canonical.walk(table))
        tables = self._exact if is_exact else self._rounded
        found = self.instance.kept(
            ("floats", axes), [table], lambda: tables.arithmetic.floats(tables.flat(table, axes)[0])
        )
        return np.ascontiguousarray(found)

    def _addresses(self, routine: Routine) -> Integers:
        layout = self._layout
        arrays = [self._sizes, layout.first_node, layout.first_edge, layout.successors, layout.edge_shift]
        return np.array([array.ctypes.data for array in (*arrays, *map(self._table, routine.tables))])

    def _start(self, seeds: kernel.Words) -> kernel.LaneStates:
        """The kernel skips the work of filling a table that has no rows."""
        priority = self._tables.get(run.PRIORITY, np.zeros((0, LANES)))
        tables = [self._table(run.EPISODE), priority, self._table(run.POLICY), self._table(run.START_STATE)]
        self._table(run.START_STATE)[:] = self._world.start_states[0]
        horizon, world = self.instance.mdp.horizon, self._world
        starts, moves, pays = map(kernel.is_drawn, (world.starts, world.moves, world.pays))
        n_draws = starts + horizon * (moves + pays)
        counters, draws, states = (_aligned_zeros(n, np.uint64) for n in (n_draws, n_draws, 1))
        trace = self._tables[TRACE]
        counters[:] = streams.counters(seeds, n_draws)
        return kernel.LaneStates._make([seeds, counters, draws, states[0], trace.reshape(horizon, 3, LANES), *tables])


def _aligned_zeros(n_cells: int, dtype: DTypeLike) -> Array:
    """Shape (cell, lane), starting on a cache line, as vector loads require."""
    raw = np.zeros(n_cells * LANES + _ALIGNMENT, dtype)
    skipped = -raw.ctypes.data % _ALIGNMENT // raw.itemsize
    return raw[skipped : skipped + n_cells * LANES].reshape(n_cells, LANES)

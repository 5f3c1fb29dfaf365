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
from auditor.simulate.compile.phase import Phase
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

# The kernel skips the work of filling an array that has no rows.
NO_TABLE = np.zeros((0, LANES))
NO_RECORD = np.zeros((0, 0, 0), dtype=np.uint64)

_ALIGNMENT = 64


class Block:
    """One run for each seed. ``monitors`` are terms with one value an episode, and `read` gives their latest values.

    Without a plan, it only monitors episodes that were played elsewhere.
    """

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
        self._episodes_per_call = CELLS_PER_CALL // self._cells + 1
        self._exact, self._rounded = Tables(BALLS, instance), Tables(FLOATS, instance)
        if steering:
            self._world = build_world(layout, steering)
        else:
            self._world = instance.kept("world", [], lambda: build_world(layout, None))
        self._sizes = np.array([layout.mdp.horizon, layout.widest_row])
        self._tables: dict[Term, Array] = {
            TRACE: _aligned_zeros(3 * layout.mdp.horizon, np.uint64),
            PAYMENTS: self._world.rewards,
        }
        self._targets = {term: canonical.variable(f"monitor {i}", Axis.EPISODE) for i, term in enumerate(monitors)}

        is_long = instance.episodes * self._cells >= WORK_TO_TUNE
        self._shape = Shape.of(layout, unrolled=is_long)
        planned = plan.assignments(instance.ties) if plan else {}
        updating, for_updates = phasing.updating([*planned.values(), *monitors], layout, self._shape)
        monitored = {target: term for term, target in self._targets.items()} | for_updates
        arrange = phasing.tuned if is_long and plan else phasing.apart
        planning, monitoring = arrange(planned, monitored, self._shape)
        self._routines: list[Routine] = []
        self._arguments: list[Integers] = []
        self._link(planning, monitoring, updating)
        self._runs = self._start(np.resize(np.array(seeds, dtype=np.uint64), LANES))

    @property
    def skipped(self) -> Floats:
        """How many episodes of each run were not played one by one."""
        return np.zeros(self.n_runs)

    def advance(self, until: int) -> None:
        """Play up to this episode."""
        for _ in self.stretches(until):
            pass

    def stretches(self, until: int) -> Iterator[int]:
        """Advance a fraction of a second at a time, and yield how many episodes each stretch had."""
        while self.played < until:
            episodes = min(until - self.played, self._episodes_per_call)
            kernel.advance(self._world, self._runs, self._calls, episodes, NO_RECORD, 0)
            self.played += episodes
            yield episodes

    def read(self, monitor: Term) -> Floats:
        """The latest value of a monitor in each run."""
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

    def _link(self, *routines: Sequence[Phase]) -> None:
        """Compile these routines, and list each with its argument in `_calls`."""
        self._routines += [compile_routine(tuple(phases), self._shape) for phases in routines]
        self._check_memory()
        self._arguments += map(self._addresses, self._routines[len(self._arguments) :])
        calls = zip(self._routines, self._arguments, strict=True)
        self._calls = np.array([(routine.address, tables.ctypes.data) for routine, tables in calls])

    def _check_memory(self) -> None:
        tables = {table for routine in self._routines for table in routine.tables}
        needed = sum(8 * self._layout.size(table.axes) * (1 if table.is_static else LANES) for table in tables)
        if needed > MAX_TABLE_BYTES:
            limit = MAX_TABLE_BYTES // 2**30
            raise InputError(f"a run on this MDP needs {needed / 2**30:.1f} GB, above the limit of {limit} GB")

    def _table(self, table: Term) -> Array:
        """The storage of a table, which is made when it is first asked for."""
        if table not in self._tables:
            self._tables[table] = self._fixed(table) if table.is_static else self._initial(table)
        return self._tables[table]

    def _initial(self, table: Term) -> Floats:
        """A table that varies, as it stands before the first episode."""
        entries = _aligned_zeros(self._layout.size(table.axes), np.int32 if table is run.POLICY else np.float64)
        if table.op == "running":
            entries[: self._layout.decided(table.axes)] = NEUTRAL[table.value]
        elif table.rule and table.rule.initial is not canonical.term(0):
            decided = self._layout.decided(table.axes)
            entries[:decided] = self._fixed(table.rule.initial, table.axes)[:decided, None]
        return entries

    def _fixed(self, table: Term, axes: Axis = Axis.NONE) -> Floats:
        """A static table. One that compares is always exact, since rounding would change more than a last digit."""
        is_exact = self._cells <= MOST_EXACT_CELLS or any(part.op in LOGICAL for part in canonical.walk(table))
        tables = self._exact if is_exact else self._rounded
        found = self.instance.kept(
            ("floats", axes), [table], lambda: tables.arithmetic.floats(tables.flat(table, axes)[0])
        )
        return np.ascontiguousarray(found)

    def _addresses(self, routine: Routine) -> Integers:
        """The argument of a routine: the addresses of the layout's arrays, and then of its tables."""
        layout = self._layout
        arrays = [self._sizes, layout.first_node, layout.first_edge, layout.successors, layout.edge_shift]
        return np.array([array.ctypes.data for array in (*arrays, *map(self._table, routine.tables))])

    def _start(self, seeds: kernel.Words) -> kernel.Runs:
        world = self._world
        draws_start, draws_move, draws_reward = map(kernel.is_drawn, (world.starts, world.moves, world.pays))
        n_draws = draws_start + world.horizon * (draws_move + draws_reward)
        runs = kernel.Runs(
            seeds=seeds,
            streams=_aligned_zeros(n_draws, np.uint64),
            draws=_aligned_zeros(n_draws, np.uint64),
            states=_aligned_zeros(1, np.uint64)[0],
            trace=self._tables[TRACE].reshape(world.horizon, 3, LANES),
            episode=self._table(run.EPISODE),
            priority=self._tables.get(run.PRIORITY, NO_TABLE),
            policy=self._table(run.POLICY),
            start_state=self._table(run.START_STATE),
        )
        runs.streams[:] = streams.counters(seeds, n_draws)
        runs.start_state[:] = world.start_states[0]
        return runs


def _aligned_zeros(n_cells: int, dtype: DTypeLike) -> Array:
    """Shape (cell, lane), starting on a cache line, as vector loads require."""
    raw = np.zeros(n_cells * LANES + _ALIGNMENT, dtype)
    skipped = -raw.ctypes.data % _ALIGNMENT // raw.itemsize
    return raw[skipped : skipped + n_cells * LANES].reshape(n_cells, LANES)

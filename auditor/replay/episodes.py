"""The evaluator of terms about a run: consecutive episodes of a history at once, in any arithmetic."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from auditor.mdp.model import Integers
from auditor.numbers.arithmetic import Array
from auditor.replay.moves import Moves
from auditor.replay.pointwise import applied, pick
from auditor.replay.tables import Tables
from auditor.terms.axes import Axis
from auditor.terms.canonical import PREVIOUS, RECEIVED, Term, walk
from auditor.theory.run_state import EPISODE, START_STATE, amount_added

# Totals over more episodes than this are kept as balls, because their denominators would keep growing.
LONGEST_RATIONAL_TOTAL = 200


class Episodes(Tables):
    """Values of terms in a batch of episodes, whose ``numbers`` count from 1.

    ``carried`` has the totals and tables that the episodes before them left. Evaluating one brings it up to date.
    """

    def __init__(self, static: Tables, numbers: Integers, moves: Moves, carried: Mapping[Any, Array]) -> None:
        super().__init__(static.arithmetic, static.instance)
        self.numbers, self.moves, self.carried, self.n_episodes = numbers, moves, dict(carried), len(numbers)
        self._static, self._rows = static, np.arange(len(numbers))

    def entries(self, table: Term) -> Array:
        """Every entry of an input; shape (episode, cell)."""
        with self.arithmetic.context():
            return self._input(table)

    def begin(self, tables: Sequence[Term]) -> None:
        """Let a single episode's plan read these tables, which cannot be updated until there is a plan."""
        with self.arithmetic.context():
            self.inputs |= {table: self._so_far(table) for table in tables}

    def end(self, tables: Sequence[Term]) -> None:
        """Update the tables of `begin`, now that there is a plan."""
        with self.arithmetic.context():
            for table in tables:
                self._before_each(table)

    def _at(self, term: Term, step: int) -> Array:
        return self._static._at(term, step) if term.is_static else super()._at(term, step)

    def _compute(self, term: Term, step: int) -> Array:
        if term.op == "over_visits":
            steps = range(self.instance.mdp.horizon)
            visited = np.stack([self._visited(term.args[0], at, self._rows) for at in steps], axis=1)
            return self.arithmetic.fold(term.value, visited, 1)[:, :, None, None]
        if term.op == "running" and step < self.instance.mdp.horizon:
            return self._running(term, step)
        if term.op == "written" and step < self.instance.mdp.horizon:
            return self._written(term, step)
        return super()._compute(term, step)

    def _input(self, term: Term) -> Array:
        if term not in self.inputs:
            if term.rule:
                self.inputs[term] = self._before_each(term)
            else:
                given = {EPISODE: self.numbers, START_STATE: self.moves.states[:, 0]}
                values = given[term] if term in given else self.instance.entries(term)[self.numbers - 1]
                self.inputs[term] = self.arithmetic.lift(values[:, None])
        return self.inputs[term]

    def _running(self, term: Term, step: int) -> Array:
        """The total or the extreme of an operand over all episodes up to each of these."""
        # Read first: inside a recursion, evaluating the operand may evaluate this very term, and carry it on.
        before = self.carried.get((term, step))
        values = self._spread(term.args[0], step)
        values = np.broadcast_to(values, (self.n_episodes, *values.shape[1:]))
        if term.value == "add" and (before is not None or self.n_episodes > LONGEST_RATIONAL_TOTAL):
            values = self.arithmetic.settle(values)
        if before is not None:
            values = np.concatenate([before, values])
        totals = self.arithmetic.reducers[term.value].accumulate(values)
        self.carried[term, step] = totals[-1:]
        return totals[-self.n_episodes :]

    def _before_each(self, table: Term) -> Array:
        """A table of the run as each episode begins. Where an update only adds, all episodes are taken at once."""
        assert table.rule
        first = self._so_far(table)
        if (amount := amount_added(table.rule.update)) is not None:
            states = np.cumsum(np.concatenate([first, self._added(table, amount)]), axis=0)
        else:
            states = np.repeat(first, self.n_episodes + 1, axis=0)
            for row in range(self.n_episodes):
                states[row + 1] = states[row]
                self._play(table, states[row + 1 : row + 2], self._rows[row : row + 1])
        self.carried[table] = states[-1:]
        return states[:-1]

    def _so_far(self, table: Term) -> Array:
        """A table of the run as the first of these episodes begins."""
        assert table.rule
        if table in self.carried:
            return np.asarray(self.carried[table])
        initial = self._static.flat(table.rule.initial, table.axes)
        initial[:, self.layout.decided(table.axes) :] = self.arithmetic.lift(0)
        return np.asarray(initial)

    def _added(self, table: Term, amount: Term) -> Array:
        """What each episode adds to each cell."""
        added = np.tile(self.arithmetic.lift([[0]]), (self.n_episodes, self.layout.size(table.axes)))
        for step in range(self.instance.mdp.horizon):
            added[self._rows, self._cells(table, step, self._rows)] += self._visited(amount, step, self._rows)
        return added

    def _written(self, term: Term, step: int) -> Array:
        """What a step puts into a table. If the update reads the entry, all the steps are played in turn."""
        table, update = term.args
        if PREVIOUS not in walk(update):
            return self._visited(update, step, self._rows)[:, None, None, None]
        for at, entries in enumerate(self._play(table, self._input(table).copy(), self._rows)):
            self._known[term, at] = entries[:, None, None, None]
        return self._known[term, step]

    def _play(self, table: Term, entries: Array, rows: Integers) -> list[Array]:
        """Update a row of entries through each of these episodes, and return what each step writes."""
        assert table.rule
        written, own_rows = [], np.arange(len(rows))
        for step in range(self.instance.mdp.horizon):
            cells = own_rows, self._cells(table, step, rows)
            written.append(self._visited(table.rule.update, step, rows, entries[cells]))
            entries[cells] = written[-1]
        return written

    def _cells(self, table: Term, step: int, rows: Integers) -> Integers:
        return self._picked(self.layout.index(table.axes, step)[None], step, rows)

    def _visited(self, term: Term, step: int, rows: Integers, previous: Any = None) -> Array:
        """A term at the cell that each of these episodes visits at this step; shape (episode,)."""
        if term is PREVIOUS:
            return np.asarray(previous)
        if term is RECEIVED:
            return self.arithmetic.lift(self.moves.rewards[rows, step])
        if term.axes & Axis.UPDATING:
            return applied(self.arithmetic, term, partial(self._visited, step=step, rows=rows, previous=previous))
        return self._picked(self._at(term, step), step, rows)

    def _picked(self, values: Array, step: int, rows: Integers) -> Array:
        states, actions, edges, _ = self.moves
        return np.asarray(pick(values, (rows, states[rows, step], actions[rows, step], edges[rows, step])))

"""The plain runner: it walks through a given history, and checks that every action is the agent's own."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from auditor.errors import InputError
from auditor.mdp.model import Integers
from auditor.numbers.arithmetic import BALLS, Arithmetic, Array
from auditor.numbers.sharing import SharedBalls
from auditor.replay.episodes import Episodes
from auditor.replay.leaps import Leap, TooFar, leap_over
from auditor.replay.moves import Moves
from auditor.replay.planner import UNCLEAR, Planner
from auditor.replay.tables import Tables
from auditor.terms import canonical
from auditor.terms.axes import CELL, Axis
from auditor.terms.canonical import PREVIOUS, Term
from auditor.theory import run_state as run
from auditor.theory.agent import Plan, RecordedPlan
from auditor.theory.history import History, can_step_through
from auditor.theory.instance import Instance

CELLS_PER_BATCH = 8192
# An agent whose plan feeds back into its tables is replayed one episode at a time, for at most so many steps.
MOST_STEPS_ONE_BY_ONE = 100_000
# A shorter history is replayed with no leaps.
SHORTEST_LEAPT = 100_000
# An attempt to leap takes as long as this many episodes of a batch.
EPISODES_PER_LEAP = 50

_TOO_LONG = "the history is too long to replay"


class Undecided(ArithmeticError):
    """Exact arithmetic could not tell which action the agent takes."""


class NotPlayed(InputError):
    """The history contains an action that the agent would not have taken."""


class Runner:
    """One history on one instance, which it goes through once.

    Without a plan, any actions are allowed. With ``open_end``, any are in the last episode, which is only planned.
    """

    def __init__(
        self, plan: Plan | None, instance: Instance, history: History, tie_seed: int = 0, *, open_end: bool = False
    ) -> None:
        history.chances(instance.mdp)  # this refuses an impossible episode
        self.instance, self.history = instance, history
        self._planner: Planner | None = None
        self._feeding_back: Sequence[Term] = []
        self._recorded: Mapping[Term, Array] = {}
        if isinstance(plan, RecordedPlan):
            self._recorded = _rerun(plan, instance, history, tie_seed)
        elif plan:
            self._planner, self._feeding_back = Planner(plan, instance, tie_seed), plan.feeding_back
        self._n_checked = history.length - 1 if open_end else history.length
        self._distinct = Moves.of(instance.layout, history)
        self._n_done = self._n_spent = 0
        self._carried: Mapping[Any, Array] = {}

    def batches(
        self, arithmetic: Arithmetic, needed: Sequence[Term], may_pass: Callable[[Tables], bool] | None = None
    ) -> Iterator[Episodes]:
        """Tables for consecutive batches of episodes, in which the ``needed`` terms can be evaluated.

        In balls, a long history's streaks are leapt over, and left out, wherever ``may_pass`` accepts the tables of
        the leap.
        """
        if self._feeding_back and self.history.length * self.instance.mdp.horizon > MOST_STEPS_ONE_BY_ONE:
            raise Undecided(_TOO_LONG)
        if self._feeding_back and arithmetic is BALLS:
            arithmetic = SharedBalls()
        static = Tables(arithmetic, self.instance)
        roots = [*needed, *(self._planner.assignments.values() if self._planner else ())]
        inputs, remembering = canonical.inputs_of(*roots), _remembering(needed, roots)

        def try_to_leap(repeats: int) -> bool:
            assert may_pass
            self._spend(EPISODES_PER_LEAP)
            leap = Leap(static, self._n_done + 1, self._next_moves(1), repeats, self._carried)
            try:
                self._plan_leap(leap, inputs)
                self._carry(leap, remembering)
            except TooFar:
                return False
            if not may_pass(leap):
                return False
            self._carried, self._n_done = leap.carried, self._n_done + repeats
            return True

        can_leap = may_pass is not None and arithmetic is BALLS and self._can_leap(inputs)
        for size in self._batch_sizes(try_to_leap if can_leap else None):
            self._spend(size)
            batch = Episodes(static, self._n_done + 1 + np.arange(size), self._next_moves(size), self._carried)
            self._plan_batch(batch, inputs)
            self._carry(batch, remembering)
            self._carried, self._n_done = batch.carried, self._n_done + size
            yield batch

    def _can_leap(self, inputs: Sequence[Term]) -> bool:
        """Not over a Python agent's plans, or a table to which the instance gives a value in each episode."""
        has_listed_values = any(table.value.own and table.axes & Axis.EPISODE for table in inputs)
        return self.history.length >= SHORTEST_LEAPT and not self._recorded and not has_listed_values

    def _next_moves(self, episodes: int) -> Moves:
        return self._distinct.rows(self.history.places(self._n_done, self._n_done + episodes))

    def _batch_sizes(self, try_to_leap: Callable[[int], bool] | None) -> Iterator[int]:
        """The size of each next batch. Leaps are made between batches, and the last batch is the same without them."""
        size = 1 if self._feeding_back else max(1, CELLS_PER_BATCH // self.instance.layout.size(CELL))
        last_batch = (self.history.length - 1) // size * size

        def up_to(stop: int) -> Iterator[int]:
            while self._n_done < stop:
                yield min(size, stop - self._n_done)

        if try_to_leap:
            for streak in self.history.streaks:
                stop, patience = min(streak.stop, last_batch), 1
                yield from up_to(min(max(streak.start, 1), stop))  # a leap needs what an earlier episode has carried
                while self._n_done < stop:
                    before = self._n_done
                    leap_over(stop - before, try_to_leap)
                    patience = 2 * patience if self._n_done == before else 1
                    yield from up_to(min(self._n_done + patience * EPISODES_PER_LEAP, stop))
        yield from up_to(last_batch)
        yield self.history.length - last_batch

    def _spend(self, episodes: int) -> None:
        """Count the work. A history that is too long to go through one by one has to be covered mostly by leaps."""
        self._n_spent += episodes
        if not can_step_through(min(self._n_spent, self.history.length), self.instance.mdp.horizon):
            raise Undecided(_TOO_LONG)

    def _carry(self, batch: Episodes, remembering: Sequence[Term]) -> None:
        """Evaluate these terms, so that the batch carries their values on to the next."""
        for term in remembering:
            for step in self.instance.layout.steps(term.axes):
                batch.at(term, step)

    def _plan_batch(self, batch: Episodes, inputs: Sequence[Term]) -> None:
        """Give the batch its policy and values. A Python agent's floats count as the rationals that they are."""
        for table, values in self._recorded.items():
            batch.inputs[table] = batch.arithmetic.lift(_flattened(self.instance, values[batch.numbers - 1]))
        if self._planner:
            batch.begin(self._feeding_back)
            policy = self._planner.policy(batch)
            if (policy == UNCLEAR).any():
                raise Undecided("two actions are too close to tell which the agent takes")
            self._adopt(batch, policy, self._planner, inputs)
            batch.end(self._feeding_back)

    def _plan_leap(self, leap: Leap, inputs: Sequence[Term]) -> None:
        if self._planner:
            policy = self._planner.steady_policy(leap)
            if (policy == UNCLEAR).any():
                raise TooFar
            self._adopt(leap, policy, self._planner, inputs)

    def _adopt(self, batch: Episodes, policy: Integers, planner: Planner, inputs: Sequence[Term]) -> None:
        """Check that the batch's actions are the policy's, and fill in the tables of the plan that are read."""
        nodes = self.instance.layout.first_node[:-2] + batch.moves.states
        for row, step in np.argwhere(np.take_along_axis(policy, nodes, axis=1) != batch.moves.actions):
            if batch.numbers[row] <= self._n_checked:
                raise NotPlayed(f"the action at step {step} of episode {batch.numbers[row]} is not the agent's own")
        batch.inputs[run.POLICY] = batch.arithmetic.lift(policy)
        for table in (run.VALUE, run.Q_VALUE):
            if table in inputs:
                batch.inputs[table] = batch.flat(planner.assignments[table], table.axes)


def _remembering(needed: Sequence[Term], roots: Sequence[Term]) -> list[Term]:
    """The terms and tables that must be evaluated in every batch, since a later value depends on the earlier ones."""
    everything = list(canonical.walk(*roots, into_rules=True))
    read = {*roots, *(arg for term in everything if term.op != "written" for arg in term.args)}
    # What a step writes needs no earlier episode, unless the update reads the entry.
    tables = [
        table for table in everything if table.rule and (table in read or PREVIOUS in canonical.walk(table.rule.update))
    ]
    return [*filter(_has_memory, canonical.walk(*needed, into_rules=True)), *tables]


def _has_memory(term: Term) -> bool:
    """A running total inside a recursion is evaluated with the recursion."""
    if term.op in ("backward", "forward"):
        return any(part.op == "running" and part.axes & Axis.OPEN for part in canonical.walk(term))
    return term.op == "running" and not term.axes & Axis.OPEN


def _rerun(plan: RecordedPlan, instance: Instance, history: History, seed: int) -> Mapping[Term, Array]:
    """A Python agent's plans are not stored. It is run again from the seed, and must give the same history."""
    again, tables = plan.rerun(instance, seed, history.length)
    if again != history:
        raise NotPlayed("run again from the same seed, the agent gives another history")
    return tables


def _flattened(instance: Instance, table: Array) -> Array:
    """From shape (episode, step, state[, action]) to (episode, cell), in the order of `Layout`."""
    mdp = instance.mdp
    layers = [table[:, step, : mdp.layer_size(step)] for step in range(mdp.horizon)]
    after = np.zeros((len(table), mdp.layer_size(mdp.horizon), *table.shape[3:]))
    return np.concatenate([*layers, after], axis=1).reshape(len(table), -1)

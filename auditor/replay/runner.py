"""The plain runner: it walks through a given history, and plans every episode anew in any arithmetic."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from auditor.errors import InputError
from auditor.mdp.model import Integers
from auditor.numbers.arithmetic import BALLS, FLOATS, SYMBOLS, UNKNOWN, YES, Arithmetic, Array
from auditor.numbers.sharing import SharedBalls
from auditor.replay.episodes import Episodes
from auditor.replay.leaps import Leap, TooFar, leap_over
from auditor.replay.moves import Moves
from auditor.replay.tables import Tables
from auditor.terms import canonical
from auditor.terms.axes import CELL, EDGE, NODE, PAIR, Axis
from auditor.terms.canonical import PREVIOUS, Term
from auditor.theory import run_state as run
from auditor.theory.agent import Plan, RecordedPlan
from auditor.theory.history import History, can_step_through
from auditor.theory.instance import Instance, Ties
from auditor.theory.streams import tie_priorities

CELLS_PER_BATCH = 8192
MOST_SYMBOLIC_EPISODES, MOST_STEPS_ONE_BY_ONE = 3000, 100_000
# Shorter histories are replayed one by one. An attempt to leap takes as long as this many episodes of a batch.
SHORTEST_LEAPT, EPISODES_PER_LEAP = 100_000, 50


class Undecided(ArithmeticError):
    """Exact arithmetic could not tell which action the agent takes."""


class NotPlayed(InputError):
    """The history contains an action that the agent would not have taken."""


class Runner:
    """One history on one instance. Without a plan, any actions are allowed."""

    def __init__(
        self, plan: Plan | None, instance: Instance, history: History, tie_seed: int = 0, *, open_end: bool = False
    ) -> None:
        """With ``open_end``, the last episode is only planned, and its actions may be any."""
        history.chances(instance.mdp)
        self.instance, self.history, self._tie_seed = instance, history, tie_seed
        self._recorded = _rerun(plan, instance, history, tie_seed) if isinstance(plan, RecordedPlan) else None
        self._plan = plan.assignments(instance.ties) if plan and not self._recorded else {}
        # Then Q depends on earlier episodes, and one episode cannot be judged by its own counts.
        self._feeding_back = plan.feeding_back if plan and not self._recorded else []
        self._remembers = bool(self._feeding_back) or any(
            t.op == "running" for t in canonical.walk(*self._plan.values())
        )
        self._checked = history.length - open_end
        self._layout = instance.layout
        self._symbolic = Tables(SYMBOLS, instance)
        self._symbolic_episodes = self._spent = 0
        self._distinct, self._done = Moves.of(self._layout, history), 0

    def batches(
        self, arithmetic: Arithmetic, needed: Sequence[Term], may_pass: Callable[[Tables], bool] | None = None
    ) -> Iterator[Episodes]:
        """Tables for consecutive batches, in which the ``needed`` terms can be evaluated. A runner gives them once.

        Every action is checked to be the agent's own. In balls, a long history's streaks are leapt over, and left
        out, wherever ``may_pass`` accepts the tables of the leap.
        """
        if self._feeding_back and self.history.length * self.instance.mdp.horizon > MOST_STEPS_ONE_BY_ONE:
            raise Undecided("the history is too long to replay")
        arithmetic = SharedBalls() if self._feeding_back and arithmetic is BALLS else arithmetic
        static, roots = Tables(arithmetic, self.instance), [*needed, *self._plan.values()]
        inputs, remembering = canonical.inputs_of(*roots), _remembering(needed, roots)
        carried: Mapping[Any, Array] = {}

        def leaps(repeats: int) -> bool:
            nonlocal carried
            self._spend(EPISODES_PER_LEAP)
            leap = Leap(static, self._done + 1, self._moves(1), repeats, carried)
            try:
                self._plan_leap(leap, inputs)
                self._carry(leap, remembering)
            except TooFar:
                return False
            if passes := bool(may_pass and may_pass(leap)):
                carried, self._done = leap.carried, self._done + repeats
            return passes

        is_free = any(table.value.own and table.axes & Axis.EPISODE for table in inputs)
        can_leap = may_pass and arithmetic is BALLS and not self._recorded and not is_free
        for episodes in self._batch_sizes(leaps if can_leap and self.history.length >= SHORTEST_LEAPT else None):
            self._spend(episodes)
            batch = Episodes(static, self._done + 1 + np.arange(episodes), self._moves(episodes), carried)
            if self._plan:
                batch.begin(self._feeding_back)
                self._replan(batch, inputs)
                batch.end(self._feeding_back)
            if self._recorded:
                self._read_plans(batch, self._recorded, batch.numbers - 1)
            self._carry(batch, remembering)
            carried, self._done = batch.carried, self._done + episodes
            yield batch

    def _moves(self, episodes: int) -> Moves:
        return self._distinct.rows(self.history.places(self._done, self._done + episodes))

    def _batch_sizes(self, leaps: Callable[[int], bool] | None) -> Iterator[int]:
        """Leaps are made between batches. The last batch is the same with them as without."""
        size = 1 if self._feeding_back else max(1, CELLS_PER_BATCH // self._layout.size(CELL))
        last_batch = (self.history.length - 1) // size * size

        def up_to(stop: int) -> Iterator[int]:
            while self._done < stop:
                yield min(size, stop - self._done)

        if leaps:
            for streak in self.history.streaks:
                stop, patience = min(streak.stop, last_batch), 1
                yield from up_to(min(max(streak.start, 1), stop))
                while self._done < stop:
                    before = self._done
                    leap_over(stop - before, leaps)
                    patience = 2 * patience if self._done == before else 1
                    yield from up_to(min(self._done + patience * EPISODES_PER_LEAP, stop))
        yield from up_to(last_batch)
        yield self.history.length - last_batch

    def _spend(self, episodes: int) -> None:
        """A history that is too long to go through one by one has to be covered mostly by leaps."""
        self._spent += episodes
        if not can_step_through(min(self._spent, self.history.length), self.instance.mdp.horizon):
            raise Undecided("the history is too long to replay")

    def _carry(self, tables: Tables, carried: Sequence[Term]) -> None:
        for term in carried:
            for step in self._layout.steps(term.axes):
                tables.at(term, step)

    def _read_plans(self, tables: Tables, recorded: Mapping[Term, Array], rows: Integers) -> None:
        """A Python agent's floats count as the rationals that they are."""
        for table, values in recorded.items():
            tables.inputs[table] = tables.arithmetic.lift(_flattened(self.instance, values[rows]))

    def _plan_leap(self, leap: Leap, used: list[Term]) -> None:
        """Random ties go another way in each episode, so the policy must be the same whichever way they go."""
        if self._plan:
            rules: list[Ties] = ["first", "last"] if self.instance.ties == "random" else [self.instance.ties]
            policy, *others = (self._greedy(leap, self._in_order(rule)) for rule in rules)
            if (policy < 0).any() or any((policy != other).any() for other in others):
                raise TooFar
            self._adopt(leap, policy, used)

    def _replan(self, batch: Episodes, used: list[Term]) -> None:
        policy = self._greedy(batch, self._priorities(batch))
        unsure = np.flatnonzero((policy < 0).any(axis=1))
        self._symbolic_episodes += len(unsure)
        can_ask = batch.arithmetic is BALLS and self._symbolic_episodes <= MOST_SYMBOLIC_EPISODES
        if len(unsure) and can_ask and not self._remembers:
            symbolic = Episodes(self._symbolic, batch.numbers[unsure], batch.moves.rows(unsure), {})
            for table in (each for each in canonical.inputs_of(*self._plan.values()) if each.rule):
                symbolic.inputs[table] = SYMBOLS.lift(batch.entries(table)[unsure])
            policy[unsure] = self._greedy(symbolic, self._priorities(symbolic))
        if (policy < 0).any():
            raise Undecided("two actions are too close to tell which the agent takes")
        self._adopt(batch, policy, used)

    def _adopt(self, batch: Episodes, policy: Integers, used: list[Term]) -> None:
        nodes = self._layout.first_node[:-2] + batch.moves.states
        for episode, step in np.argwhere(np.take_along_axis(policy, nodes, axis=1) != batch.moves.actions):
            if (number := batch.numbers[episode]) <= self._checked:
                raise NotPlayed(f"the action at step {step} of episode {number} is not the agent's own")
        batch.inputs[run.POLICY] = batch.arithmetic.lift(policy)
        for table in {run.VALUE, run.Q_VALUE}.intersection(used):
            batch.inputs[table] = batch.flat(self._plan[table], table.axes)

    def _greedy(self, tables: Tables, priorities: Array) -> Integers:
        """The greedy action at each node, or -1 where arithmetic cannot tell; shape (episode, node)."""
        policy = np.zeros((tables.n_episodes, self._layout.size(NODE)), dtype=np.int64)
        for step in range(self.instance.mdp.horizon):
            choices = self._layout.index(NODE | PAIR, step)[..., 0]
            values = tables.at(self._plan[run.Q_VALUE], step)[..., 0]
            values = np.broadcast_to(values, (tables.n_episodes, *choices.shape))
            ranks = priorities[:, choices]
            wins = np.full(values.shape, YES)
            for one, other in combinations(range(choices.shape[1]), 2):
                beats = self._beats(tables, values, ranks[..., one] >= ranks[..., other], step, one, other)
                wins[..., one] = np.minimum(wins[..., one], beats)
                wins[..., other] = np.minimum(wins[..., other], YES - beats)
            best = np.where(wins.max(axis=2) == YES, wins.argmax(axis=2), -1)
            policy[:, self._layout.index(NODE, step)[:, 0, 0]] = best
        return policy

    def _beats(self, tables: Tables, values: Array, on_tie: Array, step: int, one: int, other: int) -> Array:
        arithmetic, mine, theirs = tables.arithmetic, values[..., one], values[..., other]
        with arithmetic.context():
            if arithmetic is FLOATS:
                theirs = theirs + np.where(on_tie, -1, 1) * run.tie_tolerance(self.instance.mdp.horizon)
            low, high = np.where(on_tie, theirs, mine), np.where(on_tie, mine, theirs)
            beats = np.where(on_tie, ordered := arithmetic.apply("le", low, high), YES - ordered)
            if (beats == UNKNOWN).any() and not self._remembers:
                beats = np.where(self._alike(tables, step, one, other), on_tie * YES, beats)
        return beats

    def _alike(self, tables: Tables, step: int, one: int, other: int) -> Array:
        """Where Q reads the same numbers for two actions. It is then tied, which no ball can show."""
        edges = self._layout.edges(step)
        even = edges.widths[:, one] == edges.widths[:, other]
        mine = np.flatnonzero((edges.actions == one) & even[edges.states])
        states = edges.states[mine]
        theirs = mine + (edges.first[:, other] - edges.first[:, one])[states]
        inputs = (each for each in canonical.inputs_of(self._plan[run.Q_VALUE]) if each.axes & EDGE & ~Axis.STATE)
        alike = np.tile(even, (tables.n_episodes, 1))
        for values in (edges.successors[None], *(tables.among(EDGE, each, step)[:, 0, 0] for each in inputs)):
            np.logical_and.at(alike.T, states, (values[:, mine] == values[:, theirs]).T)
        return alike

    def _priorities(self, batch: Episodes) -> Array:
        if self.instance.ties == "random":
            return tie_priorities(self._tie_seed, batch.numbers, self._layout.size(NODE | PAIR))
        return self._in_order(self.instance.ties)

    def _in_order(self, ties: Ties) -> Array:
        return np.arange(self._layout.size(NODE | PAIR))[None] * (1 if ties == "last" else -1)


def _remembering(needed: Sequence[Term], roots: Sequence[Term]) -> list[Term]:
    """What must be evaluated in every batch. What remembers inside a recursion is evaluated with that."""

    def has_memory(term: Term) -> bool:
        if term.op in ("backward", "forward"):
            return any(each.op == "running" and each.axes & Axis.OPEN for each in canonical.walk(term))
        return term.op == "running" and not term.axes & Axis.OPEN

    everything = list(canonical.walk(*roots, into_rules=True))
    read = {*roots, *(arg for each in everything if each.op != "written" for arg in each.args)}
    # What a step writes needs no earlier episode, unless the update reads the entry.
    tables = [
        each for each in everything if each.rule and (each in read or PREVIOUS in canonical.walk(each.rule.update))
    ]
    return [*filter(has_memory, canonical.walk(*needed, into_rules=True)), *tables]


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

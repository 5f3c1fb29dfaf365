"""Planning a declared agent's episodes anew, to find which action it takes at each step and state."""

from itertools import combinations

import numpy as np

from auditor.mdp.model import Integers
from auditor.numbers.arithmetic import BALLS, FLOATS, NO, SYMBOLS, UNKNOWN, YES, Array
from auditor.replay.episodes import Episodes
from auditor.replay.tables import Tables
from auditor.terms import canonical
from auditor.terms.axes import EDGE, NODE, PAIR, Axis
from auditor.theory import run_state as run
from auditor.theory.agent import Plan
from auditor.theory.instance import Instance, Ties
from auditor.theory.streams import tie_priorities

UNCLEAR = -1
"""In place of an action, where the arithmetic cannot tell which one is greedy."""

MOST_SYMBOLIC_EPISODES = 3000


class Planner:
    """The greedy policies of one run. A policy has shape (episode, node), where a node is a step and a state."""

    def __init__(self, plan: Plan, instance: Instance, tie_seed: int) -> None:
        self._instance, self._layout, self._tie_seed = instance, instance.layout, tie_seed
        self.assignments = plan.assignments(instance.ties)
        self._q_value = self.assignments[run.Q_VALUE]
        # If Q depends on earlier episodes, then one episode cannot be judged by its own counts.
        has_totals = any(term.op == "running" for term in canonical.walk(*self.assignments.values()))
        self._remembers = has_totals or bool(plan.feeding_back)
        self._in_symbols, self._n_symbolic_episodes = Tables(SYMBOLS, instance), 0

    def policy(self, batch: Episodes) -> Integers:
        """Each episode's policy. The few that balls leave unclear are planned again in symbols."""
        policy = self._greedy(batch, self._priorities(batch))
        unclear = np.flatnonzero((policy == UNCLEAR).any(axis=1))
        self._n_symbolic_episodes += len(unclear)
        may_use_symbols = batch.arithmetic is BALLS and not self._remembers
        if len(unclear) and may_use_symbols and self._n_symbolic_episodes <= MOST_SYMBOLIC_EPISODES:
            again = Episodes(self._in_symbols, batch.numbers[unclear], batch.moves.rows(unclear), {})
            for table in canonical.inputs_of(*self.assignments.values()):
                if table.rule:
                    again.inputs[table] = SYMBOLS.lift(batch.entries(table)[unclear])
            policy[unclear] = self._greedy(again, self._priorities(again))
        return policy

    def steady_policy(self, leap: Episodes) -> Integers:
        """The policy of all the episodes of a leap. Random ties go another way in each, so they leave it unclear."""
        if self._instance.ties != "random":
            return self._greedy(leap, self._in_order(self._instance.ties))
        first, last = self._greedy(leap, self._in_order("first")), self._greedy(leap, self._in_order("last"))
        return np.where(first == last, first, UNCLEAR)

    def _priorities(self, batch: Episodes) -> Array:
        """Of two tied actions, the one with the higher priority is taken."""
        if self._instance.ties == "random":
            return tie_priorities(self._tie_seed, batch.numbers, self._layout.size(NODE | PAIR))
        return self._in_order(self._instance.ties)

    def _in_order(self, ties: Ties) -> Array:
        places = np.arange(self._layout.size(NODE | PAIR))[None]
        return places if ties == "last" else -places

    def _greedy(self, tables: Tables, priorities: Array) -> Integers:
        """At each node, the action that surely beats every other."""
        policy = np.zeros((tables.n_episodes, self._layout.size(NODE)), dtype=np.int64)
        for step in range(self._instance.mdp.horizon):
            choices = self._layout.index(NODE | PAIR, step)[..., 0]
            values = np.broadcast_to(tables.at(self._q_value, step)[..., 0], (tables.n_episodes, *choices.shape))
            ranks = priorities[:, choices]
            wins = np.full(values.shape, YES)
            for one, other in combinations(range(choices.shape[1]), 2):
                wins_a_tie = ranks[..., one] >= ranks[..., other]
                beats = self._beats(tables, values[..., one], values[..., other], wins_a_tie)
                if (beats == UNKNOWN).any() and not self._remembers:
                    beats = np.where(self._are_alike(tables, step, one, other), np.where(wins_a_tie, YES, NO), beats)
                wins[..., one] = np.minimum(wins[..., one], beats)
                wins[..., other] = np.minimum(wins[..., other], YES - beats)
            best = np.where(wins.max(axis=2) == YES, wins.argmax(axis=2), UNCLEAR)
            policy[:, self._layout.index(NODE, step)[:, 0, 0]] = best
        return policy

    def _beats(self, tables: Tables, mine: Array, theirs: Array, wins_a_tie: Array) -> Array:
        """The truth of mine >= theirs where it wins a tie, and of mine > theirs elsewhere."""
        arithmetic = tables.arithmetic
        with arithmetic.context():
            if arithmetic is FLOATS:
                theirs = theirs + np.where(wins_a_tie, -1, 1) * run.tie_tolerance(self._instance.mdp.horizon)
            favoured, other = np.where(wins_a_tie, mine, theirs), np.where(wins_a_tie, theirs, mine)
            favoured_wins = arithmetic.apply("le", other, favoured)
        return np.where(wins_a_tie, favoured_wins, YES - favoured_wins)

    def _are_alike(self, tables: Tables, step: int, one: int, other: int) -> Array:
        """The states at which Q reads the same numbers for two actions. It is then tied, which no ball can show."""
        edges = self._layout.edges(step)
        has_equal_widths = edges.widths[:, one] == edges.widths[:, other]
        mine = np.flatnonzero((edges.actions == one) & has_equal_widths[edges.states])
        states = edges.states[mine]
        theirs = mine + (edges.first[:, other] - edges.first[:, one])[states]
        read = [edges.successors[None]]
        for table in canonical.inputs_of(self._q_value):
            if table.axes & EDGE & ~Axis.STATE:
                read.append(tables.among(EDGE, table, step)[:, 0, 0])
        alike = np.tile(has_equal_widths, (tables.n_episodes, 1))
        for values in read:
            np.logical_and.at(alike.T, states, (values[:, mine] == values[:, theirs]).T)
        return alike

"""The episodes of a history, as arrays."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from auditor.mdp.model import Integers
from auditor.numbers.arithmetic import Array
from auditor.theory.history import History, Step
from auditor.theory.layout import Layout


class Moves(NamedTuple):
    """What happened in some episodes; each has shape (episode, step). An edge is a position among those of its step."""

    states: Integers
    actions: Integers
    edges: Integers
    rewards: Array

    @classmethod
    def of(cls, layout: Layout, history: History) -> "Moves":
        """The moves of a history's distinct episodes."""

        def row(step: int, move: Step) -> tuple[int, int, int, Fraction]:
            successors = [to for to, _ in layout.mdp.stage(step).pairs[move.state][move.action].successors]
            edge = layout.edges(step).first[move.state, move.action] + successors.index(move.successor)
            return move.state, move.action, edge, move.reward

        rows = [[row(step, move) for step, move in enumerate(episode)] for episode in history.episodes]
        states, actions, edges, rewards = np.moveaxis(np.array(rows, dtype=object), 2, 0)
        return cls(states.astype(np.int64), actions.astype(np.int64), edges.astype(np.int64), rewards)

    def rows(self, chosen: Integers) -> "Moves":
        return Moves._make(part[chosen] for part in self)

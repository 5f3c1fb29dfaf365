"""The inputs of a run along a history, as whole numbers."""

import math

import numpy as np

from auditor.numbers.arithmetic import Array
from auditor.terms.canonical import Term
from auditor.theory import run_state as run
from auditor.theory.history import History
from auditor.theory.layout import Layout


class Counter:
    """Stands after ``done`` episodes. Rewards are counted in ``unit`` parts of 1, so that their totals are integers."""

    def __init__(self, layout: Layout, history: History) -> None:
        self._layout, self._history, self.done = layout, history, 0
        moves = np.array([[(m.state, m.action, m.successor) for m in each] for each in history.episodes])
        self._moves = states, actions, successors = np.moveaxis(moves, 2, 0)
        pairs = (layout.first_state[:-2] + states) * layout.mdp.n_actions + actions
        self.unit = math.lcm(*(move.reward.denominator for each in history.episodes for move in each))
        rewards = np.array([[int(move.reward * self.unit) for move in each] for each in history.episodes], dtype=object)
        once = np.ones_like(pairs)
        self._gains = {
            run.VISITS: (pairs, once),
            run.ARRIVALS: (np.vectorize(self._edge)(pairs, successors), once),
            run.REWARD_TOTAL: (pairs, rewards),
            run.NODE_VISITS: (layout.first_node[:-2] + states, once),
        }
        self._totals: dict[Term, Array | int] = dict.fromkeys(self._gains, 0)

    def take(self, episodes: int) -> dict[Term, Array]:
        """The inputs of the next episodes, which it then stands after; shape (episode, cell)."""
        counted, self._totals = self._count(episodes, 1)
        self.done += episodes
        return counted

    def ends_of(self, repeats: int) -> dict[Term, Array]:
        """The inputs at the first and at the last of so many plays of the next episode; shape (2, cell)."""
        first, after = self._count(1, repeats - 1)
        last = first | {table: np.asarray(each)[None] for table, each in after.items()}
        last[run.EPISODE] = first[run.EPISODE] + repeats - 1
        return {table: np.concatenate([first[table], last[table]]) for table in first}

    def pass_over(self, repeats: int) -> None:
        _, self._totals = self._count(1, repeats)
        self.done += repeats

    def _count(self, episodes: int, times: int) -> tuple[dict[Term, Array], dict[Term, Array | int]]:
        """The inputs of the next episodes, and the totals after them, if each counts so many times."""
        order, rows = self._history.places(self.done, self.done + episodes), np.arange(episodes)[:, None]
        counted, totals = {run.EPISODE: self.done + 1 + rows}, dict(self._totals)
        for table, (cells, amounts) in self._gains.items():
            added = np.zeros((episodes, self._layout.size(table.axes)), dtype=amounts.dtype)
            np.add.at(added, (rows, cells[order]), amounts[order] * times)
            after = totals[table] + np.cumsum(added, axis=0)
            counted[table], totals[table] = after - added, after[-1]
        counted[run.START_STATE] = self._moves[0][order, :1]
        for table, values in zip(run.TRAJECTORY[1:], self._moves, strict=True):
            counted[table] = np.pad(values[order], ((0, 0), (0, 1)))
        return counted, totals

    def _edge(self, pair: int, successor: int) -> int:
        first, stop = self._layout.first_edge[pair : pair + 2]
        return int(first + np.flatnonzero(self._layout.successors[first:stop] == successor)[0])

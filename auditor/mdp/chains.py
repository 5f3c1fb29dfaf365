"""A stationary MDP with no horizon, and the linear systems of the chains that its policies make."""

import warnings
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import MatrixRankWarning, spsolve

from auditor.errors import InputError
from auditor.mdp.model import MDP
from auditor.mdp.stages import Integers, Stage, Values

Entries: TypeAlias = tuple[Integers, Integers, Values]
"""The rows, columns and values of a sparse matrix. Those of one place add up."""

MOST_EXACT_STATES = 600
# In floats, an action is better only by this share of the largest value.
TOLERANCE = 2.0**-43


class TooStiff(InputError):
    def __str__(self) -> str:
        return "floats cannot solve this MDP, since some of its values are too far apart; add --exact"


@dataclass(frozen=True, eq=False)
class Endless:
    """A stationary MDP as policy iteration sees it. Its numbers are rationals if ``exact``, and otherwise floats."""

    mdp: MDP
    exact: bool

    def __post_init__(self) -> None:
        if self.mdp.is_layered:
            raise InputError("the MDP differs from step to step, so it has no values without its horizon")
        if self.exact and self.mdp.n_states > MOST_EXACT_STATES:
            raise InputError(f"with no horizon, exact values are limited to {MOST_EXACT_STATES} states")

    @cached_property
    def states(self) -> Integers:
        return np.arange(self.mdp.n_states)

    @property
    def stage(self) -> Stage:
        return self.mdp.stage(0)

    @property
    def rewards(self) -> Values:
        """The mean rewards; shape (state, action)."""
        return self.stage.exact_mean_rewards if self.exact else self.stage.mean_rewards

    def lift(self, numbers: Any) -> Values:
        """An array of these numbers, in the model's own arithmetic."""
        return np.array(list(map(Fraction, numbers)), dtype=object) if self.exact else np.array(numbers, dtype=float)

    def moves(self, policy: Integers | None = None) -> Entries:
        """The transitions of a policy, or of all actions."""
        sources, actions = np.divmod(self.stage.edge_pairs, self.mdp.n_actions)
        chances = self.stage.exact_edge_probabilities if self.exact else self.stage.edge_probabilities
        kept = slice(None) if policy is None else actions == policy[sources]
        return sources[kept], self.stage.edge_successors[kept], chances[kept]

    def among_the_best(self, scores: Values, allowed: NDArray[np.bool_] | bool = True) -> NDArray[np.bool_]:
        """Which of the allowed actions have the highest score; shape (state, action)."""
        room = 0 if self.exact else TOLERANCE * np.abs(scores).max()
        scores = np.where(allowed & ~self.stage.forbidden, scores, -np.inf)
        return np.asarray(scores >= scores.max(axis=1, keepdims=True) - room, dtype=bool)

    def improved(self, policy: Integers, best: NDArray[np.bool_]) -> Integers:
        """A policy of ``best`` actions. An action that is among them stays, so that an iteration ends."""
        return np.where(best[self.states, policy], policy, best.argmax(axis=1))

    def fixed_point(self, moves: Entries, added: Values) -> Values:
        """The x with x = added + moves x."""
        return _exact_fixed_point(moves, added) if self.exact else _float_fixed_point(moves, added)


def _float_fixed_point(moves: Entries, added: Values) -> Values:
    rows, columns, weights = moves
    size = len(added)
    matrix = sparse.eye_array(size) - sparse.coo_array((weights, (rows, columns)), shape=(size, size))
    with warnings.catch_warnings(action="ignore", category=MatrixRankWarning):
        solution = np.atleast_1d(spsolve(matrix.tocsc(), added))
    if not np.isfinite(solution).all():
        raise TooStiff
    return solution


def _exact_fixed_point(moves: Entries, added: Values) -> Values:
    rows, columns, weights = moves
    size = len(added)
    matrix = fmpq_mat(size, size)
    for state in range(size):
        matrix[state, state] = 1
    for row, column, weight in zip(rows.tolist(), columns.tolist(), weights, strict=True):
        matrix[row, column] -= fmpq(weight.numerator, weight.denominator)
    solution = matrix.solve(fmpq_mat(size, 1, [fmpq(value.numerator, value.denominator) for value in added]))
    return np.array([Fraction(int(value.p), int(value.q)) for value in solution.entries()], dtype=object)


def from_rows(moves: Entries, kept: NDArray[np.bool_]) -> Entries:
    """The moves out of some states."""
    rows, columns, weights = moves
    return rows[kept[rows]], columns[kept[rows]], weights[kept[rows]]


def graph_of(moves: Entries, size: int) -> sparse.csr_array:
    """The graph with an arrow for each move."""
    return sparse.coo_array((np.ones(len(moves[0])), moves[:2]), shape=(size, size)).tocsr()

"""Backward induction, in floats or in exact rationals."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from auditor.errors import InputError
from auditor.mdp.model import MDP, Integers

Policy: TypeAlias = Sequence[Sequence[int]] | Sequence[Integers]


@dataclass(frozen=True)
class Solution:
    """A policy and its values: floats, or `Fraction` objects when solved exactly.

    ``v[step]`` has shape (state,), for steps 0 to the horizon inclusive; ``policy[step]`` stops one short.
    """

    mdp: MDP
    v: list[NDArray[Any]]
    policy: list[Integers]

    @property
    def value(self) -> Any:
        """The value under the start law."""
        return sum(chance * self.v[0][state] for state, chance in self.mdp.start)

    def q(self, step: int) -> NDArray[Any]:
        """Shape (state, action)."""
        return backup(self.mdp, step, self.v[step + 1])

    def gaps(self, step: int) -> NDArray[Any]:
        """What each action loses against the policy's own; shape (state, action)."""
        gaps: NDArray[Any] = self.v[step][:, None] - self.q(step)
        return gaps


def backup(mdp: MDP, step: int, next_values: NDArray[Any]) -> NDArray[Any]:
    """Mean reward plus expected next value, exact if the values are; shape (state, action)."""
    return mdp.stage(step).backup(next_values)


def solve(mdp: MDP, *, exact: bool = False) -> Solution:
    """V* and an optimal policy. Ties go to the lowest action.

    >>> mdp = MDP.from_tables([[["2/3", "1/3"]], [[0, 1]]], [[0], [1]], horizon=4)
    >>> solve(mdp, exact=True).value
    Fraction(43, 27)
    """
    return _induct(mdp, None, exact)


def evaluate(mdp: MDP, policy: Policy, *, exact: bool = False) -> Solution:
    """The values of a deterministic policy, given as ``policy[step][state]``."""
    if [len(row) for row in policy] != [mdp.layer_size(step) for step in range(mdp.horizon)]:
        raise InputError("a policy needs one action for every step and state")
    if not all(0 <= action < mdp.n_actions for row in policy for action in row):
        raise InputError(f"a policy's actions run from 0 to {mdp.n_actions - 1}")
    return _induct(mdp, policy, exact)


def _induct(mdp: MDP, policy: Policy | None, exact: bool) -> Solution:
    values: list[NDArray[Any]] = [np.full(mdp.layer_size(mdp.horizon), Fraction(0) if exact else 0.0)]
    choices: list[Integers] = []
    for step in reversed(range(mdp.horizon)):
        q = backup(mdp, step, values[-1])
        q[mdp.stage(step).forbidden & (policy is None)] = -np.inf
        choices.append(q.argmax(axis=1) if policy is None else np.asarray(policy[step], dtype=np.int64))
        values.append(q[np.arange(len(q)), choices[-1]])
    return Solution(mdp, values[::-1], choices[::-1])

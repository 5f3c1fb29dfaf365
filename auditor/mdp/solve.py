"""The values of an episodic MDP by backward induction, in floats or in exact rationals."""

from dataclasses import dataclass
from typing import Any

from auditor.errors import InputError
from auditor.mdp.base import Policy
from auditor.mdp.model import MDP
from auditor.mdp.stages import Integers, Values


@dataclass(frozen=True)
class Solution:
    """A policy and its values: floats, or `Fraction` objects when solved exactly.

    ``v[step]`` has shape (state,), for steps 0 to the horizon inclusive; ``policy[step]`` stops one short.
    """

    mdp: MDP
    v: list[Values]
    policy: list[Integers]

    @property
    def value(self) -> Any:
        """The value under the start distribution."""
        return self.mdp.at_start(self.v[0])

    def q(self, step: int) -> Values:
        """The value of each action; shape (state, action)."""
        return self.mdp.stage(step).backup(self.v[step + 1])

    def gaps(self, step: int) -> Values:
        """What each action loses against the policy's own; shape (state, action)."""
        gaps: Values = self.v[step][:, None] - self.q(step)
        return gaps


def solve(mdp: MDP, *, exact: bool = False) -> Solution:
    """V* and an optimal policy. Ties go to the lowest action.

    >>> mdp = MDP.from_tables([[["2/3", "1/3"]], [[0, 1]]], [[0], [1]], horizon=4)
    >>> solve(mdp, exact=True).value
    Fraction(43, 27)
    """
    return Solution(mdp, *mdp.backward_induction(None, exact=exact))


def evaluate(mdp: MDP, policy: Policy, *, exact: bool = False) -> Solution:
    """The values of a deterministic policy, given as ``policy[step][state]``."""
    if [len(row) for row in policy] != [mdp.layer_size(step) for step in range(mdp.horizon)]:
        raise InputError("a policy needs one action for every step and state")
    if not all(0 <= action < mdp.n_actions for row in policy for action in row):
        raise InputError(f"a policy's actions run from 0 to {mdp.n_actions - 1}")
    return Solution(mdp, *mdp.backward_induction(policy, exact=exact))

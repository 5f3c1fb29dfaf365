"""The exact solver for the pruning sets, which works on the transition graph of an MDP."""

from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from auditor.errors import InputError
from auditor.mdp.model import MDP
from auditor.pruning.shaping import BETA
from auditor.theory.quantities import check_parameter

Node: TypeAlias = tuple[int, int]
Choice: TypeAlias = tuple[int, int, int]


@dataclass(frozen=True)
class PruningSets:
    """The sets at one gap. Nodes are (step, state) and choices are (step, state, action).

    A node that no policy reaches is in ``path_pseudo_sub``, since no path to it avoids PseudoSub.
    """

    gap: Fraction
    pseudo_sub: frozenset[Choice]
    path_pseudo_sub: frozenset[Node]
    boundary: frozenset[Choice]
    unreachable: frozenset[Node]


class Pruning:
    """The pruning sets of one MDP, shaping and beta, at any gap. Without a shaping, V* is used.

    The sets shrink as the gap grows, and change only at ``gaps``. The rank of a pair or a reachable node is the number
    of these at which it is a member. A forbidden action is no pair, and has no rank.

    >>> mdp = MDP.from_tables([[[1], [1]]], [[1, "1/4"]], horizon=1)
    >>> Pruning(mdp, Fraction(1)).at(Fraction(3, 4)).pseudo_sub
    frozenset({(0, 0, 1)})
    """

    def __init__(self, mdp: MDP, beta: Fraction) -> None:
        check_parameter(BETA, beta)
        self.margins = _margins(mdp, beta)
        # Comparing floats first is much quicker than comparing long fractions.
        self.gaps = sorted({gap for gap in self.margins.values() if gap > 0}, key=lambda gap: (float(gap), gap))
        ranks = {gap: rank for rank, gap in enumerate(self.gaps, 1)}
        self.pair_ranks = {choice: ranks.get(margin, 0) for choice, margin in self.margins.items()}
        self.node_ranks = _node_ranks(mdp, self.pair_ranks)
        self.unreachable = frozenset(choice[:2] for choice in self.margins if choice[:2] not in self.node_ranks)

    def at(self, gap: Fraction) -> PruningSets:
        least = self.rank_of(gap)
        pseudo_sub = frozenset(choice for choice, rank in self.pair_ranks.items() if rank >= least)
        path = self.unreachable | {node for node, rank in self.node_ranks.items() if rank >= least}
        boundary = frozenset(choice for choice in pseudo_sub if choice[:2] not in path)
        return PruningSets(gap, pseudo_sub, path, boundary, self.unreachable)

    def rank_of(self, gap: Fraction) -> int:
        """The least rank of a member at this gap."""
        if gap <= 0:
            raise InputError(f"the gap must be positive, not {gap}")
        return bisect_left(self.gaps, gap) + 1

    def thresholds(self, *, reachable_only: bool = False) -> list[Fraction]:
        """The gaps at which the sets change, ascending. The sets are the same from just above one up to the next."""
        reached = {rank for choice, rank in self.pair_ranks.items() if choice[:2] in self.node_ranks}
        return [gap for rank, gap in enumerate(self.gaps, 1) if rank in reached or not reachable_only]


def _margins(mdp: MDP, beta: Fraction) -> dict[Choice, Fraction]:
    """For each pair, how far V* lies above the reward plus beta times the expected shaping."""
    optimal = mdp.optimal_values
    next_shaping = [*mdp.shaping_or_optimum[1:], optimal[-1]]
    margins = {}
    for step in range(mdp.horizon):
        stage = mdp.stage(step)
        upper = stage.backup(beta * np.array(next_shaping[step], dtype=object))
        for (state, action), bound in np.ndenumerate(upper):
            if not stage.forbidden[state, action]:
                margins[step, state, action] = optimal[step][state] - bound
    return margins


def _node_ranks(mdp: MDP, pair_ranks: dict[Choice, int]) -> dict[Node, int]:
    """For each reachable node, the least over the paths to it of the highest rank of a pair on the path."""
    ranks: dict[Node, int] = {}
    layer = {state: 0 for state, _ in mdp.start}
    for step in range(mdp.horizon):
        following: dict[int, int] = {}
        for state, so_far in layer.items():
            ranks[step, state] = so_far
            for action, pair in enumerate(mdp.stage(step).pairs[state]):
                if pair.is_forbidden:
                    continue
                rank = max(so_far, pair_ranks[step, state, action])
                for successor, _ in pair.successors:
                    following[successor] = min(rank, following.get(successor, rank))
        layer = following
    return ranks

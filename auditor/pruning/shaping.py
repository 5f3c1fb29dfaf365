"""Changing the shaping of an MDP, and the names of its two parameters in an instance."""

from dataclasses import replace
from fractions import Fraction

from auditor.mdp.model import MDP
from auditor.terms.expressions import name_of
from auditor.theory import quantities as q

BETA = name_of(q.beta)
GAP = name_of(q.gap)


def shaped(mdp: MDP) -> MDP:
    """The MDP with its own shaping, or with V* as its shaping if it has none."""
    return replace(mdp, shaping=mdp.shaping_or_optimum)


def scaled_shaping(mdp: MDP, factor: Fraction) -> MDP:
    """The MDP with its shaping multiplied by ``factor``. One that has no shaping is unchanged."""
    if mdp.shaping is None:
        return mdp
    return replace(mdp, shaping=tuple(tuple(value * factor for value in row) for row in mdp.shaping))

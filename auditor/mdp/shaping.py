"""Shaping functions: estimates of V* that, multiplied by beta, lie above it."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from auditor.errors import InputError
from auditor.mdp.model import MDP


def with_shaping(mdp: MDP, estimate: Callable[[Fraction], Fraction]) -> MDP:
    """The MDP with a shaping that maps each node's exact V* through ``estimate``."""
    optimal = mdp.optimal_values[:-1]
    return replace(mdp, shaping=tuple(tuple(estimate(value) for value in row) for row in optimal))


def shaped(mdp: MDP) -> MDP:
    """The MDP with its own shaping, or with V* if it has none."""
    return mdp if mdp.shaping is not None else with_shaping(mdp, lambda value: value)


def scaled_shaping(mdp: MDP, factor: Fraction) -> MDP:
    return replace(mdp, shaping=mdp.shaping and tuple(tuple(v * factor for v in row) for row in mdp.shaping))


def check_beta(beta: Fraction) -> None:
    if beta < 1:
        raise InputError(f"beta must be at least 1, not {beta}")

"""Hypothesis strategies that draw and shrink MDPs and shaping functions."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, TypeVar

from auditor.mdp import recipes
from auditor.mdp.draws import Draw, fraction, pick
from auditor.mdp.model import MDP

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

T = TypeVar("T")


def from_recipe(recipe: Callable[[Draw], T]) -> "SearchStrategy[T]":
    """A strategy that makes a recipe's draws, and shrinks them toward their lower bounds."""
    from hypothesis import strategies as st  # it is slow to load, and `with_drawn_shaping` does without it

    @st.composite
    def drawn(draw: st.DrawFn) -> T:
        return recipe(lambda low, high: low + draw(st.integers(0, high - low)))

    return drawn()


def mdps(*, largest: int = 3, noisy: bool = True) -> "SearchStrategy[MDP]":
    """Stationary MDPs with at most ``largest`` states and steps, and rewards in [0, 1]."""
    return from_recipe(lambda draw: recipes.small_mdp(draw, noisy=noisy, largest=largest))


def shaped_mdps(beta: Fraction, *, sandwich: bool = False, largest: int = 3) -> "SearchStrategy[MDP]":
    """MDPs with fixed rewards and a shaping for which V* <= beta * shaping."""

    def recipe(draw: Draw) -> MDP:
        mdp = recipes.small_mdp(draw, noisy=False, largest=largest)
        return with_drawn_shaping(draw, mdp, beta, sandwich=sandwich)

    return from_recipe(recipe)


def with_drawn_shaping(draw: Draw, mdp: MDP, beta: Fraction, *, sandwich: bool = False) -> MDP:
    """Give the MDP a shaping for which V* <= beta * shaping. With ``sandwich``, also shaping <= V*.

    Three kinds are drawn: the tightest allowed, one within the sandwich, and one that may exceed V*.
    """
    kind = pick(draw, ["tight", "sandwich"] if sandwich else ["tight", "sandwich", "loose"])

    def estimate(value: Fraction) -> Fraction:
        if kind == "sandwich":
            return value / beta + fraction(draw) * (value - value / beta)
        return (value + fraction(draw) if kind == "loose" else value) / beta

    return replace(mdp, shaping=tuple(tuple(map(estimate, row)) for row in mdp.optimal_values[:-1]))

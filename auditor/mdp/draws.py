"""Random choices, which a seeded generator, the search or Hypothesis can make.

A recipe is a function of a `Draw`. Lower draws mean simpler results, so the result of any recipe can be shrunk.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TypeAlias, TypeVar

import numpy as np

from auditor.mdp.stages import StateLaw

Draw: TypeAlias = Callable[[int, int], int]
"""Returns an integer between two bounds, both included."""

T = TypeVar("T")


def seeded(seed: int | Sequence[int]) -> Draw:
    generator = np.random.default_rng(seed)
    return lambda low, high: int(generator.integers(low, high, endpoint=True))


def pick(draw: Draw, options: Sequence[T]) -> T:
    return options[draw(0, len(options) - 1)]


def fraction(draw: Draw, grain: int = 4) -> Fraction:
    """A multiple of 1/grain in [0, 1]."""
    return Fraction(draw(0, grain), grain)


def state_law(draw: Draw, n_states: int, support: int, grain: int = 4) -> StateLaw:
    """Draw a distribution on exactly ``support`` of the states, with weights from 1 to ``grain``."""
    if support >= n_states:
        chosen = list(range(n_states))
    else:
        # Floyd's sampling takes one draw for each chosen state, however many states there are.
        subset: set[int] = set()
        for last in range(n_states - support, n_states):
            state = draw(0, last)
            subset.add(last if state in subset else state)
        chosen = sorted(subset)
    weights = [draw(1, grain) for _ in chosen] if len(chosen) > 1 else [1]
    total = sum(weights)
    return tuple((state, Fraction(weight, total)) for state, weight in zip(chosen, weights, strict=True))

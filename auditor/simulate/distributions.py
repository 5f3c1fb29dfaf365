"""The distributions that an episode draws from, in the order of a `Layout`."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

import numpy as np

from auditor.mdp.model import Floats, Integers
from auditor.theory.layout import Layout

Chances: TypeAlias = Sequence[Sequence[Fraction]]
"""The probabilities of several finite distributions."""


class Distributions(NamedTuple):
    """That of the start, of each pair's successor, and of each payout. The arrays give the values of the outcomes."""

    starts: Chances
    moves: Chances
    pays: Chances
    start_states: Integers
    rewards: Floats

    @classmethod
    def of(cls, layout: Layout) -> "Distributions":
        mdp = layout.mdp
        return cls(
            starts=_chances([mdp.start]),
            moves=_chances(pair.successors for pair in mdp.flat),
            pays=_chances(layout.payouts),
            start_states=np.array([state for state, _ in mdp.start]),
            rewards=np.array([float(reward) for payout in layout.payouts for reward, _ in payout]),
        )


def first_outcomes(chances: Chances) -> Integers:
    """Where each distribution begins, and the last one ends, if all their outcomes are numbered in turn."""
    return np.cumsum([0, *map(len, chances)])


def _chances(distributions: Iterable[Iterable[tuple[object, Fraction]]]) -> Chances:
    return [[chance for _, chance in outcomes] for outcomes in distributions]

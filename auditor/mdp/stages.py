"""One step of an MDP: what each action does in each state, in exact rationals with cached views in floats."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from auditor.numbers.exact import Number, exact

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
Values: TypeAlias = NDArray[Any]
"""Floats, or `Fraction` objects."""

StateLaw: TypeAlias = tuple[tuple[int, Fraction], ...]
RewardLaw: TypeAlias = tuple[tuple[Fraction, Fraction], ...]

Outcome = TypeVar("Outcome", int, Fraction)

_ONE = Fraction(1)


def merged(outcomes: Iterable[tuple[Outcome, Fraction]]) -> tuple[tuple[Outcome, Fraction], ...]:
    """A distribution in order, with equal outcomes added up and impossible ones left out."""
    chances: dict[Outcome, Fraction] = defaultdict(Fraction)
    for outcome, chance in outcomes:
        chances[outcome] += chance
    return tuple(sorted((outcome, chance) for outcome, chance in chances.items() if chance))


def surely(state: int) -> StateLaw:
    return ((state, _ONE),)


def pays(reward: Number) -> RewardLaw:
    return ((exact(reward), _ONE),)


def pays_all_or_nothing(prize: Number, chance: Fraction) -> RewardLaw:
    outcomes = ((Fraction(0), 1 - chance), (exact(prize), chance))
    return tuple((value, probability) for value, probability in outcomes if probability)


@dataclass(frozen=True)
class Pair:
    """What one action does in one state. Each distribution lists only outcomes of positive probability.

    Where the reward depends on the next state, ``coupled`` has its distribution given each successor. Make such a pair
    with `Pair.of`. An action that ``is_forbidden`` is one that its state lacks. It keeps its number, and acts as the
    state's last allowed action does, which changes no value.
    """

    successors: StateLaw
    rewards: RewardLaw
    coupled: tuple[RewardLaw, ...] = ()
    is_forbidden: bool = False

    @classmethod
    def of(cls, outcomes: Iterable[tuple[int, Fraction, Fraction]]) -> "Pair":
        """The pair with these triples of a next state, a reward and their chance."""
        possible = [(to, paid, chance) for to, paid, chance in outcomes if chance]
        successors = merged((to, chance) for to, _, chance in possible)
        chances = dict(successors)
        given: dict[int, list[tuple[Fraction, Fraction]]] = {to: [] for to in chances}
        for to, paid, chance in possible:
            given[to].append((paid, chance / chances[to]))
        coupled = tuple(map(merged, given.values()))
        rewards = merged((paid, chance) for _, paid, chance in possible)
        return cls(successors, rewards, coupled if len(set(coupled)) > 1 else ())

    @property
    def payouts(self) -> tuple[RewardLaw, ...]:
        """The distribution of the reward given each successor."""
        return self.coupled or (self.rewards,) * len(self.successors)

    @property
    def outcomes(self) -> list[tuple[int, Fraction, Fraction]]:
        """The triples of a next state, a reward and their chance."""
        moves = zip(self.successors, self.payouts, strict=True)
        return [(to, paid, chance * share) for (to, chance), law in moves for paid, share in law]

    @cached_property
    def mean_reward(self) -> Fraction:
        return sum((value * chance for value, chance in self.rewards), Fraction(0))

    def moved(self, move: Callable[[StateLaw], StateLaw]) -> "Pair":
        """The pair with ``move`` applied to the distribution of its next state. A reward stays with its outcome."""
        if not self.coupled:
            return Pair(move(self.successors), self.rewards, (), self.is_forbidden)
        outcomes = (
            (target, paid, chance * share) for to, paid, chance in self.outcomes for target, share in move(surely(to))
        )
        return replace(Pair.of(outcomes), is_forbidden=self.is_forbidden)

    def with_rewards(self, factor: Fraction, shift: Fraction) -> "Pair":
        """The pair in which every reward R is ``factor * R + shift``."""

        def mapped(law: RewardLaw) -> RewardLaw:
            return merged((value * factor + shift, chance) for value, chance in law)

        return replace(self, rewards=mapped(self.rewards), coupled=tuple(map(mapped, self.coupled)))


@dataclass(frozen=True)
class Stage:
    """The model at one step, as ``pairs[state][action]``. An edge is a pair together with one of its successors."""

    pairs: tuple[tuple[Pair, ...], ...]

    @cached_property
    def flat(self) -> tuple[Pair, ...]:
        return tuple(pair for row in self.pairs for pair in row)

    @cached_property
    def exact_mean_rewards(self) -> Values:
        """Shape (state, action)."""
        return np.array([[pair.mean_reward for pair in row] for row in self.pairs], dtype=object)

    @cached_property
    def mean_rewards(self) -> Floats:
        """Shape (state, action)."""
        return self.exact_mean_rewards.astype(float)

    @cached_property
    def forbidden(self) -> NDArray[np.bool_]:
        """Shape (state, action)."""
        return np.array([[pair.is_forbidden for pair in row] for row in self.pairs])

    @cached_property
    def first_edge(self) -> Integers:
        """Where each pair's transitions start among the edges; shape (pair + 1,)."""
        return np.cumsum([0, *(len(pair.successors) for pair in self.flat)], dtype=np.int64)

    @cached_property
    def edge_pairs(self) -> Integers:
        """The position in `flat` of each edge's pair."""
        return np.repeat(np.arange(len(self.flat)), np.diff(self.first_edge))

    @cached_property
    def edge_successors(self) -> Integers:
        return np.array([state for pair in self.flat for state, _ in pair.successors], dtype=np.int64)

    @cached_property
    def exact_edge_probabilities(self) -> Values:
        return np.array([chance for pair in self.flat for _, chance in pair.successors], dtype=object)

    @cached_property
    def edge_probabilities(self) -> Floats:
        return self.exact_edge_probabilities.astype(float)

    def mapped(self, change: Callable[[Pair], Pair]) -> "Stage":
        """The stage with ``change`` applied to each pair."""
        return Stage(tuple(tuple(map(change, row)) for row in self.pairs))

    def expect(self, next_values: Values) -> Values:
        """The expected next value, exact if the values are; shape (state, action)."""
        chances = self.exact_edge_probabilities if next_values.dtype == object else self.edge_probabilities
        terms = chances * next_values[self.edge_successors]
        return np.add.reduceat(terms, self.first_edge[:-1]).reshape(len(self.pairs), -1)

    def backup(self, next_values: Values) -> Values:
        """The mean reward plus the expected next value, exact if the values are; shape (state, action)."""
        rewards = self.exact_mean_rewards if next_values.dtype == object else self.mean_rewards
        return np.asarray(rewards + self.expect(next_values))

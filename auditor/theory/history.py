"""A history: the episodes of one run, run-length coded."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from auditor.errors import InputError
from auditor.mdp.model import MDP, Integers
from auditor.theory.layout import Layout

MOST_EPISODES = 10**13
MOST_LISTED_EPISODES = 100_000_000
MOST_REPLAYED_STEPS = 30_000_000
LONGEST_PATTERN = 24
# So many plays of one episode in a row are a streak. Replay leaps over it, at about the cost of this many.
STREAK = 1000


class TooLong(Exception):
    """A history would take too long to replay."""


def can_step_through(episodes: float, horizon: int) -> bool:
    return episodes * horizon <= MOST_REPLAYED_STEPS


class Step(NamedTuple):
    state: int
    action: int
    reward: Fraction
    successor: int


Episode: TypeAlias = tuple[Step, ...]
Repeat: TypeAlias = tuple[tuple[int, ...], int]


@dataclass(frozen=True)
class History:
    """The distinct episodes, and their order as blocks: a pattern of positions and how often it repeats."""

    episodes: tuple[Episode, ...]
    blocks: tuple[Repeat, ...]

    def __post_init__(self) -> None:
        if any(repeats < 1 for _, repeats in self.blocks) or not 1 <= self.length <= MOST_EPISODES:
            raise InputError(f"a history has between 1 and {MOST_EPISODES:,} episodes")
        if self.length - sum(map(len, self.streaks)) > MOST_LISTED_EPISODES:
            raise InputError(
                f"a history has at most {MOST_LISTED_EPISODES:,} episodes that do not repeat the one before"
            )
        if not all(0 <= position < len(self.episodes) for pattern, _ in self.blocks for position in pattern):
            raise InputError("the history refers to an episode that it does not list")

    @classmethod
    def of(cls, episodes: Sequence[Episode]) -> "History":
        distinct, order = _numbered(episodes)
        return cls(distinct, _blocks(order))

    @classmethod
    def traced(cls, layout: Layout, trace: NDArray[np.uint64], repeats: Integers | None = None) -> "History":
        """From the kernel's positions of each pair, edge and payment; shape (row, step, part).

        A row is one episode, or stands for as many as ``repeats`` says.
        """
        mdp = layout.mdp
        rewards = [value for law in layout.payouts for value, _ in law]
        distinct, order = np.unique(trace, axis=0, return_inverse=True)

        def move(step: int, pair: int, edge: int, payment: int) -> Step:
            state, action = divmod(pair, mdp.n_actions)
            return Step(state - int(layout.first_state[step]), action, rewards[payment], int(layout.successors[edge]))

        listed = [tuple(move(step, *row) for step, row in enumerate(rows)) for rows in distinct.tolist()]
        episodes, places = _numbered(listed)
        order = places[order.ravel()]
        return cls(episodes, _blocks(order) if repeats is None else _with_streaks(order, repeats, mdp.horizon))

    @cached_property
    def length(self) -> int:
        return sum(len(pattern) * repeats for pattern, repeats in self.blocks)

    @cached_property
    def streaks(self) -> list[range]:
        """Where one episode is played at least `STREAK` times in a row, counting from 0."""
        ends = accumulate(len(pattern) * repeats for pattern, repeats in self.blocks)
        placed = zip(self.blocks, ends, strict=True)
        return [range(end - n, end) for (pattern, n), end in placed if len(pattern) == 1 and n >= STREAK]

    def places(self, first: int, stop: int) -> Integers:
        """Which of the distinct episodes each of these is, counting from 0."""
        patterns, periods, offsets, ends = self._arrays
        positions = np.arange(first, stop)
        block = ends.searchsorted(positions, side="right")
        places: Integers = patterns[offsets[block] + (positions - ends[block]) % periods[block]]
        return places

    @cached_property
    def _arrays(self) -> tuple[Integers, Integers, Integers, Integers]:
        periods, repeats = np.array([(len(pattern), repeats) for pattern, repeats in self.blocks if pattern]).T
        patterns = np.array([place for pattern, _ in self.blocks for place in pattern])
        return patterns, periods, np.cumsum(periods) - periods, np.cumsum(periods * repeats)

    def counts(self) -> list[int]:
        """How often each distinct episode is played."""
        counts = [0] * len(self.episodes)
        for pattern, repeats in self.blocks:
            for place in pattern:
                counts[place] += repeats
        return counts

    def chances(self, mdp: MDP) -> list[Fraction]:
        """The probability of each distinct episode, given its actions. An impossible one is an error."""
        return [_chance(mdp, episode, place) for place, episode in enumerate(self.episodes)]


def _numbered(episodes: Sequence[Episode]) -> tuple[tuple[Episode, ...], Integers]:
    """The distinct episodes, and the place of each given one among them."""
    places: dict[Episode, int] = {}
    order = np.array([places.setdefault(episode, len(places)) for episode in episodes])
    return tuple(places), order


def _chance(mdp: MDP, episode: Episode, place: int) -> Fraction:
    if len(episode) != mdp.horizon:
        raise InputError(f"listed episode {place} has {len(episode)} steps, not {mdp.horizon}")
    state = episode[0].state
    chance = dict(mdp.start).get(state, Fraction(0))
    for step, move in enumerate(episode):
        if not chance or move.state != state or not 0 <= move.action < mdp.n_actions:
            chance = Fraction(0)
            break
        pair = mdp.stage(step).pairs[state][move.action]
        chance *= sum(share for to, paid, share in pair.outcomes if to == move.successor and paid == move.reward)
        state = move.successor
    if not chance:
        raise InputError(f"listed episode {place} cannot happen in this MDP")
    return chance


def _with_streaks(order: Integers, repeats: Integers, horizon: int) -> tuple[Repeat, ...]:
    """The blocks of episodes that each repeat so often. Only what lies between the streaks is spelled out."""
    changes = np.flatnonzero(np.diff(order, prepend=-1))
    order, repeats = order[changes], np.add.reduceat(repeats, changes)
    if not can_step_through(np.minimum(repeats, STREAK).sum(), horizon):
        raise TooLong
    blocks: list[Repeat] = []
    for before, at in pairwise([-1, *np.flatnonzero(repeats >= STREAK).tolist(), len(order)]):
        blocks += _blocks(np.repeat(order[before + 1 : at], repeats[before + 1 : at]))
        if at < len(order):
            blocks.append(((int(order[at]),), int(repeats[at])))
    return tuple(blocks)


def _blocks(order: Integers) -> tuple[Repeat, ...]:
    """The blocks of a sequence of episodes. Each is the repeating pattern that covers the most from its start on."""
    size, positions = len(order), np.arange(len(order))
    covered, periods = np.zeros(size, dtype=np.int64), np.ones(size, dtype=np.int64)
    for period in range(1, min(LONGEST_PATTERN, size // 2) + 1):
        differs = np.append(order[period:] != order[:-period], np.ones(period, dtype=bool))
        matching = np.minimum.accumulate(np.where(differs, positions, size)[::-1])[::-1] - positions
        whole = np.where(matching >= max(period, 3), (matching // period + 1) * period, 0)
        periods[whole > covered] = period
        covered = np.maximum(covered, whole)
    blocks: list[Repeat] = []
    loose: list[int] = []
    start = 0
    while start < size:
        if covered[start]:
            if loose:
                blocks.append((tuple(loose), 1))
            pattern = tuple(order[start : start + periods[start]].tolist())
            blocks.append((pattern, int(covered[start]) // len(pattern)))
            start, loose = start + int(covered[start]), []
        else:
            loose.append(int(order[start]))
            start += 1
    if loose:
        blocks.append((tuple(loose), 1))
    return tuple(blocks)

"""The optimiser: it looks for the case that comes nearest to failing, in any space."""

import math
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias

from auditor.mdp.draws import Draw, pick, seeded
from auditor.search.choices import ChoiceSpace, lifted, recording, replaying
from auditor.search.space import Attempt, C, Growth, R, Space, Tried

# A score above this is a near tie, such as 0 <= 0, which often says nothing of where a claim fails.
NEAR_TIE = -0.02
# A score within this of 0 is a tie.
TIE = 1e-9
# A score that rises by less than this may only be rounding.
LEAST_RISE = 1e-12
# Along a ridge, each climb starts from a case that is this many times larger than the last summit.
MUCH_LARGER = 3
MOST_BISECTIONS = 10
LONGEST_STRIDE = 32
# A case that is drawn again does not count, but a space may have no more.
DRAWS_FOR_A_NEW_CASE = 3

Round: TypeAlias = Callable[[Sequence[Tried[C, Any]]], Iterable[C]]
"""From all that has been tried, it picks the cases for a closer and dearer look, such as a longer run."""


@dataclass(frozen=True)
class Effort(Generic[C]):
    """How much each stage of the optimiser may do.

    Attributes
    ----------
    draws, redraws
        How many cases are drawn at random, and how many more by changing the choices behind the best.
    grown_starts
        How many of the best cases are grown.
    moved_starts, moves
        From how many of the best cases it climbs, and how many moves each climb tries.
    grown_summits
        How many of the cases at which those climbs end are grown in their turn.
    moves_when_grown
        How many moves a climb from a large case tries.
    rounds
        The closer looks that come last.
    """

    draws: int
    redraws: int = 0
    grown_starts: int = 0
    moved_starts: int = 0
    moves: int = 0
    grown_summits: int = 0
    moves_when_grown: int = 0
    rounds: Sequence[Round[C]] = ()


def optimise(
    space: Space[C], attempt: Attempt[C, R], effort: Effort[C], seed: int, suggested: Iterable[C] = ()
) -> list[Tried[C, R]]:
    """Return every case that was tried and met the premises. If one fails, it is the last."""
    return _Optimiser(space, attempt, effort, seeded(seed)).run(suggested)


class _Optimiser(Generic[C, R]):
    def __init__(self, space: Space[C], attempt: Attempt[C, R], effort: Effort[C], draw: Draw) -> None:
        self._space, self._attempt_anew, self._effort, self._draw = space, attempt, effort, draw
        self._known: dict[Hashable, Tried[C, R] | None] = {}
        self._tried: list[Tried[C, R]] = []

    def run(self, suggested: Iterable[C]) -> list[Tried[C, R]]:
        listed = set[int]()
        for found in self._stages(suggested):
            if id(found.case) not in listed:
                listed.add(id(found.case))
                self._tried.append(found)
            if found.fails:
                break
        return self._tried

    def _stages(self, suggested: Iterable[C]) -> Iterator[Tried[C, R]]:
        """Draw, try the ``suggested`` cases, grow the best, climb from the best, and look closer in rounds."""
        space, effort = self._space, self._effort
        yield from self._drawn()
        yield from filter(None, map(self._attempt, suggested))
        small = list(self._tried)
        yield from self._grown(small, effort.grown_starts)
        summits = []
        for start in best_of_each_size(space, small or self._tried, effort.moved_starts):
            summits.append((yield from climb(space, self._attempt, start, effort.moves, self._draw)))
        for summit in summits[: effort.grown_summits]:
            yield from follow(space.grow(summit.case), self._attempt)
        if effort.moves_when_grown:
            yield from self._along_a_ridge(max((space.size(found.case)[0] for found in small), default=0))
        for closer_look in effort.rounds:
            yield from filter(None, map(self._attempt, closer_look(list(self._tried))))

    def _attempt(self, case: C) -> Tried[C, R] | None:
        """Try each case only once."""
        if (key := self._space.key(case)) not in self._known:
            self._known[key] = self._attempt_anew(case)
        return self._known[key]

    def _drawn(self) -> Iterator[Tried[C, R]]:
        """Draw cases, and then climb by changing the choices behind the best. Until one is found, go on drawing."""
        choices, effort = ChoiceSpace(self._space, self._attempt), self._effort
        drawn: list[Tried[C, R]] = []
        for number in range(DRAWS_FOR_A_NEW_CASE * effort.draws + effort.redraws):
            if len(self._known) >= (effort.draws if drawn else effort.draws + effort.redraws):
                break
            draw = _favouring_ends(self._draw) if number % 3 == 0 else self._draw
            if found := choices.attempt_drawn(draw if number else replaying([])):
                drawn.append(found.result)
                yield found.result
        starts = best_of_each_size(self._space, drawn, 2)
        for start in starts:
            climbed = climb(choices, choices.attempt, lifted(start), effort.redraws // len(starts), self._draw)
            yield from (found.result for found in climbed)

    def _grown(self, tried: Sequence[Tried[C, R]], count: int) -> Iterator[Tried[C, R]]:
        """Where too few cases met the premises, others are grown, since a premise may ask for a large size."""
        starts = [found.case for found in best_of_each_size(self._space, tried, count)]
        starts += [self._space.draw(self._draw) for _ in range(count - len(starts))]
        for start in starts:
            yield from follow(self._space.grow(start), self._attempt)

    def _along_a_ridge(self, size: float) -> Iterator[Tried[C, R]]:
        """The worst numbers change as a case grows. So climb and grow in turn, while the summits get higher."""
        space, height = self._space, -math.inf
        while size > 0:
            larger = (found for found in self._tried if space.size(found.case)[0] >= MUCH_LARGER * size)
            start = max(filter(_has_room, larger), key=lambda found: found.score, default=None)
            if start is None:
                return
            summit = yield from climb(space, self._attempt, start, self._effort.moves_when_grown, self._draw)
            if summit.score <= height + LEAST_RISE:
                return
            size, height = space.size(summit.case)[0], summit.score
            yield from follow(space.grow(summit.case), self._attempt)


def _favouring_ends(draw: Draw) -> Draw:
    """Half of the choices are among the three simplest or the very last, since slips often show at an end."""

    def favouring(low: int, high: int) -> int:
        return min(high, pick(draw, [low, low + 1, low + 2, low, high])) if draw(0, 1) else draw(low, high)

    return favouring


def best_of_each_size(space: Space[C], tried: Iterable[Tried[C, R]], count: int) -> list[Tried[C, R]]:
    """Choose where to go on from: the best case, the best of each size that is no near tie, and then the others."""
    if not count:
        return []
    ranked = sorted(tried, key=lambda found: (not found.is_informative, -found.score))
    by_size: dict[float, Tried[C, R]] = {}
    for found in filter(_has_room, ranked):
        by_size.setdefault(space.size(found.case)[0], found)
    distinct: dict[Hashable, Tried[C, R]] = {}
    for found in (*ranked[:1], *by_size.values(), *ranked):
        if len(distinct) < count:
            distinct.setdefault(space.key(found.case), found)
    return list(distinct.values())


def _has_room(tried: Tried[C, R]) -> bool:
    return tried.is_informative and -math.inf < tried.score < NEAR_TIE


def _height(tried: Tried[C, R]) -> tuple[bool, bool, float]:
    """A tie has the best score short of failing, but no slope leads on from it. So a climb only passes over ties."""
    return tried.is_informative, abs(tried.score) > TIE, tried.score


def climb(
    space: Space[C], attempt: Attempt[C, R], start: Tried[C, R], tries: int, draw: Draw
) -> Generator[Tried[C, R], None, Tried[C, R]]:
    """Climb by random moves, along plateaus too, and return the summit.

    A move that has helped is made again, and twice as often each time, or a tiny one would use up all the tries.
    """
    best = origin = start
    helpful: list[int] | None = None
    stride = 1
    for _ in range(tries):
        choices: list[int] = []
        moved = space.move(origin.case, recording(draw if helpful is None else replaying(helpful), choices))
        for _ in range(stride - 1):
            moved = None if moved is None else space.move(moved, replaying(choices))
        found = None if moved is None else attempt(moved)
        if found:
            yield found
            best = max(found, best, key=_height)
        if found and found.is_informative >= origin.is_informative and found.score > origin.score:
            origin, helpful, stride = found, choices, min(2 * stride, LONGEST_STRIDE)
        else:
            origin, helpful, stride = best, None, 1
    return best


def follow(growths: Iterable[Growth[C]], attempt: Attempt[C, R]) -> Iterator[Tried[C, R]]:
    """Follow each growth while the two sides draw closer. A case that fails comes at about the least such size."""
    for growth in growths:
        scores: list[float] = []
        for place, size in enumerate(growth.sizes):
            if (case := growth.member(size)) is None:
                break
            found = attempt(case)
            if found and found.fails:
                yield _least_failing(growth, attempt, growth.sizes[max(place - 1, 0)], size, found)
                return
            if found and found.score > -math.inf:
                scores.append(found.score)
                yield found
                if growth.is_cheap:
                    continue
            if not _is_promising(scores, len(growth.sizes) - place - 1):
                break


def _is_promising(scores: Sequence[float], steps_left: int) -> bool:
    """Whether the score rises ever faster, or fast enough to pass 0 before the sizes run out."""
    if len(scores) < 3:
        return True
    before, rise = scores[-2] - scores[-3], scores[-1] - scores[-2]
    return rise > LEAST_RISE * (scores[-1] + 1) and (rise > before or 2 * rise * steps_left > -scores[-1])


def _least_failing(growth: Growth[C], attempt: Attempt[C, R], low: int, high: int, failing: Tried[C, R]) -> Tried[C, R]:
    for _ in range(MOST_BISECTIONS):
        middle = max(low + 1, min(math.isqrt(low * high), high - 1))
        if middle >= high:
            break
        case = growth.member(middle)
        found = None if case is None else attempt(case)
        if found and found.fails:
            high, failing = middle, found
        else:
            low = middle
    return failing

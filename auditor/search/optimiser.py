"""The optimiser: it looks for the case that comes nearest to failing, in any space."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from auditor.mdp.draws import Draw, seeded
from auditor.search.choices import ChoiceSpace, lifted, recording, replaying
from auditor.search.space import Attempt, C, Growth, R, Space, Tried

# A score above this is a near tie, such as 0 <= 0, which often says nothing of where a claim fails.
NEAR_TIE = -0.02
LEAST_RISE = 1e-12
BISECTIONS = 10


@dataclass(frozen=True)
class Round(Generic[C]):
    """A closer and dearer look, such as a longer run, at the best ``count`` cases of the round before."""

    count: int
    closer: Callable[[C], Iterable[C]]


@dataclass(frozen=True)
class Effort(Generic[C]):
    """How many cases each stage of the optimiser may try, and how many of the best it starts from."""

    draws: int
    redraws: int = 0
    grown_starts: int = 0
    moved_starts: int = 0
    moves: int = 0
    rounds: Sequence[Round[C]] = ()


def optimise(
    space: Space[C], attempt: Attempt[C, R], effort: Effort[C], seed: int, suggested: Iterable[C] = ()
) -> list[Tried[C, R]]:
    """Return every case that was tried and met the premises. If one fails, it is the last.

    The stages are: draw, climb by changing the choices, try the ``suggested`` cases, grow the best, climb from the best
    by the space's own moves, and look closer in rounds.
    """
    tried: list[Tried[C, R]] = []
    for found in _stages(space, attempt, effort, seed, suggested, tried):
        tried.append(found)
        if found.fails:
            break
    return tried


def _stages(
    space: Space[C],
    attempt: Attempt[C, R],
    effort: Effort[C],
    seed: int,
    suggested: Iterable[C],
    tried: Sequence[Tried[C, R]],
) -> Iterator[Tried[C, R]]:
    """The caller appends each result to ``tried``, so that a stage can start from the best of those before it."""
    draw = seeded(seed)
    choices = ChoiceSpace(space, attempt)
    for number in range(effort.draws + effort.redraws):
        if number >= effort.draws and tried:
            break
        if drawn := choices.attempt_drawn(_favouring_simple(draw) if number % 3 == 0 else draw):
            yield drawn.result
    for start in (starts := best_of_each_size(space, tried, 2)):
        for found in climb(choices, choices.attempt, lifted(start), effort.redraws // len(starts), draw):
            yield found.result
    yield from filter(None, map(attempt, suggested))
    for start in best_of_each_size(space, tried, effort.grown_starts):
        yield from follow(space.grow(start.case), attempt)
    for start in best_of_each_size(space, tried, effort.moved_starts):
        yield from climb(space, attempt, start, effort.moves, draw)
    first = 0
    for count, closer in ((stage.count, stage.closer) for stage in effort.rounds):
        starts, first = best_of_each_size(space, tried[first:], count), len(tried)
        for start in starts:
            yield from filter(None, map(attempt, closer(start.case)))


def _favouring_simple(draw: Draw) -> Draw:
    """Half of the choices are among the three simplest, since slips often show in the simplest cases."""
    return lambda low, high: draw(low, min(high, low + 2) if draw(0, 1) else high)


def best_of_each_size(space: Space[C], tried: Iterable[Tried[C, R]], count: int) -> list[Tried[C, R]]:
    """Choose where to go on from: the best case, the best of each size that is no near tie, and then the others."""
    ranked = sorted(tried, key=lambda found: (not found.is_informative, -found.score))
    by_size: dict[float, Tried[C, R]] = {}
    for found in ranked if count > 1 else ():
        if found.is_informative and found.score < NEAR_TIE:
            by_size.setdefault(space.size(found.case)[0], found)
    distinct: dict[Any, Tried[C, R]] = {}
    for found in (*ranked[:1], *by_size.values(), *ranked):
        if len(distinct) < count:
            distinct.setdefault(space.key(found.case), found)
    return list(distinct.values())


def climb(space: Space[C], attempt: Attempt[C, R], start: Tried[C, R], tries: int, draw: Draw) -> Iterator[Tried[C, R]]:
    """Climb by random moves, along plateaus too. A move that has helped is made again."""
    best, seen = start, {space.key(start.case)}
    helpful: list[int] | None = None
    for _ in range(tries):
        choices: list[int] = []
        moved = space.move(best.case, recording(draw if helpful is None else replaying(helpful), choices))
        helpful = None
        if moved is None or (key := space.key(moved)) in seen:
            continue
        seen.add(key)
        if found := attempt(moved):
            yield found
            if found.is_informative >= best.is_informative and found.score >= best.score:
                helpful = choices if found.score > best.score else None
                best = found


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
            if found:
                scores.append(found.score)
                yield found
            if not (_is_promising(scores, len(growth.sizes) - place - 1) or (growth.is_cheap and found)):
                break


def _is_promising(scores: Sequence[float], steps_left: int) -> bool:
    """Whether the score rises ever faster, or fast enough to pass 0 before the sizes run out."""
    if len(scores) < 3:
        return True
    before, rise = scores[-2] - scores[-3], scores[-1] - scores[-2]
    return rise > LEAST_RISE * (scores[-1] + 1) and (rise > before or 2 * rise * steps_left > -scores[-1])


def _least_failing(growth: Growth[C], attempt: Attempt[C, R], low: int, high: int, failing: Tried[C, R]) -> Tried[C, R]:
    for _ in range(BISECTIONS):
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

"""Following a claim up a ladder of ever larger cases, for as long as its two sides draw closer."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar

from auditor.search.searching import Judged

C = TypeVar("C")
T = TypeVar("T")

LEAST_RISE, BISECTIONS = 1e-12, 10


@dataclass(frozen=True)
class Ladder(Generic[C]):
    """``member`` gives None for a size that is too much work. Sizes between the listed ones are allowed too.

    One that ``is_cheap`` is climbed to its end, since two sides may move apart for long before they cross.
    """

    sizes: Sequence[int]
    member: Callable[[int], C | None]
    is_cheap: bool = False


Attempt: TypeAlias = Callable[[C], Judged[T] | None]
"""Its score is above 0 where the claim fails. None is for a case about which the claim says nothing."""


def climb(ladders: Iterable[Ladder[C]], attempt: Attempt[C, T]) -> list[Judged[T]]:
    """All that was judged. If one fails, it is the last."""
    judged: list[Judged[T]] = []
    for ladder in ladders:
        judged += _follow(ladder, attempt)
        if judged and judged[-1].fails:
            break
    return judged


def _follow(ladder: Ladder[C], attempt: Attempt[C, T]) -> list[Judged[T]]:
    found: list[Judged[T]] = []
    for place, size in enumerate(ladder.sizes):
        if (case := ladder.member(size)) is None:
            break
        if judged := attempt(case):
            if judged.fails:
                return [*found, _lowest(ladder, attempt, ladder.sizes[place - 1] if place else size, size, judged)]
            found.append(judged)
        is_promising = _is_promising([each.score for each in found], len(ladder.sizes) - place - 1)
        if not (is_promising or (ladder.is_cheap and judged)):
            break
    return found


def _is_promising(scores: list[float], steps_left: int) -> bool:
    """Whether the score rises ever faster, or fast enough to pass 0 before the ladder ends."""
    if len(scores) < 3:
        return True
    before, rise = scores[-2] - scores[-3], scores[-1] - scores[-2]
    return rise > LEAST_RISE * (scores[-1] + 1) and (rise > before or 2 * rise * steps_left > -scores[-1])


def _lowest(ladder: Ladder[C], attempt: Attempt[C, T], low: int, high: int, failing: Judged[T]) -> Judged[T]:
    for _ in range(BISECTIONS):
        middle = max(low + 1, min(math.isqrt(low * high), high - 1))
        if middle >= high:
            break
        judged = None if (case := ladder.member(middle)) is None else attempt(case)
        low, high, failing = (low, middle, judged) if judged and judged.fails else (middle, high, failing)
    return failing

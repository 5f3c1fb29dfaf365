"""The search that the methods share: Hypothesis first, then hill climbing on the recorded draws."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from auditor.mdp.draws import Draw, seeded

T = TypeVar("T")

MOST_SHRINKS, MOST_CHOICES = 150, 12


@dataclass(frozen=True)
class Judged(Generic[T]):
    """A higher ``score`` is nearer to failing."""

    result: T
    score: float
    fails: bool


class Search(Generic[T]):
    """``attempt`` draws a case and judges it, or returns None if the case misses a premise."""

    def __init__(self, attempt: Callable[[Draw], Judged[T] | None], seed: int) -> None:
        self._attempt, self._seed = attempt, seed
        self._random = random.Random(seed)
        self._tried: dict[tuple[int, ...], Judged[T]] = {}
        self._choices: dict[tuple[int, ...], list[int]] = {}
        self._latest: tuple[int, ...] = ()
        self._failing: tuple[int, ...] | None = None

    @property
    def results(self) -> list[T]:
        """What was judged, nearest to failing first."""
        return [each.result for each in sorted(self._tried.values(), key=lambda each: -each.score)]

    def run(self, examples: int, *, is_a_glance: bool = False) -> T | None:
        """A third of the examples each go to Hypothesis, to plain sampling and to climbing. A glance has only two."""
        share = examples // (2 if is_a_glance else 3) + 1
        if not is_a_glance:
            self._ask_hypothesis(share)
        for number in range(2 * share):
            if self._failing is not None:
                break
            if number < share or not self._tried:
                self._try(seeded([self._seed, number]))
            else:
                self._try(self._mutant())
        return None if self._failing is None else self._shrunk(self._failing)

    def sweep(self, examples: int) -> T | None:
        """From one random start after another, each draw in turn takes each of its values, while that helps."""
        for number in range(examples):
            if self._failing is None and len(self._tried) < examples and self._try(seeded([self._seed, number])):
                offsets = self._latest
                while (better := self._swept(offsets)) != offsets:
                    offsets = better
        return None if self._failing is None else self._shrunk(self._failing)

    def _swept(self, offsets: tuple[int, ...]) -> tuple[int, ...]:
        place = 0
        while place < len(offsets) and self._failing is None:
            for value in range(min(self._choices[offsets][place], MOST_CHOICES)):
                changed = (*offsets[:place], value, *offsets[place + 1 :])
                if changed not in self._tried and self._try(_replaying(changed)):
                    changed = self._latest
                if changed in self._tried and self._tried[changed].score > self._tried[offsets].score:
                    offsets = changed
            place += 1
        return offsets

    def _try(self, draw: Draw) -> Judged[T] | None:
        offsets: list[int] = []
        choices: list[int] = []

        def recording(low: int, high: int) -> int:
            offsets.append(draw(low, high) - low)
            choices.append(high - low + 1)
            return low + offsets[-1]

        judged = self._attempt(recording)
        if judged is not None:
            self._latest = tuple(offsets)
            self._tried[self._latest], self._choices[self._latest] = judged, choices
            if judged.fails and (self._failing is None or _size(offsets) < _size(self._failing)):
                self._failing = tuple(offsets)
        return judged

    def _ask_hypothesis(self, examples: int) -> None:
        from auditor.search.targeting import target  # a glance does without Hypothesis

        def judge(draw: Draw) -> tuple[float, bool]:
            judged = self._try(draw)
            return (float(np.nan_to_num(judged.score)), judged.fails) if judged else (-1e9, False)

        target(judge, examples, MOST_SHRINKS, self._seed)

    def _mutant(self) -> Draw:
        best = sorted(self._tried, key=lambda offsets: -self._tried[offsets].score)[:3]
        offsets = list(self._random.choices(best, weights=[4, 1, 1][: len(best)])[0])
        for _ in range(self._random.choice([1, 1, 2]) if offsets else 0):
            place = self._random.randrange(len(offsets))
            offsets[place] += self._random.choice([1, -1, self._random.randrange(2**20)])
        return _replaying(offsets)

    def _shrunk(self, offsets: tuple[int, ...]) -> T:
        """Lower one draw at a time, for as long as the case still fails."""
        shrinks, place = 0, 0
        while place < len(offsets) and shrinks < MOST_SHRINKS:
            lower = sorted({0, offsets[place] // 2, offsets[place] - 1} - {offsets[place], -1})
            for value in lower:
                shrinks += 1
                self._try(_replaying([*offsets[:place], value, *offsets[place + 1 :]]))
                if self._failing != offsets:
                    break
            place += self._failing == offsets
            offsets = self._failing or ()
        return self._tried[offsets].result


def _size(offsets: Sequence[int]) -> tuple[int, list[int]]:
    return len(offsets), list(offsets)


def _replaying(offsets: Sequence[int]) -> Draw:
    remaining = iter(offsets)
    return lambda low, high: low + next(remaining, 0) % (high - low + 1)

"""The spaces of a bound on samples: a point with a distribution, and the number of samples up to which it is tried."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial

from auditor.mdp.draws import Draw
from auditor.replay.crossings import MOST_SAMPLES, weights_of
from auditor.replay.witness import PointCase
from auditor.search.space import Growth
from auditor.search.spaces.points.growths import with_split_outcomes
from auditor.search.spaces.points.numbers import MOST_OUTCOMES, Numbers, fixed_sample_sizes
from auditor.search.spaces.points.simpler import length_of
from auditor.search.spaces.points.space import PointSpace
from auditor.terms.expressions import name_of
from auditor.theory.laws import law
from auditor.theory.problem import Problem

# For a bound at one size: how far above its least value that size is drawn, and what it grows to.
SIZE_STEPS = (0, 1, 2, 4, 7, 15, 39)
LARGER_SIZES = (20, 60, 250, 1000)
TOSSES = 100_000


class SampleSpace(PointSpace):
    """Distributions on a few outcomes. A case with no ``samples`` has not had a closer look."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(Numbers(problem, size_steps=SIZE_STEPS if fixed_sample_sizes(problem) else ()))

    def move(self, case: PointCase, draw: Draw) -> PointCase | None:
        """No outcome loses all its weight, since a bound may need at least two."""
        moved = super().move(case, draw)
        return moved if moved and all(weights_of(moved)) else None

    def is_tight_after_a_move(self, draw: Draw) -> bool:
        return True

    def grow(self, case: PointCase) -> Iterator[Growth[PointCase]]:
        for name in self.sizes:
            yield Growth(LARGER_SIZES, partial(self._with_size, case, name), is_cheap=True)
        if len(weights_of(case)) == 2:
            counts = [count for count in MOST_SAMPLES if count > MOST_OUTCOMES]
            yield Growth(counts, partial(self._even, case), is_cheap=True)

    def _with_size(self, case: PointCase, name: str, size: int) -> PointCase:
        return self.settled({**case.values, name: Fraction(size)})

    def _even(self, case: PointCase, n_outcomes: int) -> PointCase | None:
        if n_outcomes not in MOST_SAMPLES:
            return None
        even = {**case.values, name_of(law): (Fraction(1, 2), Fraction(1, 2))}
        split = with_split_outcomes(self.numbers, even, [0, 1], n_outcomes // 2)
        return None if split is None else PointCase(split)


class CoinSpace(PointSpace):
    """Distributions on two outcomes, each at the one large size ``samples``."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(Numbers(problem, most_outcomes=2))
        if not fixed_sample_sizes(problem):  # any integer may be a limit on the number of samples
            self.sizes = [v.value.name for v in self.numbers.order if v.sort == "integer" and not v.axes]

    def draw(self, draw: Draw) -> PointCase:
        return self._at_size(super().draw(draw), TOSSES)

    def move(self, case: PointCase, draw: Draw) -> PointCase | None:
        moved = super().move(case, draw)
        return moved and replace(moved, samples=case.samples)

    def is_tight_after_a_move(self, draw: Draw) -> bool:
        return True

    def grow(self, case: PointCase) -> Iterator[Growth[PointCase]]:
        return self.magnitudes(case)

    def shrink(self, case: PointCase) -> Iterator[Iterable[PointCase]]:
        """Short numbers come first, since they are hard to find once no sample is to spare."""
        yield from super().shrink(case)
        sizes = (1, 10, 100, 1000, 10_000, case.samples // 2, case.samples * 4 // 5)
        yield (self._at_size(case, int(float(f"{size:.2g}"))) for size in sizes if size)

    def size(self, case: PointCase) -> tuple[float, ...]:
        return case.samples, length_of(case.numbers)

    def _at_size(self, case: PointCase, size: int) -> PointCase:
        """The integers that set or limit the number of samples follow it."""
        values = {**case.values, **dict.fromkeys(self.sizes, Fraction(size))}
        return replace(self.settled(values, tight=True), samples=size)

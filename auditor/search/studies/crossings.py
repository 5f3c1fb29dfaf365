"""The study of a bound on samples at all its sizes at once: the chance that it has failed by each size."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

import numpy as np

from auditor.notes import Note, note
from auditor.numbers.arithmetic import BALLS, FLOATS, Array
from auditor.replay.crossings import MOST_SAMPLES, examine_crossing, followed, is_undefined_at, weights_of
from auditor.replay.exact_points import evaluator, unmet_premise
from auditor.replay.witness import PointCase
from auditor.search.evidence import Evidence, Job, refuting
from auditor.search.figures import Plot, Series
from auditor.search.optimiser import Effort, Round
from auditor.search.ranges import ranges_of
from auditor.search.space import Tried, spread
from auditor.search.spaces.points.numbers import MOST_OUTCOMES, fixed_sample_sizes
from auditor.search.spaces.points.samples import SampleSpace
from auditor.theory.problem import Problem

# The samples for a first look and for a closer one, by the number of outcomes. On more, the replay's limit is little.
FIRST_LOOK = MOST_SAMPLES | {2: 60, 3: 16, 4: 8}
CLOSER_LOOK = MOST_SAMPLES | {2: 1000, 3: 60, 4: 20}
CASES_FOR_A_PLANTED_ERROR = 6
MOST_SUSPECTS = 12
# A chance in floats exceeds the allowance only if it is this many times larger.
ROUNDING = 1 + 1e-9


@dataclass(frozen=True)
class Crossing:
    """``chances[n - 1]`` is the probability of a failure within the first n samples, in floats.

    At the counts that are ``unclear``, the bound has no truth value.
    """

    chances: Array
    allowance: float
    unclear: tuple[int, ...] | None

    @property
    def share(self) -> float:
        return float(self.chances[-1] / self.allowance)

    @property
    def late_share(self) -> float:
        """The part of the share that the second half of the samples added."""
        return self.share - float(self.chances[len(self.chances) // 2] / self.allowance)

    @property
    def first_excess(self) -> int | None:
        """The number of samples by which the allowance is exceeded."""
        exceeded = np.flatnonzero(self.chances > self.allowance * ROUNDING)
        return int(exceeded[0]) + 1 if len(exceeded) else None


_Tried: TypeAlias = Tried[PointCase, Crossing]


class CrossingStudy:
    """It can refute a bound that is uniform in time, and never prove one."""

    shrinks = 100

    def __init__(self, job: Job) -> None:
        self._problem = job.problem
        self.space = SampleSpace(job.problem)
        rounds: list[Round[PointCase]] = [
            partial(_closer_looks, CLOSER_LOOK if job.budget.scale == 1 else MOST_SAMPLES),
            _furthest_looks,
        ]
        standard = Effort[PointCase](draws=300, redraws=120, grown_starts=4, moved_starts=3, moves=150)
        self.effort = replace(job.effort(standard), rounds=rounds)

    def suggested(self) -> Iterable[PointCase]:
        return ()

    def attempt(self, case: PointCase) -> _Tried | None:
        problem = self._problem
        if unmet_premise(BALLS, problem, case) or not (crossing := _in_floats(problem, case)):
            return None
        if not 0 < crossing.allowance < 1:
            return Tried(case, crossing, -math.inf, fails=False, is_informative=False)
        fails = False
        if samples := crossing.first_excess:
            fails = bool(examine_crossing(problem, replace(case, samples=samples)).violation)
        return Tried(case, crossing, crossing.share - 1, fails)

    def rank(self, tried: _Tried) -> tuple[float, ...]:
        return (tried.score,)

    def test(self, frozen: _Tried | None, tried: Sequence[_Tried]) -> Evidence:
        if frozen and frozen.fails:
            case = replace(frozen.case, samples=frozen.result.first_excess or 0)
            return refuting(case, examine_crossing(self._problem, case))
        informative = [found for found in tried if found.is_informative]
        longest = max((len(found.result.chances) for found in informative), default=0)
        notes = [note("samples.tried", count=len(informative), outcomes=MOST_OUTCOMES, samples=longest)]
        if doubt := self._doubt(tried):
            return Evidence(notes=notes, undecided=doubt)
        if frozen is None:
            return Evidence(notes=notes, vacuity="allowance" if tried else "premise")
        ranges = ranges_of(replace(found.case, samples=len(found.result.chances)) for found in informative)
        return Evidence(notes=notes, tightness=frozen.result.share, ranges=ranges, plots=[_plot(frozen)])

    def catches(self, planted: Problem, frozen: _Tried, tried: Sequence[_Tried]) -> bool:
        """With an allowance near 1, hardly any variant can fail. So cases with a smaller one are preferred."""
        short = [found for found in tried if found.is_informative and found.choices is not None] or [frozen]
        strict = [found for found in short if found.result.allowance <= 0.5] or short
        strict.sort(key=self.rank, reverse=True)
        crossings = (_in_floats(planted, found.case) for found in spread(strict, CASES_FOR_A_PLANTED_ERROR))
        return any(crossing and crossing.first_excess for crossing in crossings)

    def _doubt(self, tried: Sequence[_Tried]) -> Note | None:
        """Find a case at which a side or the allowance is undefined. Floats also give NaN when they overflow."""
        problem = self._problem
        assert problem.allowance is not None
        suspects = [found for found in tried if found.result.unclear or math.isnan(found.result.allowance)]
        for found in sorted(suspects, key=lambda found: self.space.size(found.case))[:MOST_SUSPECTS]:
            case, counts = found.case, found.result.unclear
            if counts and is_undefined_at(problem, case, counts):
                return note("samples.undefined", case=case.describe(), counts=str(counts))
            if np.isnan(BALLS.floats(evaluator(BALLS, problem, case)(problem.allowance))).any():
                return note("samples.no-allowance", case=case.describe())
        return None


def _closer_looks(samples: dict[int, int], tried: Sequence[_Tried]) -> Iterator[PointCase]:
    """Follow the worst cases further, and those whose chance of failing still rises the most."""
    distinct = {(found.result.allowance, round(found.score, 9)): found for found in tried if found.is_informative}
    worst = sorted(distinct.values(), key=lambda found: -found.score)[:3]
    rising = sorted(distinct.values(), key=lambda found: -found.result.late_share)[:6]
    return (_with_samples(samples, found.case) for found in (*worst, *rising))


def _furthest_looks(tried: Sequence[_Tried]) -> Iterator[PointCase]:
    """The two that come nearest while their chance still doubles are followed as far as the replay can."""
    closer = (found for found in tried if found.case.samples and found.is_informative)
    rising = [found for found in closer if 2 * found.result.late_share > found.result.share]
    return (_with_samples(MOST_SAMPLES, found.case) for found in sorted(rising, key=lambda found: -found.score)[:2])


def _with_samples(samples: dict[int, int], case: PointCase) -> PointCase:
    return replace(case, samples=samples[len(weights_of(case))])


def _in_floats(problem: Problem, case: PointCase) -> Crossing | None:
    """None if the bound speaks of one size only, and that is too large."""
    assert problem.allowance is not None
    point, n_outcomes = evaluator(FLOATS, problem, case), len(weights_of(case))
    if n_outcomes not in MOST_SAMPLES:
        return None
    samples = case.samples or FIRST_LOOK[n_outcomes]
    if sizes := [point(size).item() for size in fixed_sample_sizes(problem)]:
        if not 1 <= max(sizes) <= max(samples, CLOSER_LOOK[n_outcomes]):
            return None
        samples = int(max(sizes))
    chances, unclear = followed(FLOATS, problem, case, samples)
    return Crossing(chances, point(problem.allowance).item(), unclear)


def _plot(tried: _Tried) -> Plot:
    crossing = tried.result
    sizes = np.unique(np.geomspace(1, len(crossing.chances), 30).round().astype(int)).tolist()
    series = [
        Series(name="measured", points=[(size, crossing.chances[size - 1]) for size in sizes]),
        Series(name="bound", points=[(size, crossing.allowance) for size in (1, sizes[-1])]),
    ]
    heading = note("plot.crossing", case=tried.case.describe())
    return Plot(heading=heading, x="samples", y="probability", log_x=True, series=series)

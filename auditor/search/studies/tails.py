"""The study of a bound on samples far out in its tail, where a wrong constant in an exponent shows.

The true and the allowed chance may both be tiny. So they are compared by their logarithms, for a coin, at one size.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np
from flint import arb

from auditor.notes import note
from auditor.numbers.arithmetic import BALLS, FLOATS, YES
from auditor.replay.crossings import MOST_TOSSES, examine_crossing, failing, log_chances
from auditor.replay.exact_points import evaluator, unmet_premise
from auditor.replay.witness import PointCase
from auditor.search.evidence import Evidence, Job, refuting
from auditor.search.optimiser import Effort
from auditor.search.space import Tried
from auditor.search.spaces.points.numbers import fixed_sample_sizes
from auditor.search.spaces.points.samples import CoinSpace
from auditor.search.spaces.points.space import fits
from auditor.theory.problem import Problem

# The likeliest failing count is found on a grid of this many counts, which is refined around the best.
GRID = 257
# Floats nominate a case only if its logarithms differ by more than this share.
LEAST_LEAD = 1e-6

_Tried: TypeAlias = Tried[PointCase, None]


class TailStudy:
    """It only looks for a counterexample. What a pass is worth is for `CrossingStudy` to say."""

    shrinks = 200

    def __init__(self, job: Job) -> None:
        self._problem, self._fixed_sizes = job.problem, fixed_sample_sizes(job.problem)
        self.space = CoinSpace(job.problem)
        self.effort = job.effort(
            Effort[PointCase](draws=40, grown_starts=2, moved_starts=2, moves=120, grown_summits=2)
        )

    def suggested(self) -> Iterable[PointCase]:
        return ()

    def attempt(self, case: PointCase) -> _Tried | None:
        """The score is the share by which the true exponent falls short of the claimed one."""
        problem = self._problem
        assert problem.allowance is not None
        if not fits(case) or unmet_premise(BALLS, problem, case):
            return None
        point = evaluator(BALLS, problem, case)
        size = max((BALLS.floats(point(size)).item() for size in self._fixed_sizes), default=case.samples)
        with BALLS.context():
            allowed = float(arb(point(problem.allowance).item()).log())
        if not (1 <= size <= MOST_TOSSES and -math.inf < allowed < 0):
            return None
        case = replace(case, samples=int(size))
        chance = _log_chance(problem, case)
        score = (chance - allowed) / -(chance + allowed) if chance > -math.inf else -1.0
        return Tried(case, None, score, chance > allowed + LEAST_LEAD * (1 - allowed))

    def rank(self, tried: _Tried) -> tuple[float, ...]:
        return (tried.score,)

    def test(self, frozen: _Tried | None, tried: Sequence[_Tried]) -> Evidence:
        if frozen and frozen.fails and (outcome := examine_crossing(self._problem, frozen.case)).violation:
            return refuting(frozen.case, outcome)
        if not tried:
            return Evidence()
        longest = max(found.case.samples for found in tried)
        return Evidence(notes=[note("samples.tails", count=len(tried), samples=longest)])

    def catches(self, planted: Problem, frozen: _Tried, tried: Sequence[_Tried]) -> bool:
        return False


def _log_chance(problem: Problem, case: PointCase) -> float:
    """Add up the chances of the failing counts around the likeliest one, which is nearly the chance of them all."""
    size, low, high = case.samples, 0, case.samples
    while True:
        heads = np.unique(np.linspace(low, high, GRID).round().astype(np.int64))
        counts = np.column_stack([heads, size - heads])
        logs = np.where(failing(FLOATS, problem, case, counts) == YES, log_chances(case, counts), -np.inf)
        if high - low < GRID or logs.max() == -np.inf:
            return min(float(np.logaddexp.reduce(logs)), 0.0)
        best, reach = int(heads[logs.argmax()]), max((high - low) // (GRID - 1) + 1, GRID // 2)
        low, high = max(best - reach, 0), min(best + reach, size)

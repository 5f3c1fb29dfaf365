"""The study of a claim that always holds, in a space whose every case can be decided exactly."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Generic, TypeVar

import numpy as np

from auditor.notes import Note, note
from auditor.replay.exact_points import examine_point, is_too_close
from auditor.replay.exact_runs import examine_run
from auditor.replay.outcome import Outcome
from auditor.replay.witness import MdpCase, PointCase
from auditor.search.evidence import Evidence, refuting
from auditor.search.figures import Plot, Series
from auditor.search.optimiser import Effort
from auditor.search.ranges import ranges_of
from auditor.search.space import Space, Tried, spread
from auditor.terms import canonical
from auditor.theory.problem import Problem

C = TypeVar("C", bound=PointCase | MdpCase)

# A planted error is tried on the tightest few of all cases, and on a spread of the drawn ones.
TIGHTEST_CASES = 5
CASES_FOR_A_PLANTED_ERROR = 20
POINTS_IN_THE_PLOT = 40
# Where the sides have opposite signs their ratio says nothing, so the score has a little of the plain gap too.
SHARE_OF_THE_SUMMANDS = 0.05

_ZERO = canonical.term(0)


@dataclass
class ExactStudy(Generic[C]):
    """``counted`` makes the note that says how many cases were tried."""

    problem: Problem
    space: Space[C]
    effort: Effort[C]
    shrinks: int
    counted: Callable[[int], Note]
    suggested: Callable[[], Iterable[C]] = tuple
    _last_miss: str = field(default="", init=False)

    def attempt(self, case: C) -> Tried[C, Outcome] | None:
        outcome = examine(self.problem, case)
        if outcome.status == "outside":
            self._last_miss = outcome.detail
            return None
        return Tried(case, outcome, self._score(outcome), outcome.status == "violates", outcome.informative)

    def _score(self, outcome: Outcome) -> float:
        """Go mostly by the ratio of the sides. Beside summands that are huge and cancel, any gap would seem small."""
        if not outcome.asserted or outcome.status == "undecided":
            return -math.inf
        sides = (side for condition in self.problem.conditions for side in (condition.left, condition.right))
        if outcome.tightness is None or outcome.violation or _ZERO in sides:
            return outcome.closeness
        by_ratio = (outcome.tightness - 1) / (abs(outcome.tightness) + 1)
        return by_ratio + (outcome.closeness - by_ratio) * SHARE_OF_THE_SUMMANDS

    def rank(self, tried: Tried[C, Outcome]) -> tuple[float, ...]:
        return (tried.score,)

    def test(self, frozen: Tried[C, Outcome] | None, tried: Sequence[Tried[C, Outcome]]) -> Evidence:
        if frozen and frozen.fails:
            return refuting(frozen.case, frozen.result)
        # Far out, arithmetic gives up before the claim does. So only a drawn case can raise a doubt.
        counted = [found for found in tried if found.choices is not None or found.score > -math.inf]
        informative = [found for found in counted if found.is_informative]
        evidence = Evidence(notes=[self.counted(len(counted))], undecided=self._doubt(counted))
        if not informative:
            evidence.vacuity = "trivial" if any(found.result.asserted for found in counted) else "premise"
            if self._last_miss and not counted:
                evidence.notes.append(note("case.missed", reason=self._last_miss))
            return evidence
        shares = sorted(found.result.tightness or 0.0 for found in informative)
        evidence.tightness, evidence.plots = shares[-1], [_plot(shares)]
        cases = (found.case for found in informative)
        evidence.ranges = ranges_of(case if isinstance(case, PointCase) else case.instance for case in cases)
        return evidence

    def catches(self, planted: Problem, frozen: Tried[C, Outcome], tried: Sequence[Tried[C, Outcome]]) -> bool:
        return any(examine(planted, found.case).violation for found in self._small_and_telling(tried))

    def _small_and_telling(self, tried: Sequence[Tried[C, Outcome]]) -> list[Tried[C, Outcome]]:
        """Large cases take long to decide, so they are used only if no small one was informative."""
        ranked = sorted((found for found in tried if found.is_informative), key=self.rank, reverse=True)
        drawn = [found for found in ranked if found.choices is not None]
        usual = max((self.space.size(found.case)[0] for found in drawn), default=math.inf)
        small = (found for found in ranked if self.space.size(found.case)[0] <= usual)
        return [*islice(small, TIGHTEST_CASES), *spread(drawn, CASES_FOR_A_PLANTED_ERROR)]

    def _doubt(self, tried: Sequence[Tried[C, Outcome]]) -> Note | None:
        """An inequality that no point could decide has not been tested. An equation is meant to be that close."""
        for found in tried:
            if found.result.status == "undecided":
                return note("case.undecided", case=found.case.describe(), reason=found.result.detail)
        asserted = [found for found in tried if found.result.asserted]
        if not asserted or not isinstance(case := max(asserted, key=self.rank).case, PointCase):
            return None
        for condition in self.problem.conditions:
            is_always_tied = condition.comparison == "le" and all(condition in found.result.tied for found in asserted)
            if is_always_tied and is_too_close(self.problem, case, condition):
                return note("points.too-close", case=case.describe(), condition=str(condition))
        return None


def examine(problem: Problem, case: PointCase | MdpCase) -> Outcome:
    return examine_point(problem, case) if isinstance(case, PointCase) else examine_run(problem, case)


def _plot(shares: list[float]) -> Plot:
    ranks = np.unique(np.linspace(0, len(shares) - 1, POINTS_IN_THE_PLOT).round().astype(int)).tolist()
    measured = Series(name="smaller side / larger side", points=[(rank + 1, max(shares[rank], -1)) for rank in ranks])
    bound = Series(name="bound", points=[(1, 1), (len(shares), 1)])
    return Plot(heading=note("plot.shares"), x="case, by rank", y="share", series=[measured, bound])

"""Points that meet the facts of a paper.

No point is trusted. It can only stop a search for a proof, or allow a flag that has other tests too.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, islice

from auditor.logic.formulas import Formula
from auditor.tactics.base.evaluation import Point, Tally
from auditor.tactics.base.examples import Examples
from auditor.tex.lines.trials import Trial, fails_somewhere, ranges_first

POINTS, FEW_POINTS = 8, 3
MOST_MISSES = 4


class PaperExamples(Examples):
    """Its points are found only as they are needed."""

    def __init__(self, facts: Sequence[Formula]) -> None:
        super().__init__(ranges_first(facts), POINTS)
        self._misses = 0
        self._found: list[Trial] = []
        self._counterexamples: dict[Formula, Trial | None] = {}

    @property
    def are_met(self) -> bool:
        return any(islice(self._trials(), 1))

    @property
    def are_several(self) -> bool:
        return len(list(islice(self._trials(), FEW_POINTS))) == FEW_POINTS

    def adopt(self, trial: Trial) -> None:
        """Takes a point that is known to meet the facts."""
        self._found.insert(0, trial)

    def counterexample(self, goal: Formula) -> Trial | None:
        """One of the first points at which a goal fails, perhaps after it was bent towards that."""
        if goal not in self._counterexamples:
            plain = (trial for trial in islice(self._trials(), FEW_POINTS) if fails_somewhere(trial.point, goal))
            bent = (trial.also_meeting(self._facts, goal) for trial in islice(self._trials(), FEW_POINTS))
            self._counterexamples[goal] = next(plain, None) or next(filter(None, bent), None)
        return self._counterexamples[goal]

    def breaks(self, goal: Formula) -> bool:
        return self.counterexample(goal) is not None

    def hold(self, goal: Formula) -> bool:
        """Whether a goal fails at none of the points."""
        return not any(fails_somewhere(trial.point, goal) for trial in islice(self._trials(), POINTS))

    def _drawn(self) -> Iterator[Point]:
        return (replace(trial.point, tally=self._tally) for trial in self._trials())

    def _trials(self) -> Iterator[Trial]:
        for place in count():
            while place == len(self._found):
                if self._misses >= MOST_MISSES + len(self._found):
                    return
                trial = Trial(Point(self._rng, Tally()), list(self._facts))
                if trial.settle(self._facts):
                    self._found.append(trial)
                else:
                    self._misses += 1
            yield self._found[place]

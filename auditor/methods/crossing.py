"""The search for a law on which a bound on samples fails too often.

This can refute a time-uniform bound, and never prove one.
"""

from dataclasses import dataclass, replace

import numpy as np

from auditor.mdp.draws import Draw
from auditor.methods.evidence import Evidence, Job, refuting
from auditor.methods.figures import Plot, Series
from auditor.methods.search.controls import mildest_caught
from auditor.methods.search.points import PointRecipe
from auditor.methods.search.searching import Judged, Search
from auditor.numbers.arithmetic import BALLS, FLOATS, Array
from auditor.replay.crossings import MOST_SAMPLES, chances_of_failing, examine_crossing, weights_of
from auditor.replay.exact_points import evaluator, unmet_premise
from auditor.replay.witness import PointCase
from auditor.theory.problem import Problem

EXAMPLES, CASES_FOR_CONTROLS = 450, 6
# By the number of atoms: the samples for a first look, for a closer one, and at most.
SAMPLES = {2: (60, 1000, MOST_SAMPLES[2]), 3: (16, 60, MOST_SAMPLES[3]), 4: (8, 20, MOST_SAMPLES[4])}


@dataclass(frozen=True)
class Crossing:
    """``chances[n - 1]`` is the probability of a failure within the first n samples, in floats."""

    case: PointCase
    chances: Array
    allowance: float

    @property
    def share(self) -> float:
        return float(self.chances[-1] / self.allowance)

    @property
    def candidate(self) -> PointCase | None:
        exceeded = np.flatnonzero(self.chances > self.allowance * (1 + 1e-9))
        return replace(self.case, samples=int(exceeded[0]) + 1) if len(exceeded) else None


def cross(job: Job) -> Evidence:
    problem, recipe = job.problem, PointRecipe(job.problem, most_atoms=max(SAMPLES))
    outside_allowance = []

    def attempt(draw: Draw) -> Judged[Crossing] | None:
        case = recipe(draw)
        if unmet_premise(BALLS, problem, case):
            return None
        crossing = _in_floats(problem, case)
        if not 0 < crossing.allowance < 1:
            outside_allowance.append(case)
            return None
        fails = crossing.candidate is not None and examine_crossing(problem, crossing.candidate).violation
        return Judged(crossing, crossing.share, bool(fails))

    search = Search(attempt, job.seed("crossing"))
    found = search.run(job.scaled(EXAMPLES))
    tried = search.results
    longer = (
        [found] if found else [_in_floats(problem, each.case, 1 if job.budget.scale == 1 else 2) for each in tried[:3]]
    )
    for case in filter(None, (each.candidate for each in longer)):
        if (outcome := examine_crossing(problem, case)).violation:
            return refuting("crossing", case, outcome)
    longest = max((len(each.chances) for each in longer), default=0)
    scope = f"{len(tried)} laws on 2 to {max(SAMPLES)} atoms, and the worst three up to {longest:,} samples."
    if not tried:
        return Evidence("crossing", scope, vacuity="allowance" if outside_allowance else "premise")
    worst = max(longer, key=lambda each: each.share)
    # With an allowance near 1, hardly any variant can fail.
    strict = [each.case for each in tried if each.allowance <= 0.5] or [each.case for each in tried]
    cases = strict[:CASES_FOR_CONTROLS] + strict[:: len(strict) // CASES_FOR_CONTROLS + 1]
    control = mildest_caught(job, lambda variant: any(_in_floats(variant, c).candidate for c in cases))
    return Evidence("crossing", scope, control=control, tightness=worst.share, plots=[_plot(worst)])


def _in_floats(problem: Problem, case: PointCase, look: int = 0) -> Crossing:
    samples = SAMPLES[len(weights_of(case))][look]
    assert problem.allowance is not None
    allowance = evaluator(FLOATS, problem, case)(problem.allowance).item()
    return Crossing(case, chances_of_failing(FLOATS, problem, case, samples), allowance)


def _plot(crossing: Crossing) -> Plot:
    sizes = np.unique(np.geomspace(1, len(crossing.chances), 30).round().astype(int)).tolist()
    series = [
        Series(name="measured", points=[(size, crossing.chances[size - 1]) for size in sizes]),
        Series(name="bound", points=[(size, crossing.allowance) for size in (1, sizes[-1])]),
    ]
    title = f"The chance of a failure so far, with {crossing.case.describe()}"
    return Plot(title=title, x="samples", y="probability", log_x=True, series=series)

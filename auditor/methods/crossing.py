"""The search for a law on which a bound on samples fails too often.

This can refute a time-uniform bound, and never prove one.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from auditor.mdp.draws import Draw
from auditor.methods.evidence import Evidence, Job, refuting
from auditor.methods.figures import Plot, Series
from auditor.methods.search.controls import mildest_caught
from auditor.methods.search.point_ladders import with_split_atoms
from auditor.methods.search.points import PointRecipe
from auditor.methods.search.ranges import ranges_of
from auditor.methods.search.searching import Judged, Search
from auditor.numbers.arithmetic import BALLS, FLOATS, Array
from auditor.replay.crossings import MOST_SAMPLES, chances_of_failing, examine_crossing, weights_of
from auditor.replay.exact_points import evaluator, unmet_premise
from auditor.replay.witness import PointCase
from auditor.terms.expressions import name_of
from auditor.theory.laws import law
from auditor.theory.problem import Problem

EXAMPLES, CASES_FOR_CONTROLS, DRAWN_ATOMS, CLOSER_LOOKS = 450, 6, 4, 6
# By the number of atoms: the samples for a first look, for a closer one, and at most.
SAMPLES = {2: (60, 1000, MOST_SAMPLES[2]), 3: (16, 60, MOST_SAMPLES[3]), 4: (8, 20, MOST_SAMPLES[4])}
SAMPLES |= {atoms: (most,) * 3 for atoms, most in MOST_SAMPLES.items() if atoms > DRAWN_ATOMS}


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
    problem, recipe = job.problem, PointRecipe(job.problem, most_atoms=DRAWN_ATOMS)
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
    look = 1 if job.budget.scale == 1 else 2
    longer = [found] if found else [_in_floats(problem, each, look) for each in _worth_more(problem, recipe, tried)]
    for case in filter(None, (each.candidate for each in longer)):
        if (outcome := examine_crossing(problem, case)).violation:
            return refuting("crossing", case, outcome)
    longest = max((len(each.chances) for each in longer), default=0)
    scope = (
        f"{len(tried)} laws on 2 to {DRAWN_ATOMS} atoms; then the worst up to {longest:,} samples, and on more atoms."
    )
    if not tried:
        return Evidence("crossing", scope, vacuity="allowance" if outside_allowance else "premise")
    worst = max(longer, key=lambda each: each.share)
    # With an allowance near 1, hardly any variant can fail.
    strict = [each.case for each in tried if each.allowance <= 0.5] or [each.case for each in tried]
    cases = strict[:CASES_FOR_CONTROLS] + strict[:: len(strict) // CASES_FOR_CONTROLS + 1]
    control = mildest_caught(job, lambda variant: any(_in_floats(variant, c).candidate for c in cases))
    ranges = ranges_of(replace(each.case, samples=len(each.chances)) for each in (*tried, *longer))
    return Evidence("crossing", scope, control=control, tightness=worst.share, ranges=ranges, plots=[_plot(worst)])


def _worth_more(problem: Problem, recipe: PointRecipe, tried: list[Crossing]) -> Iterator[PointCase]:
    """The worst laws, those whose chance of failing still rises the most, and even ones on many atoms."""
    distinct = list({(each.allowance, round(each.share, 9)): each for each in tried[::-1]}.values())
    rising = sorted(
        distinct, key=lambda each: (each.chances[len(each.chances) // 2] - each.chances[-1]) / each.allowance
    )
    yield from (each.case for each in (*sorted(distinct, key=lambda e: -e.share)[:3], *rising[:CLOSER_LOOKS]))
    pairs = [each for each in tried if len(weights_of(each.case)) == 2]
    for start in [*pairs[:1], *sorted(pairs, key=lambda each: -each.allowance)[:1]]:
        even = PointCase({**start.case.values, name_of(law): (Fraction(1, 2),) * 2})
        split = (with_split_atoms(recipe, even, atoms // 2) for atoms in SAMPLES if atoms > DRAWN_ATOMS)
        yield from (each for each in split if not unmet_premise(BALLS, problem, each))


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

"""The search for a law on which a bound on samples fails too often.

This can refute a time-uniform bound, and never prove one.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import product

import numpy as np

from auditor.numbers.arithmetic import BALLS, FLOATS, Array
from auditor.replay.crossings import MOST_SAMPLES, examine_crossing, followed, is_undefined_at, weights_of
from auditor.replay.exact_points import evaluator, unmet_premise
from auditor.replay.witness import PointCase
from auditor.search.climbing import Attempt
from auditor.search.deep_tails import normalised, search_tails
from auditor.search.evidence import Evidence, Job, refuting
from auditor.search.figures import Plot, Series
from auditor.search.planted_errors import mildest_caught
from auditor.search.ranges import ranges_of
from auditor.search.searching import Judged, Search
from auditor.search.spaces.points.moves import tune
from auditor.search.spaces.points.point_ladders import with_split_atoms
from auditor.search.spaces.points.recipe import PointRecipe, fixed_sample_sizes
from auditor.search.spaces.points.simplest import length_of
from auditor.terms.expressions import name_of
from auditor.theory.laws import law
from auditor.theory.problem import Problem

EXAMPLES, CASES_FOR_CONTROLS, DRAWN_ATOMS, CLOSER_LOOKS, TUNINGS = 450, 6, 4, 6, 150
MOST_SUSPECTS = 12
# For a bound at one size: how far above its least value that is drawn, and what it is then raised to.
FIXED_SIZES, LARGER_SIZES = (0, 1, 2, 4, 7, 15, 39), (20, 60, 250, 1000)
# By the number of atoms: the samples for a first look, for a closer one, and at most.
SAMPLES = {2: (60, 1000, MOST_SAMPLES[2]), 3: (16, 60, MOST_SAMPLES[3]), 4: (8, 20, MOST_SAMPLES[4])}
SAMPLES |= {atoms: (most,) * 3 for atoms, most in MOST_SAMPLES.items() if atoms > DRAWN_ATOMS}


@dataclass(frozen=True)
class Crossing:
    """``chances[n - 1]`` is the probability of a failure within the first n samples, in floats."""

    case: PointCase
    chances: Array
    allowance: float
    unclear: tuple[int, ...] | None

    @property
    def share(self) -> float:
        return float(self.chances[-1] / self.allowance)

    @property
    def candidate(self) -> PointCase | None:
        exceeded = np.flatnonzero(self.chances > self.allowance * (1 + 1e-9))
        return replace(self.case, samples=int(exceeded[0]) + 1) if len(exceeded) else None


def cross(job: Job) -> Evidence:
    problem = job.problem
    recipe = PointRecipe(problem, most_atoms=DRAWN_ATOMS, sizes=FIXED_SIZES * bool(fixed_sample_sizes(problem)))
    outside_allowance: list[Crossing] = []

    def judge(case: PointCase) -> Judged[Crossing] | None:
        if unmet_premise(BALLS, problem, case) or not (crossing := _in_floats(problem, case)):
            return None
        if not 0 < crossing.allowance < 1:
            outside_allowance.append(crossing)
            return None
        fails = crossing.candidate is not None and examine_crossing(problem, crossing.candidate).violation
        return Judged(crossing, crossing.share, bool(fails))

    search = Search(lambda draw: judge(recipe(draw)), job.seed("crossing"))
    found = search.run(job.scaled(EXAMPLES))
    tried = search.results
    found = found or _tuned(job, recipe, tried, judge)
    look = 1 if job.budget.scale == 1 else 2
    longer = [found] if found else list(_closer_looks(problem, _worth_more(problem, recipe, tried), look))
    for case in filter(None, (each.candidate for each in longer)):
        if (outcome := examine_crossing(problem, case)).violation:
            return refuting("crossing", case, outcome)
    tails = search_tails(job) if job.budget.share == 1 else []
    if tails and tails[-1].fails and (outcome := examine_crossing(problem, tails[-1].result)).violation:
        return refuting("crossing", tails[-1].result, outcome)
    longest = max((len(each.chances) for each in longer), default=0)
    scope = (
        f"{len(tried)} laws on 2 to {DRAWN_ATOMS} atoms; then the worst up to {longest:,} samples, and on more atoms."
    )
    if tails:
        scope += f" Then {len(tails)} far tails on 2 atoms, at up to {max(t.result.samples for t in tails):,} samples."
    if doubt := _doubt(problem, [*tried, *outside_allowance, *longer]):
        return Evidence("crossing", scope, undecided=doubt)
    if not tried:
        return Evidence("crossing", scope, vacuity="allowance" if outside_allowance else "premise")
    worst = max([*longer, *tried[:1]], key=lambda each: each.share)
    # With an allowance near 1, hardly any variant can fail.
    strict = [each.case for each in tried if each.allowance <= 0.5] or [each.case for each in tried]
    cases = strict[:CASES_FOR_CONTROLS] + strict[:: len(strict) // CASES_FOR_CONTROLS + 1]
    control = mildest_caught(job, lambda variant: any((f := _in_floats(variant, c)) and f.candidate for c in cases))
    ranges = ranges_of(replace(each.case, samples=len(each.chances)) for each in (*tried, *longer))
    return Evidence("crossing", scope, control=control, tightness=worst.share, ranges=ranges, plots=[_plot(worst)])


def _doubt(problem: Problem, crossings: list[Crossing]) -> str | None:
    """A case within the premises at which a side or the allowance is undefined. Floats also give NaN by overflow."""
    assert problem.allowance is not None
    suspects = [each for each in crossings if each.unclear or math.isnan(each.allowance)]
    for crossing in sorted(suspects, key=lambda each: length_of(each.case))[:MOST_SUSPECTS]:
        case, counts = crossing.case, crossing.unclear
        if counts and is_undefined_at(problem, case, counts):
            return f"With {case.describe()}, a side is undefined when the samples fall on the outcomes as {counts}."
        if np.isnan(BALLS.floats(evaluator(BALLS, problem, case)(problem.allowance))).any():
            return f"With {case.describe()}, the allowance is undefined."
    return None


def _tuned(
    job: Job, recipe: PointRecipe, tried: list[Crossing], judge: Attempt[PointCase, Crossing]
) -> Crossing | None:
    """From the worst law, and from the worst with a small allowance, since tails are where such bounds go wrong."""
    settled = partial(normalised, recipe)
    names = [each.value.name for each in recipe.order if each.sort == "real"]
    starts = [*tried[:1], *[each for each in tried if each.allowance < 0.2 and each.share > 0][:2]]
    for number, start in enumerate(starts if job.budget.share == 1 else ()):
        for last in tune(settled, names, start.case, judge, job.scaled(TUNINGS), job.seed("tune", number))[-1:]:
            if last.fails:
                return last.result
    return None


def _worth_more(problem: Problem, recipe: PointRecipe, tried: list[Crossing]) -> Iterator[PointCase]:
    """The worst laws, those whose chance of failing still rises the most, and even ones on many atoms."""
    distinct = list({(each.allowance, round(each.share, 9)): each for each in tried[::-1]}.values())
    rising = sorted(
        distinct, key=lambda each: (each.chances[len(each.chances) // 2] - each.chances[-1]) / each.allowance
    )
    yield from (each.case for each in (*sorted(distinct, key=lambda e: -e.share)[:3], *rising[:CLOSER_LOOKS]))
    for each, variable, size in product(tried[:1] + rising[:1], recipe.caps, LARGER_SIZES):
        if not unmet_premise(
            BALLS, problem, larger := recipe.settled({**each.case.values, str(variable): Fraction(size)})
        ):
            yield larger
    pairs = [each for each in tried if len(weights_of(each.case)) == 2]
    for start in [*pairs[:1], *sorted(pairs, key=lambda each: -each.allowance)[:1]]:
        even = PointCase({**start.case.values, name_of(law): (Fraction(1, 2),) * 2})
        split = (with_split_atoms(recipe, even, atoms // 2) for atoms in SAMPLES if atoms > DRAWN_ATOMS)
        yield from (each for each in split if not unmet_premise(BALLS, problem, each))


def _closer_looks(problem: Problem, cases: Iterable[PointCase], look: int) -> Iterator[Crossing]:
    """The one that comes nearest while its chance still rises fast is followed as far as can be."""
    found = list(filter(None, (_in_floats(problem, each, look) for each in cases)))
    rising = (each for each in found if each.chances[-1] > 2 * each.chances[len(each.chances) // 2])
    furthest = (_in_floats(problem, each.case, 2) for each in sorted(rising, key=lambda each: -each.share)[:2])
    yield from found
    yield from filter(None, furthest if look < 2 and not any(each.candidate for each in found) else ())


def _in_floats(problem: Problem, case: PointCase, look: int = 0) -> Crossing | None:
    """None if it speaks of one size only, and that is too large."""
    samples = SAMPLES[len(weights_of(case))][look]
    if sizes := [evaluator(FLOATS, problem, case)(each).item() for each in fixed_sample_sizes(problem)]:
        if not 1 <= max(sizes) <= SAMPLES[len(weights_of(case))][max(look, 1)]:
            return None
        samples = int(max(sizes))
    assert problem.allowance is not None
    allowance = evaluator(FLOATS, problem, case)(problem.allowance).item()
    chances, unclear = followed(FLOATS, problem, case, samples)
    return Crossing(case, chances, allowance, unclear)


def _plot(crossing: Crossing) -> Plot:
    sizes = np.unique(np.geomspace(1, len(crossing.chances), 30).round().astype(int)).tolist()
    series = [
        Series(name="measured", points=[(size, crossing.chances[size - 1]) for size in sizes]),
        Series(name="bound", points=[(size, crossing.allowance) for size in (1, sizes[-1])]),
    ]
    title = f"The chance of a failure so far, with {crossing.case.describe()}"
    return Plot(title=title, x="samples", y="probability", log_x=True, series=series)

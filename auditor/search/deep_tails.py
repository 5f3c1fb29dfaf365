"""The search for a coin on which a bound on samples fails more often than it allows, however small both chances are.

A wrong constant in an exponent shows only far out in the tail. So the two chances are compared by their logarithms, at
one large sample size.
"""

import math
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from flint import arb

from auditor.mdp.draws import seeded
from auditor.numbers.arithmetic import BALLS, FLOATS, YES
from auditor.replay.crossings import MOST_TOSSES, failing, log_chances
from auditor.replay.exact_points import evaluator, unmet_premise
from auditor.replay.witness import PointCase
from auditor.search.climbing import Ladder, climb
from auditor.search.evidence import Job
from auditor.search.searching import Judged
from auditor.search.spaces.points import point_ladders
from auditor.search.spaces.points.moves import tune
from auditor.search.spaces.points.recipe import PointRecipe, fixed_sample_sizes
from auditor.search.spaces.points.simplest import MOST_TRIES, simplest
from auditor.theory.problem import Problem

DRAWS, STARTS, TUNINGS, TUNED_SIZE = 40, 2, 100, 100_000
SIZES = (1, 10, 100, 1000, 10_000)
# The likeliest failing count is found on a grid of this many counts, which is refined around the best.
GRID = 257
# Floats nominate a case only if its logarithms differ by more than this.
LEAST_LEAD = 1e-6


def search_tails(job: Job) -> list[Judged[PointCase]]:
    """The cases that were tried, in floats. One that seems to fail is the last, and is as simple as was found."""
    tails = _Tails(job.problem)
    drawn = (tails.at_size(tails.recipe(seeded(job.seed("tails", n))), TUNED_SIZE) for n in range(job.scaled(DRAWS)))
    tried = sorted(filter(None, (tails.judge(case) for case in drawn)), key=lambda judged: judged.score)
    for number, best in enumerate(tried[::-1][:STARTS]):
        tuned = partial(tails.tuned, job.scaled(TUNINGS), job.seed("tune tails", number))
        for step in (tails.climbed, tuned, tails.climbed):
            if not best.fails:
                tried += (found := step(best.result))
                best = max([best, *found], key=lambda judged: (judged.fails, judged.score))
        if best.fails:
            return [*tried, replace(best, result=tails.simplified(best.result))]
    return tried


def normalised(recipe: PointRecipe, values: dict[str, Any]) -> PointCase:
    """After a move: with weights that add up to 1, and each number that the others bound at that bound."""
    laws = [each.value.name for each in recipe.order if each.value.sort == "probability"]
    weights = {name: [abs(weight) or Fraction(1, 100) for weight in values[name]] for name in laws}
    return recipe.tightened(values | {name: tuple(weight / sum(w) for weight in w) for name, w in weights.items()})


class _Tails:
    """A case's ``samples`` is the one size at which it is judged."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self._fixed_sizes = problem, fixed_sample_sizes(problem)
        self.recipe = PointRecipe(problem, most_atoms=2)
        self._sizes = [each.value.name for each in self.recipe.order if each.sort == "integer" and not each.axes]
        if self._fixed_sizes:
            self._sizes = [each.value.name for each in self.recipe.caps]

    def at_size(self, case: PointCase, size: int) -> PointCase:
        """The integers that set or limit the number of samples follow it."""
        values = {**case.values, **dict.fromkeys(self._sizes, Fraction(size))}
        return replace(self.recipe.tightened(values), samples=size)

    def judge(self, case: PointCase) -> Judged[PointCase] | None:
        """The score is the share by which the true exponent falls short of the claimed one."""
        problem = self._problem
        assert problem.allowance is not None
        if not point_ladders.fits_a_file(case) or unmet_premise(BALLS, problem, case):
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
        return Judged(case, score, chance > allowed + LEAST_LEAD * (1 - allowed))

    def climbed(self, start: PointCase) -> list[Judged[PointCase]]:
        ladders = [each for each in point_ladders.ladders(self.recipe, start) if each.is_cheap]
        return climb(ladders, lambda case: self.judge(replace(case, samples=start.samples)))

    def tuned(self, tries: int, seed: int, start: PointCase) -> list[Judged[PointCase]]:
        names = [each.value.name for each in self.recipe.order if each.sort == "real"]

        def settled(values: dict[str, Any]) -> PointCase:
            return replace(normalised(self.recipe, values), samples=start.samples)

        return tune(settled, names, start, self.judge, tries, seed)

    def simplified(self, case: PointCase) -> PointCase:
        """With short numbers, and then with about the fewest samples."""
        for _ in range(2):
            case = self._with_short_numbers(case)
            sizes = [*(size for size in SIZES if size < case.samples), case.samples]
            found = climb([Ladder(sizes, partial(self.at_size, case), is_cheap=True)], self.judge)
            case = found[-1].result if found and found[-1].fails else case
        return case

    def _with_short_numbers(self, case: PointCase) -> PointCase:
        def judged(changed: PointCase) -> Judged[PointCase] | None:
            found = self.judge(replace(changed, samples=case.samples))
            return found if found and found.fails and found.result.samples <= case.samples else None

        shortest = judged(simplest(self.recipe, case, lambda changed: bool(judged(changed)), MOST_TRIES // 2))
        return shortest.result if shortest else case


def _log_chance(problem: Problem, case: PointCase) -> float:
    """Of the failing counts around the likeliest one, which is nearly that of all."""
    size, low, high = case.samples, 0, case.samples
    while True:
        heads = np.unique(np.linspace(low, high, GRID).round().astype(np.int64))
        counts = np.column_stack([heads, size - heads])
        logs = np.where(failing(FLOATS, problem, case, counts) == YES, log_chances(case, counts), -np.inf)
        if high - low < GRID or logs.max() == -np.inf:
            return min(float(np.logaddexp.reduce(logs)), 0.0)
        best, reach = int(heads[logs.argmax()]), max((high - low) // (GRID - 1) + 1, GRID // 2)
        low, high = max(best - reach, 0), min(best + reach, size)

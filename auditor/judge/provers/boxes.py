"""Bisection in Arb balls: a proof on the whole domain if that is a box, and otherwise on a box inside it."""

from contextlib import suppress
from fractions import Fraction

from auditor.logic.theorem import by_arb
from auditor.oracles.arb_oracle import holds_on
from auditor.oracles.facts import NoProof
from auditor.replay.exact_points import variables
from auditor.search.evidence import Evidence, Job
from auditor.search.spaces.points.recipe import PointRecipe

BOXES, MOST_VARIABLES = 3000, 4
# Where the premises leave a variable unbounded or exclude an end, the box stops at these distances.
REACH, MARGIN = Fraction(1000), Fraction(1, 1000)


def bisect_boxes(job: Job) -> Evidence | None:
    problem, free = job.problem, variables(job.problem)
    if not 1 <= len(free) <= MOST_VARIABLES or problem.families or any(each.axes for each in free):
        return None
    with suppress(NoProof):
        theorem = by_arb(problem, job.scaled(BOXES))
        return Evidence("boxes", "Proved by bisection in Arb balls on the whole domain.", theorem=theorem)
    recipe = PointRecipe(problem)
    box = [_inner(*recipe.interval(each, {})) for each in free]
    if all(low <= high for low, high in box) and holds_on(problem, box, job.scaled(BOXES)):
        sides = ", ".join(f"{each} in [{low}, {high}]" for each, (low, high) in zip(free, box, strict=True))
        return Evidence("boxes", f"Proved by bisection in Arb balls for {sides} only.")
    return None


def _inner(ends: list[Fraction | None], strict: list[bool]) -> list[Fraction]:
    low, high = ends
    below = min(high or Fraction(0), Fraction(0))
    start = below - REACH if low is None else low + MARGIN * strict[0]
    above = max(start, Fraction(0))
    return [start, above + REACH if high is None else high - MARGIN * strict[1]]

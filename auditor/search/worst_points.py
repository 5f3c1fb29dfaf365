"""The point at which a claim about numbers comes nearest to failing, by differential evolution in floats."""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from auditor.mdp.model import Floats
from auditor.numbers.arithmetic import FLOATS, YES
from auditor.replay.exact_points import examine_point
from auditor.replay.points import Point
from auditor.search.evidence import Evidence, Job, refuting
from auditor.search.evolution import evolved
from auditor.search.spaces.points.point_ladders import fits_a_file
from auditor.search.spaces.points.recipe import PointRecipe
from auditor.search.spaces.points.scales import DECADES, between, inner_end
from auditor.search.spaces.points.simplest import rounded_law
from auditor.terms.canonical import Term
from auditor.theory.conditions import Condition
from auditor.theory.problem import Problem

GENERATIONS, MEMBERS, ATOMS = 80, 80, 3
# How far each population reaches toward huge and tiny numbers.
REACHES = (DECADES, DECADES, DECADES, 20, 250)


def optimise_points(job: Job) -> Evidence | None:
    problem, recipe = job.problem, PointRecipe(job.problem)
    if not recipe.order or problem.spans or problem.families:
        return None
    size = sum(ATOMS if each.axes else 1 for each in recipe.order)
    generator = np.random.default_rng(job.seed("optimum"))
    decades = np.repeat(REACHES, MEMBERS)[:, None]

    def score(cube: Floats) -> Floats:
        return _closeness(problem, _mapped(problem, recipe, cube.reshape(-1, size), decades)).reshape(cube.shape[:2])

    cube, scores = evolved(score, generator.random((len(REACHES), MEMBERS, size)), job.scaled(GENERATIONS), generator)
    for population in np.flatnonzero(scores > 1e-13):
        found = _mapped(problem, recipe, cube[population, :1], REACHES[population])
        for case in filter(fits_a_file, map(recipe.settled, _rounded(recipe, found))):
            if (outcome := examine_point(problem, case)).violation:
                return refuting("worst points", case, outcome)
    return Evidence("worst points", f"The violation was optimised over {size} coordinates.")


def _mapped(problem: Problem, recipe: PointRecipe, cube: Floats, decades: Any) -> dict[str, Floats]:
    """From the unit cube to values within their bounds; shapes (case, coordinate) and (case, atom)."""
    values: dict[str, Floats] = {}
    for variable in recipe.order:
        share, cube = np.split(cube, [ATOMS if variable.axes else 1], axis=1)
        with np.errstate(all="ignore"):
            if variable.value.sort == "probability":
                weights = between(share, 0, None) + 1e-9
                value = weights / weights.sum(axis=1, keepdims=True)
            else:
                low, high = _ends(problem, recipe, variable, values, decades)
                value = between(share, low, high, decades)
        values[variable.value.name] = np.rint(value) if variable.sort == "integer" else value
    return values


def _ends(problem: Problem, recipe: PointRecipe, variable: Term, known: dict[str, Floats], decades: Any) -> list[Any]:
    point, ends = Point(FLOATS, {**known, **problem.constants}), list[Any]([None, None])
    for side, is_strict, bound in recipe.known_bounds(variable, known):
        tightest = (np.maximum, np.minimum)[side].reduce(point(bound), axis=1, keepdims=True)
        ends[side] = inner_end(ends[side], side, is_strict, tightest, decades)
    return ends


def _closeness(problem: Problem, values: dict[str, Floats]) -> Floats:
    """Above 0 where the claim fails; below -1 where a premise does, and the lower the more it does."""
    point, n_cases = Point(FLOATS, {**values, **problem.constants}), len(next(iter(values.values())))

    def excess(condition: Condition, usual: float) -> Floats:
        with np.errstate(all="ignore"):
            share = np.nan_to_num(point(condition.excess) / (point(condition.size) + 1e-300), nan=usual)
        return np.broadcast_to(np.where(point(condition.guard) == YES, share, -1).max(axis=1), n_cases)

    missed = sum((np.maximum(excess(each, 1) - 1e-12, 0) for each in problem.assumptions), np.zeros(n_cases))
    return np.where(missed > 0, -1 - missed, reduce(np.maximum, (excess(each, -1) for each in problem.conditions)))


def _rounded(recipe: PointRecipe, found: dict[str, Floats]) -> Iterator[dict[str, Any]]:
    for digits in (1, 2, 3, 6, 14) if all(np.isfinite(each).all() for each in found.values()) else ():
        values: dict[str, Any] = {}
        for variable in recipe.order:
            entries = tuple(Fraction(f"{each:.{digits}g}") for each in found[variable.value.name][0])
            entries = rounded_law(entries, 10**digits) if variable.value.sort == "probability" else entries
            values[variable.value.name] = entries if variable.axes else entries[0]
        yield values

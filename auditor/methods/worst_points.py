"""The point at which a claim about numbers comes nearest to failing, by differential evolution in floats."""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from auditor.deferring import Deferred
from auditor.mdp.model import Floats
from auditor.methods.evidence import Evidence, Job, refuting
from auditor.methods.search.points import PointRecipe
from auditor.methods.search.simplest import rounded_law
from auditor.numbers.arithmetic import FLOATS, YES
from auditor.replay.exact_points import examine_point
from auditor.replay.points import Point
from auditor.terms.canonical import Term
from auditor.theory.conditions import Condition
from auditor.theory.problem import Problem

optimize = Deferred("scipy.optimize")

GENERATIONS, POPULATION, ATOMS, DECADES = 60, 120, 3, 4
# The share of each coordinate that maps to its very end, where violations tend to lie.
MARGIN = 0.08


def optimise_points(job: Job) -> Evidence | None:
    problem, recipe = job.problem, PointRecipe(job.problem)
    if not recipe.order or problem.spans or problem.families:
        return None
    size = sum(ATOMS if each.axes else 1 for each in recipe.order)
    generator = np.random.default_rng(job.seed("optimum"))
    best = optimize.differential_evolution(
        lambda cube: -_closeness(problem, _mapped(problem, recipe, cube.T)),
        [(0, 1)] * size,
        init=generator.random((POPULATION, size)),
        maxiter=job.scaled(GENERATIONS),
        seed=generator,
        vectorized=True,
        updating="deferred",
        polish=False,
        tol=0,
    )
    found = _mapped(problem, recipe, best.x[None])
    for values in _rounded(recipe, found) if best.fun < -1e-13 else ():
        if (outcome := examine_point(problem, case := recipe.settled(values))).violation:
            return refuting("worst points", case, outcome)
    return Evidence("worst points", f"The violation was optimised over {size} coordinates.")


def _mapped(problem: Problem, recipe: PointRecipe, cube: Floats) -> dict[str, Floats]:
    """From the unit cube to values within their bounds; shapes (case, coordinate) and (case, atom)."""
    values: dict[str, Floats] = {}
    for variable in recipe.order:
        share, cube = np.split(cube, [ATOMS if variable.axes else 1], axis=1)
        with np.errstate(all="ignore"):
            values[variable.value.name] = _between(share, _ends(problem, recipe, variable, values), variable)
    return values


def _ends(problem: Problem, recipe: PointRecipe, variable: Term, known: dict[str, Floats]) -> list[Any]:
    point, ends = Point(FLOATS, {**known, **problem.constants}), list[Any]([None, None])
    for side, is_strict, bound in recipe.known_bounds(variable, known):
        inner = (np.maximum, np.minimum)[side]
        end = inner.reduce(point(bound), axis=1, keepdims=True)
        end = end + (1 - 2 * side) * is_strict * 1e-6 * np.maximum(abs(end), 1e-3)
        ends[side] = end if ends[side] is None else inner(ends[side], end)
    return ends


def _between(share: Floats, ends: list[Any], variable: Term) -> Any:
    low, high = ends
    share = np.clip((share - MARGIN) / (1 - 2 * MARGIN), 0, 1)
    spread = 10 ** (DECADES * (2 * share - 1)) * (share > 0)
    if variable.value.sort == "probability":
        return (spread + 1e-9) / (spread + 1e-9).sum(axis=1, keepdims=True)
    if low is not None and high is not None:
        value = low + (high - low) * share**3 / (share**3 + (1 - share) ** 3)
    elif low is None and high is None:
        value = np.sinh(8 * (2 * share - 1)) / 10
    else:
        value = low + spread if high is None else high - spread
    return np.rint(value) if variable.sort == "integer" else value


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

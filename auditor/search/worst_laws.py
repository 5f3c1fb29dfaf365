"""The worst law on a fixed support, by a sequence of linear programs in its weights.

A solver shows false violations near 1e-8, so its answers are only candidates, to be rounded and replayed.
"""

import numpy as np

from auditor.mdp.draws import seeded
from auditor.mdp.model import Floats
from auditor.numbers.arithmetic import FLOATS
from auditor.replay.exact_points import examine_point, variables
from auditor.replay.points import Point
from auditor.replay.witness import PointCase
from auditor.search.evidence import Evidence, Job, refuting
from auditor.search.spaces.points.recipe import PointRecipe
from auditor.search.spaces.points.simplest import rounded_law
from auditor.terms.canonical import TRUE, Term
from auditor.theory.problem import Problem

SUPPORTS, RADII, NUDGE = 8, (1, 0.5, 0.25, 0.1, 0.03), 1e-7


def optimise_laws(job: Job) -> Evidence | None:
    problem = job.problem
    laws = [each.value.name for each in variables(problem) if each.value.sort == "probability"]
    if not laws or problem.families or any(each.spans for each in problem.conditions):
        return None
    recipe, count = PointRecipe(problem, most_atoms=6), job.scaled(SUPPORTS)
    for number in range(count):
        excess = problem.conditions[number % len(problem.conditions)].excess
        case, law = recipe(seeded(job.seed("laws", number))), laws[number % len(laws)]
        weights = np.array(case.values[law], dtype=float)
        for radius in RADII:
            weights = _improved(problem, case, law, excess, weights, radius)
            for grain in (12, 1000):
                candidate = PointCase({**case.values, law: rounded_law(weights, grain)})
                if (outcome := examine_point(problem, candidate)).violation:
                    return refuting("worst laws", candidate, outcome)
    return Evidence("worst laws", f"The weights on {count} supports were optimised by linear programs.")


def _improved(problem: Problem, case: PointCase, law: str, excess: Term, weights: Floats, radius: float) -> Floats:
    import cvxpy as cp  # it takes a second to import, and most claims have no law

    nudged = np.vstack([weights, weights + NUDGE * np.eye(len(weights))])
    point = Point(FLOATS, {**case.values, **problem.constants, law: nudged})
    change = cp.Variable(len(weights))

    def linearised(term: Term) -> cp.Expression:
        values = np.nan_to_num(np.broadcast_to(point(term), nudged.shape))
        values = values / max(np.abs(values).max(), 1e-300)
        return values[0] + (values[1:] - values[0]).T / NUDGE @ change

    constraints = [cp.sum(change) == 0, weights + change >= 0, cp.abs(change) <= radius]
    for premise in (each for each in problem.assumptions if each.guard is TRUE):
        gap = linearised(premise.left - premise.right)
        constraints.append(gap == 0 if premise.comparison == "eq" else gap <= 0)
    cp.Problem(cp.Maximize(cp.sum(linearised(excess))), constraints).solve(solver=cp.HIGHS)
    return weights if change.value is None else np.maximum(weights + change.value, 0)

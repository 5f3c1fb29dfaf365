"""Asking z3: a proof, or a refutation if the point that it offers instead replays exactly."""

from collections.abc import Mapping
from fractions import Fraction

from auditor.logic.theorem import by_z3
from auditor.oracles.facts import NoProof
from auditor.replay.exact_points import examine_point, variables
from auditor.replay.witness import PointCase
from auditor.search.evidence import Evidence, Job, refuting
from auditor.terms.canonical import Term
from auditor.theory.problem import Problem


def ask_solver(job: Job) -> Evidence | None:
    try:
        return Evidence("z3", "Proved by z3 on the whole domain.", theorem=by_z3(job.problem, job.budget.scale))
    except NoProof as failure:
        return _try_point(job.problem, failure.suspect)


def _try_point(problem: Problem, point: Mapping[Term, Fraction]) -> Evidence | None:
    if not point or any(each not in point for each in variables(problem)):
        return None
    for grain in (1, 10, 1000, 10**12):
        values = {
            each.value.name: point[each].limit_denominator(1 if each.value.sort == "integer" else grain)
            for each in variables(problem)
        }
        if (outcome := examine_point(problem, case := PointCase(values))).violation:
            return refuting("z3", case, outcome)
    return None

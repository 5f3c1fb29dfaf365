"""Asking z3: a proof, or a refutation if the point that it offers instead replays exactly."""

from collections.abc import Mapping
from fractions import Fraction

from auditor.logic.theorem import by_z3
from auditor.notes import note
from auditor.oracles.facts import NoProof
from auditor.replay.exact_points import examine_point, variables
from auditor.replay.witness import PointCase
from auditor.search.evidence import Evidence, Job, refuting
from auditor.terms.canonical import Term
from auditor.theory.problem import Problem

# z3's point is rounded to denominators up to each of these in turn, so that a simple counterexample comes first.
DENOMINATORS = (1, 10, 1000, 10**12)


def ask_solver(job: Job) -> Evidence | None:
    try:
        return Evidence(notes=[note("proved.by-z3")], theorem=by_z3(job.problem, job.budget.scale))
    except NoProof as failure:
        return _refutation_near(job.problem, failure.suspect)


def _refutation_near(problem: Problem, point: Mapping[Term, Fraction]) -> Evidence | None:
    unknowns = variables(problem)
    if not point or any(unknown not in point for unknown in unknowns):
        return None
    for largest in DENOMINATORS:
        values = {
            unknown.value.name: point[unknown].limit_denominator(1 if unknown.value.sort == "integer" else largest)
            for unknown in unknowns
        }
        case = PointCase(values)
        outcome = examine_point(problem, case)
        if outcome.violation:
            return refuting(case, outcome)
    return None

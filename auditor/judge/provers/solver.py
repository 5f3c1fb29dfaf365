"""Asking z3 for a counterexample. The point that it offers counts only if it replays exactly."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

import z3

from auditor.logic import smt_oracle
from auditor.logic.formulas import Formula
from auditor.logic.goals import goal_of
from auditor.logic.z3_calls import ask
from auditor.replay.exact_points import examine_point, variables
from auditor.replay.witness import PointCase
from auditor.search.evidence import Evidence, Job, refuting
from auditor.tactics.laws import defining, laws_of
from auditor.tactics.matching import parts
from auditor.terms.canonical import Term
from auditor.terms.operators import Declined
from auditor.theory.problem import Problem

# z3's point is rounded to denominators up to each of these in turn, so that a simple counterexample comes first.
DENOMINATORS = (1, 10, 1000, 10**12)
STEPS = 250_000
MOST_SECONDS = 5
# An irrational coordinate is rounded to so many digits.
DIGITS = 12


def ask_solver(job: Job) -> Evidence | None:
    """Refute a claim about single numbers at a point that z3 offers."""
    problem, unknowns = job.problem, variables(job.problem)
    if not unknowns or problem.spans or problem.families or any(unknown.axes for unknown in unknowns):
        return None
    try:
        goal = goal_of(problem)
    except Declined:
        return None
    failure = [*goal.hypotheses, ~(goal.defined & goal.conclusion)]
    numbers = [goal.meaning(unknown) for unknown in unknowns]
    # z3 either multiplies or knows integers, so it is asked in both ways.
    for multiplying in (True, False):
        point = _offered([*failure, *_laws(failure)], numbers, multiplying, job.budget.scale)
        if point and (refutation := _refutation_near(problem, dict(zip(unknowns, point, strict=True)))):
            return refutation
    return None


def _laws(statements: list[Formula]) -> Iterator[Formula]:
    """Give the simplest facts about each function that the statements mention, which z3 would take for any number."""
    for part in dict.fromkeys(part for statement in statements for part in parts(statement)):
        if part.op != "product":
            yield from (law.conclusion for law in defining(part) or laws_of(part))


def _offered(statements: list[Formula], numbers: list[Formula], multiplying: bool, scale: int) -> list[Fraction]:
    """Give values of the numbers at which z3 takes the statements for true, or no values if it finds none."""
    # z3 is not told that the numbers are at least 0. Those statements only give it names for them.
    solver, assertions = smt_oracle.question([*statements, *(number >= 0 for number in numbers)], multiplying)
    asserted, naming = list(assertions)[: len(statements)], list(assertions)[len(statements) :]
    solver.add(asserted)
    answer = ask(solver, STEPS * scale, MOST_SECONDS * scale)
    if answer is None or answer != z3.sat:
        return []
    return [_rational(solver.model().eval(named.arg(0), model_completion=True)) for named in naming]


def _rational(value: z3.ExprRef) -> Fraction:
    return Fraction((value.approx(DIGITS) if z3.is_algebraic_value(value) else value).as_string())


def _refutation_near(problem: Problem, point: Mapping[Term, Fraction]) -> Evidence | None:
    for largest in DENOMINATORS:
        values = {
            unknown.value.name: value.limit_denominator(1 if unknown.value.sort == "integer" else largest)
            for unknown, value in point.items()
        }
        case = PointCase(values)
        outcome = examine_point(problem, case)
        if outcome.violation:
            return refuting(case, outcome)
    return None

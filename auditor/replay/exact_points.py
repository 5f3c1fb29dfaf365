"""Deciding a statement about numbers at one point."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction

from auditor.errors import InputError
from auditor.numbers.arithmetic import BALLS, SYMBOLS, Arithmetic, finer
from auditor.replay.outcome import Outcome, Sheet, survey, unmet
from auditor.replay.points import LONGEST_SERIES, Point
from auditor.replay.witness import PointCase
from auditor.terms.axes import Axis
from auditor.terms.canonical import LAW, Term
from auditor.theory.conditions import Condition
from auditor.theory.problem import Problem


def variables(problem: Problem) -> list[Term]:
    """What a point gives a value to."""
    sampled = [LAW] if problem.kind == "concentration" and LAW not in problem.inputs else []
    return [each for each in (*problem.inputs, *sampled) if not each.axes & Axis.EPISODE]


def examine_point(problem: Problem, case: PointCase) -> Outcome:
    outcome = _examine(BALLS, problem, case)
    if outcome.tied:
        with finer():
            outcome = _examine(BALLS, problem, case)
    outcome = _examine(SYMBOLS, problem, case) if outcome.status == "undecided" else outcome
    if outcome.status == "undecided" and any(each.op == "series" for each in problem.subterms):
        return replace(outcome, detail=f"{outcome.detail}, or a range is past the limit of {LONGEST_SERIES:,} terms")
    return outcome


def is_too_close(problem: Problem, case: PointCase, condition: Condition) -> bool:
    """Whether sides that the balls cannot tell apart are not plainly equal either."""
    return condition in _examine(SYMBOLS, problem, case).tied


def evaluator(arithmetic: Arithmetic, problem: Problem, case: PointCase) -> Point:
    return Point(arithmetic, {**case.values, **problem.constants})


def unmet_premise(arithmetic: Arithmetic, problem: Problem, case: PointCase) -> Outcome | None:
    """A point at which a premise is undefined does not meet it."""
    missed = unmet(_sheets(evaluator(arithmetic, problem, case), problem.assumptions), "the premise")
    if missed and missed.status == "undecided" and arithmetic is SYMBOLS:
        return Outcome("outside", missed.detail)
    return missed


def check_point(problem: Problem, case: PointCase) -> None:
    """Refuse a point that lacks a variable, or gives one a value of the wrong sort."""
    lengths = set()
    for variable in variables(problem):
        name, sort = variable.value.name, variable.value.sort
        value = case.values.get(name)
        if value is None or isinstance(value, tuple) != bool(variable.axes):
            raise InputError(f"{name} needs {'a list of numbers' if variable.axes else 'a number'}")
        entries: tuple[Fraction, ...] = value if isinstance(value, tuple) else (value,)
        lengths |= {len(entries)} if variable.axes else set()
        if sort == "integer" and any(entry.denominator != 1 for entry in entries):
            raise InputError(f"{name} must be a whole number")
        if sort == "probability" and (sum(entries) != 1 or min(entries) < 0):
            raise InputError(f"{name} is not a probability distribution")
    if len(lengths) > 1 or 0 in lengths:
        raise InputError("every list needs one entry for each atom")
    for name in case.values.keys() - {variable.value.name for variable in variables(problem)}:
        raise InputError(f"the claim has no variable {name}")


def _examine(arithmetic: Arithmetic, problem: Problem, case: PointCase) -> Outcome:
    sheets = _sheets(evaluator(arithmetic, problem, case), problem.conditions)
    return unmet_premise(arithmetic, problem, case) or survey(arithmetic, sheets)


def _sheets(point: Point, conditions: Iterable[Condition]) -> Iterator[Sheet]:
    for each in conditions:
        yield Sheet(each, point, (lambda index: f"atom {index[1]}") if each.violated.axes else lambda index: "")

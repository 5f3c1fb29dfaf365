"""Bisection in Arb balls, which shows that a claim holds on a box. That is a remark, and gives no theorem."""

from fractions import Fraction
from functools import reduce

import numpy as np
from flint import arb, fmpq

from auditor.notes import note
from auditor.numbers.arithmetic import BALLS, NO, Array
from auditor.replay.exact_points import variables
from auditor.replay.points import Point
from auditor.search.evidence import Evidence, Job
from auditor.search.spaces.points.interval import Interval
from auditor.search.spaces.points.numbers import Numbers
from auditor.terms.canonical import ENDLESS, Term
from auditor.theory.conditions import all_of
from auditor.theory.problem import Problem

BOXES = 3000
MOST_VARIABLES = 4
# Where the premises leave a variable unbounded, the box reaches this far.
REACH = Fraction(1000)
# Where they exclude an end, it stops this far short of it.
MARGIN = Fraction(1, 1000)


def bisect_boxes(job: Job) -> Evidence | None:
    """Say on which box a claim about a few single numbers holds, if bisection shows that."""
    problem, unknowns = job.problem, variables(job.problem)
    if not 1 <= len(unknowns) <= MOST_VARIABLES or problem.families or any(unknown.axes for unknown in unknowns):
        return None
    numbers = Numbers(problem)
    box = [_closed_part(numbers.interval(unknown, {})) for unknown in unknowns]
    if not (all(low <= high for low, high in box) and _holds_on(problem, box, job.scaled(BOXES))):
        return None
    sides = ", ".join(f"{unknown} in [{low}, {high}]" for unknown, (low, high) in zip(unknowns, box, strict=True))
    return Evidence(notes=[note("holds-on-a-box", sides=sides)])


def _closed_part(interval: Interval) -> list[Fraction]:
    """Give a closed and bounded interval inside one that may be open or have no end."""
    low, high = interval.low, interval.high
    if low is None:
        low = min(high or Fraction(0), Fraction(0)) - REACH
    elif interval.excludes_low:
        low += MARGIN
    if high is None:
        high = max(low, Fraction(0)) + REACH
    elif interval.excludes_high:
        high -= MARGIN
    return [low, high]


def _holds_on(problem: Problem, box: list[list[Fraction]], budget: int) -> bool:
    """Whether bisection finds no room for a counterexample in a box, which has the two ends of each variable.

    ``budget`` counts the boxes that may be looked at.
    """
    unknowns = variables(problem)
    if problem.spans or any(term.axes or term is ENDLESS for term in problem.subterms):
        return False
    failure = reduce(Term.__or__, (condition.violated for condition in problem.conditions))
    counterexample = all_of(~premise.violated for premise in problem.assumptions) & failure
    boxes, side = BALLS.lift([box]), 0  # shape (box, variable, end)
    while len(boxes):
        budget -= len(boxes)
        if budget < 0:
            return False
        with BALLS.context():
            balls = {unknown.value.name: _balls(boxes[:, place]) for place, unknown in enumerate(unknowns)}
        possible = Point(BALLS, {**balls, **problem.constants})(counterexample)[:, 0] != NO
        boxes = _halves(boxes[np.broadcast_to(possible, len(boxes))], side)
        side = (side + 1) % len(unknowns)
    return True


def _balls(ends: Array) -> Array:
    return np.array([[arb(low).union(arb(high))] for low, high in ends], dtype=object)


def _halves(boxes: Array, side: int) -> Array:
    lower, upper = boxes.copy(), boxes.copy()
    lower[:, side, 1] = upper[:, side, 0] = boxes[:, side].sum(axis=1) * fmpq(1, 2)
    return np.concatenate([lower, upper])

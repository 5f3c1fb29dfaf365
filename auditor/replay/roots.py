"""Irrational numbers that a premise defines, such as t in t**2 == log(m).

A point lists such a number to a few digits. It stands for an exact solution that near, which is enclosed in a ball.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from flint import arb, ctx

from auditor.numbers.arithmetic import BALLS, YES
from auditor.replay.points import Point
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.canonical import ENDLESS, TRUE, Term
from auditor.terms.operators import ROUNDING
from auditor.theory.conditions import Condition
from auditor.theory.problem import Problem

# A point lists this many digits, and the solution may differ from it by this share.
LISTED_DIGITS, NEAR = 12, 1e-9
SECANT_STEPS = 20


class Definition(NamedTuple):
    """An equation among the premises, and the real number for which it is solved."""

    premise: Condition
    number: Term

    @property
    def name(self) -> str:
        return str(self.number.value.name)

    @property
    def residual(self) -> Term:
        return self.premise.left - self.premise.right

    @property
    def formula(self) -> Term | None:
        """The other side, if the number stands alone on one."""
        sides = self.premise.left, self.premise.right
        for own, other in (sides, sides[::-1]):
            if own is self.number and own not in canonical.free_inputs(other):
                return other
        return None


@lru_cache(maxsize=64)
def definitions(problem: Problem) -> list[Definition]:
    """In an order in which no equation reads the number of a later one."""
    equations = [
        premise
        for premise in problem.assumptions
        if premise.comparison == "eq" and premise.guard is TRUE and premise.holds.axes == Axis.NONE
    ]
    reals = [each for each in problem.inputs if each.sort == "real" and not each.axes]
    found: list[Definition] = []
    while True:
        readers = {number: [e for e in equations if number in canonical.free_inputs(e.holds)] for number in reals}
        options = [Definition(read_by[0], number) for number, read_by in readers.items() if len(read_by) == 1]
        if not (options := list(filter(_is_continuous, options))):
            return found[::-1]
        found.append(min(options, key=lambda option: (option.formula is None, _n_bounds(problem, option.number))))
        equations.remove(found[-1].premise)


def enclosed(problem: Problem, given: Mapping[str, Any]) -> dict[Definition, Any]:
    """For each equation that the point only nearly meets, a ball that surely holds a solution."""
    values, roots = dict(given), {}
    with BALLS.context():
        for definition in definitions(problem):
            is_met = Point(BALLS, values)(definition.premise.holds).item() == YES
            if not is_met and (ball := _solution(definition, values)) is not None:
                values[definition.name] = roots[definition] = ball
    return roots


@lru_cache(maxsize=64)
def with_formulas(problem: Problem, roots: tuple[Definition, ...]) -> Problem:
    """With its formula in place of each of these numbers that has one, for arithmetic that is exact on formulas."""
    for definition in reversed(roots):
        if (formula := definition.formula) is not None:
            replacement = {definition.number: formula}
            allowance = problem.allowance and canonical.substitute(problem.allowance, replacement)
            understood = tuple(premise.substitute(replacement) for premise in problem.understood)
            problem = replace(problem.substitute(replacement), allowance=allowance, understood=understood)
    return problem


def _n_bounds(problem: Problem, number: Term) -> int:
    return sum(number in (premise.left, premise.right) for premise in problem.assumptions)


def _is_continuous(definition: Definition) -> bool:
    """On any ball over which it is finite. A `where` is finite only if its condition is the same all over the ball."""
    reading = (t for t in canonical.walk(definition.residual) if definition.number in canonical.free_inputs(t))
    return not any(term.op in ROUNDING or (term.op == "series" and term.args[3] is ENDLESS) for term in reading)


def _solution(definition: Definition, values: Mapping[str, Any]) -> Any:
    listed = arb(BALLS.lift(values[definition.name]).item())
    nearby = listed + abs(listed) * arb(0, NEAR)
    if (formula := definition.formula) is not None:
        value = Point(BALLS, values)(formula).item()
        return value if isinstance(value, arb) and value.is_finite() and nearby.contains(value) else None

    def residual(at: arb) -> Any:
        return Point(BALLS, {**values, definition.name: at})(definition.residual).item()

    if not _has_a_zero(residual, nearby):
        return None
    estimate = _by_secants(residual, nearby.lower(), nearby.upper())
    narrow = (estimate + abs(estimate) * arb(0, arb(2) ** -bits) for bits in (ctx.prec - 24, ctx.prec // 2))
    return next((ball for ball in narrow if nearby.contains(ball) and _has_a_zero(residual, ball)), nearby)


def _has_a_zero(function: Callable[[arb], Any], ball: arb) -> bool:
    """By the intermediate value theorem, between two points that lie inside the ball."""
    one, other = ((ball.mid() + side * ball.rad() / 2).mid() for side in (-1, 1))
    is_inside = ball.contains(one) and ball.contains(other)
    return bool(is_inside and function(one) * function(other) < 0 and arb(function(ball)).is_finite())


def _by_secants(function: Callable[[arb], Any], before: arb, estimate: arb) -> arb:
    """Only an estimate, which is checked afterwards."""
    height_before = function(before)
    for _ in range(SECANT_STEPS):
        height = function(estimate)
        if not (height > 0 or height < 0):
            break
        if not (step := height * (estimate - before) / (height - height_before)).is_finite():
            break
        before, height_before, estimate = estimate, height, (estimate - step).mid()
    return estimate

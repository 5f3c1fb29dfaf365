"""Irrational numbers that a premise defines, such as t in t**2 == log(m).

A point lists such a number to a few digits. It stands for an exact solution that near, which is enclosed in a ball.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from flint import arb, ctx

from auditor.numbers import balls
from auditor.numbers.arithmetic import BALLS, YES
from auditor.numbers.balls import Ball
from auditor.replay.points import Point
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.canonical import ENDLESS, TRUE, Term
from auditor.terms.operators import ROUNDING
from auditor.theory.conditions import Condition
from auditor.theory.problem import Problem

LISTED_DIGITS = 12
# The solution may differ from the listed number by this share.
NEAR = 1e-9
SECANT_STEPS = 20
# The narrowest ball that is tried around an estimate leaves out so many of its bits.
SPARE_BITS = 24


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
    """The premises that define a number, in an order in which no equation reads the number of a later one."""
    equations = [
        premise
        for premise in problem.assumptions
        if premise.comparison == "eq" and premise.guard is TRUE and premise.holds.axes == Axis.NONE
    ]
    found: list[Definition] = []
    while options := _solvable_last(problem, equations):
        chosen = min(options, key=lambda option: (option.formula is None, _n_bounds(problem, option.number)))
        found.insert(0, chosen)
        equations.remove(chosen.premise)
    return found


def _solvable_last(problem: Problem, equations: list[Condition]) -> list[Definition]:
    """Each real number that only one of these equations reads, and reads continuously."""
    options = []
    for number in problem.inputs:
        readers = [equation for equation in equations if number in canonical.free_inputs(equation.holds)]
        if number.sort == "real" and not number.axes and len(readers) == 1:
            options.append(Definition(readers[0], number))
    return list(filter(_is_continuous, options))


def enclosed(problem: Problem, given: Mapping[str, Any]) -> dict[Definition, Any]:
    """For each equation that the point only nearly meets, a ball that surely holds a solution."""
    values, roots = dict(given), {}
    with BALLS.context():
        for definition in definitions(problem):
            if Point(BALLS, values)(definition.premise.holds).item() == YES:
                continue
            ball = _solution(definition, values)
            if ball is not None:
                values[definition.name] = roots[definition] = ball
    return roots


@lru_cache(maxsize=64)
def with_formulas(problem: Problem, roots: tuple[Definition, ...]) -> Problem:
    """The problem with its formula in place of each of these numbers that has one, so that symbols can decide it."""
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
    """Whether the residual is continuous on any ball over which it is finite.

    A `where` is, since it is finite only if its condition is the same all over the ball.
    """
    parts = canonical.walk(definition.residual)
    reading = (part for part in parts if definition.number in canonical.free_inputs(part))
    return not any(part.op in ROUNDING or (part.op == "series" and part.args[3] is ENDLESS) for part in reading)


def _solution(definition: Definition, values: Mapping[str, Any]) -> arb | None:
    """A narrow ball that surely holds a solution near the listed number, if one is found."""
    listed = arb(balls.lift(values[definition.name]))
    nearby = listed + abs(listed) * arb(0, NEAR)
    formula, residual = definition.formula, definition.residual
    if formula is not None:
        value = Point(BALLS, values)(formula).item()
        return value if isinstance(value, arb) and value.is_finite() and nearby.contains(value) else None

    def height(at: arb) -> Ball:
        return Point(BALLS, {**values, definition.name: at})(residual).item()

    if not _has_a_zero(height, nearby):
        return None
    estimate = _by_secants(height, nearby.lower(), nearby.upper())
    for bits in (ctx.prec - SPARE_BITS, ctx.prec // 2):
        narrow = estimate + abs(estimate) * arb(0, arb(2) ** -bits)
        if nearby.contains(narrow) and _has_a_zero(height, narrow):
            return narrow
    return nearby


def _has_a_zero(function: Callable[[arb], Ball], ball: arb) -> bool:
    """Whether the intermediate value theorem shows a zero between two points that lie inside the ball."""
    one, other = ((ball.mid() + side * ball.rad() / 2).mid() for side in (-1, 1))
    is_inside = ball.contains(one) and ball.contains(other)
    return bool(is_inside and function(one) * function(other) < 0 and balls.is_finite(function(ball)))


def _by_secants(function: Callable[[arb], Ball], before: arb, estimate: arb) -> arb:
    """An estimate of a zero by the secant method. It is checked afterwards."""
    height_before = function(before)
    for _ in range(SECANT_STEPS):
        height = function(estimate)
        if not balls.has_a_sign(height):
            break
        step = height * (estimate - before) / (height - height_before)
        if not step.is_finite():
            break
        before, height_before, estimate = estimate, height, (estimate - step).mid()
    return estimate

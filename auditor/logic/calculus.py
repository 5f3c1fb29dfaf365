"""Derivatives of formulas, for the rule `mean_value`."""

import math
from collections.abc import Callable, Iterator

from auditor.logic.formulas import ONE, Formula, apply, conjunction, lift, summands
from auditor.terms.operators import Declined

_SLOPES: dict[str, Callable[[Formula], Formula]] = {
    "inv": lambda inner: -(apply("inv", inner) ** 2),
    "exp": lambda inner: apply("exp", inner),
    "log": lambda inner: 1 / inner,
    "sqrt": lambda inner: 1 / (2 * apply("sqrt", inner)),
}
"""The derivative of each function that has one, at its operand."""


def derivative(number: Formula, unknown: Formula) -> Formula:
    """The derivative in a variable, wherever `is_smooth` holds. Raises `Declined` at any other operator."""
    if unknown not in number.free:
        return lift(0)
    if number is unknown:
        return ONE
    total = lift(0)
    if number.op == "polynomial":
        for monomial, coefficient in summands(number):
            total += derivative(monomial, unknown) * coefficient
        return total
    if number.op == "product":
        for place, factor in enumerate(number.args):
            others = [*number.args[:place], *number.args[place + 1 :]]
            total += derivative(factor, unknown) * math.prod(others, start=ONE)
        return total
    if number.op not in _SLOPES:
        raise Declined(f"the derivative of {number.op}")
    (inner,) = number.args
    return _SLOPES[number.op](inner) * derivative(inner, unknown)


def is_smooth(number: Formula, unknown: Formula) -> Formula:
    """That no divisor that changes with the variable is 0, and that each such logarithm or root is of a number > 0."""
    return conjunction(_domains(number, unknown, roots_at_zero=False))


def is_continuous(number: Formula, unknown: Formula) -> Formula:
    """As `is_smooth`, but a root may be of 0. On an interval where this holds, the number is continuous."""
    return conjunction(_domains(number, unknown, roots_at_zero=True))


def _domains(number: Formula, unknown: Formula, *, roots_at_zero: bool) -> Iterator[Formula]:
    if unknown not in number.free:
        return
    for arg in number.args:
        yield from _domains(arg, unknown, roots_at_zero=roots_at_zero)
    if number.op == "inv":
        yield ~number.args[0].equals(0)
    elif number.op == "sqrt" and roots_at_zero:
        yield number.args[0] >= 0
    elif number.op in ("sqrt", "log"):
        yield number.args[0] > 0

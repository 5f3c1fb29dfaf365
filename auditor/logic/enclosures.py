"""The oracle of the rule `enclose`: Arb computes a ball around a number that has no variables."""

import math
from collections.abc import Callable
from fractions import Fraction

from flint import arb, fmpq

from auditor.logic.formulas import Formula, summands
from auditor.numbers.arithmetic import BALLS

DENOMINATOR = 10**9
"""The ends of an enclosure are rounded outwards to fractions with this denominator."""
LARGEST_NUMERATOR = DENOMINATOR**4

_OPERATIONS: dict[str, Callable[..., arb]] = {
    "product": lambda *balls: math.prod(balls, start=arb(1)),
    "pi": lambda: arb.pi(),
    "inv": lambda ball: 1 / ball,
    "exp": lambda ball: ball.exp(),
    "log": lambda ball: ball.log(),
    "sqrt": lambda ball: ball.sqrt(),
}


def enclosure(number: Formula) -> tuple[Fraction, Fraction] | None:
    """Two rationals around a number, or None if Arb cannot compute it."""
    with BALLS.context():
        scaled = _ball(number) * DENOMINATOR
        if not abs(scaled) < LARGEST_NUMERATOR:  # a comparison of balls is true only if it is certain
            return None
        low, high = scaled.lower().floor(), scaled.upper().ceil()
        return Fraction(int(low.unique_fmpz()), DENOMINATOR), Fraction(int(high.unique_fmpz()), DENOMINATOR)


def _ball(number: Formula) -> arb:
    """A ball that contains the number. It is unbounded at an unknown operator, and outside an operator's domain."""
    if number.op == "polynomial":
        total = arb(0)
        for monomial, coefficient in summands(number):
            total += _ball(monomial) * fmpq(coefficient.numerator, coefficient.denominator)
        return total
    if number.op in _OPERATIONS:
        return _OPERATIONS[number.op](*map(_ball, number.args))
    return arb("nan")

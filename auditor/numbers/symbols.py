"""Functions of single sympy numbers, which keep their logarithms and roots. Balls decide every sign that is not 0.

A value that is undefined, or would take sympy too long, is NaN.
"""

import math
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from flint import arb, fmpq

from auditor.deferring import Deferred
from auditor.numbers import balls
from auditor.numbers.balls import MOST_EXACT_BITS, Ball

sympy = Deferred("sympy")

Symbolic: TypeAlias = Any

LARGEST_EXACT_POWER = 4096
# sympy factors a number to take its root.
MOST_FACTORED_BITS = 1000
# It also works exp(x) out, with as many bits as x has before the point.
LARGEST_EXPONENT = 2**1000
# The logarithm of a rational with a smaller numerator and denominator is written in those of primes, which can cancel.
LARGEST_FACTORED = 2**64


def lift(value: Any) -> Symbolic:
    """A rational as a sympy number. A ball or an infinity has none."""
    if isinstance(value, arb) or value in (math.inf, -math.inf):
        return sympy.nan
    if isinstance(value, fmpq):
        return sympy.Rational(int(value.p), int(value.q))
    return sympy.Rational(Fraction(value))


@lru_cache(maxsize=50_000)
def enclose(value: Symbolic) -> Ball:
    """A rational or a ball that contains the number."""
    if value.is_Rational:
        return fmpq(value.p, value.q)
    if value is sympy.E:
        return arb(1).exp()
    if value is sympy.pi:
        return arb.pi()
    operands = [enclose(operand) for operand in value.args]
    if value.is_Add:
        return sum(operands)
    if value.is_Mul:
        return math.prod(operands)
    if value.is_Pow:
        return balls.power(*operands)
    if isinstance(value, sympy.log):
        return balls.log(*operands)
    if isinstance(value, sympy.exp):
        return balls.exp(*operands)
    return balls.UNDEFINED


def sign(value: Symbolic) -> int | None:
    """1, 0 or -1, or None if that is not known."""
    ball = enclose(value)
    if balls.has_a_sign(ball):
        return 1 if ball > 0 else -1
    if ball == 0 or sympy.expand(value) == 0:
        return 0
    return None


def inverse(value: Symbolic) -> Symbolic:
    return 1 / value if sign(value) in (1, -1) else sympy.nan


def sqrt(value: Symbolic) -> Symbolic:
    return power(value, sympy.S.Half)


def log(value: Symbolic) -> Symbolic:
    if sign(value) != 1:
        return sympy.nan
    if value.is_Rational and max(value.p, value.q) < LARGEST_FACTORED:
        return sum((count * sympy.log(prime) for prime, count in sympy.factorrat(value).items()), sympy.S.Zero)
    return sympy.log(value)


def exp(value: Symbolic) -> Symbolic:
    return sympy.exp(value) if abs(enclose(value)) < LARGEST_EXPONENT else sympy.nan


def times_pi(value: Symbolic) -> Symbolic:
    return sympy.pi * value


def power(base: Symbolic, exponent: Symbolic) -> Symbolic:
    if not (exponent.is_Rational and abs(exponent) <= LARGEST_EXACT_POWER):
        return sympy.nan
    base_sign = sign(base)
    if base_sign is None or (base_sign == 0 and exponent < 0) or (base_sign < 0 and not exponent.is_Integer):
        return sympy.nan
    bits = max(((part.p * part.q).bit_length() for part in base.atoms(sympy.Rational)), default=0)
    is_too_long = abs(exponent) * bits > MOST_EXACT_BITS
    is_hard_to_factor = exponent.q > 1 and bits * max(abs(exponent.p), exponent.q - 1) > MOST_FACTORED_BITS
    return sympy.nan if is_too_long or is_hard_to_factor else base**exponent


def floor(value: Symbolic) -> Symbolic:
    return lift(balls.floor(enclose(value)))


def floor_log2(value: Symbolic) -> Symbolic:
    return lift(balls.floor_log2(enclose(value)))


def absolute(value: Symbolic) -> Symbolic:
    return maximum(value, -value)


def minimum(left: Symbolic, right: Symbolic) -> Symbolic:
    return _in_order(left, right)[0]


def maximum(left: Symbolic, right: Symbolic) -> Symbolic:
    return _in_order(left, right)[1]


def _in_order(left: Symbolic, right: Symbolic) -> tuple[Symbolic, Symbolic]:
    difference = sign(left - right)
    if difference is None:
        return sympy.nan, sympy.nan
    return (left, right) if difference <= 0 else (right, left)

"""Functions of single exact numbers. Such a number is a rational, or an Arb ball that is sure to contain its value.

A comparison of balls is true only if it holds for all their members. So ``not x <= y`` does not mean ``x > y``, and
``x != y`` is not the denial of ``x == y``. Every comparison with `UNDEFINED` is false.
"""

import math
import sys
from typing import Any, TypeAlias

from flint import arb, fmpq

Ball: TypeAlias = Any
"""An `fmpq` or an `arb`."""

ZERO, ONE = fmpq(0), fmpq(1)
UNDEFINED = arb("nan")
ZERO_TO_ONE = arb("0.5 +/- 0.5")
MINUS_ONE_TO_ONE = arb(0, 1)

# A power or a floor that would have more bits than this is kept as a ball.
MOST_EXACT_BITS = 2**17


def lift(value: Any) -> Ball:
    """An integer or a fraction as a rational, and a float as a ball."""
    if type(value) is int:  # the indices of a long sum, which are most of the work
        return fmpq(value)
    if isinstance(value, arb | float):
        return arb(value)
    return fmpq(value.numerator, value.denominator)


def is_finite(value: Ball) -> bool:
    return bool(arb(value).is_finite())


def is_zero(value: Ball) -> bool:
    """Whether it is surely 0."""
    return bool(value == 0)


def has_a_sign(value: Ball) -> bool:
    """Whether it is surely above 0, or surely below."""
    return bool(value > 0 or value < 0)


def infinity_like(value: Ball) -> Ball:
    """The infinity that has this value's sign."""
    return arb("inf") if value > 0 else arb("-inf")


def hull(one: Ball, other: Ball) -> Ball:
    """A ball that contains both, and all that lies between them."""
    if one is other or one == other:
        return one
    return arb(one).union(arb(other))


def nearest_float(value: Ball) -> float:
    ball = arb(value)
    return float(ball) if ball.is_finite() or has_a_sign(ball) else math.nan


def float_below(value: Ball) -> float:
    """A float that is surely at most the value, and is never +inf. It is -inf if nothing is known of the value."""
    ball = arb(value)
    if not ball.is_finite():
        return sys.float_info.max if ball > 0 else -math.inf
    nearest = min(float(ball.lower()), sys.float_info.max)
    return nearest if arb(nearest) <= ball else math.nextafter(nearest, -math.inf)


def inverse(value: Ball) -> Ball:
    return 1 / value if has_a_sign(value) else UNDEFINED


def sqrt(value: Ball) -> Ball:
    """The root of a rational square is rational."""
    if not value >= 0:
        return UNDEFINED
    if isinstance(value, fmpq) and value.p.is_square() and value.q.is_square():
        return fmpq(value.p.isqrt(), value.q.isqrt())
    return arb(value).sqrt()


def log(value: Ball) -> Ball:
    return arb(value).log() if value > 0 else UNDEFINED


def exp(value: Ball) -> Ball:
    return arb(value).exp()


def times_pi(value: Ball) -> Ball:
    return arb.pi() * value


def power(base: Ball, exponent: Ball) -> Ball:
    """A negative base needs a whole exponent, and a base of 0 one that is not negative."""
    if not (is_finite(base) and is_finite(exponent)):
        return UNDEFINED
    is_whole = isinstance(exponent, fmpq) and exponent.q == 1
    if is_whole and (exponent >= 0 or has_a_sign(base)):
        stays_short = isinstance(base, fmpq) and abs(exponent) * base.height_bits() <= MOST_EXACT_BITS
        return (base if stays_short else arb(base)) ** int(exponent.p)
    if base == 0 and exponent > 0:
        return ZERO
    return arb(base) ** arb(exponent) if base > 0 else UNDEFINED


def floor(value: Ball) -> Ball:
    """The floor is rational if the ball holds only one candidate for it."""
    if not isinstance(value, arb):
        return fmpq(value.floor())
    floors = value.floor()
    if not abs(floors) < arb(2) ** MOST_EXACT_BITS:
        return floors  # flint ends the process rather than write out such an integer
    whole = floors.unique_fmpz()
    return floors if whole is None else fmpq(whole)


def floor_log2(value: Ball) -> Ball:
    if isinstance(value, fmpq) and value >= 1:
        return fmpq(value.floor().bit_length() - 1)
    return floor(arb(value).log_base(2)) if value > 0 else UNDEFINED


def minimum(left: Ball, right: Ball) -> Ball:
    if left is right or left <= right:
        return left
    if right <= left:
        return right
    return arb(left).min(arb(right)) if is_finite(left) and is_finite(right) else UNDEFINED


def maximum(left: Ball, right: Ball) -> Ball:
    if left is right or left >= right:
        return left
    if right >= left:
        return right
    return arb(left).max(arb(right)) if is_finite(left) and is_finite(right) else UNDEFINED


def nonnegative_part(value: Ball) -> Ball:
    """Cut a ball off at 0, for a value that is known not to be below that."""
    return value.nonnegative_part() if isinstance(value, arb) and value.is_finite() else value

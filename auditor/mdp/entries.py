"""How a number in an MDP's table is read. Text and decimals are exact, and a float is what it was rounded from."""

from fractions import Fraction
from functools import lru_cache

import numpy as np

from auditor.numbers.exact import TYPED_DIGITS, exact, significant_digits

# The digits that a typed decimal may have, and the largest denominator, by the bits of the float.
_SMALL = {64: (TYPED_DIGITS, 10_000), 32: (6, 100)}
_ROUNDINGS, _EPSILONS = 2, {64: 2.0**-52, 32: 2.0**-23}


def entry(number: object) -> Fraction:
    """
    >>> entry((1 - 1 / 3) / 2), entry(np.float32(2 / 3)), entry(0.333), entry("0.3333333333333333") * 3 < 1
    (Fraction(1, 3), Fraction(2, 3), Fraction(333, 1000), True)
    """
    return _unrounded(number) if isinstance(number, float | np.float32) else exact(number)


def rounding_of(chance: object) -> float:
    """The most that arithmetic in floats may have moved it."""
    return _EPSILONS[64] if isinstance(chance, float) else _EPSILONS[32] if isinstance(chance, np.float32) else 0


def printed(text: str) -> Fraction:
    """A cell of a spreadsheet, which prints a float with 15 digits or more."""
    value = exact(text)
    is_long = "/" not in text and significant_digits(text) >= 15
    return _nearest(value, _SMALL[64][1], 5e-15 * max(abs(float(value)), 0.1)) if is_long else value


@lru_cache(maxsize=4096, typed=True)
def _unrounded(number: float | np.float32) -> Fraction:
    value, precision = exact(number), np.finfo(np.float64 if isinstance(number, float) else np.float32)
    digits, denominator = _SMALL[precision.bits]
    if significant_digits(number) <= digits:
        return value
    # The error of 1 - p is that of p, however small the difference is.
    return _nearest(value, denominator, _ROUNDINGS * float(precision.eps) * max(abs(float(value)), 1))


def _nearest(value: Fraction, denominator: int, tolerance: float) -> Fraction:
    near = value.limit_denominator(denominator)
    return near if near and abs(near - value) <= tolerance else value

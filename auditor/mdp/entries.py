"""How a number in an MDP's table is read. Text and decimals are exact, and a float is what it was rounded from."""

from fractions import Fraction
from functools import lru_cache

import numpy as np

from auditor.numbers.exact import TYPED_DIGITS, exact, significant_digits

# By the bits of a float: the digits that a typed decimal may have, and the largest denominator of a simple fraction.
_TYPED_DIGITS = {64: TYPED_DIGITS, 32: 6}
_LARGEST_DENOMINATOR = {64: 10_000, 32: 100}
# How many times a float may have been rounded since it was a simple fraction.
_ROUNDINGS = 2


def entry(number: object) -> Fraction:
    """The exact number that an entry of a table stands for.

    >>> entry((1 - 1 / 3) / 2), entry(np.float32(2 / 3)), entry(0.333), entry("0.3333333333333333") * 3 < 1
    (Fraction(1, 3), Fraction(2, 3), Fraction(333, 1000), True)
    """
    return _unrounded(number) if isinstance(number, float | np.float32) else exact(number)


def rounding_of(chance: object) -> float:
    """The most that arithmetic in floats may have moved a probability."""
    if isinstance(chance, float):
        return 2.0**-52
    return 2.0**-23 if isinstance(chance, np.float32) else 0


def printed(text: str) -> Fraction:
    """The exact number in a cell of a spreadsheet, which prints a float with 15 digits or more."""
    value = exact(text)
    is_long = "/" not in text and significant_digits(text) >= 15
    return _nearest(value, _LARGEST_DENOMINATOR[64], 5e-15 * max(abs(float(value)), 0.1)) if is_long else value


@lru_cache(maxsize=4096, typed=True)
def _unrounded(number: float | np.float32) -> Fraction:
    value, precision = exact(number), np.finfo(np.float64 if isinstance(number, float) else np.float32)
    if significant_digits(number) <= _TYPED_DIGITS[precision.bits]:
        return value
    # The error of 1 - p is that of p, however small the difference is.
    tolerance = _ROUNDINGS * float(precision.eps) * max(abs(float(value)), 1)
    return _nearest(value, _LARGEST_DENOMINATOR[precision.bits], tolerance)


def _nearest(value: Fraction, denominator: int, tolerance: float) -> Fraction:
    near = value.limit_denominator(denominator)
    return near if near and abs(near - value) <= tolerance else value

"""The reference's numbers: Fractions, and mpmath's intervals once a value is irrational. It uses nothing of auditor."""

import math
from fractions import Fraction

from mpmath import iv, mpf

iv.dps = 80


class Undefined(Exception):
    """The formula has no value here."""


class Unclear(Exception):
    """The intervals cannot tell."""


def enclosed(value):
    return iv.mpf(value.numerator) / value.denominator if isinstance(value, Fraction) else value


def rounded(value):
    return float(mpf(enclosed(value).mid))


def sharply(value):
    """Rounded, unless the interval is too wide for that to mean anything."""
    if not isinstance(value, Fraction) and not value.delta.b < 1e-12 * (1 + abs(value).a):
        raise Unclear
    return rounded(value)


def alike(left, right):
    return (left, right) if type(left) is type(right) else (enclosed(left), enclosed(right))


def add(left, right):
    left, right = alike(left, right)
    return left + right


def multiply(left, right):
    left, right = alike(left, right)
    return left * right


def sign(value):
    if isinstance(value, Fraction):
        return (value > 0) - (value < 0)
    if value.a > 0 or value.b < 0 or value.a == value.b:
        return 1 if value.a > 0 else -1 if value.b < 0 else 0
    raise Unclear


def order(left, right):
    return sign(add(left, -right))


def divide(top, bottom):
    if not sign(bottom):
        raise Undefined
    return multiply(top, 1 / bottom)


def extreme(direction, left, right):
    try:
        return left if order(left, right) == direction else right
    except Unclear:
        left, right = alike(left, right)
        return iv.mpf([min(left.a, right.a), max(left.b, right.b)])


def floor(value):
    if isinstance(value, Fraction):
        return Fraction(math.floor(value))
    if abs(value).b > 1e15:
        raise Unclear
    nearest = Fraction(round(rounded(value)))
    return nearest if order(value, nearest) >= 0 else nearest - 1


def sqrt(value):
    if sign(value) < 0:
        raise Undefined
    if isinstance(value, Fraction):
        root = Fraction(math.isqrt(value.numerator), math.isqrt(value.denominator))
        if root * root == value:
            return root
    return iv.sqrt(enclosed(value))


def log(value):
    if sign(value) <= 0:
        raise Undefined
    return Fraction(0) if isinstance(value, Fraction) and value == 1 else iv.log(enclosed(value))


def exp(value):
    if abs(enclosed(value)).b > 1e18:
        raise Unclear
    return Fraction(1) if isinstance(value, Fraction) and not value else iv.exp(enclosed(value))


def floor_log2(value):
    if sign(value) <= 0:
        raise Undefined
    if not isinstance(value, Fraction):
        return floor(log(value) / iv.log(2))
    power = value.numerator.bit_length() - value.denominator.bit_length()
    return Fraction(power if value >= Fraction(2) ** power else power - 1)


def power(base, exponent):
    if isinstance(exponent, Fraction) and exponent.denominator == 1:
        if exponent < 0:
            return divide(Fraction(1), power(base, -exponent))
        if exponent <= 200:
            return base ** int(exponent) if exponent else Fraction(1)
        if sign(base) < 0:
            return multiply(Fraction(-1) ** (exponent % 2), power(-base, exponent))
    if not sign(base) and sign(exponent) >= 0:
        return Fraction(1 - sign(exponent))
    if sign(base) < 0 and not isinstance(exponent, Fraction):
        floor(exponent)  # unclear if it may be a whole number
    return exp(multiply(exponent, log(base)))

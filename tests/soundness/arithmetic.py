"""The plain evaluator's numbers: Fractions, mpmath's intervals once a value is irrational, and the two infinities."""

import math
from fractions import Fraction
from functools import reduce

from mpmath import iv, mpf

iv.dps = 80

ZERO, ONE, INFINITY = Fraction(0), Fraction(1), math.inf
MOST_BITS = 200_000


class Undefined(Exception):
    """The formula has no value here."""


class Unclear(Exception):
    """The intervals cannot tell, the work is too long, or conventions differ."""


def is_infinite(value):
    return isinstance(value, float)


def is_exact(value):
    return isinstance(value, Fraction | float)


def enclosed(value):
    return iv.mpf(value.numerator) / value.denominator if isinstance(value, Fraction) else value


def rounded(value):
    if is_infinite(value) or (isinstance(value, Fraction) and value.numerator.bit_length() < 1000):
        return float(value)
    return float(mpf(enclosed(value).mid))


def sharply(value):
    """Rounded, unless the interval is too wide for that to mean anything."""
    if not is_exact(value) and not value.delta.b < 1e-12 * (1 + abs(value).a):
        raise Unclear
    return rounded(value)


def alike(left, right):
    return (left, right) if type(left) is type(right) else (enclosed(left), enclosed(right))


def add(left, right):
    if infinite := {value for value in (left, right) if is_infinite(value)}:
        if len(infinite) > 1:
            raise Undefined
        return infinite.pop()
    left, right = alike(left, right)
    return left + right


def subtract(left, right):
    return add(left, -right)


def multiply(left, right):
    if is_infinite(left) or is_infinite(right):
        if not sign(left) * sign(right):
            raise Unclear
        return sign(left) * sign(right) * INFINITY
    left, right = alike(left, right)
    return left * right


def sign(value):
    if is_exact(value):
        return (value > 0) - (value < 0)
    if value.a > 0 or value.b < 0 or value.a == value.b:
        return 1 if value.a > 0 else -1 if value.b < 0 else 0
    raise Unclear


def order(left, right):
    if is_infinite(left) and is_infinite(right):
        return (left > right) - (left < right)
    return sign(subtract(left, right))


def divide(top, bottom):
    if not sign(bottom):
        raise Undefined
    return multiply(top, ZERO if is_infinite(bottom) else 1 / bottom)


def extreme(direction, left, right):
    try:
        return left if order(left, right) == direction else right
    except Unclear:
        left, right = alike(left, right)
        return iv.mpf([min(left.a, right.a), max(left.b, right.b)])


def floor(value):
    if isinstance(value, Fraction):
        return Fraction(math.floor(value))
    if is_infinite(value) or abs(value).b > 1e15:
        raise Unclear
    nearest = Fraction(round(rounded(value)))
    return nearest if order(value, nearest) >= 0 else nearest - 1


def sqrt(value):
    if sign(value) < 0:
        raise Undefined
    if is_infinite(value):
        return value
    if isinstance(value, Fraction):
        root = Fraction(math.isqrt(value.numerator), math.isqrt(value.denominator))
        if root * root == value:
            return root
    return iv.sqrt(enclosed(value))


def log(value):
    if sign(value) <= 0:
        raise Undefined
    if is_infinite(value):
        return value
    return Fraction(0) if isinstance(value, Fraction) and value == 1 else iv.log(enclosed(value))


def exp(value):
    if is_infinite(value):
        return value if value > 0 else ZERO
    if abs(enclosed(value)).b > 1e18:
        raise Unclear
    return Fraction(1) if isinstance(value, Fraction) and not value else iv.exp(enclosed(value))


def floor_log2(value):
    if sign(value) <= 0:
        raise Undefined
    if not isinstance(value, Fraction):
        return floor(divide(log(value), iv.log(2)))
    power = value.numerator.bit_length() - value.denominator.bit_length()
    return Fraction(power if value >= Fraction(2) ** power else power - 1)


def power(base, exponent):
    if is_infinite(base) or is_infinite(exponent):
        raise Unclear
    if isinstance(exponent, Fraction) and exponent.denominator == 1:
        if exponent < 0:
            return divide(Fraction(1), power(base, -exponent))
        if exponent <= 200 and _bits(base) * exponent <= MOST_BITS:
            return base ** int(exponent) if exponent else Fraction(1)
        if sign(base) < 0:
            return multiply(Fraction(-1) ** (exponent % 2), power(-base, exponent))
    if not sign(base) and sign(exponent) >= 0:
        return Fraction(1 - sign(exponent))
    if sign(base) < 0 and not isinstance(exponent, Fraction):
        floor(exponent)  # unclear if it may be a whole number
    return exp(multiply(exponent, log(base)))


def _bits(value):
    return value.numerator.bit_length() + value.denominator.bit_length() if isinstance(value, Fraction) else 0


def whole(value):
    """The value as an int. It is undefined if it is no integer."""
    if order(floor(value), value):
        raise Undefined
    return int(floor(value))


def factorial(value):
    if (count := whole(value)) < 0:
        raise Undefined
    return Fraction(math.factorial(count)) if count <= 300 else iv.gamma(iv.mpf(count + 1))


def binomial(top, bottom):
    if (count := whole(bottom)) > 300:
        raise Unclear
    if count < 0:
        return ZERO
    return product_of(divide(subtract(top, Fraction(taken)), Fraction(taken + 1)) for taken in range(count))


def divergence(pairs):
    """Of two distributions, given as the pair of their chances for each outcome."""
    pairs = list(pairs)
    if any(sign(chance) < 0 for pair in pairs for chance in pair):
        raise Undefined
    possible = [(first, second) for first, second in pairs if sign(first)]
    if any(not sign(second) for _, second in possible):
        return INFINITY
    return total_of(multiply(first, log(divide(first, second))) for first, second in possible)


def total_of(values):
    return reduce(add, values, ZERO)


def product_of(values):
    return reduce(multiply, values, ONE)


def most_of(values):
    if not (values := list(values)):
        raise Undefined
    return reduce(lambda left, right: extreme(1, left, right), values)


def least_of(values):
    return -most_of(-value for value in values)

"""Linear algebra on lists of rows."""

from fractions import Fraction
from itertools import combinations

import mpmath
from mpmath import iv

from tests.soundness.arithmetic import ONE, ZERO, Unclear, Undefined, divide, enclosed, multiply, order, sign, subtract


def identity(size):
    return [[Fraction(row == column) for column in range(size)] for row in range(size)]


def _eliminated(square):
    """The determinant and the inverse, by Gauss and Jordan. The inverse of a singular matrix is None."""
    size, determinant = len(square), ONE
    rows = [[*row, *unit] for row, unit in zip(square, identity(size), strict=True)]
    for column in range(size):
        place = next((row for row in range(column, size) if sign(rows[row][column])), None)
        if place is None:
            return ZERO, None
        rows[column], rows[place] = rows[place], rows[column]
        pivot = rows[column][column]
        determinant = multiply(determinant, pivot if place == column else -pivot)
        rows[column] = [divide(entry, pivot) for entry in rows[column]]
        for row in set(range(size)) - {column}:
            factor, pairs = rows[row][column], zip(rows[row], rows[column], strict=True)
            rows[row] = [subtract(entry, multiply(factor, other)) for entry, other in pairs]
    return determinant, [row[size:] for row in rows]


def determinant(square):
    return _eliminated(square)[0]


def inverse(square):
    if (found := _eliminated(square)[1]) is None:
        raise Undefined
    return found


def is_symmetric(square):
    return not any(
        order(square[row][column], square[column][row]) for row in range(len(square)) for column in range(row)
    )


def principal_minors(square):
    if len(square) > 6:
        raise Unclear
    subsets = (kept for size in range(len(square)) for kept in combinations(range(len(square)), size + 1))
    return [determinant([[square[row][column] for column in kept] for row in kept]) for kept in subsets]


def eigenvalues(square):
    """Those of a symmetric matrix, from the least. A small fraction among them is exact."""
    if not is_symmetric(square):
        raise Undefined
    if len(square) == 1:
        return square[0]
    if any(isinstance(entry, float) for row in square for entry in row):
        raise Unclear
    with mpmath.workdps(80):
        middles = mpmath.matrix([[mpmath.mpf(enclosed(entry).mid) for entry in row] for row in square])
        widths = sum(mpmath.mpf(enclosed(entry).delta.b) for row in square for entry in row)
        radius = widths + mpmath.mnorm(middles, 1) * mpmath.mpf("1e-60")
        return [_sharpened(square, value, radius) for value in sorted(mpmath.eigsy(middles, eigvals_only=True))]


def _sharpened(square, value, radius):
    if abs(value) < 1e9 and radius < 1e-40 and all(isinstance(entry, Fraction) for row in square for entry in row):
        near = Fraction(int(value * 10**70), 10**70).limit_denominator(10**9)
        shifted = [[entry - (near if i == j else 0) for j, entry in enumerate(row)] for i, row in enumerate(square)]
        if abs(value - mpmath.mpf(near.numerator) / near.denominator) <= radius and not determinant(shifted):
            return near
    return iv.mpf([value - radius, value + radius])

"""The determinant and the largest eigenvalue of a square array, in any arithmetic."""

from functools import reduce
from typing import Any

import numpy as np
from flint import arb, arb_mat, fmpq, fmpq_mat

from auditor.deferring import Deferred
from auditor.numbers import balls
from auditor.numbers.arithmetic import FLOATS, SYMBOLS, Arithmetic, Array
from auditor.numbers.balls import Ball

sympy = Deferred("sympy")


def determinant(arithmetic: Arithmetic, square: Array) -> Any:
    if arithmetic is FLOATS:
        return np.linalg.det(square)
    if arithmetic is SYMBOLS:
        return sympy.Matrix(square).det(method="berkowitz")
    is_rational = all(isinstance(entry, fmpq) for entry in square.flat)
    return (fmpq_mat if is_rational else arb_mat)(square.tolist()).det()


def eigenvalue(arithmetic: Arithmetic, square: Array) -> Any:
    """The largest eigenvalue of the symmetric part. In balls, it is exact if it and the entries are rational."""
    symmetric = (square + square.T) / 2
    if arithmetic is SYMBOLS or not np.isfinite(arithmetic.floats(symmetric)).all():
        return arithmetic.undefined
    if arithmetic is FLOATS:
        return np.linalg.eigvalsh(symmetric)[-1]
    middles = fmpq_mat(*square.shape, [_middle(entry) for entry in symmetric.flat])
    largest = reduce(balls.maximum, _real_roots(middles.charpoly()))
    # Weyl's inequality: no eigenvalue moves further than the entries do together.
    radii = [entry.rad() for entry in symmetric.flat if isinstance(entry, arb)]
    return largest + balls.MINUS_ONE_TO_ONE * sum(radii) if radii else largest


def _real_roots(polynomial: Any) -> list[Ball]:
    """The roots of a rational polynomial whose roots are all real. A rational root is exact."""
    roots = []
    for factor, _ in polynomial.factor()[1]:
        if factor.degree() == 1:
            roots.append(-factor[0] / factor[1])
        else:
            roots += [root.real for root, _ in factor.complex_roots()]
    return roots


def _middle(value: Ball) -> fmpq:
    if isinstance(value, fmpq):
        return value
    mantissa, exponent = value.mid().man_exp()
    return mantissa * fmpq(2) ** int(exponent)

"""The determinant and the largest eigenvalue of a square array, in any arithmetic."""

from functools import reduce
from typing import Any

import numpy as np
from flint import arb, arb_mat, fmpq, fmpq_mat

from auditor.deferring import Deferred
from auditor.numbers.arithmetic import BALLS, FLOATS, Arithmetic, Array

sympy = Deferred("sympy")


def determinant(arithmetic: Arithmetic, square: Array) -> Any:
    if arithmetic is not BALLS:
        return np.linalg.det(square) if arithmetic is FLOATS else sympy.Matrix(square).det(method="berkowitz")
    return (fmpq_mat if all(isinstance(each, fmpq) for each in square.flat) else arb_mat)(square.tolist()).det()


def eigenvalue(arithmetic: Arithmetic, square: Array) -> Any:
    """The largest of the symmetric part. It is exact if it and the entries are rational."""
    symmetric = (square + square.T) / 2
    if not np.isfinite(arithmetic.floats(symmetric)).all() or arithmetic not in (FLOATS, BALLS):
        return arithmetic.undefined
    if arithmetic is FLOATS:
        return np.linalg.eigvalsh(symmetric)[-1]
    _, factors = fmpq_mat(*square.shape, list(map(_middle, symmetric.flat))).charpoly().factor()
    roots = [
        root
        for factor, _ in factors
        for root in ([-factor[0] / factor[1]] if factor.degree() == 1 else [z.real for z, _ in factor.complex_roots()])
    ]
    largest = reduce(lambda x, y: BALLS.apply("max", x, y).item(), roots)
    # Weyl's inequality: no eigenvalue moves further than the entries do together.
    doubts = [each.rad() for each in symmetric.flat if isinstance(each, arb)]
    return largest + arb(0, 1) * sum(doubts) if doubts else largest


def _middle(value: Any) -> fmpq:
    if isinstance(value, fmpq):
        return value
    mantissa, exponent = value.mid().man_exp()
    return mantissa * fmpq(2) ** int(exponent)

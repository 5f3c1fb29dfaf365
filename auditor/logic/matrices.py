"""The determinant, definiteness and the least eigenvalue, as definitions. Rows and columns count from 0 here.

A matrix is a function of the row and the column, and only its first ``size`` rows and columns are read.
"""

from collections.abc import Callable
from typing import TypeAlias

from auditor.logic.formulas import EMPTY, Formula, Like, function, lift, recursion, variable
from auditor.logic.notation import entry, extend, forall, indicator, length, prefix, series
from auditor.logic.sorts import HISTORY, INTEGER, REAL

Vector: TypeAlias = Callable[[Formula], Like]
Square: TypeAlias = Callable[[Formula, Formula], Like]


def order_of(row: Formula, other: Formula) -> Formula:
    """1 if the row comes before the other, -1 if it comes after, and 0 if they are the same."""
    return indicator(row < other) - indicator(row > other)


_SIGN = recursion(
    function([HISTORY, INTEGER], lambda taken, row: 1),
    function(
        [(HISTORY, INTEGER, INTEGER), INTEGER, HISTORY, INTEGER],
        lambda earlier, n, taken, row: order_of(row, entry(taken, n - 1)) * earlier(prefix(taken, n - 1), row),
    ),
)


def sign(taken: Formula, row: Formula) -> Formula:
    """0 if the row is in the list of those taken. Otherwise a factor of -1 for each taken row that comes before it."""
    return _SIGN(length(taken), taken, row)


def expansion(size: Formula, matrix: Square) -> Formula:
    """The function whose value at k and a list of taken rows is Leibniz's sum over the first k columns.

    Each column, from the last, takes one of the rows that are left.
    """

    def along_a_column(earlier: Formula, k: Formula, taken: Formula) -> Formula:
        return series(size, lambda row: sign(taken, row) * matrix(row, k - 1) * earlier(extend(taken, row)))

    return recursion(
        function([HISTORY], lambda taken: 1), function([(HISTORY, REAL), INTEGER, HISTORY], along_a_column)
    )


def determinant(size: Formula, matrix: Square) -> Formula:
    return expansion(size, matrix)(size, EMPTY)


def form(size: Formula, matrix: Square, left: Vector, right: Vector) -> Formula:
    """The left vector as a row, times the matrix, times the right vector."""
    return series(size, lambda column: series(size, lambda row: lift(left(row)) * matrix(row, column)) * right(column))


def is_at_least(size: Formula, matrix: Square, bound: Like) -> Formula:
    """That x' A x >= bound |x|^2 for every vector x.

    "For all" cannot range over tables, so x is any list of integers. That is enough, since their directions are dense.
    """

    def lowered(row: Formula, column: Formula) -> Formula:
        return matrix(row, column) - indicator(row.equals(column)) * bound

    def holds_at(vector: Formula) -> Formula:
        return form(size, lowered, lambda row: entry(vector, row), lambda column: entry(vector, column)) >= 0

    return forall(HISTORY, holds_at)


def is_above_zero(size: Formula, matrix: Square) -> Formula:
    """That `is_at_least` holds with some bound above 0."""
    return ~forall(REAL, lambda bound: (bound > 0) >> ~is_at_least(size, matrix, bound))


def least_eigenvalue(size: Formula, matrix: Formula) -> Formula:
    """The variable for the least eigenvalue of the symmetric part. No formula of the logic can compute that."""
    return variable("least eigenvalue", REAL, f"of {matrix.key} and {size.key}")


def is_the_best_bound(size: Formula, matrix: Square, least: Formula) -> Formula:
    """What defines the least eigenvalue: it is the largest bound on the form. If there is a row, just one number is."""
    none_is_larger = forall(REAL, lambda bound: is_at_least(size, matrix, bound) >> (bound <= least))
    return (size >= 1) >> (is_at_least(size, matrix, least) & none_is_larger)

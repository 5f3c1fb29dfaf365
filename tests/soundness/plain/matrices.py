"""Families and matrices. A matrix makes a formula of each entry from plain numbers, so it can capture no index."""

from functools import cache

from tests.soundness import arithmetic
from tests.soundness.arithmetic import ZERO, Unclear, Undefined, most_of, total_of, whole
from tests.soundness.plain import linear
from tests.soundness.plain.formulas import Formula, Note, formula, settle
from tests.soundness.plain.numbers import Abs, oo, sqrt

LARGEST = 12


def _extent(size, at):
    """The rows or columns. Whether a matrix can be empty is a matter of convention."""
    if not 1 <= (count := whole(formula(size)(at))) <= LARGEST:
        raise Unclear
    return range(1, count + 1)


def _is_one(size):
    return isinstance(size, int) and size == 1


def _across(size, reducer, entry):
    """``entry`` makes a formula of each index up to the size."""
    entry = cache(entry)
    return Formula(lambda at: reducer([entry(index)(at) for index in _extent(size, at)]), entry(1), formula(size))


def _number_or_matrix(entry, rows, columns):
    made = Matrix(entry, rows, columns)
    return made[1, 1] if _is_one(rows) and _is_one(columns) else made


class Matrix:
    """``entry(row, column)`` is a formula. ``parts`` are the formulas that only some of the entries read."""

    def __init__(self, entry, rows, columns, *parts):
        sizes = [size for size in (rows, columns) if isinstance(size, Formula)]
        notes = [Note("may be declined"), *(Note("size", size) for size in sizes)]
        self._rows, self._columns = rows, columns
        self._whole = Formula(None, formula(entry(1, 1)), *sizes, *parts, notes=notes)

        def complete(row, column):
            return Formula(formula(entry(row, column)), self._whole)

        self.entry = cache(complete)

    @property
    def rows(self):
        return self._rows

    @property
    def columns(self):
        return self._columns

    def values(self, at):
        columns = _extent(self._columns, at)
        return [[self.entry(row, column)(at) for column in columns] for row in _extent(self._rows, at)]

    def reduced(self, function):
        """A formula of all the entries. Floats may lose digits in an elimination."""

        def value(at):
            at.case.is_delicate = True
            return function(self.values(at))

        return Formula(value, self._whole)

    def entrywise(self, function, *others):
        def entry(row, column):
            return function(*(operand.entry(row, column) for operand in (self, *others)))

        return Matrix(entry, self._rows, self._columns)

    def __getitem__(self, place):
        if not isinstance(place, tuple):
            place = (1, place) if _is_one(self._rows) else (place, 1)
        row, column = map(formula, place)

        def value(at):
            i, j = whole(row(at)), whole(column(at))
            if i not in _extent(self._rows, at) or j not in _extent(self._columns, at):
                raise Undefined
            return self.entry(i, j)(at)

        return Formula(value, self._whole, row, column, notes=[Note("entry")])

    @property
    def T(self):
        return Matrix(lambda row, column: self.entry(column, row), self._columns, self._rows)

    def __add__(self, other):
        return self.entrywise(lambda left, right: left + right, other)

    def __sub__(self, other):
        return self.entrywise(lambda left, right: left - right, other)

    def __neg__(self):
        return self.entrywise(lambda entry: -entry)

    def __mul__(self, number):
        return self.entrywise(lambda entry: entry * number)

    def __rmul__(self, number):
        return self.entrywise(lambda entry: number * entry)

    def __truediv__(self, number):
        return self.entrywise(lambda entry: entry / number)

    def __matmul__(self, other):
        def entry(row, column):
            return _across(self._columns, total_of, lambda inner: self.entry(row, inner) * other.entry(inner, column))

        return _number_or_matrix(entry, self._rows, other._columns)

    def __eq__(self, other):
        same = self.entrywise(lambda left, right: left == right, other)

        def value(at):
            entries = [same.entry(i, j) for i in _extent(self._rows, at) for j in _extent(self._columns, at)]
            return settle(False, (lambda entry=entry: entry(at) for entry in entries))

        return Formula(value, same._whole)

    __hash__ = None


def _of_family(name, indices, sort="real"):
    indices = list(map(formula, indices))

    def value(at):
        return at.case.entry(name, tuple(whole(index(at)) for index in indices), sort)

    return Formula(value, *indices, notes=[Note("family")])


def _named(name, indices, rows, columns=1):
    def entry(row, column):
        return _of_family(name, (*indices, row) if _is_one(columns) else (*indices, row, column))

    return Matrix(entry, rows, columns)


class Indexed:
    def __init__(self, name, *shape, integer=False):
        self._name, self._shape, self._sort = name, shape, "integer" if integer else "real"

    def __getitem__(self, indices):
        indices = indices if isinstance(indices, tuple) else (indices,)
        if self._shape:
            return _named(self._name, indices, *self._shape)
        return _of_family(self._name, indices, self._sort)


def matrix(entries, rows=None, columns=1):
    if isinstance(entries, str):
        return _named(entries, (), rows, columns)
    if callable(entries):
        count = entries.__code__.co_argcount
        return Matrix(lambda *place: entries(*map(formula, place[:count])), rows, columns)
    lists = [list(map(formula, row if isinstance(row, list) else [row])) for row in entries]
    everything = [entry for row in lists for entry in row]
    return Matrix(lambda row, column: lists[row - 1][column - 1], len(lists), len(lists[0]), *everything)


def identity(size):
    return Matrix(lambda row, column: int(row == column), size, size)


def diagonal(vector):
    return Matrix(lambda row, column: vector.entry(row, 1) if row == column else 0, vector.rows, vector.rows)


def trace(square):
    return _across(square.rows, total_of, lambda index: square.entry(index, index))


def inverse(square):
    def entry(row, column):
        return square.reduced(lambda rows: linear.inverse(rows)[row - 1][column - 1])

    return Matrix(entry, square.rows, square.rows)


def largest_eigenvalue(square):
    return square.reduced(lambda rows: linear.eigenvalues(rows)[-1])


def norm(value, kind=2):
    if isinstance(kind, Matrix):
        return sqrt(value.T @ kind @ value)
    if isinstance(kind, str):
        return sqrt(_across(value.columns, total_of, _down_a_column(value, lambda entry: entry**2)))
    if kind is oo:
        return norm(value.T, 1)
    if kind == 1:
        return _across(value.columns, most_of, _down_a_column(value, Abs))
    gram = value.T @ value
    return sqrt(gram if _is_one(value.columns) else largest_eigenvalue(gram))


def _down_a_column(value, function):
    return lambda column: _across(value.rows, total_of, lambda row: function(value.entry(row, column)))


def _has_minors(least_sign):
    def holds(rows):
        if not linear.is_symmetric(rows):
            return False
        return all(arithmetic.order(minor, ZERO) >= least_sign for minor in linear.principal_minors(rows))

    return lambda square: square.reduced(holds)


NAMES = {
    "indexed": Indexed,
    "matrix": matrix,
    "identity": identity,
    "diagonal": diagonal,
    "trace": trace,
    "det": lambda square: square.reduced(linear.determinant),
    "inverse": inverse,
    "norm": norm,
    "largest_eigenvalue": largest_eigenvalue,
    "least_eigenvalue": lambda square: square.reduced(lambda rows: linear.eigenvalues(rows)[0]),
    "positive_definite": _has_minors(1),
    "positive_semidefinite": _has_minors(0),
}

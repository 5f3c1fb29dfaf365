"""Vectors and matrices, as definitions on sums. Rows and columns count from 1, and a vector is a column."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import Any
from uuid import uuid4

from auditor.errors import DeclarationError
from auditor.terms.canonical import Key, Term
from auditor.terms.expressions import (
    INFINITY,
    Compound,
    Expr,
    Expression,
    apply,
    as_number,
    indicator,
    presuming,
    requiring,
    with_index_bound,
)
from auditor.terms.functions import Abs, every, over_range, own, series, sqrt, where
from auditor.terms.names import latex_of_name
from auditor.terms.notation import operator

# No name that a user gives has a space. The first two are the place of a matrix's entry. Sums bind the others.
_ROW = own("a row", sort="integer")
_COLUMN = own("a column", sort="integer")
_I = own("row ", sort="integer")
_J = own("column ", sort="integer")
_ONE = as_number(1)
_OUTSIDE = "rows and columns count from 1. Add that premise, or go over the entries with every(...)"

ANY_ENTRY = f"[{_I}, {_J}]"
"""How the conditions of an equation between matrices write the entry that they compare."""


@dataclass(frozen=True, eq=False)
class Matrix(Compound):
    """A matrix or a vector. Its ``formula`` prints as the matrix, and means its entry in `_ROW` and `_COLUMN`."""

    formula: Expression
    rows: Expression
    columns: Expression

    __array_ufunc__ = None  # so that a number of numpy's leaves the product to us

    def __repr__(self) -> str:
        return repr(self.formula)

    def at(self, row: Expr, column: Expr) -> Expression:
        return self.formula.subs({_ROW: row, _COLUMN: column})

    def __getitem__(self, place: Any) -> Expression:
        row, column = place if isinstance(place, tuple) and len(place) == 2 else (place, None)
        if column is None and self.columns is not _ONE:
            raise DeclarationError(f"an entry of {self} needs a row and a column, as in A[i, j]")
        shown = [_index(row)] if column is None else [_index(row), _index(column)]
        indices = "#2" if column is None else "#2, #3"
        entry = operator(
            f"{_tight(self, 1, False)}[{indices}]",
            rf"{{{_tight(self, 1, True)}}}_{{{indices}}}",
            self.at(row, 1 if column is None else column),
            self.formula,
            *shown,
        )
        for index, size in zip(shown, (self.rows, self.columns), strict=False):
            entry = requiring(entry, (index >= 1) & (index <= size), _OUTSIDE)
        return entry

    def __iter__(self) -> Any:
        raise DeclarationError(f"Python cannot go through the entries of {self}; use series(...)")

    def __add__(self, other: Any) -> "Matrix":
        return self._like(self.formula + self._alike(other).formula)

    def __sub__(self, other: Any) -> "Matrix":
        return self._like(self.formula - self._alike(other).formula)

    def __radd__(self, other: Any) -> "Matrix":
        return self._alike(other) + self

    __rsub__ = __radd__

    def __neg__(self) -> "Matrix":
        return self._like(-self.formula)

    def __mul__(self, factor: Expr) -> "Matrix":
        if isinstance(factor, Matrix):
            raise DeclarationError(f"write {self} @ {factor} for a product of matrices")
        return self._like(self.formula * factor)

    def __rmul__(self, factor: Expr) -> "Matrix":
        return self._like(as_number(factor) * self.formula)

    def __truediv__(self, divisor: Expr) -> "Matrix":
        return self._like(self.formula / divisor)

    def __matmul__(self, other: Any) -> Any:
        """The product of matrices. That of a row and a column is a number."""
        if not isinstance(other, Matrix) or other.rows.term is not self.columns.term:
            raise DeclarationError(f"{self} has {self.columns} columns, which {other} must have as rows; x.T is a row")
        meaning = series(self.at(_ROW, _I) * other.at(_I, _COLUMN), _I, 1, self.columns)
        text = f"{_tight(self, 1, False, in_product=True)} @ {_tight(other, 2, False, in_product=True)}"
        latex = f"{_tight(self, 1, True, in_product=True)} {_tight(other, 2, True, in_product=True)}"
        product = Matrix(operator(text, latex, meaning, self.formula, other.formula), self.rows, other.columns)
        return product.at(1, 1) if self.rows is _ONE and other.columns is _ONE else product

    def __eq__(self, other: object) -> Expression:  # type: ignore[override]
        alike = self._alike(other)
        same = every(every(self[_I, _J] == alike[_I, _J], _J, 1, self.columns), _I, 1, self.rows)
        return operator("#1 = #2", "#1 = #2", same, self.formula, alike.formula)

    def __ne__(self, other: object) -> Expression:  # type: ignore[override]
        return ~(self == other)

    __hash__ = object.__hash__

    def __le__(self, other: Any) -> Any:
        raise DeclarationError(
            "matrices have several orders; use positive_semidefinite(B - A), or every(...) on entries"
        )

    __lt__ = __ge__ = __gt__ = __le__

    @property
    def T(self) -> "Matrix":
        text, latex = _tight(self, 1, False), _tight(self, 1, True)
        return Matrix(
            operator(f"{text}.T", rf"{{{latex}}}^{{\top}}", self.at(_COLUMN, _ROW), self.formula),
            self.columns,
            self.rows,
        )

    def added_over(self, index: Expr, first: Expr, last: Expr) -> "Matrix":
        if isinstance(index, Expression) and (self.rows.mentions(index) or self.columns.mentions(index)):
            raise DeclarationError(f"the size of {self} changes with {index}, so these matrices cannot be added")
        return self._like(series(self.formula, index, first, last))

    def _like(self, formula: Expression) -> "Matrix":
        return Matrix(formula, self.rows, self.columns)

    def _alike(self, other: Any) -> "Matrix":
        if not isinstance(other, Matrix) or (other.rows.term, other.columns.term) != (
            self.rows.term,
            self.columns.term,
        ):
            raise DeclarationError(f"{other} is not {self.rows} by {self.columns}, as {self} is; try identity(...)")
        return other


def matrix(entries: str | Sequence[Any] | Callable[..., Expr], rows: Expr = None, columns: Expr = 1) -> Matrix:
    """Any matrix of a size, by its name; or one from a function of the row and column; or one from lists of rows."""
    if isinstance(entries, list | tuple) and entries:
        listed = _listed([list(row) if isinstance(row, list | tuple) else [row] for row in entries])
        if rows is not None and (_size(rows).term, _size(columns).term) != (listed.rows.term, listed.columns.term):
            raise DeclarationError(f"{listed} is {listed.rows} by {listed.columns}; give no sizes with its entries")
        return listed
    if rows is None or not (isinstance(entries, str) or callable(entries)):
        raise DeclarationError('a matrix needs a name and its sizes, as in matrix("A", d, d) or matrix("x", d)')
    if isinstance(entries, str):
        return unknown_matrix(Key(str(own(entries))), (), rows, columns)
    return _from_function(entries, _size(rows), _size(columns))


def _from_function(entry: Callable[..., Expr], rows: Expression, columns: Expression) -> Matrix:
    """A matrix from a function of its indices. Those are new symbols, since the function may itself use matrices."""
    row, column = (own(f"{name} {uuid4()}", sort="integer") for name in ("row", "column"))
    parameters = inspect.signature(entry).parameters.values()
    takes_one = columns is _ONE and sum(parameter.default is parameter.empty for parameter in parameters) < 2
    meaning = as_number(entry(row) if takes_one else entry(row, column))
    meaning = with_index_bound(with_index_bound(meaning, row), column)
    names = (own(letter + "'" * primes, sort="integer") for primes in count() for letter in "ij")
    i, j = islice((name for name in names if str(name) not in map(str, meaning.symbols)), 2)
    sized = _of_size(meaning.subs({row: _ROW, column: _COLUMN}), rows, columns)
    return Matrix(operator("[#1]", r"\left[#1\right]", sized, meaning.subs({row: i, column: j})), rows, columns)


def _of_size(meaning: Expression, *sizes: Expression) -> Expression:
    """An entry, with the premise that each of its matrix's sizes is at least 1."""
    for size in sizes:
        if size.term.op != "const":
            meaning = presuming(meaning, size >= 1)
    return meaning


def unknown_matrix(key: Key, indices: Sequence[Expr], rows: Expr, columns: Expr = 1) -> Matrix:
    rows, columns = _size(rows), _size(columns)
    place = [_ROW] if columns is _ONE else [_ROW, _COLUMN]
    meaning = _of_size(apply("entry", *indices, *place, value=key), rows, columns)
    latex = latex_of_name(key.name)
    text, latex = (f"{key.name}[#*]", f"{{{latex}}}_{{#*}}") if indices else ("#1", "#1")
    return Matrix(operator(text, latex, meaning, *(indices or [own(key.name)])), rows, columns)


def is_a_matrix_entry(term: Term) -> bool:
    """Whether it is the term of an `unknown_matrix`."""
    return term.op == "entry" and _ROW.term in term.args


def identity(size: Expr) -> Matrix:
    size = _size(size)
    return Matrix(operator("#1", "#1", _of_size(indicator(_ROW == _COLUMN), size), own("I")), size, size)


def diagonal(vector: Matrix) -> Matrix:
    if _matrix(vector).columns is not _ONE:
        raise DeclarationError(f"diagonal(...) makes a matrix from a column, and {vector} is no column")
    meaning = where(_ROW == _COLUMN, vector.at(_ROW, 1), 0)
    return Matrix(_function("diag", meaning, vector), vector.rows, vector.rows)


def trace(square: Matrix) -> Expression:
    return _function("tr", series(_square(square).at(_I, _I), _I, 1, square.rows), square)


def det(square: Matrix) -> Expression:
    return _function("det", _of_all_entries("determinant", _square(square).at(_I, _J), square.rows), square)


def inverse(square: Matrix) -> Matrix:
    """The inverse, by Cramer's rule. It is undefined if the matrix is singular."""
    replaced = where(_J == _ROW, indicator(_I == _COLUMN), _square(square).at(_I, _J))
    meaning = _of_all_entries("determinant", replaced, square.rows) / det(square)
    text, latex = _tight(square, 1, False), _tight(square, 1, True)
    return Matrix(operator(f"{text}^-1", f"{{{latex}}}^{{-1}}", meaning, square.formula), square.rows, square.rows)


def largest_eigenvalue(square: Matrix) -> Expression:
    """The largest eigenvalue. It is undefined unless the matrix is symmetric."""
    meaning = where(_square(square) == square.T, _top(square), 1 / as_number(0))
    return operator("largest_eigenvalue(#1)", r"\lambda_{\max}\left(#1\right)", meaning, square.formula)


def least_eigenvalue(square: Matrix) -> Expression:
    meaning = -largest_eigenvalue(-_square(square))
    return operator("least_eigenvalue(#1)", r"\lambda_{\min}\left(#1\right)", meaning, square.formula)


def positive_definite(square: Matrix) -> Expression:
    """That it is symmetric, with all eigenvalues above 0."""
    meaning = (_square(square) == square.T) & (_least(square) > 0)
    return operator("positive_definite(#1)", r"#1 \succ 0", meaning, square.formula)


def positive_semidefinite(square: Matrix) -> Expression:
    meaning = (_square(square) == square.T) & (_least(square) >= 0)
    return operator("positive_semidefinite(#1)", r"#1 \succeq 0", meaning, square.formula)


def norm(value: Matrix, kind: Any = 2) -> Expression:
    """1, 2 or `oo`: that norm of a vector, or the one it gives a matrix. Or "frobenius", or a matrix of weights."""
    value = _matrix(value)
    if isinstance(kind, Matrix):
        meaning = sqrt(value.T @ kind @ value)
        return operator("||#1||_{#2}", r"\left\|#1\right\|_{#2}", meaning, value.formula, kind.formula)
    size, rows, columns = Abs(value.at(_I, _J)), (_I, 1, value.rows), (_J, 1, value.columns)
    frobenius = sqrt(series(series(value.at(_I, _J) ** 2, *columns), *rows))
    is_vector = _ONE.term in (value.rows.term, value.columns.term)
    known: dict[str, tuple[str, Callable[[], Expression]]] = {
        "1": ("1", lambda: over_range("max", series(size, *rows), *columns)),
        "2": ("2", lambda: frobenius if is_vector else sqrt(_top(value.T @ value))),
        str(INFINITY): (r"\infty", lambda: over_range("max", series(size, *columns), *rows)),
        "frobenius": ("F", lambda: frobenius),
    }
    if str(kind) not in known:
        raise DeclarationError(f'{kind} is no norm; use 1, 2, oo, "frobenius" or a matrix of weights')
    if value.rows is _ONE and value.columns is not _ONE and str(kind) in ("1", str(INFINITY)):
        raise DeclarationError(f"{value} is a row, whose norms as a vector and as an operator differ; use a column")
    latex, build = known[str(kind)]
    return operator(f"||#1||_{kind}", rf"\left\|#1\right\|_{{{latex}}}", build(), value.formula)


def _of_all_entries(reducer: str, entry: Expression, size: Expression) -> Expression:
    return over_range(reducer, over_range("row", entry, _J, 1, size), _I, 1, size)


def _top(square: Matrix) -> Expression:
    return _of_all_entries("eigenvalue", square.at(_I, _J), square.rows)


def _least(square: Matrix) -> Expression:
    return operator("least_eigenvalue(#1)", r"\lambda_{\min}\left(#1\right)", -_top(-square), square.formula)


def _listed(rows: list[list[Expr]]) -> Matrix:
    if len({len(row) for row in rows}) > 1 or not rows[0]:
        raise DeclarationError("the rows of a matrix must have the same length")

    def picked(index: Expression, options: Sequence[Expr]) -> Expression:
        chosen = as_number(options[-1])
        for place in range(len(options) - 1, 0, -1):
            chosen = where(index == place, options[place - 1], chosen)
        return chosen

    shown = (operator("[#*]", "[#*]", 0, *row) for row in rows)
    meaning = picked(_ROW, [picked(_COLUMN, row) for row in rows])
    return Matrix(operator("[#*]", "[#*]", meaning, *shown), _size(len(rows)), _size(len(rows[0])))


def _function(name: str, meaning: Expression, of: Matrix) -> Expression:
    return operator(f"{name}(#1)", rf"\operatorname{{{name}}}\left(#1\right)", meaning, of.formula)


def _tight(value: Matrix, place: int, in_latex: bool, *, in_product: bool = False) -> str:
    """An operand, in brackets unless it is one name, or a product inside a product."""
    if value.formula.op == "definition" and (in_product or " " not in value.formula.value.text):
        return f"#{place}"
    return rf"\left(#{place}\right)" if in_latex else f"(#{place})"


def _index(value: Expr) -> Expression:
    if (index := as_number(value)).term.sort != "integer":
        raise DeclarationError(f'{index} is no row or column; make its symbols with integers("i"), or use floor(...)')
    return index


def _size(value: Expr) -> Expression:
    size = as_number(value)
    if size.term.sort != "integer" or size.term.axes or (size.term.op == "const" and size.term.value < 1):
        raise DeclarationError(f'{size} cannot be the size of a matrix; use a positive integer, or integers("d")')
    return _ONE if size.term is _ONE.term else size


def _matrix(value: Any) -> Matrix:
    if not isinstance(value, Matrix):
        raise DeclarationError(f"{value} is no vector or matrix; make one with matrix(...)")
    return value


def _square(value: Any) -> Matrix:
    if _matrix(value).rows.term is not value.columns.term:
        raise DeclarationError(f"{value} is {value.rows} by {value.columns}, and not square")
    return _matrix(value)

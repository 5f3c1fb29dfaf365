"""Matrices, by their entries. What is known of eigenvalues and determinants is taken for granted, and named."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from auditor.logic.formulas import ONE, Formula, lift
from auditor.logic.notation import indicator, log
from auditor.tex.formulas.atoms import Atom, Row, latex, outermost, split
from auditor.tex.lines.meaning.binders import over_a_range
from auditor.tex.lines.meaning.reader import At, Reader, throughout
from auditor.tex.lines.meaning.vectors import ENTRY, IDENTITIES, dimension, eigenvalue, over_components
from auditor.tex.lines.relations import head_of
from auditor.tex.lines.spelling import TRANSPOSE
from auditor.tex.source.tokens import Unread

ORDERINGS = {r"\succeq": "min", r"\succ": "min", r"\preceq": "max", r"\prec": "max"}
"""Each sign, with the eigenvalue of its left side that it bounds."""


def is_plainly_a_matrix(side: Row) -> bool:
    """Whether a term of it is a product such as x x^T, or is a multiple of I and stands beside others."""
    terms = [term for _, term in _signed_terms(side)]
    return any(_repeated(term) or (len(terms) > 1 and latex(term[-1:]) in IDENTITIES) for term in terms)


def equation(reader: Reader, left: Row, right: Row) -> Formula:
    size = dimension(reader, At())
    outer, row = At().over(size)
    inner, column = outer.over(size)
    first, second = (_entry(reader, side, row, column, inner) for side in (left, right))
    return throughout(inner.ranges, first.equals(second))


def ordering(reader: Reader, left: Row, sign: Atom, right: Row) -> Formula:
    """A matrix is compared with a multiple of the identity by its least or its largest eigenvalue."""
    is_reversed = latex(left[-1:]) in (*IDENTITIES, "0")
    matrix, multiple = (right, left) if is_reversed else (left, right)
    if len(matrix) > 1 or latex(multiple[-1:]) not in (*IDENTITIES, "0"):
        raise Unread(sign.at, f"`{sign.latex}` is read only between a matrix and a multiple of the identity")
    end = ORDERINGS[sign.text] if not is_reversed else {"min": "max", "max": "min"}[ORDERINGS[sign.text]]
    bound = lift(0) if latex(multiple) == "0" else _scalar(reader, multiple[:-1], At())
    room = (eigenvalue(reader, end, matrix[0], At()) - bound) * (1 if end == "min" else -1)
    return room >= 0 if sign.text.endswith("eq") else room > 0


def trace(reader: Reader, matrix: Row, at: At) -> Formula:
    def on_the_diagonal(here: At) -> Formula:
        assert here.component is not None
        return _entry(reader, matrix, here.component, here.component, here.plain)

    if reader.vocabulary.dimension:
        stated = reader.of_row(reader.vocabulary.dimension, At())
        reader.understand("vectors have the paper's dimension", dimension(reader, at).equals(stated), At())
    return over_components(reader, "add", on_the_diagonal, at)


def determinant(reader: Reader, matrix: Row, at: At) -> Formula:
    value = reader.unknown(r"\det", [reader.of_row(matrix, at.plain)], at)
    reader.doubts.append("little is known of a determinant")
    if len(matrix) == 1:
        total, size = trace(reader, matrix, at), dimension(reader, at)
        name = "a positive definite matrix has a determinant of at most (trace / d)^d"
        reader.understand("a positive definite matrix has a positive determinant", value > 0, at)
        reader.understand(name, (total > 0) & (log(value) <= size * log(total / size)), at)
    return value


def _entry(reader: Reader, matrix: Row, row: Formula, column: Formula, at: At) -> Formula:
    return sum((_of_a_term(reader, term, row, column, at) * sign for sign, term in _signed_terms(matrix)), lift(0))


def _of_a_term(reader: Reader, term: Row, row: Formula, column: Formula, at: At) -> Formula:
    place = next((place for place, atom in outermost(term[:-1]) if atom.text == r"\sum" and atom.sub), None)
    if place is not None:
        body = partial(_of_a_term, reader, term[place + 1 :], row, column)
        return _scalar(reader, term[:place], at) * over_a_range(reader, term[place], "add", body, at)
    if length := _repeated(term):
        vector = term[-2 * length : -length]
        left, right = (reader.of_row(vector, replace(at, component=index)) for index in (row, column))
        return _scalar(reader, term[: -2 * length], at) * left * right
    if latex(term[-1:]) in IDENTITIES:
        return _scalar(reader, term[:-1], at) * indicator(row.equals(column))
    if term[-1].kind != "NAME" or term[-1].sup:
        raise Unread(term[0].at, f"the entries of `{latex(term)}` are not known")
    return _scalar(reader, term[:-1], at) * ENTRY(reader.of_row(term[-1:], at), row, column)


def _scalar(reader: Reader, row: Row, at: At) -> Formula:
    arrays = {*reader.vocabulary.matrices, *reader.sorts.vectors}
    if any(head_of(atom) in arrays for _, atom in outermost(row)):
        raise Unread(row[0].at, "a product of matrices is not read")
    return reader.of_row(row, at) if row else ONE


def _repeated(term: Row) -> int:
    """The length of the vector v, if a term ends in v v^T."""
    if latex(term[-1].sup) != TRANSPOSE:
        return 0
    plain = (*term[:-1], term[-1].unraised)
    lengths = range(1, len(term) // 2 + 1)
    return next((length for length in lengths if plain[-length:] == plain[-2 * length : -length]), 0)


def _signed_terms(side: Row) -> Iterator[tuple[int, Row]]:
    signs = ["+", *(atom.text for _, atom in outermost(side) if atom.kind == "SIGN")]
    for sign, term in zip(signs, split(side, "SIGN"), strict=True):
        if term:
            yield (-1 if sign == "-" else 1), term

"""The laws of norms, for those norms and inner products that stand together in one relation."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, permutations, product
from typing import NamedTuple

from auditor.logic.formulas import Formula, abstracted, lift, summands
from auditor.logic.notation import series
from auditor.tactics.base.polynomials import divided
from auditor.tex.formulas.atoms import Row, latex
from auditor.tex.lines.meaning.reader import At, Norm, Reader
from auditor.tex.lines.meaning.vectors import inner_product_of

TRIANGLE = "the triangle inequality"
CAUCHY_SCHWARZ = "the Cauchy-Schwarz inequality for a norm and its dual"
HOMOGENEITY = "a number can be taken out of a norm"
MOST_NORMS = 8

_SCALAR = re.compile(r"(\\(eta|alpha|beta|gamma|lambda|epsilon|varepsilon|delta)|[ntTcL])(_\{\.\})?")
_DUAL = {("", ""), ("1", r"\infty"), ("", "*")}


class _Measured(NamedTuple):
    """A norm, with the handle of its vector. Handles add up as their vectors do."""

    norm: Norm
    handle: Formula


def note_the_laws(reader: Reader) -> None:
    distinct = {norm.value: norm for norm in reader.norms}.values()
    norms = [_Measured(norm, _handle(reader, norm.row, norm.at)) for norm in islice(distinct, MOST_NORMS)]
    for whole in norms:
        others = [other for other in norms if other is not whole and _kind(other.norm) == _kind(whole.norm)]
        _split(reader, whole, others)
        for part in others:
            _scale(reader, whole, part)
    for first, second in permutations(norms, 2):
        if _are_dual(first.norm, second.norm):
            _bound_the_inner_product(reader, first, second)


def _handle(reader: Reader, row: Row, at: At) -> Formula:
    """It is read only to be compared, so nothing that it mentions is kept."""
    with reader.forgetting():
        return reader.of_row(row, at.plain)


def _kind(norm: Norm) -> str:
    return "" if latex(norm.kind) == "2" else latex(norm.kind)


def _innermost(*places: At) -> At | None:
    """The place that is inside all the others, if there is one."""
    inner = max(places, key=lambda at: len(at.ranges))
    return inner if all(inner.ranges[: len(at.ranges)] == at.ranges for at in places) else None


def _split(reader: Reader, whole: _Measured, others: Sequence[_Measured]) -> None:
    for parts in (*combinations(others, 2), *combinations(others, 3)):
        at = _innermost(whole.norm.at, *(part.norm.at for part in parts))
        if at and any(total is whole.handle for total in _signed_sums([part.handle for part in parts])):
            reader.understand(TRIANGLE, whole.norm.value <= sum(part.norm.value for part in parts), at)
    for term in others:
        if term.norm.at.ranges and term.norm.at.ranges[:-1] == whole.norm.at.ranges:
            index, size = term.norm.at.ranges[-1]
            factor = _factor(whole.handle, series(size, abstracted([index], term.handle)))
            if factor is not None:
                total = series(size, abstracted([index], term.norm.value))
                reader.understand(TRIANGLE, whole.norm.value <= abs(factor) * total, whole.norm.at)


def _signed_sums(handles: Sequence[Formula]) -> Iterator[Formula]:
    for signs in product((1, -1), repeat=len(handles)):
        yield sum((handle * sign for handle, sign in zip(handles, signs, strict=True)), lift(0))


def _scale(reader: Reader, whole: _Measured, part: _Measured) -> None:
    at, factor = _innermost(whole.norm.at, part.norm.at), _factor(whole.handle, part.handle)
    if at and factor is not None:
        reader.understand(HOMOGENEITY, whole.norm.value.equals(abs(factor) * part.norm.value), at)


def _factor(multiple: Formula, handle: Formula) -> Formula | None:
    """The number by which one vector is a multiple of another, if all its letters are usually numbers."""
    for monomial, coefficient in summands(handle):
        factor: Formula = divided(multiple, monomial)[0] / coefficient
        letters = (unknown.value[0] for unknown in factor.free if unknown.value[1] == "paper")
        if factor * handle is multiple and all(map(_SCALAR.fullmatch, letters)):
            return factor
    return None


def _are_dual(first: Norm, second: Norm) -> bool:
    matrix, inverse = first.kind, second.kind
    is_inverted = bool(inverse) and latex(inverse[-1].sup) == "-1" and (*inverse[:-1], inverse[-1].unraised) == matrix
    return is_inverted or (_kind(first), _kind(second)) in _DUAL


def _bound_the_inner_product(reader: Reader, first: _Measured, second: _Measured) -> None:
    """The prover finds the usual inequalities only slowly, so those are noted too if the inner product is there."""
    if not (at := _innermost(first.norm.at, second.norm.at)):
        return
    bound = first.norm.value * second.norm.value
    for left, right, value, place in reader.inner_products[:]:
        handles = [_handle(reader, row, place) for row in (left, right)]
        if place.ranges == at.ranges and {*handles, *(-handle for handle in handles)} == _with_signs(first, second):
            reader.understand(CAUCHY_SCHWARZ, (value <= bound) & (-value <= bound), at)
            return
    if _kind(second.norm) not in ("", r"\infty"):
        value = inner_product_of(reader, first.norm.row, second.norm.row, at)
        reader.understand(CAUCHY_SCHWARZ, (value <= bound) & (-value <= bound), at)


def _with_signs(first: _Measured, second: _Measured) -> set[Formula]:
    return {first.handle, second.handle, -first.handle, -second.handle}

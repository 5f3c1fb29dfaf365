"""The evaluator of terms about numbers, families of them and finite laws, in any arithmetic."""

import math
from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any

import numpy as np

from auditor.mdp.model import Integers
from auditor.numbers import matrices
from auditor.numbers.arithmetic import BALLS, FLOATS, SYMBOLS, YES, Arithmetic, Array
from auditor.replay.endless import rest_of
from auditor.replay.pointwise import applied, pick
from auditor.replay.tails import OutOfReach, Tail
from auditor.terms import canonical
from auditor.terms.canonical import ENDLESS, Term
from auditor.terms.operators import OF_A_MATRIX, POINTWISE, Declined
from auditor.theory.conditions import Span

# A longer series has no value here.
LONGEST_SERIES = 200_000
# Nor have nested ones with more terms in all.
MOST_TERMS = 500_000
# A longer one is added up in balls, since a fraction would gain digits with every term.
LONGEST_EXACT_SERIES = 2000
LARGEST_MATRIX = 64
# Of a range with no end, so many terms are worked out before the rest is enclosed.
HEAD = 400
# Fewer are, if each is a series itself, or is a cell in which a condition is asserted.
SHORT_HEAD = 48
# Floats hold every whole number below this.
LARGEST_INDEX = 2**52

_OF_NO_TERMS = {"add": 0, "mul": 1, "determinant": 1}
_OF_A_SQUARE = {"determinant": matrices.determinant, "eigenvalue": matrices.eigenvalue}


def head_length(body: Term) -> int:
    """How many terms of an endless series are worked out."""
    return SHORT_HEAD if any(part.op == "series" for part in canonical.walk(body)) else HEAD


class Point:
    """Values of terms whose inputs are numbers, or vectors over the atoms of a finite law.

    Every array has shape (case, atom), with length 1 along an axis that it does not depend on. An input may have a
    row for each case. To go through a range, each value of its index becomes a case, and ``indices`` holds the values.
    An entry of a family that is not among the inputs is 0.
    """

    def __init__(self, arithmetic: Arithmetic, inputs: Mapping[str, Any]) -> None:
        self.arithmetic, self.given = arithmetic, inputs
        self._varying = {name: value for name, value in inputs.items() if _has_cases(value)}
        self.n_cases = max(map(len, self._varying.values()), default=1)
        self.indices: dict[Term, Integers] = {}
        self._known: dict[Term, Array] = {}
        # What no index changes, which is shared with the points that go through ranges: terms, and entries by name.
        self._shared: dict[Term | str, Any] = {}

    def __call__(self, term: Term) -> Array:
        with self.arithmetic.context():
            return self._value(term)

    def over(self, spans: Sequence[Span]) -> "Point | None":
        """A case for each value of these indices, or None if they have none. An endless one takes its first few."""
        point = self
        for span in spans:
            with self.arithmetic.context():
                first, counts = point._extent(span, SHORT_HEAD)
            if not counts.sum() <= MOST_TERMS:
                raise OutOfReach(f"a range is undefined, or past the limit of {MOST_TERMS:,} terms")
            if not counts.any():
                return None
            point = point._along(span.bound, first, counts.astype(np.int64))
        return point

    def tail(self, case: int, atom: int, span: Span, head: int = SHORT_HEAD) -> Tail:
        """What follows the first terms of a range with no end. It is always in balls."""
        alone = self._rows(np.array([case]))
        if self.arithmetic is not BALLS:
            alone.arithmetic, alone._shared = BALLS, {}
        start = int(alone._whole(span.first)[0]) + head
        return Tail(lambda term: pick(alone(term), (0, atom)), span.bound, start, self.given)

    def _value(self, term: Term) -> Array:
        if term not in self._known:
            self._known[term] = self._shared_value(term) if self._is_shared(term) else self._compute(term)
        return self._known[term]

    def _is_shared(self, term: Term) -> bool:
        """Whether the cases differ only in indices, of which the term reads none."""
        return bool(self.indices) and not self._varying and self.indices.keys().isdisjoint(canonical.free_inputs(term))

    def _shared_value(self, term: Term) -> Any:
        if term not in self._shared:
            outside = self._rows(np.array([0]))
            outside.indices = {}
            self._shared[term] = outside._value(term)
        return self._shared[term]

    def _compute(self, term: Term) -> Array:
        if term.op in POINTWISE:
            return applied(self.arithmetic, term, self._value)
        match term.op:
            case "const":
                return np.atleast_2d(self.arithmetic.lift(term.value))
            case "input" if term in self.indices:
                return self.arithmetic.lift(self.indices[term].astype(object)[:, None])
            case "input":
                name = term.value.name
                return np.atleast_2d(self.arithmetic.lift(self._varying.get(name, self.given[name])))
            case "over_successors":
                return self.arithmetic.fold(term.value, self._value(term.args[0]), 1)
            case "entry":
                return self._entries(term)
            case "series":
                return self._series_once_each(term)
        raise Declined(term.op)

    def _entries(self, term: Term) -> Array:
        if term.axes:
            raise Declined("an entry at a random index")
        indices = np.column_stack([self._whole(index) for index in term.args])
        if np.isnan(indices).any():
            raise OutOfReach(f"an index of {term.value.name} is undefined or too large")
        names = list(map(term.value.at, indices.astype(np.int64).tolist()))
        new = list(set(names).difference(self._shared))
        lifted = self.arithmetic.lift([self.given.get(name, 0) for name in new])
        self._shared.update(zip(new, lifted, strict=True))
        return np.array([self._shared[name] for name in names], dtype=lifted.dtype)[:, None]

    def _series_once_each(self, term: Term) -> Array:
        """Work a series out once for each value of the indices that it reads."""
        read = [values for index, values in self.indices.items() if index in canonical.free_inputs(term)]
        if self._varying or len(read) in (0, len(self.indices)):
            return self._series(term)
        _, distinct, places = np.unique(np.column_stack(read), axis=0, return_index=True, return_inverse=True)
        return self._rows(distinct)._series(term)[places.ravel()]

    def _series(self, term: Term) -> Array:
        """Each term of each case becomes a case of its own, and each case's run of terms is then reduced."""
        reducer, (body, *limits) = term.value, term.args
        span, head = Span(*limits), head_length(body)
        first, lengths = self._extent(span, head)
        is_defined = self._is_within_limits(reducer, lengths)
        counts = np.where(is_defined, lengths, 0).astype(np.int64)
        inner = self._along(span.bound, first, counts)
        if reducer in OF_A_MATRIX and (body.op, body.value, body.args[2:]) == ("series", "row", term.args[2:]):
            entry, column = body.args[:2]
            entries = inner._along(column, first.repeat(counts), counts.repeat(counts))._in_each_case(entry)
            result = self._of_squares(reducer, entries, counts)
        elif reducer in (*OF_A_MATRIX, "row"):
            raise Declined("a matrix that is not square")
        else:
            result = self._reduced(reducer, inner._in_each_case(body), counts)
        if span.last is ENDLESS:
            for case, atom in np.ndindex(result.shape):
                if is_defined[case]:
                    result[case, atom] = self._with_tail(term, result[case, atom], self.tail(case, atom, span, head))
        result[~is_defined] = self.arithmetic.undefined
        return result

    def _is_within_limits(self, reducer: str, lengths: Array) -> Array:
        """The cases in which a series is short enough to be worked out, and has terms if it needs any."""
        if reducer in OF_A_MATRIX:
            longest, n_terms = LARGEST_MATRIX, lengths**2
        else:
            longest, n_terms = LONGEST_EXACT_SERIES if self.arithmetic is SYMBOLS else LONGEST_SERIES, lengths
        is_within = (lengths <= longest) & ((lengths > 0) | (reducer in _OF_NO_TERMS))
        return np.asarray(is_within & (n_terms[is_within].sum() <= MOST_TERMS))

    def _in_each_case(self, term: Term) -> Array:
        """A row for each case, of which there may be none."""
        values = self._value(term) if self.n_cases else np.zeros((1, 1))
        return np.broadcast_to(values, (self.n_cases, values.shape[1]))

    def _of_no_terms(self, reducer: str, n_atoms: int) -> Array:
        nothing = self.arithmetic.lift(_OF_NO_TERMS.get(reducer, 0))
        return np.array(np.broadcast_to(nothing, (self.n_cases, n_atoms)))

    def _reduced(self, reducer: str, values: Array, counts: Integers) -> Array:
        """The sum, product or extreme of each case's run of values."""
        result = self._of_no_terms(reducer, values.shape[1])
        if counts.max() > LONGEST_EXACT_SERIES:
            values = self.arithmetic.settle(values)
        filled = np.flatnonzero(counts)
        if len(filled):
            result[filled] = self.arithmetic.runs(reducer, values, _starts(counts)[filled])
        return result

    def _of_squares(self, reducer: str, entries: Array, sides: Integers) -> Array:
        """The determinant or the eigenvalue of each case's run of entries, which are a square matrix row by row."""
        result, starts = self._of_no_terms(reducer, entries.shape[1]), _starts(sides**2)
        for case in np.flatnonzero(sides):
            start, side = starts[case], sides[case]
            by_atom = entries[start : start + side**2].T.reshape(-1, side, side)
            result[case] = [_OF_A_SQUARE[reducer](self.arithmetic, square) for square in by_atom]
        return result

    def _with_tail(self, series: Term, head: Any, tail: Tail) -> Any:
        if self.arithmetic is SYMBOLS:
            return self.arithmetic.undefined
        with BALLS.context():
            if self.arithmetic is FLOATS:
                return BALLS.floats(BALLS.apply(series.value, BALLS.lift(head), rest_of(series, tail))).item()
            return np.asarray(BALLS.apply(series.value, head, rest_of(series, tail))).item()

    def _extent(self, span: Span, head: int) -> tuple[Array, Array]:
        """In each case, the first value of an index and how many it has. An endless one has ``head`` values."""
        first = self._whole(span.first)
        last = first + head - 1 if span.last is ENDLESS else self._whole(span.last)
        return first, np.maximum(last - first + 1, 0)

    def _whole(self, index: Term) -> Array:
        """An index as floats, with NaN where it is no whole number or is too large for them; shape (case,)."""
        if index in self.indices:
            return np.asarray(self.indices[index], dtype=float)
        if index.op == "add" and index.sort == "integer":
            rounded = self._whole(index.args[0]) + self._whole(index.args[1])
        else:
            values = self._value(index)
            is_whole = self.arithmetic.apply("eq", values, self.arithmetic.apply("floor", values)) == YES
            rounded = np.where(is_whole, self.arithmetic.floats(values), math.nan)[:, 0]
        return np.broadcast_to(np.where(abs(rounded) < LARGEST_INDEX, rounded, math.nan), self.n_cases)

    def _along(self, index: Term, first: Array, counts: Integers) -> "Point":
        """A point in which each case is repeated, once for each value that the index takes in it."""
        owners = np.repeat(np.arange(self.n_cases), counts)
        inner = self._rows(owners)
        inner.indices[index] = first[owners].astype(np.int64) + np.arange(len(owners)) - _starts(counts)[owners]
        return inner

    def _rows(self, cases: Integers) -> "Point":
        """A point with only these cases."""
        other = copy(self)
        other.n_cases, other._known = len(cases), {}
        other._varying = {name: values[cases] for name, values in self._varying.items()}
        other.indices = {index: values[cases] for index, values in self.indices.items()}
        return other


def _starts(counts: Integers) -> Integers:
    """Where each run begins, if runs of these lengths follow one another."""
    return np.asarray(counts.cumsum() - counts)


def _has_cases(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.ndim == 2 and len(value) > 1

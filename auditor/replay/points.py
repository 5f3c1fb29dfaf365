"""The evaluator of terms about numbers, families of them and finite laws, in any arithmetic."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any

import numpy as np

from auditor.mdp.model import Integers
from auditor.numbers import matrices
from auditor.numbers.arithmetic import BALLS, FLOATS, SYMBOLS, YES, Arithmetic, Array
from auditor.replay.pointwise import applied, fold
from auditor.replay.tails import OutOfReach, Tail
from auditor.terms import canonical
from auditor.terms.canonical import ENDLESS, Term
from auditor.terms.operators import OF_A_MATRIX, POINTWISE, Declined
from auditor.theory.conditions import Span

# A series with more terms than the first, or nested ones with more than the second in all, has no value here.
LONGEST_SERIES, MOST_TERMS = 200_000, 500_000
# A longer one is added up in balls, since a fraction would gain digits with every term.
LONGEST_EXACT_SERIES = 2000
# Of a range with no end, so many terms are worked out before the rest is enclosed; fewer, if each is a series.
HEAD, HEAD_OF_SERIES = 400, 48
LARGEST_MATRIX = 64

_OF_NO_TERMS = {"add": 0, "mul": 1, "determinant": 1}


class Point:
    """Values of terms whose inputs are numbers, or vectors over the atoms of a finite law.

    Every array has shape (case, atom), with length 1 along an axis that it does not depend on. An entry of a family
    that is not among the inputs is 0.
    """

    def __init__(self, arithmetic: Arithmetic, inputs: Mapping[str, Any]) -> None:
        self.arithmetic, self.given = arithmetic, inputs
        self._varying = {
            name: each for name, each in inputs.items() if isinstance(each, np.ndarray) and _has_cases(each)
        }
        self.n_cases = max(map(len, self._varying.values()), default=1)
        self.indices: dict[Term, Integers] = {}
        self._known: dict[Term, Array] = {}
        self._shared: dict[Term | str, Any] = {}

    def __call__(self, term: Term) -> Array:
        with self.arithmetic.context():
            return self._value(term)

    def over(self, spans: Sequence[Span]) -> "Point | None":
        """A case for each value of these indices, if they have any; for the first few, where they have no end."""
        point = self
        for span in spans:
            with self.arithmetic.context():
                first, last = point._whole(span.first), point._whole(span.last, span.first, HEAD_OF_SERIES)
            if not (counts := np.maximum(last - first + 1, 0)).sum() <= MOST_TERMS:
                raise OutOfReach(f"a range is undefined, or past the limit of {MOST_TERMS:,} terms")
            if not counts.any():
                return None
            point = point._along(span.bound, first, counts.astype(np.int64))
        return point

    def tail(self, case: int, atom: int, span: Span, head: int = HEAD_OF_SERIES) -> Tail:
        """What follows the first terms of a range with no end."""
        alone = self._rows(np.array([case]))
        if self.arithmetic is not BALLS:
            alone.arithmetic, alone._shared = BALLS, {}

        def value(term: Term) -> Any:
            found = alone(term)
            return found[0, min(atom, found.shape[1] - 1)]

        return Tail(value, span.bound, int(alone._whole(span.first)[0]) + head, self.given)

    def _value(self, term: Term) -> Array:
        if term not in self._known:
            is_shared = (
                self.indices and not self._varying and self.indices.keys().isdisjoint(canonical.free_inputs(term))
            )
            if is_shared and term not in self._shared:
                self._shared[term] = self._rows(np.array([0]), keeping=False)._value(term)
            self._known[term] = self._shared[term] if is_shared else self._compute(term)
        return self._known[term]

    def _compute(self, term: Term) -> Array:
        if term.op in POINTWISE:
            return applied(self.arithmetic, term, self._value)
        if term in self.indices:
            return self.arithmetic.lift(self.indices[term].astype(object)[:, None])
        if term.op in ("const", "input"):
            value = term.value if term.op == "const" else self._varying.get(name := term.value.name, self.given[name])
            return np.atleast_2d(self.arithmetic.lift(value))
        if term.op == "over_successors":
            return fold(self.arithmetic, term.value, self._value(term.args[0]), 1)
        if term.op == "entry":
            return self._entries(term)
        if term.op == "series":
            return self._once_each(term)
        raise Declined(term.op)

    def _entries(self, term: Term) -> Array:
        if term.axes:
            raise Declined("an entry at a random index")
        indices = np.column_stack([self._whole(each) for each in term.args])
        if np.isnan(indices).any():
            raise OutOfReach(f"an index of {term.value.name} is undefined or too large")
        names = list(map(term.value.at, indices.astype(np.int64).tolist()))
        new = list(set(names).difference(self._shared))
        self._shared.update(zip(new, self.arithmetic.lift([self.given.get(name, 0) for name in new]), strict=True))
        return np.array([self._shared[name] for name in names], dtype=self.arithmetic.lift(0).dtype)[:, None]

    def _once_each(self, term: Term) -> Array:
        """A series is worked out once for each value of the indices that it reads."""
        read = [values for index, values in self.indices.items() if index in canonical.free_inputs(term)]
        if self._varying or len(read) in (0, len(self.indices)):
            return self._series(term)
        _, firsts, places = np.unique(np.column_stack(read), axis=0, return_index=True, return_inverse=True)
        found = self._rows(firsts)._series(term)
        return found[places.ravel()]

    def _series(self, term: Term) -> Array:
        """Each term of each case becomes a case of its own."""
        reducer, (body, *limits) = term.value, term.args
        span, is_square = Span(*limits), reducer in OF_A_MATRIX
        if reducer == "row" or (is_square and (body.op, body.value, body.args[2:]) != ("series", "row", term.args[2:])):
            raise Declined("a matrix that is not square")
        head = HEAD_OF_SERIES if any(each.op == "series" for each in canonical.walk(body)) else HEAD
        first = self._whole(span.first)
        lengths = np.maximum(self._whole(span.last, span.first, head) - first + 1, 0)
        longest = (
            LARGEST_MATRIX if is_square else LONGEST_EXACT_SERIES if self.arithmetic is SYMBOLS else LONGEST_SERIES
        )
        is_defined = (lengths <= longest) & ((lengths > 0) | (reducer in _OF_NO_TERMS))
        is_defined &= (lengths[is_defined] ** (1 + is_square)).sum() <= MOST_TERMS
        counts = np.where(is_defined, lengths, 0).astype(np.int64)
        inner = self._along(span.bound, first, counts)
        if is_square:
            inner, body = inner._along(body.args[1], first.repeat(counts), counts.repeat(counts)), body.args[0]
        values = inner._value(body) if counts.any() else np.zeros((1, 1))
        values = np.broadcast_to(values, (inner.n_cases, values.shape[1]))
        values = self.arithmetic.settle(values) if counts.max() > LONGEST_EXACT_SERIES else values
        result = self._reduced(reducer, values, counts ** (1 + is_square))
        for case, atom in np.ndindex(result.shape) if span.last is ENDLESS else ():
            if is_defined[case]:
                result[case, atom] = self._with_tail(term, result[case, atom], self.tail(case, atom, span, head))
        result[~is_defined] = self.arithmetic.undefined
        return result

    def _reduced(self, reducer: str, values: Array, counts: Integers) -> Array:
        """Of each case's run of values."""
        starts, filled = counts.cumsum() - counts, np.flatnonzero(counts)
        nothing = self.arithmetic.lift(_OF_NO_TERMS.get(reducer, 0))
        result = np.array(np.broadcast_to(nothing, (len(counts), values.shape[1])))
        if len(filled) and reducer in ("add", "mul"):
            result[filled] = self.arithmetic.runs(reducer, values, starts[filled])
        elif reducer in OF_A_MATRIX:
            for case in filled:
                side = round(counts[case] ** 0.5)
                squares = values[starts[case] : starts[case] + counts[case]].T.reshape(-1, side, side)
                result[case] = [getattr(matrices, reducer)(self.arithmetic, each) for each in squares]
        else:
            for count in np.unique(counts[filled]):
                runs = values[starts[counts == count, None] + np.arange(count)]
                result[counts == count] = fold(self.arithmetic, reducer, runs, 1)[:, 0]
        return result

    def _with_tail(self, term: Term, head: Any, tail: Tail) -> Any:
        if self.arithmetic is SYMBOLS:
            return self.arithmetic.undefined
        with BALLS.context():
            whole = BALLS.apply(term.value, BALLS.lift(head) if self.arithmetic is FLOATS else head, tail.reduced(term))
            return BALLS.floats(whole).item() if self.arithmetic is FLOATS else np.asarray(whole).item()

    def _whole(self, limit: Term, first: Term | None = None, head: int = 0) -> Array:
        """In floats, with NaN for a limit that is no whole number or too large for them; shape (case,)."""
        if limit is ENDLESS and first:
            return np.asarray(self._whole(first) + head - 1)
        if limit in self.indices:
            return np.asarray(self.indices[limit], dtype=float)
        if limit.op == "add" and limit.sort == "integer":
            found = self._whole(limit.args[0]) + self._whole(limit.args[1])
            return np.asarray(np.where(abs(found) < 2**52, found, np.nan))
        values = self._value(limit)
        rounded = self.arithmetic.floats(values)
        is_whole = self.arithmetic.apply("eq", values, self.arithmetic.apply("floor", values)) == YES
        whole: Array = np.where(is_whole & (abs(rounded) < 2**52), rounded, np.nan)[:, 0]
        return np.broadcast_to(whole, self.n_cases)

    def _along(self, index: Term, first: Array, counts: Integers) -> "Point":
        owners = np.repeat(np.arange(self.n_cases), counts)
        inner = self._rows(owners)
        inner.indices[index] = (
            first[owners].astype(np.int64) + np.arange(len(owners)) - (counts.cumsum() - counts)[owners]
        )
        return inner

    def _rows(self, cases: Integers, *, keeping: bool = True) -> "Point":
        other = copy(self)
        other.n_cases, other._known = len(cases), {}
        other._varying = {name: each[cases] for name, each in self._varying.items()}
        other.indices = {index: each[cases] for index, each in self.indices.items() if keeping}
        return other


def _has_cases(value: Array) -> bool:
    return value.ndim == 2 and len(value) > 1

"""The evaluator of terms about numbers and finite laws, in any arithmetic."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from auditor.mdp.model import Integers
from auditor.numbers.arithmetic import SYMBOLS, YES, Arithmetic, Array
from auditor.replay.pointwise import applied, fold
from auditor.terms.canonical import Term
from auditor.terms.operators import POINTWISE, Declined

# A series with more terms than the first, or nested ones with more than the second in all, has no value here.
LONGEST_SERIES, MOST_TERMS = 200_000, 500_000
# A longer one is added up in balls, since a fraction would gain digits with every term.
LONGEST_EXACT_SERIES = 2000

_OF_NO_TERMS = {"add": 0, "mul": 1}


class Point:
    """Values of terms whose inputs are numbers, or vectors over the atoms of a finite law.

    Every array has shape (case, atom), with length 1 along an axis that it does not depend on.
    """

    def __init__(self, arithmetic: Arithmetic, inputs: Mapping[str, Any]) -> None:
        self.arithmetic = arithmetic
        self._given = inputs
        self._n_cases = max((len(value) for value in inputs.values() if np.ndim(value) == 2), default=1)
        self._known: dict[Term, Array] = {}

    def __call__(self, term: Term) -> Array:
        with self.arithmetic.context():
            return self._value(term)

    def _value(self, term: Term) -> Array:
        if term not in self._known:
            self._known[term] = self._compute(term)
        return self._known[term]

    def _compute(self, term: Term) -> Array:
        if term.op in POINTWISE:
            return applied(self.arithmetic, term, self._value)
        if term.op in ("const", "input"):
            value = term.value if term.op == "const" else self._given[term.value.name]
            return np.atleast_2d(self.arithmetic.lift(value))
        if term.op == "over_successors":
            return fold(self.arithmetic, term.value, self._value(term.args[0]), 1)
        if term.op == "series":
            return self._series(term.value, *term.args)
        raise Declined(term.op)

    def _series(self, reducer: str, body: Term, index: Term, *limits: Term) -> Array:
        """Each term of each case becomes a case of its own."""
        first, last = (self._whole(limit) for limit in limits)
        lengths = np.maximum(last - first + 1, 0)
        is_defined = (lengths <= (LONGEST_EXACT_SERIES if self.arithmetic is SYMBOLS else LONGEST_SERIES)) & (
            (lengths > 0) | (reducer in _OF_NO_TERMS)
        )
        is_defined &= lengths[is_defined].sum() <= MOST_TERMS
        counts = np.where(is_defined, lengths, 0).astype(np.int64)
        starts, owners = counts.cumsum() - counts, np.repeat(np.arange(self._n_cases), counts)
        indices = first[owners].astype(np.int64) + np.arange(len(owners)) - starts[owners]
        values = self._within(owners, index, indices)._value(body) if len(owners) else np.zeros((1, 1))
        values = np.broadcast_to(values, (len(owners), values.shape[1]))
        values = self.arithmetic.settle(values) if counts.max() > LONGEST_EXACT_SERIES else values
        result = np.array(
            np.broadcast_to(self.arithmetic.lift(_OF_NO_TERMS.get(reducer, 0)), (len(counts), values.shape[1]))
        )
        for case in np.flatnonzero(counts):
            result[case] = fold(self.arithmetic, reducer, values[starts[case] : starts[case] + counts[case]], 0)[0]
        result[~is_defined] = self.arithmetic.undefined
        return result

    def _whole(self, limit: Term) -> Array:
        """In floats, with NaN for a limit that is no whole number or too large for them; shape (case,)."""
        values = self._value(limit)
        is_whole = self.arithmetic.apply("eq", values, self.arithmetic.apply("floor", values)) == YES
        rounded = self.arithmetic.floats(values)
        return np.broadcast_to(np.where(is_whole & (abs(rounded) < 2**53), rounded, np.nan)[:, 0], self._n_cases)

    def _within(self, owners: Integers, index: Term, indices: Integers) -> "Point":
        given = {name: np.asarray(each)[owners] if _has_cases(each) else each for name, each in self._given.items()}
        return Point(self.arithmetic, {**given, index.value.name: indices.astype(object)[:, None]})


def _has_cases(value: Any) -> bool:
    return np.ndim(value) == 2 and len(value) > 1

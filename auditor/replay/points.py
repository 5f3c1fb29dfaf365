"""Evaluating terms on arrays, in any arithmetic."""

from collections.abc import Mapping
from functools import reduce
from typing import Any

import numpy as np

from auditor.errors import DeclarationError
from auditor.numbers.arithmetic import Arithmetic, Array
from auditor.terms.canonical import POINTWISE, Term

LONGEST_SERIES = 2000


def fold(arithmetic: Arithmetic, reducer: str, values: Array, axis: int) -> Array:
    """Reduce along one axis, and keep it with length 1."""
    if reducer == "add":
        return np.asarray(values.sum(axis=axis, keepdims=True))
    slices = np.split(values, values.shape[axis], axis=axis)
    return reduce(lambda left, right: arithmetic.apply(reducer, left, right), slices)


class Point:
    """Values of terms whose inputs are numbers, or vectors over the atoms of a finite law.

    Every array has shape (case, atom), with length 1 along an axis that it does not depend on.
    """

    def __init__(self, arithmetic: Arithmetic, inputs: Mapping[str, Any]) -> None:
        self.arithmetic = arithmetic
        self._given = inputs
        self._n_atoms = max((np.shape(value)[-1] for value in inputs.values() if np.ndim(value)), default=1)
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
            return self.arithmetic.apply(term.op, *map(self._value, term.args))
        if term.op in ("const", "input"):
            value = term.value if term.op == "const" else self._given[term.value.name]
            return np.atleast_2d(self.arithmetic.lift(value))
        if term.op == "over_successors":
            values = self._value(term.args[0])
            return fold(self.arithmetic, term.value, np.broadcast_to(values, (len(values), self._n_atoms)), 1)
        if term.op == "series":
            return self._series(*term.args)
        raise DeclarationError("a statement about numbers mentions an MDP; declare it as an invariant")

    def _series(self, body: Term, index: Term, *limits: Term) -> Array:
        first, last = (self.arithmetic.floats(self._value(limit)).item() for limit in limits)
        if not (first.is_integer() and last.is_integer() and last - first < LONGEST_SERIES):
            return np.array([[self.arithmetic.undefined]])
        indices = np.arange(int(first), int(last) + 1).astype(object)[:, None]
        if not len(indices):
            return self.arithmetic.lift([[0]])
        values = Point(self.arithmetic, {**self._given, index.value.name: indices})(body)
        return fold(self.arithmetic, "add", np.broadcast_to(values, (len(indices), values.shape[1])), 0)

"""Leaps: many plays of one episode, replayed exactly as if they were one.

Each count becomes a ball that contains all the values that it takes meanwhile. Whatever the balls decide therefore
holds in every one of those episodes.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from flint import arb, fmpq

from auditor.numbers.arithmetic import BALLS, Array
from auditor.replay.tables import Tables
from auditor.terms.canonical import Axis, Term

SHORTEST, RETREAT = 16, 4
# A total may lose this much precision in a leap, which is little more than adding up balls one by one would.
BLUR = 2.0**-120


class TooFar(Exception):
    """The balls of this leap are too wide to decide something."""


class Leap(Tables):
    """Tables with one row, which stands for ``repeats`` episodes. ``ends`` has the inputs of the first and the last."""

    def __init__(self, static: Tables, ends: Mapping[Term, Array], repeats: int, carried: Mapping[Any, Any]) -> None:
        super().__init__(BALLS, static.instance)
        self._static, self._repeats, self.carried = static, repeats, dict(carried)
        self.inputs = {table: _between(values[:1], values[1:]) for table, values in ends.items()}

    def _running(self, term: Term, step: int) -> Array:
        before, amount = self.carried[term, step], self._spread(term.args[0], step, Axis.NONE)
        first = BALLS.apply(term.value, before, amount)
        last = before + amount * self._repeats if term.value == "add" else first
        if not all(map(_is_sharp, last.flat)):
            raise TooFar
        self.carried[term, step] = last
        return _between(first, last)

    def _undoubled(self, term: Term, step: int) -> Array:
        raise TooFar


def leap_over(repeats: int, attempt: Callable[[int], bool]) -> None:
    """Cover as many of these episodes as can be, with leaps that grow after a success and shrink after a failure."""
    span = repeats
    while (span := min(span, repeats)) >= SHORTEST:
        if attempt(span):
            repeats, span = repeats - span, 2 * span
        else:
            span //= RETREAT


def _between(first: Array, last: Array) -> Array:
    def hull(one: Any, other: Any) -> Any:
        return one if one is other or one == other else arb(one).union(arb(other))

    with BALLS.context():
        return np.asarray(np.frompyfunc(hull, 2, 1)(first, last))


def _is_sharp(value: Any) -> bool:
    return isinstance(value, fmpq) or value.is_exact() or bool(value.rad() < BLUR * (1 + abs(value.mid())))

"""Leaps: many plays of one episode, replayed exactly as if they were one.

Each count becomes a ball that contains all the values that it takes meanwhile. Whatever the balls decide therefore
holds in every one of those episodes.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from flint import fmpq

from auditor.numbers import balls
from auditor.numbers.arithmetic import BALLS, Array, elementwise
from auditor.replay.episodes import Episodes
from auditor.replay.moves import Moves
from auditor.replay.tables import Tables
from auditor.terms.canonical import Term
from auditor.theory.run_state import EPISODE, amount_added

SHORTEST = 16
# After a failure, the next leap is so many times as short.
RETREAT = 4
# A total may lose this much precision in a leap, which is little more than adding up balls one by one would.
BLUR = 2.0**-120


class TooFar(Exception):
    """The balls of this leap are too wide to decide something."""


class Leap(Episodes):
    """One row, which stands for ``repeats`` plays of one episode from the given number on."""

    def __init__(self, static: Tables, first: int, moves: Moves, repeats: int, carried: Mapping[Any, Array]) -> None:
        super().__init__(static, np.array([first]), moves, carried)
        self._repeats = repeats
        self.inputs[EPISODE] = _between(BALLS.lift([[first]]), BALLS.lift([[first + repeats - 1]]))

    def _running(self, term: Term, step: int) -> Array:
        before, amount = self.carried[term, step], self._spread(term.args[0], step)
        first = BALLS.apply(term.value, before, amount)
        last = before + amount * self._repeats if term.value == "add" else first
        self.carried[term, step] = _sharp(last)
        return _between(first, last)

    def _before_each(self, table: Term) -> Array:
        assert table.rule
        amount = amount_added(table.rule.update)
        if amount is None:
            raise TooFar
        first, added = self._so_far(table), self._added(table, amount)
        self.carried[table] = _sharp(first + added * self._repeats)
        return _between(first, first + added * (self._repeats - 1))


def leap_over(repeats: int, attempt: Callable[[int], bool]) -> None:
    """Cover as many of these episodes as can be, with leaps that grow after a success and shrink after a failure."""
    span = repeats
    while span >= SHORTEST:
        if attempt(span):
            repeats -= span
            span = min(2 * span, repeats)
        else:
            span //= RETREAT


def _between(first: Array, last: Array) -> Array:
    with BALLS.context():
        return elementwise(balls.hull)(first, last)


def _sharp(totals: Array) -> Array:
    """The totals after a leap, which must have lost next to no precision."""
    for total in totals.flat:
        if not (isinstance(total, fmpq) or total.is_exact() or total.rad() < BLUR * (1 + abs(total.mid()))):
            raise TooFar
    return totals

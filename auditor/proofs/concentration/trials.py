"""Points at which the facts in hand hold, in floats. A comparison that fails at one is not worth trying to prove.

This only saves time. Whatever passes must still be derived by the rules.
"""

import math
import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

from auditor.logic.formulas import Formula, summands
from auditor.logic.sorts import INTEGER, TRUTH
from auditor.proofs.concentration.comparison import unknowns_of

FIRST_POINTS, FURTHER_POINTS = 30, 300
MOST_RETURNS = 6
ON_AN_EDGE = 0.3
"""How often an unknown is put at an end of its range, where bounds tend to be tight."""
LARGE = 0.2
"""The share of the points at which each integer is as large as it may be, so that counts are large too."""
LARGEST_EXPONENT = 200
ROUNDING = 1e-9
"""A sum is taken for 0 if it is no more than this share of its terms."""

_INTEGERS = (0, 1, 1, 2, 3, 7, 40, 1000, 100_000)
_REALS = (1e-12, 0.001, 0.02, 0.1, 0.3, 0.5, 0.9, 0.99, 1.0, 2.0, 7.0, 50.0, 0.0, -0.5, -3.0)
_UNDEFINED = (ArithmeticError, ValueError, KeyError)

Point = dict[Formula, float]


def _exp(number: float) -> float:
    """Raises an error well before a product with the result could round to 0 or overflow."""
    if abs(number) > LARGEST_EXPONENT:
        raise OverflowError
    return math.exp(number)


_OPERATIONS: dict[str, Callable[..., float]] = {
    "product": lambda *numbers: math.prod(numbers),
    "inv": lambda number: 1 / number if number else 0,
    "exp": _exp,
    "log": math.log,
    "sqrt": math.sqrt,
    "floor": math.floor,
    "pi": lambda: math.pi,
    "min": min,
    "max": max,
    "indicator": float,
    "nonnegative": lambda number: number >= 0,
    "positive": lambda number: number > 0,
    "zero": lambda number: number == 0,
    "not": lambda holds: not holds,
    "and": lambda *parts: all(parts),
    "implies": lambda premise, conclusion: not premise or conclusion,
}


class Trials:
    """Some points at which all of some facts hold. There may be none, and then nothing is ruled out."""

    def __init__(self, facts: Sequence[Formula], others: Sequence[Formula]) -> None:
        """The points also give a value to each unknown of the ``others``."""
        unknowns = dict.fromkeys(unknown for formula in (*facts, *others) for unknown in unknowns_of(formula))
        # Parameters come before the sums and table entries that they bound.
        order = sorted(unknowns, key=lambda unknown: (unknown.op != "variable", _size(unknown)))
        decided_by: dict[Formula, list[Formula]] = {unknown: [] for unknown in order if unknown.sort != TRUTH}
        for fact in facts:
            last = max(unknowns_of(fact), key=order.index, default=None)
            if last in decided_by:
                decided_by[last].append(fact)
        self._decided_by, self._generator = decided_by, random.Random(0)
        self._first = self._points(FIRST_POINTS)

    def allow(self, statement: Formula) -> bool:
        """Whether a statement holds at each of a few points, where it has a value."""
        return not any(_truth(statement, point) is False for point in self._first)

    def favour(self, *statements: Formula) -> bool:
        """Whether some statements hold at many more points too. That costs far less than a proof that fails."""
        if not all(map(self.allow, statements)):
            return False
        return not any(_truth(statement, point) is False for statement in statements for point in self._further)

    @cached_property
    def _further(self) -> list[Point]:
        return self._points(FURTHER_POINTS)

    def _points(self, count: int) -> list[Point]:
        drawn = (_drawn(self._decided_by, self._generator) for _ in range(count))
        return [point for point in drawn if point is not None]


def _size(formula: Formula) -> int:
    return 1 + sum(map(_size, formula.args)) if formula.op != "recursion" else 1


def _drawn(decided_by: dict[Formula, list[Formula]], generator: random.Random) -> Point | None:
    """Gives each unknown in turn a value at which the facts hold that it is the last unknown of.

    Where there is none, it goes back to another unknown of those facts.
    """
    order, is_large = list(decided_by), generator.random() < LARGE
    point: Point = {}
    for _ in range(MOST_RETURNS):
        for unknown in order[len(point) :]:
            value = _value_for(unknown, decided_by[unknown], point, is_large, generator)
            if value is None:
                break
            point[unknown] = value
        else:
            return point
        blamed = [order.index(other) for fact in decided_by[unknown] for other in unknowns_of(fact) if other in point]
        point = {kept: point[kept] for kept in order[: generator.choice(blamed or [0])]}
    return None


def _value_for(
    unknown: Formula, facts: Sequence[Formula], point: Point, is_large: bool, generator: random.Random
) -> float | None:
    edges = [edge for fact in facts if (edge := _edge(fact, unknown, point)) is not None]
    middles = [low + (high - low) * generator.random() for low in edges for high in edges if low < high]
    values = [*(_INTEGERS if unknown.sort == INTEGER else _REALS), *edges, *middles]
    values += [edge + abs(edge) + 1 for edge in edges]
    generator.shuffle(values)
    if is_large and unknown.sort == INTEGER:
        values.sort(reverse=True)
    elif generator.random() < ON_AN_EDGE:
        values = [*generator.sample(edges, len(edges)), *values]
    trial = dict(point)
    for value in values:
        trial[unknown] = math.ceil(value - abs(value) * ROUNDING) if unknown.sort == INTEGER else value
        if all(_truth(fact, trial) for fact in facts):
            return trial[unknown]
    return None


def _edge(fact: Formula, unknown: Formula, point: Point) -> float | None:
    """Where the two sides of a comparison meet, if they are linear in the unknown."""
    if fact.op in ("nonnegative", "positive", "zero"):
        with suppress(*_UNDEFINED):
            room = _compiled(fact.args[0])
            at_zero, at_one = room({**point, unknown: 0}), room({**point, unknown: 1})
            edge = at_zero / (at_zero - at_one)
            return edge if math.isfinite(edge) else None
    return None


def _truth(statement: Formula, point: Point) -> bool | None:
    try:
        return bool(_compiled(statement)(point))
    except _UNDEFINED:
        return None


@lru_cache(1 << 12)
def _compiled(formula: Formula) -> Callable[[Point], float]:
    """The function that gives a formula's value at a point."""
    if formula.op == "polynomial":
        terms = [(_compiled(monomial), float(coefficient)) for monomial, coefficient in summands(formula)]

        def total(point: Point) -> float:
            values = [coefficient * monomial(point) for monomial, coefficient in terms]
            whole = sum(values)
            return whole if abs(whole) > ROUNDING * sum(map(abs, values)) else 0

        return total
    if formula.op not in _OPERATIONS:
        return lambda point: point[formula]
    operation, operands = _OPERATIONS[formula.op], list(map(_compiled, formula.args))
    return lambda point: operation(*[operand(point) for operand in operands])

"""A few points at which the facts hold. A goal that fails at one of them is not worth any work.

Most goals that the tactics try are false, so this saves most of the search. It can only make the prover give up.
"""

import math
import random
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from auditor.logic.built_ins import POWERS_OF_ZERO
from auditor.logic.formulas import FALSE, Formula
from auditor.logic.sorts import INTEGER, Sort
from auditor.tactics.base.evaluation import Point, Tally, Unknowable, evaluator, size_of, throughout
from auditor.tactics.base.polynomials import RELATIONS

POINTS = 12
MOST_ATTEMPTS = 30
MOST_SWEEPS = 8
MOST_REPAIRS = 1500
TRIES_AT_A_POINT = 8
SECANT_STEPS = 6
CLEAR_FAILURE = 1e-6

NO_VALUE = (Unknowable, OverflowError, RecursionError, ValueError)


class Examples:
    """The search for fewer than the usual number of points also gives up sooner."""

    def __init__(self, facts: Sequence[Formula], most: int = POINTS) -> None:
        self._most, self._most_repairs = most, MOST_REPAIRS * most // POINTS
        self._facts = [fact for fact in facts if fact is not POWERS_OF_ZERO]  # every point meets that
        self._rng = random.Random(0)
        self._tally = Tally()
        self._repairs = 0
        self._meeting: dict[tuple[Formula, ...], list[Point]] = {}

    @property
    def count(self) -> int:
        """How many points were found. If there is one, the facts are unlikely to contradict each other."""
        return len(self._points(()))

    def refute(self, assumptions: tuple[Formula, ...], goal: Formula) -> bool:
        """Whether a goal clearly fails at a point that meets some further assumptions."""
        for point in self._points(assumptions):
            point.steps = 0
            with suppress(*NO_VALUE):
                if fails(point, goal):
                    return True
        return False

    def _points(self, assumptions: tuple[Formula, ...]) -> list[Point]:
        if assumptions not in self._meeting:
            found = self._narrowed(assumptions) if assumptions else self._drawn()
            self._meeting[assumptions] = list(islice(found, 2 * self._most if assumptions else self._most))
        return self._meeting[assumptions]

    def _narrowed(self, assumptions: tuple[Formula, ...]) -> Iterator[Point]:
        """Those that meet the last assumption too, with values for the variables that it brings in."""
        *earlier, last = assumptions
        mentioned = frozenset[Formula]().union(*(statement.free for statement in (*self._facts, *earlier)))
        new = sorted((name for name in last.free - mentioned if isinstance(name.sort, str)), key=lambda name: name.key)
        for point in self._points(tuple(earlier)) * (2 if new else 1):
            for _ in range(TRIES_AT_A_POINT if new else 1):
                extended = self._extended(point, new)
                with suppress(*NO_VALUE):
                    if evaluator(last)(extended, ()):
                        yield extended
                        break

    def _extended(self, point: Point, variables: Sequence[Formula]) -> Point:
        """A new real often has to lie between two others, so it is drawn there half of the time."""
        values = {key: value for key, value in point.values.items() if key not in variables}
        known = list(values.values())
        for name in variables:
            if name.sort != INTEGER and known and self._rng.random() < 0.5:
                first, second = self._rng.choice(known), self._rng.choice([*known, 0, 1])
                values[name] = first + (second - first) * self._rng.random()
        return replace(point, values=values, read={}, steps=0)

    def _drawn(self) -> Iterator[Point]:
        for _ in range(MOST_ATTEMPTS * self._most // POINTS):
            point = Point(self._rng, self._tally)
            with suppress(*NO_VALUE):
                if self._repairs <= self._most_repairs and self._is_repaired(point):
                    yield replace(point, is_frozen=True)

    def _is_repaired(self, point: Point) -> bool:
        """Goes through the facts again and again, and changes a value for each that fails."""
        changes = Counter[Hashable]()
        for _ in range(MOST_SWEEPS):
            before = changes.total()
            point.is_cut_short = False
            for fact in self._facts:
                point.steps = 0
                for statement in parts_at(point, fact):
                    point.read = {}
                    if not evaluator(statement)(point, ()):
                        self._repairs += 1
                        if not point.read or self._repairs > self._most_repairs:
                            return False
                        self._mend(point, statement, changes)
            if changes.total() == before:
                return True
        return False

    def _mend(self, point: Point, statement: Formula, changes: Counter[Hashable]) -> None:
        """Changes a value that a failing statement has read."""
        key = min(point.read, key=lambda key: changes[key] + self._reluctance(point.read[key]))
        changes[key] += 1
        _repair(point, statement, key, point.read[key])

    def _reluctance(self, sort: Sort) -> float:
        """An integer is often a size, and changing that undoes much."""
        return self._rng.random() + (1 if sort == INTEGER else 0)


def parts_at(point: Point, statement: Formula) -> Iterator[Formula]:
    """What a statement asserts at this point, a relation at a time."""
    if statement.op == "all":
        for body in throughout(point, statement):
            yield from parts_at(point, body)
    elif statement.op == "and":
        for part in statement.args:
            yield from parts_at(point, part)
    elif statement.op != "implies":
        yield statement
    elif evaluator(statement.args[0])(point, ()):
        yield from parts_at(point, statement.args[1])


def _repair(point: Point, statement: Formula, key: Hashable, sort: Sort) -> None:
    """Tries a few values at random. Then it goes to where the two sides are equal, and a little beyond."""
    old = point.values[key]
    for _ in range(0 if statement.op == "zero" and sort != INTEGER else 3):
        point.values[key] = point.draw(sort)
        if evaluator(statement)(point, ()):
            return
    if statement.op not in RELATIONS:
        return
    edge = _root(point, statement.args[0], key, old, is_whole=sort == INTEGER)
    reach = 0 if statement.op == "zero" else (abs(edge) + 0.1) * point.rng.random() ** 2
    for value in (edge + reach, edge - reach):
        point.values[key] = (math.ceil(value) if value >= edge else math.floor(value)) if sort == INTEGER else value
        if evaluator(statement)(point, ()):
            return


def _root(point: Point, number: Formula, key: Hashable, start: float, *, is_whole: bool) -> float:
    """By the secant method."""

    def at(value: float) -> float:
        point.values[key] = round(value) if is_whole else value
        height: float = evaluator(number)(point, ())
        return height

    earlier, later = start, start + 1
    for _ in range(SECANT_STEPS):
        before, now = at(earlier), at(later)
        if now in (0, before):
            break
        earlier, later = later, later - now * (later - earlier) / (now - before)
    return later


def fails(point: Point, goal: Formula) -> bool:
    """Whether a goal fails by more than rounding could explain."""
    if goal.op == "and":
        return any(fails(point, part) for part in goal.args)
    if goal.op == "implies":
        return bool(evaluator(goal.args[0])(point, ())) and fails(point, goal.args[1])
    if goal.op not in RELATIONS:
        is_plain = goal is FALSE or (goal.op == "not" and goal.args[0].op in RELATIONS)
        return is_plain and not evaluator(goal)(point, ())
    value = evaluator(goal.args[0])(point, ())
    if goal.op == "positive" and value == 0:
        return type(value) is int or size_of(point, goal.args[0]) == 0
    excess = abs(value) if goal.op == "zero" else -value
    return bool(excess > CLEAR_FAILURE * (1 + size_of(point, goal.args[0])))

"""Reading terms at one cell, with their slopes in some unknowns, and Newton's method on those in exact arithmetic.

On equations that are linear in pieces, such as Bellman's, that is policy iteration.
"""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from typing import Any, TypeAlias

from flint import fmpq

from auditor.numbers.arithmetic import BALLS
from auditor.search.spaces.points.equations import solution
from auditor.terms.canonical import ENDLESS, Term
from auditor.terms.operators import POINTWISE

Indices: TypeAlias = Mapping[Term, int]

MOST_STEPS = 12
MOST_TERMS = 2000


class Blocked(Exception):
    """A value is not to be had here: it rests on one that is being chosen, or is no plain number."""


class OnDemand(ABC):
    """Values by name, each of which is chosen when it is first asked for."""

    def __init__(self, known: dict[str, Any]) -> None:
        self.known = known
        self._waiting: set[str] = set()

    @abstractmethod
    def choose(self, name: str) -> None:
        """Put a value for this name in ``known``, and perhaps others."""

    def value(self, name: str) -> Any:
        if name not in self.known:
            if name in self._waiting:
                raise Blocked
            with self.choosing([name]):
                self.choose(name)
        return self.known[name]

    @contextmanager
    def choosing(self, names: Iterable[str]) -> Iterator[None]:
        """Within this, whatever asks for one of these values is blocked."""
        added = set(names) - self._waiting
        self._waiting |= added
        try:
            yield
        finally:
            self._waiting -= added


@dataclass(frozen=True, slots=True)
class Sloped:
    """A value, with its slope in each unknown."""

    value: Any
    slopes: dict[str, Any]

    def __add__(self, other: Any) -> "Sloped":
        if not isinstance(other, Sloped):
            return Sloped(self.value + other, self.slopes)
        slopes = dict(self.slopes)
        for name, slope in other.slopes.items():
            slopes[name] = slopes.get(name, 0) + slope
        return Sloped(self.value + other.value, slopes)

    def __mul__(self, other: Any) -> "Sloped":
        if isinstance(other, Sloped):
            raise Blocked
        return Sloped(self.value * other, {name: slope * other for name, slope in self.slopes.items()} if other else {})

    __radd__, __rmul__ = __add__, __mul__


def plain(value: Any) -> Any:
    return value.value if isinstance(value, Sloped) else value


_JOINS: dict[str, Callable[[Any, Any], Any]] = {
    "add": operator.add,
    "mul": operator.mul,
    "min": lambda left, right: min(left, right, key=plain),
    "max": lambda left, right: max(left, right, key=plain),
    "le": lambda left, right: plain(left) <= plain(right),
    "lt": lambda left, right: plain(left) < plain(right),
    "eq": lambda left, right: plain(left) == plain(right),
}


@dataclass(frozen=True)
class Reading:
    """Reads terms at one cell. ``known`` gives a number or an entry by its name, or raises `Blocked`."""

    known: Callable[[str], Any]

    def __call__(self, term: Term, at: Indices) -> Any:
        op, args = term.op, term.args
        if op in _JOINS:
            return _JOINS[op](self(args[0], at), self(args[1], at))
        match op:
            case "entry":
                return self.known(self.name(term, at))
            case "input" if not term.axes:
                return fmpq(at[term]) if term in at else self.known(term.value.name)
            case "const" if term is not ENDLESS:
                return fmpq(term.value.numerator, term.value.denominator)
            case "where":
                return self(args[1 if self(args[0], at) else 2], at)
            case "and" | "or":
                return (all if op == "and" else any)(self(arg, at) for arg in args)
            case "not":
                return not self(args[0], at)
            case "abs":
                inner = self(args[0], at)
                return _JOINS["max"](inner, inner * -1)
            case "series" if term.value in _JOINS:
                terms = [self(args[0], {**at, args[1]: index}) for index in self.between(args[2], args[3], at)]
                if terms:
                    return reduce(_JOINS[term.value], terms)
                if term.value in ("add", "mul"):
                    return fmpq(0 if term.value == "add" else 1)
        if op not in POINTWISE:
            raise Blocked
        values = [self(arg, at) for arg in args]
        if any(isinstance(value, Sloped) for value in values):
            raise Blocked
        return BALLS.apply(op, *values).item()

    def name(self, entry: Term, at: Indices) -> str:
        return str(entry.value.at([self.whole(index, at) for index in entry.args]))

    def whole(self, term: Term, at: Indices) -> int:
        if term in at:
            return at[term]
        if not isinstance(value := self(term, at), fmpq) or value.q != 1:
            raise Blocked
        return int(value.p)

    def between(self, first: Term, last: Term, at: Indices) -> range:
        if len(found := range(self.whole(first, at), self.whole(last, at) + 1)) > MOST_TERMS:
            raise Blocked
        return found


def solved(
    residuals: Sequence[tuple[Term, Indices]], start: Mapping[str, Any], known: Callable[[str], Any]
) -> dict[str, Any]:
    """Find values at which all residuals are 0. The first unknowns move first, and those that need not move stay."""
    names, values = list(start), dict(start)
    read = Reading(lambda name: Sloped(values[name], {name: 1}) if name in values else known(name))
    for _ in range(MOST_STEPS):
        lines = [Sloped(fmpq(0), {}) + read(*residual) for residual in residuals]
        if all(line.value == 0 for line in lines):
            return values
        rows = [[*(line.slopes.get(name, 0) for name in names), -line.value] for line in lines]
        if not all(isinstance(entry, fmpq | int) for row in rows for entry in row):
            break
        for column, change in solution(rows):
            values[names[column]] += change
    raise Blocked

"""Terms at one cell, with their slopes in some unknowns, and Newton's method on those in exact arithmetic.

On equations that are linear in pieces, such as Bellman's, that is policy iteration.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mat

from auditor.numbers.arithmetic import BALLS
from auditor.terms.canonical import ENDLESS, Term
from auditor.terms.operators import POINTWISE

Indices: TypeAlias = Mapping[Term, int]

MOST_STEPS, MOST_TERMS = 12, 2000


class Blocked(Exception):
    """A value is not to be had here: it rests on one that is being chosen, or is no plain number."""


@dataclass(frozen=True, slots=True)
class Sloped:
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
class KnownValues:
    """``known`` gives a number or an entry by its name, or raises `Blocked`."""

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
                return _JOINS["max"](found := self(args[0], at), found * -1)
            case "series" if term.value in _JOINS:
                terms = [self(args[0], {**at, args[1]: index}) for index in self.between(args[2], args[3], at)]
                if terms or term.value in ("add", "mul"):
                    return reduce(_JOINS[term.value], terms) if terms else fmpq(int(term.value == "mul"))
        if op not in POINTWISE:
            raise Blocked
        values = [self(arg, at) for arg in args]
        if any(isinstance(each, Sloped) for each in values):
            raise Blocked
        return BALLS.apply(op, *values).item()

    def name(self, entry: Term, at: Indices) -> str:
        return str(entry.value.at([self.whole(each, at) for each in entry.args]))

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
    """Values at which all are 0. The first unknowns move first, and those that need not move stay."""
    values = dict(start)
    reading = KnownValues(lambda name: Sloped(values[name], {name: 1}) if name in values else known(name))
    for _ in range(MOST_STEPS):
        found = [Sloped(fmpq(0), {}) + reading(*each) for each in residuals]
        if all(each.value == 0 for each in found):
            return values
        rows = [[*(each.slopes.get(name, 0) for name in values), -each.value] for each in found]
        if not all(isinstance(entry, fmpq | int) for row in rows for entry in row):
            break
        reduced, rank = fmpq_mat(rows).rref()
        for *slopes, change in reduced.tolist()[:rank]:
            for name, _ in [each for each in zip(values, slopes, strict=True) if each[1]][:1]:
                values[name] += change
    raise Blocked

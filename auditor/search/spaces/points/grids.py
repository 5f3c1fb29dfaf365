"""A claim about families at fixed sizes: its entries, and what the premises say of each."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from flint import fmpq

from auditor.numbers.arithmetic import FLOATS
from auditor.replay.exact_points import variables
from auditor.replay.points import Point
from auditor.replay.tails import OutOfReach
from auditor.replay.witness import place_of
from auditor.search.spaces.points.equations import degree, is_plain
from auditor.search.spaces.points.slopes import Blocked, Indices, KnownValues
from auditor.terms import canonical
from auditor.terms.canonical import ENDLESS, TRUE, Key, Term
from auditor.theory.conditions import Condition, Span
from auditor.theory.problem import Problem

# Where a range has no end, entries are drawn up to this index, and are 0 from there on.
REACH = 6


class Limit(NamedTuple):
    """A lower (side 0) or upper bound. With no side, ``term`` is below 0 and linear in what is bounded."""

    side: int | None
    strict: bool
    term: Term
    guard: Term
    at: Indices


class Equation(NamedTuple):
    residual: Term
    guard: Term
    at: Indices


class Joint(NamedTuple):
    """A premise that bounds no one entry. Its ``excess`` is to be below 0, or just 0 for a sphere."""

    excess: Term
    strict: bool
    entries: list[str]


class EntryGrid:
    """``rows`` are entries with a given sum. ``late`` numbers are bounded by entries, and so are chosen after them.

    An entry of a row must be 0 if one of its ``bars`` is positive, as a greedy policy's must at a worse action.
    """

    def __init__(self, problem: Problem, sizes: Mapping[str, Fraction]) -> None:
        self.keys = {key.name: key for key in problem.families}
        self.places = _entries_read(problem, sizes)
        self.limits: dict[str, list[Limit]] = defaultdict(list)
        self.definitions: dict[str, list[Equation]] = defaultdict(list)
        self.rows: dict[str, tuple[list[str], Fraction]] = {}
        self.bars: dict[str, list[tuple[Term, Indices]]] = defaultdict(list)
        self.equations: list[Equation] = []
        self.joints: list[Joint] = []
        self.spheres: list[Joint] = []
        self.late: dict[str, Term] = {}
        self.fixed = {**sizes, **problem.constants}
        self.reading = KnownValues(self._size)
        numbers = [each for each in variables(problem) if not each.axes and each.value.name not in sizes]
        premises: list[Condition] = []
        for premise in (each for each in problem.assumptions if not is_plain(each)):
            if _is_curved(premise, [*numbers, *self.keys.values()]):
                with suppress(Blocked):
                    self._add_spheres(premise)
            else:
                premises.append(premise)
        residuals = [_residual(each) for each in premises if each.comparison == "eq"]
        free = [each for each in numbers if each not in canonical.walk(*residuals)]
        for premise in premises:
            with suppress(Blocked):
                self._add(premise, free)
        self.unknowns = self._unknowns(residuals, numbers)

    def key_of(self, name: str) -> Key | None:
        return self.keys[self.places[name][0]] if name in self.places else None

    def _size(self, name: str) -> fmpq:
        if name not in self.fixed:
            raise Blocked
        return fmpq(*self.fixed[name].as_integer_ratio())

    def cells(self, spans: Sequence[Span], at: Indices) -> Iterator[Indices]:
        if not spans:
            yield at
        for index, first, last in spans[:1]:
            for value in self.reading.between(first, canonical.term(REACH) if last is ENDLESS else last, at):
                yield from self.cells(spans[1:], {**at, index: value})

    def _add(self, premise: Condition, free: Sequence[Term]) -> None:
        strict, left, right = premise.comparison == "lt", premise.left, premise.right
        bounded = [(left, 1, right), (right, 0, left)]
        bounded += [(left.args[0], 1, right), (left.args[0], 0, -right)] if left.op == "abs" else []
        bounded = [each for each in bounded if each[0].op == "entry"]
        excess = left - right
        linear = [each for each in free if degree(excess, frozenset({each})) == 1]
        late = min(linear, key=lambda each: each not in (left, right), default=None)
        residual = _residual(premise)
        for at in self.cells(premise.spans, {}):
            guard = premise.guard
            with suppress(Blocked):
                if not self.reading(guard, at):
                    continue
                guard = TRUE
            if premise.comparison == "eq":
                self.equations.append(Equation(residual, guard, at))
                for entry, _, other in bounded if residual is excess and left.op != "abs" else ():
                    self.definitions[self.reading.name(entry, at)].append(Equation(other, guard, at))
                for total, amount in ((left, right), (right, left)) if guard is TRUE else ():
                    self._add_row(total, amount, at)
            elif any(entry.value.sort != "solved" for entry, _, _ in bounded):
                for entry, side, other in bounded:
                    self.limits[self.reading.name(entry, at)].append(Limit(side, strict, other, guard, at))
            elif guard is TRUE and (bar := self._bar(premise, at)):
                self.bars[bar[0]].append((bar[1], at))
            elif late:
                self.late[late.value.name] = late
                self.limits[late.value.name].append(Limit(None, strict, excess, guard, at))
            elif guard is TRUE:
                self.joints += self._joint(excess, at, strict)

    def _bar(self, premise: Condition, at: Indices) -> tuple[str, Term] | None:
        """For a premise that an entry of a row, times something, is at most 0: the entry and that factor."""
        factors = canonical.operands_of("mul", premise.left) if premise.right is canonical.term(0) else []
        for place, entry in enumerate(factors):
            if entry.op == "entry" and (name := self.reading.name(entry, at)) in self.rows:
                return name, canonical.multiply(factors[:place] + factors[place + 1 :])
        return None

    def _add_spheres(self, premise: Condition) -> None:
        residual = _squared(premise)
        for at in self.cells(premise.spans, {}):
            if self.reading(premise.guard, at):
                self.spheres += self._joint(residual, at, False)

    def _joint(self, general: Term, at: Indices, strict: bool) -> list[Joint]:
        """None, if its entries are not free to move."""
        excess = canonical.substitute(general, {index: canonical.term(value) for index, value in at.items()})
        asked = _Asked({each.value.name: 0.5 for each in canonical.free_inputs(excess)} | self.fixed)
        with suppress(OutOfReach):
            Point(FLOATS, asked)(excess)
        keys = {name: key for name in asked if (key := self.key_of(name))}
        are_free = all(key.sort == "real" and name not in self.rows for name, key in keys.items())
        return [Joint(excess, strict, list(keys))] if keys and are_free and not excess.axes else []

    def _add_row(self, total: Term, amount: Term, at: Indices) -> None:
        if (total.op, total.value, amount.op) == ("series", "add", "const") and total.args[0].op == "entry":
            entry, index, first, last = total.args
            names = [self.reading.name(entry, cell) for cell in self.cells([Span(index, first, last)], at)]
            if amount.value > 0 and entry.sort == "real":
                self.rows |= {name: (names, amount.value) for name in names if name not in self.rows}

    def _unknowns(self, residuals: Sequence[Term], numbers: Sequence[Term]) -> list[str]:
        """For the equations that are left: all in which they are linear together, the least restricted first."""
        members: dict[Term | Key, list[str]] = {each: [each.value.name] for each in numbers if each.sort == "real"}
        members |= {
            k: [n for n in self.places if self.key_of(n) == k] for k in self.keys.values() if k.sort != "integer"
        }

        def restriction(group: Term | Key) -> tuple[bool, ...]:
            names = members[group]
            is_defined, is_bounded = (any(name in each for name in names) for each in (self.definitions, self.limits))
            return not is_defined, is_bounded, isinstance(group, Term)

        chosen: list[Term | Key] = []
        read = {each.value if each.op == "entry" else each for each in canonical.walk(*residuals)}
        for group in sorted(filter(read.__contains__, members), key=restriction):
            if all(degree(each, frozenset({*chosen, group}), True) <= 1 for each in residuals):
                chosen.append(group)
        return [name for group in chosen for name in members[group]]


def _residual(equation: Condition) -> Term:
    """x = 1/y is linear in y once it is multiplied out."""
    for one, other in ((equation.left, equation.right), (equation.right, equation.left)):
        if other.op == "inv" and any(each.op == "entry" for each in canonical.walk(other)):
            return one * other.args[0] - 1
    return equation.left - equation.right


def _squared(equation: Condition) -> Term:
    """A norm is a root, and its square a polynomial."""
    for one, other in ((equation.left, equation.right), (equation.right, equation.left)):
        if one.op == "sqrt":
            return one.args[0] - other * other
    return equation.left - equation.right


def _is_curved(premise: Condition, unknowns: Sequence[Term | Key]) -> bool:
    """An equation about a sum that is linear in nothing, as that of a unit vector is."""
    if premise.comparison != "eq" or "entry" in (premise.left.op, premise.right.op):
        return False
    residual = _squared(premise)
    is_of_a_sum = any(each.op == "series" and each.value == "add" for each in canonical.walk(residual))
    return is_of_a_sum and all(degree(residual, frozenset({each}), True) != 1 for each in unknowns)


class _Asked(dict[str, Any]):
    def get(self, name: str, default: Any = None, /) -> Any:
        return self.setdefault(name, default)


def _entries_read(problem: Problem, sizes: Mapping[str, Fraction]) -> dict[str, tuple[str, tuple[int, ...]]]:
    asked = _Asked({each.value.name: 0.5 for each in variables(problem)} | dict(sizes) | dict(problem.constants))
    for condition in (*problem.assumptions, *problem.conditions):
        for part in condition.parts:
            with suppress(OutOfReach):
                if cells := Point(FLOATS, asked).over(condition.spans):
                    cells(part)
    reach = max(REACH, *map(float, sizes.values()), 0) if problem.has_endless_ranges else float("inf")
    places = {name: place for name in asked if (place := place_of(name)) and max(map(abs, place[1])) <= reach}
    return dict(
        sorted(
            (each for each in places.items() if each[1][0] in [k.name for k in problem.families]), key=lambda e: e[1]
        )
    )

"""A claim about families at fixed sizes: its entries, and what the premises say of each."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from flint import fmpq

from auditor.numbers.arithmetic import FLOATS
from auditor.replay.exact_points import variables
from auditor.replay.points import Point
from auditor.replay.tails import OutOfReach
from auditor.replay.witness import place_of
from auditor.search.spaces.points.equations import degree, is_plain
from auditor.search.spaces.points.families.reading import Blocked, Indices, Reading
from auditor.terms import canonical
from auditor.terms.canonical import ENDLESS, TRUE, Key, Term
from auditor.theory.conditions import Condition, Span
from auditor.theory.problem import Problem

# Where a range has no end, entries are drawn up to this index, and are 0 from there on.
REACH = 6


class Limit(NamedTuple):
    """A bound on one number. If ``is_upper`` is None, the ``term`` is linear in that number, and is to be below 0."""

    is_upper: bool | None
    is_strict: bool
    term: Term
    guard: Term
    at: Indices


class Equation(NamedTuple):
    term: Term
    guard: Term
    at: Indices


class Row(NamedTuple):
    """Entries that add up to a given total."""

    names: list[str]
    total: Fraction


class Joint(NamedTuple):
    """A premise that bounds no one entry. Its ``excess`` is to be below 0, or just 0 for a sphere."""

    excess: Term
    is_strict: bool
    entries: list[str]


class Grid:
    """The premises, sorted by how a point can be made to meet them.

    Attributes
    ----------
    places
        The family and the indices of each entry that the claim reads.
    definitions, equations
        The terms that an entry must equal, and all terms that must be 0.
    unknowns
        The numbers for which the equations are solved, if the definitions leave any unmet.
    bars
        An entry of a row must be 0 if one of its bars is positive, as a greedy policy's must at a worse action.
    late
        The numbers that entries bound, and that are therefore chosen after them.
    """

    def __init__(self, problem: Problem, sizes: Mapping[str, Fraction]) -> None:
        self.keys = {key.name: key for key in problem.families}
        self.places = _entries_read(problem, sizes)
        self.fixed = {**sizes, **problem.constants}
        self.read = Reading(self._fixed_value)
        self.limits: dict[str, list[Limit]] = defaultdict(list)
        self.definitions: dict[str, list[Equation]] = defaultdict(list)
        self.equations: list[Equation] = []
        self.rows: dict[str, Row] = {}
        self.bars: dict[str, list[tuple[Term, Indices]]] = defaultdict(list)
        self.joints: list[Joint] = []
        self.spheres: list[Joint] = []
        self.late: dict[str, Term] = {}
        numbers = [number for number in variables(problem) if not number.axes and number.value.name not in sizes]
        self._integers = {number.value.name for number in variables(problem) if number.sort == "integer"}
        premises = [premise for premise in problem.assumptions if not is_plain(premise)]
        curved = [premise for premise in premises if _is_curved(premise, [*numbers, *self.keys.values()])]
        residuals = [_residual(p) for p in premises if p.comparison == "eq" and p not in curved]
        free = [number for number in numbers if number not in canonical.walk(*residuals)]
        for premise in premises:
            with suppress(Blocked):
                if premise in curved:
                    self._add_spheres(premise)
                elif premise.comparison == "eq":
                    self._add_equations(premise)
                else:
                    self._add_inequalities(premise, free)
        self.unknowns = self._unknowns(residuals, numbers)

    def family_of(self, name: str) -> Key | None:
        return self.keys[self.places[name][0]] if name in self.places else None

    def members(self, name: str) -> list[str]:
        """List the entries of this entry's family."""
        return [entry for entry, (family, _) in self.places.items() if family == self.places[name][0]]

    def is_solved(self, name: str) -> bool:
        """Whether it is an entry of a value function, which follows from its equations."""
        family = self.family_of(name)
        return family is not None and family.sort == "solved"

    def is_whole(self, name: str) -> bool:
        family = self.family_of(name)
        return family.sort == "integer" if family else name in self._integers

    @cached_property
    def indices(self) -> dict[tuple[str, int], set[int]]:
        """The indices that each family has along each of its axes."""
        indices: dict[tuple[str, int], set[int]] = {}
        for family, place in self.places.values():
            for axis, index in enumerate(place):
                indices.setdefault((family, axis), set()).add(index)
        return indices

    def cells(self, spans: Sequence[Span], at: Indices) -> Iterator[Indices]:
        """Go through the values of these indices."""
        if not spans:
            yield at
            return
        (index, first, last), *inner = spans
        for value in self.read.between(first, canonical.term(REACH) if last is ENDLESS else last, at):
            yield from self.cells(inner, {**at, index: value})

    def _fixed_value(self, name: str) -> fmpq:
        if name not in self.fixed:
            raise Blocked
        return fmpq(*self.fixed[name].as_integer_ratio())

    def _asserted(self, premise: Condition) -> Iterator[tuple[Term, Indices]]:
        """Each cell in which a premise may apply, with what the sizes leave undecided of its guard."""
        for at in self.cells(premise.spans, {}):
            try:
                applies = self.read(premise.guard, at)
            except Blocked:
                yield premise.guard, at
            else:
                if applies:
                    yield TRUE, at

    def _add_equations(self, premise: Condition) -> None:
        residual = _residual(premise)
        is_as_typed = residual is premise.left - premise.right and premise.left.op != "abs"
        for guard, at in self._asserted(premise):
            self.equations.append(Equation(residual, guard, at))
            for own, other in _both_ways(premise):
                if own.op == "entry" and is_as_typed:
                    self.definitions[self.read.name(own, at)].append(Equation(other, guard, at))
                if guard is TRUE:
                    self._add_row(own, other, at)

    def _add_inequalities(self, premise: Condition, free: Sequence[Term]) -> None:
        left, right, is_strict = premise.left, premise.right, premise.comparison == "lt"
        bounded = [(left, True, right), (right, False, left)]
        if left.op == "abs":
            bounded += [(left.args[0], True, right), (left.args[0], False, -right)]
        bounded = [(entry, is_upper, bound) for entry, is_upper, bound in bounded if entry.op == "entry"]
        excess = left - right
        linear = [number for number in free if degree(excess, frozenset({number})) == 1]
        late = min(linear, key=lambda number: number not in (left, right), default=None)
        for guard, at in self._asserted(premise):
            if any(entry.value.sort != "solved" for entry, _, _ in bounded):
                for entry, is_upper, bound in bounded:
                    self.limits[self.read.name(entry, at)].append(Limit(is_upper, is_strict, bound, guard, at))
            elif guard is TRUE and (barred := self._bar(premise, at)):
                name, bar = barred
                self.bars[name].append((bar, at))
            elif late:
                self.late[late.value.name] = late
                self.limits[late.value.name].append(Limit(None, is_strict, excess, guard, at))
            elif guard is TRUE and (joint := self._joint(excess, at, is_strict)):
                self.joints.append(joint)

    def _bar(self, premise: Condition, at: Indices) -> tuple[str, Term] | None:
        """For a premise that an entry of a row, times something, is at most 0: the entry and that factor."""
        factors = canonical.operands_of("mul", premise.left) if premise.right is canonical.term(0) else []
        for place, entry in enumerate(factors):
            if entry.op == "entry" and (name := self.read.name(entry, at)) in self.rows:
                return name, canonical.multiply(factors[:place] + factors[place + 1 :])
        return None

    def _add_spheres(self, premise: Condition) -> None:
        for guard, at in self._asserted(premise):
            if guard is TRUE and (sphere := self._joint(_squared(premise), at, is_strict=False)):
                self.spheres.append(sphere)

    def _joint(self, general: Term, at: Indices, is_strict: bool) -> Joint | None:
        """None if its entries are not free to move."""
        excess = canonical.substitute(general, {index: canonical.term(value) for index, value in at.items()})
        asked = _Asked({number.value.name: 0.5 for number in canonical.free_inputs(excess)} | self.fixed)
        with suppress(OutOfReach):
            Point(FLOATS, asked)(excess)
        families = {name: family for name in asked if (family := self.family_of(name))}
        are_free = all(family.sort == "real" and name not in self.rows for name, family in families.items())
        return Joint(excess, is_strict, list(families)) if families and are_free and not excess.axes else None

    def _add_row(self, summed: Term, total: Term, at: Indices) -> None:
        if (summed.op, summed.value, total.op) != ("series", "add", "const") or summed.args[0].op != "entry":
            return
        entry, index, first, last = summed.args
        if total.value > 0 and entry.sort == "real":
            names = [self.read.name(entry, cell) for cell in self.cells([Span(index, first, last)], at)]
            self.rows = dict.fromkeys(names, Row(names, total.value)) | self.rows

    def _unknowns(self, residuals: Sequence[Term], numbers: Sequence[Term]) -> list[str]:
        """Take all numbers and families in which the equations are linear together, the least restricted first."""
        members: dict[Term | Key, list[str]] = {n: [n.value.name] for n in numbers if n.sort == "real"}
        for name, (family, _) in self.places.items():
            if not self.is_whole(name):
                members.setdefault(self.keys[family], []).append(name)

        def restriction(group: Term | Key) -> tuple[bool, ...]:
            is_defined = any(name in self.definitions for name in members[group])
            is_bounded = any(name in self.limits for name in members[group])
            return not is_defined, is_bounded, isinstance(group, Term)

        chosen: list[Term | Key] = []
        read = {term.value if term.op == "entry" else term for term in canonical.walk(*residuals)}
        groups = [group for group in (*numbers, *self.keys.values()) if group in members and group in read]
        for group in sorted(groups, key=restriction):
            if all(degree(residual, frozenset({*chosen, group}), True) <= 1 for residual in residuals):
                chosen.append(group)
        return [name for group in chosen for name in members[group]]


def _both_ways(equation: Condition) -> list[tuple[Term, Term]]:
    return [(equation.left, equation.right), (equation.right, equation.left)]


def _residual(equation: Condition) -> Term:
    """x = 1/y is linear in y once it is multiplied out."""
    for own, other in _both_ways(equation):
        if other.op == "inv" and any(term.op == "entry" for term in canonical.walk(other)):
            return own * other.args[0] - 1
    return equation.left - equation.right


def _squared(equation: Condition) -> Term:
    """A norm is a root, and its square a polynomial."""
    for own, other in _both_ways(equation):
        if own.op == "sqrt":
            return own.args[0] - other * other
    return equation.left - equation.right


def _is_curved(premise: Condition, unknowns: Sequence[Term | Key]) -> bool:
    """Whether it is an equation about a sum that is linear in nothing, as that of a unit vector is."""
    if premise.comparison != "eq" or "entry" in (premise.left.op, premise.right.op):
        return False
    residual = _squared(premise)
    is_of_a_sum = any(term.op == "series" and term.value == "add" for term in canonical.walk(residual))
    return is_of_a_sum and all(degree(residual, frozenset({unknown}), True) != 1 for unknown in unknowns)


class _Asked(dict[str, Any]):
    """Values that remember which names were asked for."""

    def get(self, name: str, default: Any = None, /) -> Any:
        return self.setdefault(name, default)


def _entries_read(problem: Problem, sizes: Mapping[str, Fraction]) -> dict[str, tuple[str, tuple[int, ...]]]:
    """Evaluate the claim once, and see which entries it asks for."""
    asked = _Asked({number.value.name: 0.5 for number in variables(problem)} | dict(sizes) | dict(problem.constants))
    for condition in (*problem.assumptions, *problem.conditions):
        for part in condition.parts:
            with suppress(OutOfReach):
                if cells := Point(FLOATS, asked).over(condition.spans):
                    cells(part)
    reach = max([REACH, *map(float, sizes.values())]) if problem.has_endless_ranges else math.inf
    families = {family.name for family in problem.families}
    places = sorted((place, name) for name in asked if (place := place_of(name)))
    return {name: (family, at) for (family, at), name in places if family in families and max(map(abs, at)) <= reach}

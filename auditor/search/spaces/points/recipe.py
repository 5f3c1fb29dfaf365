"""Drawing points that meet a claim's premises: simple numbers, edges of the domain and extreme scales."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any

from flint import fmpq

from auditor.errors import InputError
from auditor.mdp.draws import Draw, pick
from auditor.numbers.arithmetic import BALLS, as_fraction
from auditor.replay.exact_points import check_point, variables
from auditor.replay.points import Point
from auditor.replay.roots import definitions
from auditor.replay.tails import OutOfReach
from auditor.replay.witness import PointCase
from auditor.search.spaces.points.equations import Equations, is_plain
from auditor.search.spaces.points.root_finding import nearest_root
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.canonical import Term
from auditor.theory.problem import Problem
from auditor.theory.validation import SAMPLE_SIZE

MOST_ATOMS, USUAL_TERMS = 4, 500

_SIMPLE = "0 1 2 1/2 3 4 1/4 3/2 5 3/4 7 10 1/10 16 30 100 1/100 1000 1/1000 1e4 1e6 1e-6 1e9 1e-9 1e15 1e-15"
_DISTANCES = [Fraction(each) for each in _SIMPLE.split()]
_SHARES = list(map(Fraction, "1 0 1/2 1/4 3/4 1/3 2/3 1/10 9/10 1/100 99/100 1e-4 0.9999 1e-9".split()))
_WEIGHTS = [1, 2, 3, 4, 9, 19, 99, 999, 10**6]


class PointRecipe:
    """Draws the variables in turn, each between the bounds that the premises give it at that point."""

    def __init__(self, problem: Problem, most_atoms: int = MOST_ATOMS, sizes: Sequence[int] = ()) -> None:
        """With ``sizes``, each limit of a range exceeds its lower bound by one of those."""
        self._problem, self._most_atoms, self._sizes = problem, most_atoms, sizes
        self._variables = variables(problem)
        # Elsewhere an atom with no weight is one atom fewer.
        self._weights = [*_WEIGHTS, *[0, 0] * (canonical.ENDLESS in problem.subterms)]
        self.bounds = {variable: list(_bounds(problem, variable)) for variable in self._variables}
        self._needs = {bound: self._mentioned(bound) for each in self.bounds.values() for _, _, bound in each}
        self.order: list[Term] = []
        while remaining := [each for each in self._variables if each not in self.order]:
            self.order.append(min(remaining, key=self._readiness))
        backwards = self.order[::-1]
        freest_first = sorted(backwards, key=lambda v: (v.sort != "real", v.value.sort != "real", len(self.bounds[v])))
        self.equations = Equations(problem, freest_first)
        self.caps = dict(_caps(problem, self._variables))

    def __call__(self, draw: Draw) -> PointCase:
        n_atoms = draw(2, self._most_atoms) if any(each.axes for each in self._variables) else 1
        values: dict[str, Any] = {}
        for variable in self.order:
            if variable.value.sort == "probability":
                weights = [pick(draw, self._weights) for _ in range(n_atoms)]
                weights[0] += not any(weights)
                values[variable.value.name] = tuple(Fraction(weight, sum(weights)) for weight in weights)
            else:
                entries = [self._number(draw, variable, values) for _ in range(n_atoms if variable.axes else 1)]
                values[variable.value.name] = tuple(entries) if variable.axes else entries[0]
        return self._solved(values)

    def settled(self, values: Mapping[str, Any], keeping: str = "") -> PointCase:
        """The nearest point at which each variable but one is within its bounds, and the equations are solved."""
        known: dict[str, Any] = {}
        for variable in self.order:
            value = values[name := variable.value.name]
            nearest = partial(clamped, *self.interval(variable, known), whole=variable.sort == "integer")
            known[name] = value if name == keeping else tuple(map(nearest, value)) if variable.axes else nearest(value)
        return self._solved(known)

    def tightened(self, values: Mapping[str, Any]) -> PointCase:
        """With each number that a formula in the others bounds at that bound, as a variance's bound should be."""
        found = dict(self.settled(values).values)
        for variable in (each for each in self.order if not each.axes and each.sort == "real"):
            sides = {side for side, strict, bound in self.bounds[variable] if self._needs[bound] and not strict}
            if len(sides) == 1 and (end := self.interval(variable, found)[0][sides.pop()]) is not None:
                found[variable.value.name] = end
        return PointCase(self.with_roots(found))

    def _solved(self, values: Mapping[str, Any]) -> PointCase:
        """A solution that is no value of its variable's sort is dropped."""
        case = PointCase(dict(sorted(self.with_roots(self.equations.solved(values)).items())))
        try:
            check_point(self._problem, case)
        except InputError:
            return PointCase(dict(sorted(values.items())))
        return case

    def with_roots(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """With each number that an equation defines at a solution, or as near to one as a case lists it."""
        found = dict(values)
        for definition in definitions(self._problem):
            ends = partial(self.interval, definition.number, found)
            with suppress(OutOfReach, OverflowError):
                found[definition.name] = nearest_root(definition, {**found, **self._problem.constants}, ends)
        return found

    def interval(self, variable: Term, known: Mapping[str, Any]) -> tuple[list[Any], list[bool]]:
        """The lower and upper bound, or None, that the known values give; and whether each is excluded."""
        point = Point(BALLS, {**known, **self._problem.constants})
        ends: list[Any] = [None, None]
        strict = [False, False]
        for side, is_strict, bound in self.known_bounds(variable, known):
            with suppress(OutOfReach):
                for entry in point(bound).ravel():
                    narrow(ends, strict, side, is_strict, entry)
        return ends, strict

    def known_bounds(self, variable: Term, known: Mapping[str, Any]) -> list[tuple[int, bool, Term]]:
        return [each for each in self.bounds[variable] if all(v.value.name in known for v in self._needs[each[2]])]

    def _mentioned(self, bound: Term) -> set[Term]:
        return set(canonical.inputs_of(bound)).intersection(self._variables)

    def _readiness(self, variable: Term) -> tuple[int, bool]:
        """Variables whose bounds are known come first, upper bounds above all: x in [0, H] waits for H."""
        waiting = [side for side, _, bound in self.bounds[variable] if not self._needs[bound] <= set(self.order)]
        return sum(1 + 2 * side for side in waiting), bool(variable.axes)

    def _number(self, draw: Draw, variable: Term, known: Mapping[str, Any]) -> Fraction:
        (low, high), strict = self.interval(variable, known)
        if self._sizes and variable in self.caps:
            least = 0 if low is None else math.floor(low) + 1 if strict[0] else math.ceil(low)
            most = None if high is None else math.ceil(high) - 1 if strict[1] else math.floor(high)
            return clamped([None, most], [False, False], Fraction(least + pick(draw, self._sizes)), whole=True)
        if (cap := self.caps.get(variable)) and (high is None or high > cap + (low or 0)):
            high, strict[1] = cap + max(low or 0, 0), False
        return drawn_between(draw, [low, high], strict, whole=variable.value.sort == "integer")


def drawn_between(draw: Draw, ends: list[Any], strict: list[bool], *, whole: bool) -> Fraction:
    low, high = ends
    if whole:
        low = low if low is None else math.floor(low) + 1 if strict[0] else math.ceil(low)
        high = high if high is None else math.ceil(high) - 1 if strict[1] else math.floor(high)
        strict = [False, False]
    if low is not None and high is not None:
        shares = [s for s in _SHARES if not (s == 0 and strict[0]) and not (s == 1 and strict[1])]
        value = low + (high - low) * _refined(draw, pick(draw, shares), limit=Fraction(1))
    else:
        distances = [d for d in _DISTANCES if (d or not any(strict)) and not (whole and d.denominator > 1)]
        distance = _refined(draw, pick(draw, distances))
        sign = pick(draw, [1, -1]) if low is None and high is None else 1 if high is None else -1
        value = (low or high or 0) + sign * distance
    return Fraction(round(value) if whole else value)


def narrow(ends: list[Any], strict: list[bool], side: int, is_strict: bool, bound: Any) -> None:
    value, sign = _rational(bound, side), 1 - 2 * side
    if value is not None and (ends[side] is None or sign * value >= sign * ends[side]):
        strict[side] = is_strict or (value == ends[side] and strict[side])
        ends[side] = value


def clamped(ends: list[Any], strict: list[bool], entry: Fraction, *, whole: bool) -> Fraction:
    for end, is_excluded, sign in zip(ends, strict, (1, -1), strict=True):
        if end is not None and sign * entry < sign * end and not is_excluded:
            entry = Fraction(sign * math.ceil(sign * end) if whole else end)
    return entry


def _refined(draw: Draw, value: Fraction, limit: Fraction | None = None) -> Fraction:
    """Half the time the value itself, and otherwise up to twice or half of it."""
    level = draw(0, 63) - 31
    nudged = value * Fraction(32 + level, 32) if level > 0 else value
    return nudged if limit is None or nudged < limit else value * value / nudged


def _rational(value: Any, side: int) -> Fraction | None:
    """A bound as a fraction. An irrational one is moved slightly inward."""
    if isinstance(value, fmpq):
        return as_fraction(value)
    if not value.is_finite() or not math.isfinite(float(value)):
        return None
    return Fraction(f"{float(value) + abs(float(value)) * (1e-5 if side == 0 else -1e-5):.6g}")


def _bounds(problem: Problem, variable: Term) -> Iterator[tuple[int, bool, Term]]:
    """The premises that bound one variable, as (0 for lower or 1 for upper, whether strict, the bound)."""
    for premise in filter(is_plain, problem.assumptions):
        for side, mine, other in ((1, premise.left, premise.right), (0, premise.right, premise.left)):
            if variable in canonical.inputs_of(other) or other.axes & Axis.EPISODE:
                continue
            strict = premise.comparison == "lt"
            if mine is variable:
                yield from ((each, strict, other) for each in ((0, 1) if premise.comparison == "eq" else (side,)))
            elif mine is abs(variable) and side == 1:
                yield from ((1, strict, other), (0, strict, -other))


def fixed_sample_sizes(problem: Problem) -> list[Term]:
    """If each part of a bound on samples speaks of one size only, those."""
    equations = ([e.args for e in canonical.operands_of("and", c.guard) if e.op == "eq"] for c in problem.conditions)
    sizes = [next((pair[pair[0] is SAMPLE_SIZE] for pair in each if SAMPLE_SIZE in pair), None) for each in equations]
    return [each for each in sizes if each] if all(each and not each.axes for each in sizes) else []


def _caps(problem: Problem, among: list[Term]) -> Iterator[tuple[Term, int]]:
    """Long sums are left to the ladders, which climb only as far as it pays."""
    indices = (arg for each in problem.subterms if each.op == "entry" for arg in each.args)
    limits = canonical.inputs_of(*indices, *(limit for each in problem.spans for limit in each[1:]))
    limits += canonical.inputs_of(*fixed_sample_sizes(problem))
    nested = {each.args[1] for each in problem.subterms if each.op == "series"}
    depth = max(len(nested) + max(len(each.spans) for each in problem.conditions), 1)
    yield from ((each, round(USUAL_TERMS ** (2 / (1 + depth)))) for each in among if each in limits)

"""The variables of a claim that are no entries of families: numbers, and vectors over a distribution's outcomes."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from auditor.errors import InputError
from auditor.mdp.draws import Draw, pick
from auditor.numbers.arithmetic import BALLS
from auditor.replay.exact_points import check_point, variables
from auditor.replay.points import Point
from auditor.replay.roots import definitions
from auditor.replay.tails import OutOfReach
from auditor.replay.witness import PointCase
from auditor.search.spaces.points.equations import Equations, is_plain
from auditor.search.spaces.points.interval import Interval
from auditor.search.spaces.points.root_finding import nearest_root
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.canonical import Term
from auditor.theory.problem import Problem
from auditor.theory.validation import SAMPLE_SIZE

Values: TypeAlias = dict[str, Any]
"""By name: a fraction, or a tuple of them with one for each outcome."""

MOST_OUTCOMES = 4
# About how many terms the sums of a drawn point have. Longer ones are reached by growing it.
USUAL_TERMS = 500

_WEIGHTS = [1, 2, 3, 4, 9, 19, 99, 999, 10**6]


class Bound(NamedTuple):
    """A premise that bounds one variable by a ``term``, which reads the variables that it ``needs``."""

    term: Term
    is_upper: bool
    is_strict: bool
    needs: frozenset[str]


class Numbers:
    """Chooses the variables in turn, each between the bounds that the earlier ones give it.

    The ``sizes`` are the integers that limit a range, each with the largest value that is usually drawn.
    With ``size_steps``, a size is drawn as its least value plus one of those.
    """

    def __init__(self, problem: Problem, most_outcomes: int = MOST_OUTCOMES, size_steps: Sequence[int] = ()) -> None:
        self._problem, self._most_outcomes, self._size_steps = problem, most_outcomes, size_steps
        unknowns = variables(problem)
        self.bounds = {variable: list(_bounds(problem, variable, unknowns)) for variable in unknowns}
        self.order: list[Term] = []
        while waiting := [variable for variable in unknowns if variable not in self.order]:
            self.order.append(min(waiting, key=self._wait))
        self.sizes = _sizes(problem, unknowns)
        self.distributions = [variable.value.name for variable in self.order if variable.value.sort == "probability"]
        self._equations = Equations(problem, sorted(self.order, key=self._restriction))
        # An outcome with no weight is one outcome fewer, unless a term can be infinite there.
        self._weights = [*_WEIGHTS, 0, 0] if canonical.ENDLESS in problem.subterms else _WEIGHTS

    def draw(self, draw: Draw) -> Values:
        n_outcomes = draw(2, self._most_outcomes) if any(variable.axes for variable in self.order) else 1
        values: Values = {}
        for variable in self.order:
            name = variable.value.name
            if name in self.distributions:
                values[name] = normalised([pick(draw, self._weights) for _ in range(n_outcomes)])
            elif variable.axes:
                interval = self.interval(variable, values)
                values[name] = tuple(interval.draw(draw, whole=_is_whole(variable)) for _ in range(n_outcomes))
            else:
                values[name] = self._draw_number(draw, variable, self.interval(variable, values))
        return self._solved(values)

    def settled(self, values: Mapping[str, Any], keeping: str = "") -> Values:
        """Find the nearest values that are within their bounds and solve the equations. One may be kept as it is."""
        known: Values = {}
        for variable in self.order:
            name = variable.value.name
            nearest = partial(self.interval(variable, known).nearest, whole=_is_whole(variable))
            if name in self.distributions:
                known[name] = normalised(values[name])
            elif name == keeping:
                known[name] = values[name]
            else:
                known[name] = tuple(map(nearest, values[name])) if variable.axes else nearest(values[name])
        return self._solved(known)

    def resized(self, start: Mapping[str, Any], sizes: Mapping[str, Fraction]) -> Values:
        """Settle a point at other sizes. A number that was at one of its bounds stays at that bound."""
        values = {**start, **sizes}
        for variable in self.reals:
            name = variable.value.name
            before, after = self.interval(variable, start), self.interval(variable, values)
            if start[name] == before.high and after.high is not None:
                values[name] = after.high
            elif start[name] == before.low and after.low is not None:
                values[name] = after.low
        return self.settled(values)

    def tightened(self, values: Mapping[str, Any]) -> Values:
        """Put each number that a formula in the others bounds on one side at that bound, as a variance's should be."""
        found = dict(values)
        for variable in self.reals:
            sides = {bound.is_upper for bound in self.bounds[variable] if bound.needs and not bound.is_strict}
            if len(sides) == 1:
                interval = self.interval(variable, found)
                end = interval.high if sides == {True} else interval.low
                if end is not None:
                    found[variable.value.name] = end
        return self.with_roots(found)

    def with_roots(self, values: Mapping[str, Any]) -> Values:
        """Put each number that an equation defines at a solution, or as near to one as a case lists it."""
        found = dict(values)
        for definition in definitions(self._problem):
            interval = partial(self.interval, definition.number, found)
            with suppress(OutOfReach, OverflowError):
                found[definition.name] = nearest_root(definition, {**found, **self._problem.constants}, interval)
        return found

    def interval(self, variable: Term, known: Mapping[str, Any]) -> Interval:
        """Find what the premises allow a variable, given the values that are known."""
        interval, point = Interval(), Point(BALLS, {**known, **self._problem.constants})
        for bound in self.bounds[variable]:
            if bound.needs <= known.keys():
                with suppress(OutOfReach):
                    for end in point(bound.term).ravel():
                        interval = interval.narrowed(end, is_upper=bound.is_upper, is_strict=bound.is_strict)
        return interval

    @property
    def reals(self) -> list[Term]:
        """The variables that are one real number each."""
        return [variable for variable in self.order if variable.sort == "real" and not variable.axes]

    def _solved(self, values: Values) -> Values:
        """A solution is dropped if it is no value of its variable's sort."""
        solved = self.with_roots(self._equations.solved(values))
        if solved != values:
            try:
                check_point(self._problem, PointCase(solved))
            except InputError:
                solved = values
        return dict(sorted(solved.items()))

    def _wait(self, variable: Term) -> tuple[int, bool]:
        """Variables whose bounds are known come first, upper bounds above all: x in [0, H] waits for H."""
        known = {earlier.value.name for earlier in self.order}
        unknown = [bound for bound in self.bounds[variable] if not bound.needs <= known]
        return sum(3 if bound.is_upper else 1 for bound in unknown), bool(variable.axes)

    def _restriction(self, variable: Term) -> tuple[int, ...]:
        """An equation is solved for the freest variable, and of those for the last."""
        place = self.order.index(variable)
        return variable.sort != "real", variable.value.sort != "real", len(self.bounds[variable]), -place

    def _draw_number(self, draw: Draw, variable: Term, interval: Interval) -> Fraction:
        if variable in self.sizes:
            least = interval.of_integers().low or Fraction(0)
            if self._size_steps:
                return interval.nearest(least + pick(draw, self._size_steps), whole=True)
            if interval.high is None or interval.high > least + self.sizes[variable]:
                interval = replace(interval, high=max(least, Fraction(0)) + self.sizes[variable], excludes_high=False)
        return interval.draw(draw, whole=_is_whole(variable))


def normalised(weights: Sequence[Fraction | int]) -> tuple[Fraction, ...]:
    """Make a distribution of some weights. If all are 0, the first outcome is sure."""
    sizes = [abs(Fraction(weight)) for weight in weights]
    total = sum(sizes)
    if not total:
        return normalised([1, *weights[1:]])
    return tuple(size / total for size in sizes)


def fixed_sample_sizes(problem: Problem) -> list[Term]:
    """If each part of a bound on samples speaks of one size only, give those sizes."""
    sizes = []
    for condition in problem.conditions:
        equations = (guard.args for guard in canonical.operands_of("and", condition.guard) if guard.op == "eq")
        others = [side for sides in equations if SAMPLE_SIZE in sides for side in sides if side is not SAMPLE_SIZE]
        if not others or others[0].axes:
            return []
        sizes.append(others[0])
    return sizes


def _is_whole(variable: Term) -> bool:
    return variable.sort == "integer"


def _bounds(problem: Problem, variable: Term, unknowns: Sequence[Term]) -> Iterator[Bound]:
    for premise in filter(is_plain, problem.assumptions):
        for is_upper, own, other in ((True, premise.left, premise.right), (False, premise.right, premise.left)):
            read = canonical.inputs_of(other)
            if variable in read or other.axes & Axis.EPISODE:
                continue
            needs = frozenset(unknown.value.name for unknown in unknowns if unknown in read)
            bound = Bound(other, is_upper, premise.comparison == "lt", needs)
            if own is variable:
                yield bound
                if premise.comparison == "eq":
                    yield bound._replace(is_upper=not is_upper)
            elif own is abs(variable) and is_upper:
                yield bound
                yield bound._replace(term=-other, is_upper=False)


def _sizes(problem: Problem, unknowns: Sequence[Term]) -> dict[Term, int]:
    """The deeper the ranges are nested, the shorter each is drawn."""
    indices = (index for term in problem.subterms if term.op == "entry" for index in term.args)
    limits = (limit for span in problem.spans for limit in (span.first, span.last))
    read = canonical.inputs_of(*indices, *limits, *fixed_sample_sizes(problem))
    summed = {term.args[1] for term in problem.subterms if term.op == "series"}
    depth = max(len(summed) + max(len(condition.spans) for condition in problem.conditions), 1)
    return {variable: round(USUAL_TERMS ** (2 / (1 + depth))) for variable in unknowns if variable in read}

"""The space of points."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from auditor.mdp.draws import Draw, pick
from auditor.replay.witness import PointCase
from auditor.search.space import Growth
from auditor.search.spaces.points import growths
from auditor.search.spaces.points.moves import moved
from auditor.search.spaces.points.numbers import Numbers, Values
from auditor.search.spaces.points.simpler import length_of, simpler_distributions, simpler_numbers
from auditor.terms.canonical import Term

# A counterexample's file cannot hold a larger numerator or denominator.
LARGEST_STORED = 10**280
# Moves make fractions ever longer, and exact arithmetic ever slower.
LARGEST_MOVED = 2**400
MOST_OUTCOMES_SIMPLIFIED = 8


class PointSpace:
    """Values for the numbers and distributions of a claim. `FamilySpace` adds the entries of its families."""

    def __init__(self, numbers: Numbers) -> None:
        self.numbers = numbers
        self.sizes = [size.value.name for size in numbers.sizes]

    def draw(self, draw: Draw) -> PointCase:
        return PointCase(self.numbers.draw(draw))

    def move(self, case: PointCase, draw: Draw) -> PointCase | None:
        values, names = dict(case.values), self.chosen(case)
        if not names:
            return None
        for _ in range(pick(draw, [1, 1, 2])):
            values |= moved(values, names, draw)
        found = self.settled(values, tight=self.is_tight_after_a_move(draw))
        return found if fits(found, LARGEST_MOVED) else None

    def grow(self, case: PointCase) -> Iterator[Growth[PointCase]]:
        yield from self.magnitudes(case)
        for growth in growths.lengths(self.numbers, case.values):
            yield self._of_cases(growth, PointCase)

    def shrink(self, case: PointCase) -> Iterator[Iterable[PointCase]]:
        yield self._with_fewer_outcomes(case)
        for variable in self.numbers.order:
            yield self._with_simpler(case, variable)

    def size(self, case: PointCase) -> tuple[float, ...]:
        return growths.n_outcomes(case.values), length_of(case.numbers)

    def key(self, case: PointCase) -> Hashable:
        return case.samples, *case.values.items()

    def settled(self, values: Mapping[str, Any], *, tight: bool = False) -> PointCase:
        """Find the nearest point that meets the bounds and the equations. A ``tight`` one is at its bounds."""
        settled = self.numbers.settled(values)
        return PointCase(self.numbers.tightened(settled) if tight else settled)

    def chosen(self, case: PointCase) -> list[str]:
        """Name the numbers that a move may change."""
        return [name for name in case.values if name not in self.sizes]

    def is_tight_after_a_move(self, draw: Draw) -> bool:
        return bool(draw(0, 1))

    def magnitudes(self, case: PointCase) -> Iterator[Growth[PointCase]]:
        for growth in growths.magnitudes(self.numbers, case.values):
            yield self._of_cases(growth, partial(self.with_numbers, case))

    def with_numbers(self, case: PointCase, numbers: Values) -> PointCase | None:
        """Give a case other numbers, which are settled already."""
        return replace(case, values=numbers)

    def _of_cases(self, growth: Growth[Values], as_case: Callable[[Values], PointCase | None]) -> Growth[PointCase]:
        return growth.mapped(as_case).mapped(lambda case: case if fits(case) else None)

    def _with_fewer_outcomes(self, case: PointCase) -> Iterator[PointCase]:
        """Drop a large part of the outcomes from either end, or else one of them."""
        count = growths.n_outcomes(case.values)
        lengths = {count // share for share in (2, 4, 16)} - {0, 1}
        dropped = [(first, first + n) for n in sorted(lengths, reverse=True) for first in (0, count - n)]
        dropped += [(outcome, outcome + 1) for outcome in range(min(count, MOST_OUTCOMES_SIMPLIFIED))]
        vectors = {name: value for name, value in case.values.items() if isinstance(value, tuple)}
        for first, end in dropped:
            if count - (end - first) >= 2:
                yield self.settled({**case.values, **{name: v[:first] + v[end:] for name, v in vectors.items()}})

    def _with_simpler(self, case: PointCase, variable: Term) -> Iterator[PointCase]:
        name = variable.value.name
        for option in self._simpler_values(variable, case.values[name]):
            if found := self.with_numbers(case, self.numbers.settled({**case.values, name: option}, keeping=name)):
                yield found

    def _simpler_values(self, variable: Term, value: Any) -> Iterator[Any]:
        whole = variable.sort == "integer"
        if variable.value.name in self.numbers.distributions:
            yield from simpler_distributions(value)
        elif not variable.axes:
            yield from simpler_numbers(value, whole=whole)
        else:
            for entry in list(dict.fromkeys(value))[:MOST_OUTCOMES_SIMPLIFIED]:
                for option in simpler_numbers(entry, whole=whole):
                    yield tuple(option if other == entry else other for other in value)


def fits(case: PointCase, largest: int = LARGEST_STORED) -> bool:
    return all(max(abs(number.numerator), number.denominator) < largest for number in case.numbers)

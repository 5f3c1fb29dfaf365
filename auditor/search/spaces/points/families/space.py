"""The space of points at which a claim has families of numbers."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from auditor.mdp.draws import Draw
from auditor.replay.witness import PointCase, place_of
from auditor.search.space import Growth
from auditor.search.spaces.points.families.choosers import Chooser, Kept, Patterned
from auditor.search.spaces.points.families.filling import Filling
from auditor.search.spaces.points.families.grid import Grid
from auditor.search.spaces.points.numbers import Numbers, Values
from auditor.search.spaces.points.simpler import length_of, simpler_distributions, simpler_numbers
from auditor.search.spaces.points.space import PointSpace
from auditor.theory.problem import Problem

# How far a size is drawn above its least value: where families have one index, and where they have more.
LENGTHS = (1, 0, 2, 3, 5, 8)
SIDES = (1, 0, 1, 1, 2)
SIZES = (2, 3, 4, 6, 9, 13, 20, 30, 45, 90, 180, 360)
MOST_ENTRIES = 700
# Each simpler case is filled in anew. So the larger a case, the fewer of its entries are simplified.
MOST_ENTRIES_FILLED = 5000
MOST_INDICES_DROPPED = 5


class FamilySpace(PointSpace):
    """The sizes and the other numbers are chosen first, and then the entries."""

    def __init__(self, problem: Problem) -> None:
        has_tables = any(len(term.args) > 1 for term in problem.subterms if term.op == "entry")
        super().__init__(Numbers(problem, size_steps=SIDES if has_tables else LENGTHS))
        self._problem = problem
        self._grids: dict[tuple[Fraction, ...], Grid] = {}
        self._patterns: dict[Hashable, Patterned] = {}

    def draw(self, draw: Draw) -> PointCase:
        numbers = self.numbers.draw(draw)
        patterns = Patterned.drawn(draw, self._problem, numbers)
        case = self._filled(numbers, patterns)
        self._patterns[self.key(case)] = patterns
        return case

    def grow(self, case: PointCase) -> Iterator[Growth[PointCase]]:
        """Each size grows alone, and then all together."""
        groups = [[size] for size in self.sizes]
        if len(groups) > 1:
            groups.append(self.sizes)
        for names in groups:
            least = min(case.values[name] for name in names)
            for copied in [max] if self.key(case) in self._patterns else [max, min]:
                yield Growth([size for size in SIZES if size > least], partial(self._larger, case, names, copied))
        yield from self.magnitudes(case)

    def shrink(self, case: PointCase) -> Iterator[Iterable[PointCase]]:
        for size in self.sizes:
            yield self._settled_both_ways(self._smaller(case, size))
        for name in self.chosen(case)[: MOST_ENTRIES_FILLED // (len(case.values) + 1)]:
            yield self._settled_both_ways(self._simpler(case, name))

    def size(self, case: PointCase) -> tuple[float, ...]:
        chosen = PointCase({name: case.values[name] for name in self.chosen(case)})
        return sum(abs(case.values[size]) for size in self.sizes), length_of(chosen.numbers)

    def settled(self, values: Mapping[str, Any], *, tight: bool = False) -> PointCase:
        return self._filled(self.numbers.settled(values), Kept(values, tight))

    def chosen(self, case: PointCase) -> list[str]:
        """A value function, which follows from the other entries, is not among them."""
        grid = self.grid(case.values)
        return [name for name in super().chosen(case) if not grid.is_solved(name)]

    def is_tight_after_a_move(self, draw: Draw) -> bool:
        return True

    def with_numbers(self, case: PointCase, numbers: Values) -> PointCase | None:
        if any(numbers[size] != case.values[size] for size in self.sizes):
            return None
        return self.settled({**case.values, **numbers}, tight=True)

    def grid(self, values: Mapping[str, Any]) -> Grid:
        sizes = {name: values[name] for name in self.sizes}
        if (key := tuple(sizes.values())) not in self._grids:
            self._grids[key] = Grid(self._problem, sizes)
        return self._grids[key]

    def _filled(self, numbers: Mapping[str, Any], chooser: Chooser) -> PointCase:
        filled = Filling(self.grid(numbers), self.numbers, numbers, chooser).values()
        return PointCase(self.numbers.with_roots(filled))

    def _larger(
        self, start: PointCase, names: Sequence[str], copied: Callable[[set[int]], int], size: int
    ) -> PointCase | None:
        """A drawn case goes on in its own patterns. In any other, a new index copies the last or the first one."""
        numbers = self.numbers.resized(start.values, dict.fromkeys(names, Fraction(size)))
        factor = (size / max(min(start.values[name] for name in names), 1)) ** len(names)
        if len(start.values) * factor > MOST_ENTRIES or len(self.grid(numbers).places) > MOST_ENTRIES:
            return None
        if patterns := self._patterns.get(self.key(start)):
            return self._filled(numbers, patterns)
        indices, grid = self.grid(start.values).indices, self.grid(numbers)
        values = dict(start.values)
        for name, (family, place) in grid.places.items():
            old = [indices.get((family, axis), {index}) for axis, index in enumerate(place)]
            nearest = [index if index in had else copied(had) for index, had in zip(place, old, strict=True)]
            values.setdefault(name, start.values.get(grid.keys[family].at(nearest), Fraction(0)))
        return self._filled(numbers, Kept(values, tight=True))

    def _settled_both_ways(self, options: Iterable[Values]) -> Iterator[PointCase]:
        for values in options:
            case = self.settled(values)
            yield case
            if self.grid(case.values).late:
                yield self.settled(values, tight=True)

    def _smaller(self, case: PointCase, size: str) -> Iterator[Values]:
        """Halve a size. Or drop one index along the axes that it measures: first the last, and then earlier ones."""
        yield {**case.values, size: case.values[size] // 2}
        less = {**case.values, size: case.values[size] - 1}
        yield less
        grid, shorter = self.grid(case.values), self.grid(self.numbers.settled(less)).indices
        measured = {axis: max(had) for axis, had in grid.indices.items() if max(shorter.get(axis, had)) < max(had)}
        for back in range(1, min(int(case.values[size]), 1 + MOST_INDICES_DROPPED)):
            values = {name: value for name, value in less.items() if not place_of(name)}
            for name, (family, place) in grid.places.items():
                dropped = {axis: last - back for (own, axis), last in measured.items() if own == family}
                if name in case.values and (moved := _without(place, dropped)) is not None:
                    values[grid.keys[family].at(moved)] = case.values[name]
            yield values

    def _simpler(self, case: PointCase, name: str) -> Iterator[Values]:
        """A row with a given sum is simplified as a whole, at its first entry."""
        grid, value = self.grid(case.values), case.values[name]
        if name in grid.rows:
            row = grid.rows[name].names
            if name == row[0]:
                for weights in simpler_distributions([case.values.get(entry, 0) for entry in row]):
                    yield {**case.values, **dict(zip(row, weights, strict=True))}
        elif not isinstance(value, tuple):
            for option in simpler_numbers(value, whole=grid.is_whole(name)):
                yield {**case.values, name: option}


def _without(place: Sequence[int], dropped: Mapping[int, int]) -> list[int] | None:
    """Where an entry goes when one index is dropped along each of some axes. None if it is dropped itself."""
    moved = list(place)
    for axis, index in enumerate(place):
        if index == dropped.get(axis):
            return None
        if index > dropped.get(axis, index):
            moved[axis] -= 1
    return moved

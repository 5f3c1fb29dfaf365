"""Drawing points at which a claim has families of numbers, and moving from one such point to another."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

from auditor.mdp.draws import Draw, pick
from auditor.replay.witness import PointCase, place_of
from auditor.search.climbing import Ladder
from auditor.search.spaces.points import point_ladders
from auditor.search.spaces.points.filling import Chooser, Filling
from auditor.search.spaces.points.grids import EntryGrid
from auditor.search.spaces.points.recipe import PointRecipe, clamped, drawn_between
from auditor.theory.problem import Problem

# How far a size is drawn above its least value: with one index, and with more.
LENGTHS, SIDES = (1, 0, 2, 3, 5, 8), (1, 0, 1, 1, 2)
SIZES, MOST_ENTRIES = (2, 3, 4, 6, 9, 13, 20, 30, 45), 700

# Entries that agree in this are drawn alike.
_PATTERNS: list[Any] = [
    lambda place: (),
    lambda place: place,
    lambda place: place[:1],
    lambda place: place[-1:],
    lambda place: (len(set(place[-2:])),),
    lambda place: (max(place) <= 1,),
    lambda place: (place[0] % 2,),
    lambda place: place,
    lambda place: place,
]
# How many of the simplest values a family's entries are drawn among.
_WIDTHS = (3, 2, 5, 8, 64)
_WEIGHTS = ((1,), (0, 1), (1, 2, 3), (0, 0, 1, 9, 99), (1, 1, 10, 1000))
_OWN_SHARES = list(map(Fraction, "1 1 1 1 0 1/10 1/100".split()))


@dataclass(frozen=True)
class Drawn:
    """For each family or late number: a pattern, a width and a salt. They extend to any size."""

    styles: Mapping[str, tuple[int, int, int]]
    twins: Mapping[str, tuple[str, Fraction]]

    def twin(self, family: str) -> tuple[str, Fraction] | None:
        return self.twins.get(family)

    def number(self, name: str, ends: list[Any], strict: list[bool], *, whole: bool) -> Fraction:
        generator, width = self._generator(*(place_of(name) or (name, (0,))))
        tame = _WIDTHS[width]
        return drawn_between(
            lambda low, high: generator.randint(low, min(high, low + tame - 1)), ends, strict, whole=whole
        )

    def weights(self, names: Sequence[str]) -> Sequence[Fraction]:
        family, place = place_of(names[0]) or ("", ())
        generator, width = self._generator(family, place[:-1] or place)
        sure = generator.randrange(len(names))
        weights = [generator.choice(_WEIGHTS[width]) if width else 0 for _ in names]
        return [Fraction(each or (at == sure and not any(weights))) for at, each in enumerate(weights)]

    def _generator(self, family: str, place: tuple[int, ...]) -> tuple[random.Random, int]:
        pattern, width, salt = self.styles[family]
        return random.Random(hash((salt, *_PATTERNS[pattern](place)))), width


@dataclass(frozen=True)
class Kept:
    """Given values, moved inside their bounds. If ``tight``, a late number goes to the bound that the entries set."""

    values: Mapping[str, Any]
    tight: bool

    def twin(self, family: str) -> None:
        return None

    def number(self, name: str, ends: list[Any], strict: list[bool], *, whole: bool) -> Fraction:
        value: Fraction = self.values.get(name, Fraction(0))
        if self.tight and not place_of(name) and ends[side := int(ends[0] is None)] is not None:
            value = ends[side] + (1 - 2 * side) * strict[side] * (abs(ends[side]) or 1) * Fraction(1, 50)
        return clamped(ends, strict, Fraction(round(value)) if whole else value, whole=whole)

    def weights(self, names: Sequence[str]) -> Sequence[Fraction]:
        weights = [Fraction(max(self.values.get(name, 0), 0)) for name in names]
        return weights if any(weights) else [Fraction(at == 0) for at in range(len(names))]


class FamilyRecipe:
    """It draws the sizes and the plain numbers, and then the entries."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        has_tables = any(len(each.args) > 1 for each in problem.subterms if each.op == "entry")
        self.plain = PointRecipe(problem, sizes=SIDES if has_tables else LENGTHS)
        self.sizes = [each.value.name for each in self.plain.caps]
        self._names = [*(key.name for key in problem.families), *(each.value.name for each in self.plain.order)]
        shapes = {e.value.name: len(e.args) for e in problem.subterms if e.op == "entry" and e.value.sort == "real"}
        self._alike = {name: [o for o in shapes if o != name and shapes[o] == shapes[name]] for name in shapes}
        self._grids: dict[tuple[Fraction, ...], EntryGrid] = {}
        self._drawn: dict[str, Drawn] = {}

    def __call__(self, draw: Draw) -> PointCase:
        numbers = self.plain(draw).values
        styles = {n: (draw(0, len(_PATTERNS) - 1), draw(0, len(_WIDTHS) - 1), draw(0, 9999)) for n in self._names}
        twins = {name: (pick(draw, others), pick(draw, _OWN_SHARES)) for name, others in self._alike.items() if others}
        drawn = Drawn(styles, {name: each for name, each in twins.items() if each[1] < 1})
        case = self._filled(numbers, drawn)
        self._drawn[case.describe()] = drawn
        return case

    def grid(self, values: Mapping[str, Any]) -> EntryGrid:
        sizes = {name: values[name] for name in self.sizes}
        if (key := tuple(sizes.values())) not in self._grids:
            self._grids[key] = EntryGrid(self._problem, sizes)
        return self._grids[key]

    def settled(self, values: Mapping[str, Any], keeping: str = "", *, tight: bool = False) -> PointCase:
        """The nearest point at which the bounds and the equations are met."""
        return self._filled(self.plain.settled(values, keeping).values, Kept(values, tight))

    def tightly(self, values: Mapping[str, Any]) -> PointCase:
        return self.settled(values, tight=True)

    def chosen(self, case: PointCase) -> list[str]:
        """The numbers that are no size, and do not follow from the others."""
        grid = self.grid(case.values)
        solved = {name for name in grid.places if (key := grid.key_of(name)) and key.sort == "solved"}
        numbers = (name for name, value in case.values.items() if not isinstance(value, tuple))
        return [name for name in numbers if name not in solved and name not in self.sizes]

    def well_inside(self, case: PointCase) -> dict[str, Fraction]:
        """For each real number that lies between two bounds, a value three quarters of the way up."""
        numbers = (each for each in self.plain.order if each.sort == "real" and not each.axes)
        ends = {each.value.name: self.plain.interval(each, case.values)[0] for each in numbers}
        return {name: (low + 3 * high) / 4 for name, (low, high) in ends.items() if None not in (low, high)}

    def ladders(self, start: PointCase) -> Iterator[Ladder[PointCase]]:
        for names in [*([each] for each in self.sizes), *[self.sizes] * (len(self.sizes) > 1)]:
            sizes = [each for each in SIZES if each > min(start.values[name] for name in names)]
            yield Ladder(sizes, partial(self._larger, start, names))

    def magnitudes(self, start: PointCase) -> Iterator[Ladder[PointCase]]:
        """Each number that is no size goes toward the ends of its range, and the entries follow."""
        for ladder in point_ladders.ladders(self.plain, start):
            if ladder.is_cheap:
                yield replace(ladder, member=partial(self._with_numbers, start, ladder.member))

    def _with_numbers(
        self, start: PointCase, numbers: Callable[[int], PointCase | None], size: int
    ) -> PointCase | None:
        if (moved := numbers(size)) is None or any(moved.values[name] != start.values[name] for name in self.sizes):
            return None
        case = self.tightly({**start.values, **moved.values})
        return case if point_ladders.fits_a_file(case) else None

    def _larger(self, start: PointCase, names: Sequence[str], size: int) -> PointCase | None:
        numbers = self.plain.settled({**start.values, **dict.fromkeys(names, Fraction(size))}).values
        growth = (size / max(min(start.values[name] for name in names), 1)) ** len(names)
        if len(start.values) * growth > MOST_ENTRIES or len(self.grid(numbers).places) > MOST_ENTRIES:
            return None
        return self._filled(numbers, self._drawn.get(start.describe()) or Kept(self._stretched(start, numbers), True))

    def _stretched(self, start: PointCase, numbers: Mapping[str, Any]) -> dict[str, Any]:
        """Along each axis that grows, the last entries repeat."""
        tops, grid = self.extents(start.values), self.grid(numbers)
        values = dict(start.values)
        for name, (family, place) in grid.places.items():
            nearest = (min(index, tops.get((family, axis), index)) for axis, index in enumerate(place))
            values.setdefault(name, start.values.get(grid.keys[family].at(nearest), Fraction(0)))
        return values

    def extents(self, values: Mapping[str, Any]) -> dict[tuple[str, int], int]:
        """The largest index of each family along each of its axes."""
        tops: dict[tuple[str, int], int] = {}
        for family, place in self.grid(values).places.values():
            tops |= {(family, at): max(index, tops.get((family, at), index)) for at, index in enumerate(place)}
        return tops

    def _filled(self, numbers: Mapping[str, Any], chooser: Chooser) -> PointCase:
        constants = self._problem.constants
        filled = Filling(self.grid(numbers), self.plain, {**numbers, **constants}, chooser).case(constants)
        return PointCase(self.plain.with_roots(filled.values))

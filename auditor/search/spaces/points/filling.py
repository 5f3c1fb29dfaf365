"""Giving every entry a value that meets the premises. Each is chosen when it is first needed."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, Protocol

from flint import fmpq

from auditor.numbers.arithmetic import BALLS, as_fraction
from auditor.replay.witness import PointCase
from auditor.search.spaces.points.grids import EntryGrid, Equation
from auditor.search.spaces.points.mending import mended
from auditor.search.spaces.points.recipe import PointRecipe, clamped, narrow
from auditor.search.spaces.points.slopes import Blocked, KnownValues, Sloped, solved
from auditor.terms import canonical
from auditor.terms.canonical import Key


class Chooser(Protocol):
    def number(self, name: str, ends: list[Any], strict: list[bool], *, whole: bool) -> Fraction: ...

    def weights(self, names: Sequence[str]) -> Sequence[Fraction]:
        """At least 0, and not all 0."""

    def twin(self, family: str) -> tuple[str, Fraction] | None:
        """Another family that this one is to be near, and the share of its own choice that it keeps."""


class Filling:
    def __init__(self, grid: EntryGrid, plain: PointRecipe, numbers: Mapping[str, Any], chooser: Chooser) -> None:
        """``numbers`` are all that is no entry, and the constants."""
        self._grid, self._plain, self._numbers, self._chooser = grid, plain, numbers, chooser
        early = {n: v for n, v in numbers.items() if n not in grid.late and not isinstance(v, tuple)}
        self._values: dict[str, Any] = {name: _exact(value) for name, value in early.items()}
        self._waiting: set[str] = set()
        self._unsolved: set[Key] = set()
        self._reading = KnownValues(self._value)

    def case(self, constants: Mapping[str, Any]) -> PointCase:
        """It may still miss a premise. A table of values with no rational solution is left out."""
        with BALLS.context(), suppress(RecursionError):
            self._choose_each(self._grid.definitions)  # in order, so that a long recurrence does not nest
            with suppress(Blocked):
                if any(self._reading(*each) != 0 for each in self._applying(self._grid.equations)):
                    start = {name: self._value(name) for name in self._grid.unknowns}
                    self._values |= solved(self._applying(self._grid.equations), start, self._value)
            self._choose_each((*self._grid.places, *self._grid.late))
        found = mended(
            self._grid, {**self._numbers, **{name: as_fraction(each) for name, each in self._values.items()}}
        )
        order = [*(name for name in self._numbers if name not in constants), *self._grid.places]
        return PointCase({name: found[name] for name in order if name in found})

    def _choose_each(self, names: Iterable[str]) -> None:
        for name in names:
            key = self._grid.key_of(name)
            try:
                if key not in self._unsolved:
                    self._value(name)
            except Blocked:
                if key and key.sort == "solved":
                    self._unsolved.add(key)

    def _applying(self, equations: Sequence[Equation]) -> list[tuple[Any, Any]]:
        return [(term, at) for term, guard, at in equations if guard is canonical.TRUE or self._reading(guard, at)]

    def _value(self, name: str) -> Any:
        if name not in self._values:
            if name in self._waiting:
                raise Blocked
            if name not in self._grid.places and name not in self._grid.late:
                return fmpq(0)
            self._waiting.add(name)
            try:
                self._choose(name)
            finally:
                self._waiting.remove(name)
        return self._values[name]

    def _choose(self, name: str) -> None:
        grid, key = self._grid, self._grid.key_of(name)
        for definition in grid.definitions.get(name, ()):
            with suppress(Blocked):
                for value in (self._reading(*each) for each in self._applying([definition])):
                    if isinstance(value, fmpq):
                        self._values[name] = value
                        return
        if name in self._values:  # it was chosen along with another
            return
        if key and key.sort == "solved":
            self._solve(key, name)
        elif name in grid.rows:
            names, total = grid.rows[name]
            allowed = [each for each in names if not self._is_barred(each)] or names
            chosen_weights = dict(zip(allowed, self._chooser.weights(allowed), strict=True))
            weights = [chosen_weights.get(each, Fraction(0)) for each in names]
            own = [total * weight / sum(weights) for weight in weights]
            near = list(map(self._near_its_twin, names, own))
            may_be_near = allowed == names and sum(near) == total and min(near) >= 0
            for each, weight in zip(names, near if may_be_near else own, strict=True):
                self._values.setdefault(each, _exact(weight))
        else:
            whole = (key or grid.late[name]).sort == "integer"
            ends, strict = self._interval(name)
            own_choice = self._chooser.number(name, ends, strict, whole=whole)
            chosen = own_choice if whole else clamped(ends, strict, self._near_its_twin(name, own_choice), whole=False)
            self._values[name] = _exact(chosen)

    def _is_barred(self, name: str) -> bool:
        with suppress(Blocked):
            return any(self._reading(*bar) > 0 for bar in self._grid.bars.get(name, ()))
        return False

    def _near_its_twin(self, name: str, own: Fraction) -> Fraction:
        family, place = self._grid.places.get(name, ("", ()))
        if (twin := family and self._chooser.twin(family)) and (other := Key(twin[0]).at(place)) in self._grid.places:
            with suppress(Blocked):
                return as_fraction(self._value(other)) * (1 - twin[1]) + own * twin[1]
        return own

    def _solve(self, key: Key, wanted: str) -> None:
        names = [
            name for name in self._grid.places if self._grid.key_of(name) == key and name in self._grid.definitions
        ]
        if wanted not in names:  # it is read only where a guard fails
            self._values[wanted] = fmpq(0)
            return
        own = [e for e in self._grid.equations if any(e.at is self._grid.definitions[name][0].at for name in names)]
        self._values |= solved(self._applying(own), dict.fromkeys(names, fmpq(0)), self._value)

    def _interval(self, name: str) -> tuple[list[Any], list[bool]]:
        late = self._grid.late.get(name)
        ends, strict = self._plain.interval(late, self._numbers) if late else ([None, None], [False, False])
        at_zero = KnownValues(lambda each: Sloped(fmpq(0), {name: 1}) if each == name else self._value(each))
        for side, is_strict, term, guard, at in self._grid.limits.get(name, ()):
            with suppress(Blocked):
                if guard is not canonical.TRUE and not self._reading(guard, at):
                    continue
                if side is not None:
                    narrow(ends, strict, side, is_strict, self._reading(term, at))
                elif (slope := (line := Sloped(fmpq(0), {}) + at_zero(term, at)).slopes.get(name, 0)) > 0 or slope < 0:
                    narrow(ends, strict, int(slope > 0), is_strict, -line.value / slope)
        return ends, strict


def _exact(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)

"""Giving every entry a value that meets the premises. Each is chosen when it is first needed."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from flint import fmpq

from auditor.numbers.arithmetic import BALLS, as_fraction
from auditor.search.spaces.points.families.choosers import Chooser
from auditor.search.spaces.points.families.grid import Equation, Grid, Limit, Row
from auditor.search.spaces.points.families.mending import mended
from auditor.search.spaces.points.families.reading import Blocked, Indices, OnDemand, Reading, Sloped, solved
from auditor.search.spaces.points.interval import Interval
from auditor.search.spaces.points.numbers import Numbers, Values
from auditor.terms.canonical import TRUE, Key, Term


class Filling(OnDemand):
    """``given`` has the values of all that is no entry."""

    def __init__(self, grid: Grid, numbers: Numbers, given: Mapping[str, Any], chooser: Chooser) -> None:
        early = {name: value for name, value in {**given, **grid.fixed}.items() if name not in grid.late}
        super().__init__({name: _exact(value) for name, value in early.items() if not isinstance(value, tuple)})
        self._grid, self._numbers, self._given, self._chooser = grid, numbers, given, chooser
        self._unsolved: set[Key] = set()
        self._read = Reading(self.value)

    def values(self) -> Values:
        """They may still miss a premise. A value function with no rational solution is left out."""
        grid = self._grid
        with BALLS.context(), suppress(RecursionError):
            self._choose_all(grid.definitions)  # in order, so that a long recurrence does not nest
            with suppress(Blocked):
                equations = self._applying(grid.equations)
                if any(self._read(*equation) != 0 for equation in equations):
                    self.known |= solved(equations, {name: self.value(name) for name in grid.unknowns}, self.value)
            self._choose_all([*grid.places, *grid.late])
        found = mended(grid, {**self._given, **{name: as_fraction(value) for name, value in self.known.items()}})
        return {name: found[name] for name in (*self._given, *grid.places) if name in found}

    def _choose_all(self, names: Iterable[str]) -> None:
        for name in names:
            family = self._grid.family_of(name)
            try:
                if family not in self._unsolved:
                    self.value(name)
            except Blocked:
                if family and family.sort == "solved":
                    self._unsolved.add(family)

    def _applying(self, equations: Sequence[Equation]) -> list[tuple[Term, Indices]]:
        return [(term, at) for term, guard, at in equations if guard is TRUE or self._read(guard, at)]

    def choose(self, name: str) -> None:
        grid = self._grid
        if name not in grid.places and name not in grid.late:
            self.known[name] = fmpq(0)
        elif (defined := self._defined(name)) is not None:
            self.known[name] = defined
        elif name in self.known:  # it was chosen along with another
            return
        elif grid.is_solved(name):
            self._solve(name)
        elif name in grid.rows:
            self._choose_row(grid.rows[name])
        else:
            interval, whole = self._interval(name), grid.is_whole(name)
            value = self._chooser.number(name, interval, whole=whole)
            if not whole:
                value = interval.nearest(self._near_its_twin(name, value), whole=False)
            self.known[name] = _exact(value)

    def _defined(self, name: str) -> fmpq | None:
        for definition in self._grid.definitions.get(name, ()):
            with suppress(Blocked):
                if self._applying([definition]) and isinstance(
                    value := self._read(definition.term, definition.at), fmpq
                ):
                    return value
        return None

    def _choose_row(self, row: Row) -> None:
        allowed = [name for name in row.names if not self._is_barred(name)] or row.names
        weights = dict(zip(allowed, self._chooser.weights(allowed), strict=True))
        scale = row.total / sum(weights.values())
        own = [weights.get(name, 0) * scale for name in row.names]
        near = list(map(self._near_its_twin, row.names, own))
        may_be_near = allowed == row.names and sum(near) == row.total and min(near) >= 0
        for name, weight in zip(row.names, near if may_be_near else own, strict=True):
            self.known.setdefault(name, _exact(weight))

    def _is_barred(self, name: str) -> bool:
        with suppress(Blocked):
            return any(self._read(*bar) > 0 for bar in self._grid.bars.get(name, ()))
        return False

    def _near_its_twin(self, name: str, own: Fraction) -> Fraction:
        family, place = self._grid.places.get(name, ("", ()))
        twin = self._chooser.twins.get(family)
        if twin and (other := Key(twin.family).at(place)) in self._grid.places:
            with suppress(Blocked):
                return as_fraction(self.value(other)) * (1 - twin.own_share) + own * twin.own_share
        return own

    def _solve(self, wanted: str) -> None:
        grid = self._grid
        names = [name for name in grid.members(wanted) if name in grid.definitions]
        if wanted not in names:  # it is read only where a guard fails
            self.known[wanted] = fmpq(0)
            return
        cells = {id(grid.definitions[name][0].at) for name in names}
        own = [equation for equation in grid.equations if id(equation.at) in cells]
        self.known |= solved(self._applying(own), dict.fromkeys(names, fmpq(0)), self.value)

    def _interval(self, name: str) -> Interval:
        late = self._grid.late.get(name)
        interval = self._numbers.interval(late, self._given) if late else Interval()
        for limit in self._grid.limits.get(name, ()):
            with suppress(Blocked):
                if limit.guard is TRUE or self._read(limit.guard, limit.at):
                    is_upper, end = self._end(name, limit)
                    interval = interval.narrowed(end, is_upper=is_upper, is_strict=limit.is_strict)
        return interval

    def _end(self, name: str, limit: Limit) -> tuple[bool, Any]:
        """Whether a limit bounds the number from above, and where."""
        if limit.is_upper is not None:
            return limit.is_upper, self._read(limit.term, limit.at)
        from_zero = Reading(lambda other: Sloped(fmpq(0), {name: 1}) if other == name else self.value(other))
        line = Sloped(fmpq(0), {}) + from_zero(limit.term, limit.at)
        slope = line.slopes.get(name, 0)
        if not (slope > 0 or slope < 0):  # a ball may be neither
            raise Blocked
        return slope > 0, -line.value / slope


def _exact(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)

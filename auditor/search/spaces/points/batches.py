"""Many cases of a claim about families at once, in floats. Each is a point of the unit cube.

As in `Filling`, a number is chosen when it is first needed, and within what the premises then allow.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from auditor.mdp.model import Floats
from auditor.numbers.arithmetic import FLOATS
from auditor.search.spaces.points.families import FamilyRecipe
from auditor.search.spaces.points.scales import between, inner_end, stretched
from auditor.search.spaces.points.slopes import Blocked
from auditor.search.spaces.points.unrolling import Unrolled
from auditor.terms import canonical
from auditor.terms.canonical import TRUE, Key, Term

NEWTON_STEPS, SOLVED_WITHIN = 7, 1e-11
# A weight in a row, or the share by which a row differs from its twin, spans so many powers of ten.
DECADES = 4
# A weight is 0 if its coordinate is this far below the largest in its row.
WIDEST_GAP = 0.55
# The imaginary part by which a slope is read off, which is exact for an equation that is linear in pieces.
_NUDGE = 1e-40


class Layout:
    """What the premises say of each number at fixed sizes, and the coordinates of the cube from which it is read."""

    def __init__(self, recipe: FamilyRecipe, values: Mapping[str, Any]) -> None:
        self.grid = grid = recipe.grid(values)
        self.unrolled = written = Unrolled(grid)
        self.numbers = {n.value.name: n for n in recipe.plain.order if n.value.name not in grid.fixed}
        # Of two entries that must be equal, the one that is asked for last is chosen, and the other follows it.
        entries = sorted(grid.places, key=lambda name: (name not in grid.definitions, name in grid.limits))
        self.names = [*(name for name in self.numbers if name not in grid.late), *entries, *grid.late]
        self.definitions = {
            name: [written(other, at) for other, guard, at in equations if guard is TRUE]
            for name, equations in grid.definitions.items()
        }
        self.bars = {name: [written(*bar) for bar in bars] for name, bars in grid.bars.items()}
        self.limits: dict[str, list[tuple[int | None, bool, Term]]] = defaultdict(list)
        for name, number in self.numbers.items():
            self.limits[name] += [(side, strict, written(b, {})) for side, strict, b in recipe.plain.bounds[number]]
        for name, limits in grid.limits.items():
            self.limits[name] += [(m.side, m.strict, written(m.term, m.at)) for m in limits if m.guard is TRUE]
        self.twins = dict(self._twins())
        self.columns: dict[Any, int] = {}

    def is_whole(self, name: str) -> bool:
        return (self.grid.key_of(name) or self.numbers[name]).sort == "integer"

    def _twins(self) -> Iterator[tuple[str, str]]:
        """For an entry of a row, the same entry of the first family that has such rows."""
        first: dict[tuple[Any, ...], str] = {}
        for name, (names, _) in self.grid.rows.items():
            if (twin := first.setdefault((self.grid.places[name][1], len(names)), name)) != name:
                yield name, twin


class Batch:
    """The values of terms, with shape (case,). With no ``cube``, it only counts the coordinates that it needs."""

    def __init__(self, layout: Layout, cube: Floats | None, held: Mapping[str, Floats] | None = None) -> None:
        self._layout, self._cube, self._held = layout, cube, held or {}
        self._values: dict[str, Any] = {}
        self._known: dict[Term, Any] = {}
        self._waiting: set[str] = set()
        with FLOATS.context():
            for name in layout.names:
                self.value(name)

    def __call__(self, term: Term) -> Any:
        if term not in self._known:
            if term.op in ("const", "input"):
                self._known[term] = np.array([float(term.value)]) if term.op == "const" else self.value(term.value.name)
            else:
                self._known[term] = FLOATS.apply(term.op, *map(self, term.args))
        return self._known[term]

    def value(self, name: str) -> Any:
        if name not in self._values:
            if name in self._waiting:
                raise Blocked
            self._waiting.add(name)
            try:
                self._choose(name)
            finally:
                self._waiting.remove(name)
        return self._values[name]

    def _coordinate(self, *purpose: Any) -> Floats:
        column = self._layout.columns.setdefault(purpose, len(self._layout.columns))
        return np.array([0.5]) if self._cube is None else self._cube[:, column]

    def _choose(self, name: str) -> None:
        grid = self._layout.grid
        if (key := grid.key_of(name)) and key.sort == "solved":
            self._solve(key)
            return
        for value in self._readable(self._layout.definitions.get(name, ())):
            self._values[name] = value
            return
        if name in self._values:  # it was chosen along with another
            return
        if name in grid.rows:
            self._choose_row(*grid.rows[name])
            return
        low, high = self._ends(name)
        if name in grid.late and (low is not None or high is not None):
            value = high if low is None else low
        elif name in self._layout.numbers:
            share = self._coordinate(name)
            if name in self._held:
                share = np.where(np.isnan(self._held[name]), share, self._held[name])
            value = between(share, low, high)
        else:
            value = between(self._coordinate(name), low, high, decades=1)
        self._values[name] = np.rint(value) if self._layout.is_whole(name) else value

    def _readable(self, terms: Iterable[Term]) -> Iterator[Any]:
        """The values of those that rest on nothing which is still being chosen."""
        for term in terms:
            with suppress(Blocked):
                yield self(term)

    def _ends(self, name: str) -> list[Any]:
        ends: list[Any] = [None, None]
        for stated_side, is_strict, term in self._layout.limits.get(name, ()):
            with suppress(Blocked):
                side, bound = (stated_side, self(term)) if stated_side is not None else self._root(term, name)
                ends[side] = inner_end(ends[side], side, is_strict, bound)
        return ends

    def _root(self, excess: Term, name: str) -> tuple[int, Any]:
        """The side from which a premise that is linear in a late number bounds it, and where."""
        (line,) = self._nudged([excess], {self._layout.numbers[name]: np.array([_NUDGE * 1j])})
        return int(np.nanmedian(line.imag) > 0), -line.real * _NUDGE / line.imag

    def _choose_row(self, names: Sequence[str], total: Any) -> None:
        shares = np.array([self._coordinate(name) for name in names])
        for place, name in enumerate(names):
            for bar in self._readable(self._layout.bars.get(name, ())):
                shares[place] = np.where(bar > 0, -np.inf, shares[place])
        below = (shares.max(axis=0) - shares) / WIDEST_GAP
        weights = np.where(below < 1, 10 ** (-DECADES * below), 0)
        row = float(total) * weights / weights.sum(axis=0)
        if names[0] in self._layout.twins and names[0] not in self._layout.bars:
            with suppress(Blocked):
                twin = np.array(np.broadcast_arrays(*(self.value(self._layout.twins[name]) for name in names)))
                distance = stretched(self._coordinate("distance", self._layout.grid.places[names[0]][0]))
                row = twin + 10 ** (DECADES * (distance - 1)) * (row - twin)
        for name, weight in zip(names, row, strict=True):
            self._values.setdefault(name, weight)

    def _solve(self, key: Key) -> None:
        """Newton's method, which for Bellman's equations is policy iteration. A case with no solution gets NaN."""
        layout = self._layout
        members = [name for name in layout.grid.places if layout.grid.key_of(name) == key]
        names = [name for name in members if layout.definitions.get(name)]
        self._values |= {name: np.zeros(1) for name in members if name not in names}
        if not names:
            return
        self._waiting.update(others := set(names) - self._waiting)
        try:
            self._values |= dict(zip(names, self._fixed_point(names), strict=True))
        finally:
            self._waiting -= others

    def _fixed_point(self, names: Sequence[str]) -> Floats:
        size, unknowns = len(names), list(map(canonical.variable, names))
        bodies = [self._layout.definitions[name][0] for name in names]
        values = np.zeros((size, 1 if self._cube is None else len(self._cube)))
        nudges = np.eye(size)[:, :, None] * _NUDGE * 1j
        for _ in range(NEWTON_STEPS):
            moved = dict(zip(unknowns, values[:, None] + nudges, strict=True))
            found = np.array([np.broadcast_to(body, values.shape) for body in self._nudged(bodies, moved)])
            residual = found[:, 0].real - values
            is_unsolved = abs(residual).max(axis=0) > SOLVED_WITHIN * abs(values).max(axis=0)
            if not is_unsolved.any():
                break
            # The tiny multiple of the identity keeps one singular case from failing them all.
            slopes = np.eye(size) * (1 + 1e-13) - np.nan_to_num(found.imag / _NUDGE).transpose(2, 0, 1)
            try:
                values = values + np.linalg.solve(slopes, residual.T[..., None])[..., 0].T
            except np.linalg.LinAlgError:
                break
        return np.where(is_unsolved, np.nan, values)

    def _nudged(self, terms: Sequence[Term], moved: Mapping[Term, Any]) -> list[Any]:
        """With some inputs at complex values. Numpy orders those by their real parts first."""
        known = dict(moved)

        def value(term: Term) -> Any:
            if term not in known:
                if canonical.free_inputs(term).isdisjoint(moved):
                    known[term] = self(term)
                elif term.op == "abs":
                    known[term] = np.maximum(inner := value(term.args[0]), -inner)
                elif term.op in ("add", "mul", "min", "max", "where"):
                    known[term] = FLOATS.apply(term.op, *map(value, term.args))
                else:
                    raise Blocked
            return known[term]

        return list(map(value, terms))

"""Many cases of a claim at once, in floats. Each is a point of the unit cube.

As in `Filling`, a number is chosen when it is first needed, and within what the premises then allow.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from auditor.mdp.model import Floats
from auditor.numbers.arithmetic import FLOATS
from auditor.search.spaces.points.families.grid import Grid, Row
from auditor.search.spaces.points.families.reading import Blocked, OnDemand
from auditor.search.spaces.points.floats.scales import DECADES, between, inward, stretched
from auditor.search.spaces.points.floats.unrolling import N_OUTCOMES, OUTCOME, Unrolled, at_each_outcome, at_outcome
from auditor.search.spaces.points.numbers import Numbers
from auditor.terms import canonical
from auditor.terms.canonical import TRUE, Term

NEWTON_STEPS = 7
SOLVED_WITHIN = 1e-11
# A weight is 0 if its coordinate is this far below the largest in its row.
WIDEST_GAP = 0.55
# Unless a premise says that it is positive.
LEAST_WEIGHT = 1e-7
# The imaginary part by which a slope is read off, which is exact for an equation that is linear in pieces.
_NUDGE = 1e-40


class Layout:
    """What the premises say of each number at fixed sizes, and the coordinates of the cube from which it is read.

    The ``twins`` of a row's entries are those of the first family with such rows.
    """

    def __init__(self, numbers: Numbers, grid: Grid) -> None:
        self.grid = grid
        self.unrolled = write = Unrolled(grid)
        self.rows = dict(grid.rows)
        self.limits: dict[str, list[tuple[bool | None, bool, Term]]] = defaultdict(list)
        self.variables: dict[str, Term] = {}
        for variable in numbers.order:
            if variable.value.name not in grid.fixed:
                self._add(numbers, variable)
        # Of two entries that must be equal, the one that is asked for last is chosen, and the other follows it.
        entries = sorted(grid.places, key=lambda n: (grid.is_solved(n), n not in grid.definitions, n in grid.limits))
        self.names = [*(name for name in self.variables if name not in grid.late), *entries, *grid.late]
        self.definitions = {
            name: [write(term, at) for term, guard, at in equations if guard is TRUE]
            for name, equations in grid.definitions.items()
        }
        self.bars = {name: [write(*bar) for bar in bars] for name, bars in grid.bars.items()}
        for name, limits in grid.limits.items():
            for is_upper, is_strict, term, guard, at in limits:
                if guard is TRUE:
                    self.limits[name].append((is_upper, is_strict, write(term, at)))
        self.twins: dict[str, str] = {}
        firsts: dict[tuple[Any, ...], str] = {}
        for name, row in grid.rows.items():
            if (first := firsts.setdefault((grid.places[name][1], len(row.names)), name)) != name:
                self.twins[name] = first
        self.columns: dict[Any, int] = {}

    def is_whole(self, name: str) -> bool:
        return self.variables[name].sort == "integer" if name in self.variables else self.grid.is_whole(name)

    def _add(self, numbers: Numbers, variable: Term) -> None:
        name = variable.value.name
        names = [at_outcome(name, outcome) for outcome in range(N_OUTCOMES)] if variable.axes else [name]
        self.variables |= dict.fromkeys(names, variable)
        if name in numbers.distributions:
            self.rows |= dict.fromkeys(names, Row(names, Fraction(1)))
        for outcome, own in enumerate(names):
            for bound in numbers.bounds[variable]:
                for at in [{OUTCOME: outcome}] if variable.axes else at_each_outcome(bound.term, {}):
                    self.limits[own].append((bound.is_upper, bound.is_strict, self.unrolled(bound.term, at)))


class Batch(OnDemand):
    """The values of terms, with shape (case,). With no ``cube``, it only counts the coordinates that it needs.

    A number with two bounds is ``held`` at that coordinate, unless it is NaN. Others span so many ``decades``.
    """

    def __init__(self, layout: Layout, cube: Floats | None, held: Any = np.nan, decades: Any = DECADES) -> None:
        super().__init__({})
        self._layout, self._cube, self._held, self._decades = layout, cube, held, decades
        self._terms: dict[Term, Any] = {}
        with FLOATS.context():
            for name in layout.names:
                self.value(name)

    def __call__(self, term: Term) -> Any:
        if term not in self._terms:
            if term.op == "const":
                self._terms[term] = np.array([float(term.value)])
            elif term.op == "input":
                self._terms[term] = self.value(term.value.name)
            else:
                self._terms[term] = FLOATS.apply(term.op, *map(self, term.args))
        return self._terms[term]

    def choose(self, name: str) -> None:
        layout = self._layout
        if layout.grid.is_solved(name):
            self._solve(layout.grid.members(name))
        elif (defined := next(self._readable(layout.definitions.get(name, ())), None)) is not None:
            self.known[name] = defined
        elif name in self.known:  # it was chosen along with another
            return
        elif name in layout.rows:
            self._choose_row(layout.rows[name])
        else:
            value = self._number(name, *self._ends(name))
            self.known[name] = np.rint(value) if layout.is_whole(name) else value

    def _coordinate(self, *purpose: Any) -> Floats:
        column = self._layout.columns.setdefault(purpose, len(self._layout.columns))
        return np.array([0.5]) if self._cube is None else self._cube[:, column]

    def _number(self, name: str, low: Any, high: Any) -> Any:
        if name in self._layout.grid.late and (low is not None or high is not None):
            return high if low is None else low
        share = self._coordinate(name)
        if name not in self._layout.variables:
            return between(share, low, high, decades=1)
        if low is not None and high is not None and not self._layout.is_whole(name):
            share = np.where(np.isnan(self._held), share, self._held)
        return between(share, low, high, self._decades)

    def _readable(self, terms: Iterable[Term]) -> Iterator[Any]:
        """Give the values of those terms that rest on nothing which is still being chosen."""
        for term in terms:
            with suppress(Blocked):
                yield self(term)

    def _ends(self, name: str) -> tuple[Any, Any]:
        low = high = None
        for side, is_strict, term in self._layout.limits.get(name, ()):
            with suppress(Blocked):
                is_upper, end = self._root(term, name) if side is None else (side, self(term))
                step = inward(end, self._decades) if is_strict else 0
                if is_upper:
                    high = end - step if high is None else np.minimum(high, end - step)
                else:
                    low = end + step if low is None else np.maximum(low, end + step)
        return low, high

    def _root(self, excess: Term, name: str) -> tuple[bool, Any]:
        """Say whether a premise that is linear in a late number bounds it from above, and where."""
        (line,) = self._nudged([excess], {self._layout.variables[name]: np.array([_NUDGE * 1j])})
        return bool(np.nanmedian(line.imag) > 0), -line.real * _NUDGE / line.imag

    def _choose_row(self, row: Row) -> None:
        layout, first = self._layout, row.names[0]
        shares = np.array([self._coordinate(name) for name in row.names])
        for place, name in enumerate(row.names):
            for bar in self._readable(layout.bars.get(name, ())):
                shares[place] = np.where(bar > 0, -np.inf, shares[place])
        is_positive = any(is_strict and is_upper is False for is_upper, is_strict, _ in layout.limits.get(first, ()))
        below = (shares.max(axis=0) - shares) / WIDEST_GAP
        weights = np.where(below < 1, 10 ** (-DECADES * below), LEAST_WEIGHT if is_positive else 0)
        weights = float(row.total) * weights / weights.sum(axis=0)
        if first in layout.twins and first not in layout.bars:
            with suppress(Blocked):
                twin = np.array(np.broadcast_arrays(*(self.value(layout.twins[name]) for name in row.names)))
                distance = stretched(self._coordinate("distance", layout.grid.places[first][0]))
                weights = twin + 10 ** (DECADES * (distance - 1)) * (weights - twin)
        for name, weight in zip(row.names, weights, strict=True):
            self.known.setdefault(name, weight)

    def _solve(self, members: Sequence[str]) -> None:
        names = [name for name in members if self._layout.definitions.get(name)]
        self.known |= {name: np.zeros(1) for name in members if name not in names}
        if names:
            with self.choosing(names):
                self.known |= dict(zip(names, self._fixed_point(names), strict=True))

    def _fixed_point(self, names: Sequence[str]) -> Floats:
        """Use Newton's method, which for Bellman's equations is policy iteration. A case with no solution gets NaN."""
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
        """Evaluate terms with some inputs at complex values. Numpy orders those by their real parts first."""
        known = dict(moved)

        def value(term: Term) -> Any:
            if term not in known:
                if canonical.free_inputs(term).isdisjoint(moved):
                    known[term] = self(term)
                elif term.op == "abs":
                    known[term] = np.maximum(value(term.args[0]), -value(term.args[0]))
                elif term.op in ("add", "mul", "min", "max", "where"):
                    known[term] = FLOATS.apply(term.op, *map(value, term.args))
                else:
                    raise Blocked
            return known[term]

        return list(map(value, terms))

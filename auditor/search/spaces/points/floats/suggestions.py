"""The small points at which a claim comes nearest to failing in floats, rounded to short fractions."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from auditor.mdp.draws import seeded
from auditor.mdp.model import Floats
from auditor.numbers.arithmetic import FLOATS, YES
from auditor.replay.witness import PointCase
from auditor.search.evidence import Job
from auditor.search.spaces.points.families.grid import Grid
from auditor.search.spaces.points.families.reading import Blocked
from auditor.search.spaces.points.floats.batches import Batch, Layout
from auditor.search.spaces.points.floats.evolution import evolved
from auditor.search.spaces.points.floats.scales import DECADES
from auditor.search.spaces.points.floats.unrolling import N_OUTCOMES, at_outcome
from auditor.search.spaces.points.numbers import Values
from auditor.search.spaces.points.simpler import rounded_distribution
from auditor.search.spaces.points.space import PointSpace, fits
from auditor.terms.canonical import Term
from auditor.theory import indexing
from auditor.theory.conditions import Condition
from auditor.theory.problem import Problem

GENERATIONS_A_ROUND = 30
MEMBERS = 80
LARGEST_SIZE = 12
MOST_ENTRIES = 150
DIGITS = (1, 2, 3, 5, 8, 14)
USUAL_DIGITS = 5
# Floats cannot be trusted with a premise to more than this share of its sides.
PREMISE_NOISE = 1e-9
LEAST_SCORE = 1e-13
# A side that is below this share of its summands is mostly rounding.
SIDES_NOISE = 1e-2


class _Plan(NamedTuple):
    """Each population has a place in ``held`` and in ``decades``, as in `Batch`. Below ``noise``, an excess is none."""

    rounds: int
    held: list[float]
    decades: list[int]
    noise: float


_FOR_NUMBERS = _Plan(3, [np.nan] * 5, [DECADES, DECADES, DECADES, 20, 250], 1e-300)
_FOR_FAMILIES = _Plan(2, [0.65, np.nan, np.nan], [DECADES, DECADES, 1], 1e-6)
# Evolution drifts to ties at the end of a range, as at a discount of 0. So most populations hold each number that has
# two bounds: about 0.5, 0.67, 0.9 and 0.995 of the way up.
_FOR_MODELS = _Plan(4, [0.5, 0.55, 0.65, 0.8, np.nan, np.nan], [DECADES] * 6, 1e-6)


def suggestions(job: Job, space: PointSpace) -> Iterator[PointCase]:
    problem = job.problem
    for number, start in enumerate(_small_starts(space, job.seed("start"))):
        sizes = {name: start[name] for name in space.sizes}
        if any(abs(size) > LARGEST_SIZE for size in sizes.values()):
            continue
        with suppress(Blocked, RecursionError, OverflowError):
            if len((grid := Grid(problem, sizes)).places) > MOST_ENTRIES:
                continue
            objective = _Objective(problem, Layout(space.numbers, grid))
            for values in objective.candidates(job, np.random.default_rng(job.seed("floats", number))):
                if fits(case := space.settled(start | values, tight=bool(problem.families))):
                    yield case


def _small_starts(space: PointSpace, seed: int) -> list[Values]:
    """Every size is 2, and then 3, as far as the premises allow. A third action seldom adds anything."""
    drawn = space.numbers.draw(seeded(seed))
    twos = dict.fromkeys(space.sizes, Fraction(2))
    threes = {name: Fraction(2 if name == indexing.A.value.name else 3) for name in space.sizes}
    first, second = (space.numbers.settled(drawn | sizes) for sizes in (twos, threes))
    return [first] if first == second else [first, second]


class _Objective:
    """Its score is above 0 where the claim fails. It is below -1 where a premise does, and lower the more it does."""

    def __init__(self, problem: Problem, layout: Layout) -> None:
        self._layout = layout
        self._plan = _FOR_FAMILIES if problem.families else _FOR_NUMBERS
        if layout.grid.rows:
            self._plan = _FOR_MODELS
        self._n_cases = len(self._plan.held) * MEMBERS
        # Sides that are small differences of large summands seem nearly tied, so every other population looks closer.
        self._goes_by_sides = np.arange(self._n_cases) // MEMBERS % 2 == 1
        self._premises = self._cells(premise for premise in problem.assumptions if not premise.is_a_definition)
        self._conditions = self._cells(problem.conditions)
        Batch(layout, None)  # it finds out which coordinates the cube needs

    def candidates(self, job: Job, generator: np.random.Generator) -> Iterator[Values]:
        """After each round, give the best of each population if it seems to fail. At the end, give the best of all."""
        if not self._layout.columns:
            return
        cube = generator.random((len(self._plan.held), MEMBERS, len(self._layout.columns)))
        for _ in range(self._plan.rounds):
            cube, scores = evolved(self._score, cube, job.scaled(GENERATIONS_A_ROUND), generator)
            batch = self._batch(cube)
            for population in np.flatnonzero(scores > LEAST_SCORE).tolist():
                yield from self._rounded(batch, population, DIGITS)
        for population in np.argsort(-scores, kind="stable")[:3].tolist():
            yield from self._rounded(batch, population, [USUAL_DIGITS])

    def _batch(self, cube: Floats) -> Batch:
        held, decades = np.repeat(self._plan.held, MEMBERS), np.repeat(self._plan.decades, MEMBERS)
        return Batch(self._layout, cube.reshape(self._n_cases, -1), held, decades)

    def _cells(self, conditions: Iterable[Condition]) -> list[tuple[Term, ...]]:
        cells = (cell for condition in conditions for cell in self._layout.unrolled.cells(condition))
        return list(
            dict.fromkeys((cell.guard, cell.excess, cell.size, abs(cell.left) + abs(cell.right)) for cell in cells)
        )

    def _score(self, cube: Floats) -> Floats:
        batch, noise = self._batch(cube), self._plan.noise

        def shares(cells: list[tuple[Term, ...]], margin: float, undefined: float) -> Floats:
            parts = np.empty((4, len(cells), self._n_cases))
            for place, cell in enumerate(cells):
                for part, term in zip(parts, cell, strict=True):
                    part[place] = batch(term)
            guard, excess, summands, sides = parts
            size = np.where(self._goes_by_sides, sides + SIDES_NOISE * summands, summands)
            return np.where(guard == YES, np.nan_to_num((excess - margin) / (size + noise), nan=undefined), -1)

        with FLOATS.context():
            missed = np.maximum(shares(self._premises, 0, 1) - PREMISE_NOISE, 0).sum(axis=0)
            nearest = shares(self._conditions, noise, -1).max(axis=0, initial=-1)
        return np.asarray(np.where(missed > 0, -1 - missed, nearest)).reshape(cube.shape[:2])

    def _rounded(self, batch: Batch, population: int, digits: Iterable[int]) -> Iterator[Values]:
        """Round the best member of a population, if it has a value for every number."""
        member = population * MEMBERS
        best = {name: np.broadcast_to(batch.value(name), self._n_cases)[member] for name in self._layout.names}
        if np.isfinite(list(best.values())).all():
            yield from (_as_fractions(self._layout, best, count) for count in digits)


def _as_fractions(layout: Layout, floats: Mapping[str, Any], digits: int) -> Values:
    values: Values = {name: Fraction(f"{value:.{digits}g}") for name, value in floats.items()}
    values |= {name: Fraction(round(value)) for name, value in floats.items() if layout.is_whole(name)}
    for names, total in layout.rows.values():
        if sum(weights := [floats[name] for name in names]) > 0:
            shares = rounded_distribution(weights, 10**digits, keeps_outcomes=digits > 1)
            values |= {name: total * share for name, share in zip(names, shares, strict=True)}
    for vector in {variable.value.name for variable in layout.variables.values() if variable.axes}:
        values[vector] = tuple(values.pop(at_outcome(vector, outcome)) for outcome in range(N_OUTCOMES))
    return values

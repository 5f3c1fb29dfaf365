"""The small MDPs, policies and tables at which a claim comes nearest to failing, by evolution in floats."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np

from auditor.mdp.model import Floats
from auditor.numbers.arithmetic import FLOATS, YES
from auditor.replay.witness import PointCase
from auditor.search.climbing import Attempt
from auditor.search.evidence import Job
from auditor.search.evolution import evolved
from auditor.search.searching import Judged
from auditor.search.spaces.points.batches import Batch, Layout
from auditor.search.spaces.points.families import FamilyRecipe
from auditor.search.spaces.points.simplest import rounded_law
from auditor.search.spaces.points.slopes import Blocked
from auditor.terms.canonical import Term
from auditor.theory import indexing
from auditor.theory.conditions import Condition

T = TypeVar("T")

ROUNDS, GENERATIONS, MEMBERS, MOST_ENTRIES = 4, 30, 80, 150
# Evolution drifts to ties at the end of a range, as at a discount of 0. So most populations hold each number that has
# two bounds at one coordinate. These are about 0.5, 0.67, 0.9 and 0.995 of the way up, and NaN leaves it free.
HELD = (0.5, 0.55, 0.65, 0.8, np.nan, np.nan)
DIGITS = (1, 2, 3, 5, 8, 14)
# Floats cannot be trusted with a premise to more than this share, or with a violation below this size.
PREMISE_NOISE, LEAST_EXCESS = 1e-9, 1e-6


def optimise_models(
    job: Job, recipe: FamilyRecipe, start: PointCase, attempt: Attempt[PointCase, T]
) -> list[Judged[T]]:
    """The best cases, judged exactly. If one fails, it is the last. Only a claim with a distribution in it has any."""
    found: list[Judged[T]] = []
    for number, values in enumerate(_small_sizes(recipe, start)):
        grid = recipe.grid(values)
        if grid.rows and len(grid.places) <= MOST_ENTRIES:
            with suppress(Blocked, RecursionError, OverflowError):
                generator = np.random.default_rng(job.seed("models", number))
                for candidate in _candidates(job, _Objective(job, recipe, values), generator):
                    if judged := attempt(recipe.tightly({**values, **candidate})):
                        found.append(judged)
                        if judged.fails:
                            return found
    return found


def _small_sizes(recipe: FamilyRecipe, start: PointCase) -> Iterator[Mapping[str, Any]]:
    """Every size is 2, and then 3, as far as the premises allow. A third action seldom adds anything."""
    twos = dict.fromkeys(recipe.sizes, Fraction(2))
    threes = {name: Fraction(2 if name == indexing.A.value.name else 3) for name in recipe.sizes}
    first, second = (recipe.plain.settled({**start.values, **sizes}).values for sizes in (twos, threes))
    yield first
    if second != first:
        yield second


class _Objective:
    """Above 0 where the claim fails; below -1 where a premise does, and the lower the more it does."""

    def __init__(self, job: Job, recipe: FamilyRecipe, values: Mapping[str, Any]) -> None:
        self.layout = Layout(recipe, values)
        self._premises = self._cells(premise for premise in job.problem.assumptions if not premise.is_a_definition)
        self._conditions = self._cells(job.problem.conditions)
        self._held = dict.fromkeys(recipe.well_inside(PointCase(values)), np.repeat(HELD, MEMBERS))
        Batch(self.layout, None)  # it finds out which coordinates the cube needs

    def __call__(self, cube: Floats) -> Floats:
        with FLOATS.context():
            return self._closeness(self.batch(cube), len(HELD) * MEMBERS).reshape(cube.shape[:2])

    def batch(self, cube: Floats) -> Batch:
        return Batch(self.layout, cube.reshape(-1, cube.shape[-1]), self._held)

    def _cells(self, conditions: Iterable[Condition]) -> list[tuple[Term, ...]]:
        cells = (cell for condition in conditions for cell in self.layout.unrolled.cells(condition))
        return list(dict.fromkeys((cell.guard, cell.excess, cell.size) for cell in cells))

    def _closeness(self, batch: Batch, n_cases: int) -> Floats:
        def shares(cells: list[tuple[Term, ...]], margin: float, undefined: float) -> Floats:
            parts = np.empty((3, len(cells), n_cases))
            for place, cell in enumerate(cells):
                for part, term in zip(parts, cell, strict=True):
                    part[place] = batch(term)
            guard, excess, size = parts
            return np.where(guard == YES, np.nan_to_num((excess - margin) / (size + LEAST_EXCESS), nan=undefined), -1)

        missed = np.maximum(shares(self._premises, 0, 1) - PREMISE_NOISE, 0).sum(axis=0)
        nearest = shares(self._conditions, LEAST_EXCESS, -1).max(axis=0, initial=-1)
        return np.asarray(np.where(missed > 0, -1 - missed, nearest))


def _candidates(job: Job, objective: _Objective, generator: np.random.Generator) -> Iterator[dict[str, Fraction]]:
    """After each round, the best of each population if it seems to fail. At the end, the best of all in any case."""
    cube = generator.random((len(HELD), MEMBERS, len(objective.layout.columns)))
    for _ in range(ROUNDS):
        cube, scores = evolved(objective, cube, job.scaled(GENERATIONS), generator)
        batch = objective.batch(cube)
        for population in np.flatnonzero(scores > 0).tolist():
            for digits in DIGITS:
                yield from _rounded(objective, batch, population, digits)
    for population in np.argsort(-scores, kind="stable")[:3].tolist():
        yield from _rounded(objective, batch, population, DIGITS[3])


def _rounded(objective: _Objective, batch: Batch, population: int, digits: int) -> Iterator[dict[str, Fraction]]:
    """The best member of a population in short fractions, if it has a value for every number."""
    layout, n_cases = objective.layout, len(HELD) * MEMBERS
    best = {name: np.broadcast_to(batch.value(name), n_cases)[population * MEMBERS] for name in layout.names}
    if not np.isfinite(list(best.values())).all():
        return
    values = {
        name: Fraction(round(value) if layout.is_whole(name) else f"{value:.{digits}g}") for name, value in best.items()
    }
    for names, total in layout.grid.rows.values():
        if sum(weights := [best[name] for name in names]) > 0:
            values |= {name: total * share for name, share in zip(names, rounded_law(weights, 10**digits), strict=True)}
    yield values

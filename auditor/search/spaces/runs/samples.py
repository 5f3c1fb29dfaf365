"""A sample: what a claim about a mean measures in many runs on one instance, at a few episodes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from auditor.mdp.model import Floats
from auditor.replay import means
from auditor.search.spaces.runs.trials import batches, knows_length, started, useful_runs
from auditor.terms import canonical
from auditor.theory.instance import EPISODES, Instance
from auditor.theory.problem import Problem

# The runs are read in each of the first episodes, and then at checkpoints that are spread over the rest.
FIRST_EPISODES = 7
CHECKPOINTS = 24
ROUNDING = 1e-9
_NO_TRIVIAL_BOUND = 1e300


@dataclass(frozen=True)
class Sample:
    """``values`` has shape (checkpoint, run), and the other arrays (checkpoint,)."""

    problem: Problem
    instance: Instance
    episodes: Floats
    values: Floats
    bounds: Floats  # NaN where the claim says nothing
    trivial: Floats
    undefined: NDArray[np.bool_]  # where a side has no value in some run, although the claim speaks

    @property
    def runs(self) -> int:
        return int(self.values.shape[1])

    @cached_property
    def means(self) -> Floats:
        return np.asarray(self.values.mean(axis=1))

    @cached_property
    def excesses(self) -> Floats:
        """How far each mean is above its bound, in standard errors."""
        with np.errstate(all="ignore"):
            errors = self.values.std(axis=1) / math.sqrt(self.runs) + ROUNDING * (1 + abs(self.means))
            return np.asarray(np.nan_to_num((self.means - self.bounds) / errors, nan=-np.inf))

    @cached_property
    def shares(self) -> Floats:
        """How much of its room each mean takes: 1 where it meets the bound, and -inf where that is trivial."""
        cases = [self.bounds > 0, self.means < 0, self.means > 0]
        with np.errstate(all="ignore"):
            shares = np.select(cases, [self.means / self.bounds, self.bounds / self.means, 2.0])
        return np.where(self.bounds < self.trivial, np.nan_to_num(shares), -np.inf)

    @property
    def tightness(self) -> float:
        return float(self.shares.max())

    @property
    def score(self) -> float:
        """Until a bound beats the trivial one, the nearer it comes to that the better."""
        if np.isnan(self.bounds).all():
            return -math.inf
        with np.errstate(all="ignore"):
            nearness = np.nan_to_num(self.trivial / self.bounds, posinf=0, neginf=0).max()
        return max(self.tightness, float(min(nearness, 1)) - 2) - 1

    @property
    def promise(self) -> float:
        """The worst run's share of the bound. It may be the first sign of a rare event that carries the mean."""
        with np.errstate(all="ignore"):
            return float(np.nan_to_num(self.values[-1].max() / abs(self.bounds[-1]), posinf=0))

    def instance_up_to(self, checkpoint: int) -> Instance:
        """Give the instance whose mean is the one at a checkpoint."""
        name = means.LAST if knows_length(self.problem) else EPISODES
        return self.instance.with_parameters({name: Fraction(int(self.episodes[checkpoint]))})


def sample_runs(problem: Problem, instance: Instance, seeds: Sequence[int]) -> Sample:
    condition = means.in_one_cell(problem)
    watched = [
        condition.left,
        canonical.where(condition.guard, condition.right, math.inf),
        canonical.term(_NO_TRIVIAL_BOUND) if condition.trivial is None else condition.trivial,
        canonical.where(condition.guard, 1, 0),
    ]
    length = means.length_of_runs(instance)
    episodes = np.unique([*range(1, min(length, FIRST_EPISODES) + 1), *np.geomspace(1, length, CHECKPOINTS).round()])

    def read(batch: Sequence[int]) -> list[list[Floats]]:
        block, rows = started(problem, instance, batch, watched=watched), []
        for episode in episodes:
            block.advance(int(episode))
            rows.append([block.read(term) for term in watched])
        return rows

    readings = [read(batch) for batch in batches(seeds[: useful_runs(problem, instance, len(seeds))])]
    values, bounds, trivial, is_asserted = np.concatenate(readings, axis=2).transpose(1, 0, 2)
    has_bound = np.isfinite(bounds[:, 0])  # only the values differ from run to run
    undefined = (is_asserted[:, 0] > 0) & ~(has_bound & np.isfinite(values).all(axis=1))
    bound = np.where(has_bound, bounds[:, 0], np.nan)
    return Sample(problem, instance, episodes, values, bound, trivial.mean(axis=1), undefined)

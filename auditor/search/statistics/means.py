"""The test of a bound on a mean. Each run is compared with a random threshold, and then the binomial test applies."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from auditor.deferring import Deferred
from auditor.replay import means
from auditor.replay.outcome import Outcome
from auditor.replay.tallies import LEVEL
from auditor.replay.witness import Root, Tally
from auditor.search.spaces.runs.samples import Sample, sample_runs
from auditor.search.spaces.runs.trials import started
from auditor.theory.history import History, can_step_through
from auditor.theory.instance import Instance
from auditor.theory.problem import Problem

stats = Deferred("scipy.stats")

TESTED_RUNS = (64, 512, 4096)
LEAST_POWER = 0.05
# The power is only an estimate, and the best of many, so a test counts as sure only above this.
SURE_POWER = 0.9999
# One exact replay takes as long as this many runs in floats.
REPLAY_COST = 500


@dataclass(frozen=True)
class MeanTest:
    """It rejects the bound if ``critical`` runs of the tally pass their thresholds. No run ends below ``least``."""

    problem: Problem
    tally: Tally
    least: float
    critical: int
    power: float

    @property
    def cost(self) -> tuple[bool, float]:
        """The sure tests come first, by their work, and then the others, by their power."""
        if self.power < SURE_POWER:
            return True, -self.power
        return False, (self.critical + self.tally.runs / REPLAY_COST) * means.length_of_runs(self.tally.instance)

    def rejecting_tally(self) -> Tally | None:
        """Make the runs, and list those that pass, if they are enough to reject and short enough to replay."""
        instance = self.tally.instance
        if not can_step_through(means.length_of_runs(instance) * self.critical, instance.mdp.horizon):
            return None
        values = sample_runs(self.problem, instance, self.tally.seeds).values[-1]
        passing = np.flatnonzero(values > np.array(means.thresholds(self.tally, self.least), dtype=float)).tolist()
        return replace(self.tally, failed=tuple(passing[: self.critical])) if len(passing) >= self.critical else None


def possible_tests(sample: Sample, root: Root) -> Iterator[MeanTest]:
    """List the tests that may reject the bound, to judge by a sample. One run, where nothing is random, needs none."""
    if sample.runs == 1:
        return
    for checkpoint in np.flatnonzero(sample.excesses > 0).tolist():
        instance = sample.instance_up_to(checkpoint)
        least, largest = means.least_of(sample.problem, instance), float(sample.values[checkpoint].max())
        if not -math.inf < least < largest < math.inf:
            continue
        cut_off = Fraction(f"{largest + abs(largest) / 1000:.4g}")  # a short number, just above all that were seen
        frozen = instance.with_parameters({means.CUT_OFF: cut_off})
        sides = np.array([sample.bounds[checkpoint], sample.means[checkpoint]])
        allowed, seen = np.clip((sides - least) / (float(cut_off) - least), 0, 1)
        for runs in TESTED_RUNS[:1] if sample.problem.runs_python else TESTED_RUNS:
            critical = int(stats.binom.isf(float(LEVEL), runs, allowed)) + 2  # one to spare, for rounding
            power = stats.binom.sf(critical - 1, runs, seen)
            if power > LEAST_POWER:
                yield MeanTest(sample.problem, Tally(frozen, root, runs, ()), least, critical, power)


def replay_passes(problem: Problem, tally: Tally) -> Outcome:
    """Make each run that passed its threshold again, for the history that exact replay then has to confirm."""
    seeds = tally.seeds
    histories = {run: history_of(problem, tally.instance, seeds[run]) for run in tally.failed}
    return means.examine_passes(problem, tally, histories)


def history_of(problem: Problem, instance: Instance, seed: int) -> History:
    return started(problem, instance, [seed], watched=[]).record(means.length_of_runs(instance))

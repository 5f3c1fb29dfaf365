"""The study of a bound on a mean over runs: work the mean out exactly, or else test it on fresh seeds."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from auditor.notes import note
from auditor.replay import means
from auditor.replay.exact_runs import unmet_assumption
from auditor.replay.witness import MdpCase, Tally
from auditor.search.driver import drive
from auditor.search.evidence import Evidence, Job, refuting
from auditor.search.optimiser import Effort
from auditor.search.ranges import ranges_of
from auditor.search.space import Tried
from auditor.search.spaces.runs.effort import effort_on
from auditor.search.spaces.runs.plots import plot_mean
from auditor.search.spaces.runs.samples import Sample, sample_runs
from auditor.search.spaces.runs.space import MeanSpace, RunCase
from auditor.search.statistics.means import history_of, possible_tests, replay_passes
from auditor.theory.history import can_step_through
from auditor.theory.instance import Instance
from auditor.theory.problem import Problem

TriedMean: TypeAlias = Tried[RunCase, Sample]

DRAWS = 40
MOVES = 60
FIRST_RUNS = 32
LONG_RUNS = 64
# The frozen case gets this many runs if its mean seems to be above the bound.
CLOSE_RUNS = 256
# A mean is clearly above its bound by this many standard errors. At twice as many the search ends.
CLEARLY = 4
EXACT_CHECKPOINTS = 3
EXACT_TRIES = 4


def search_means(job: Job) -> Iterator[Evidence]:
    space = MeanSpace(job)
    yield drive(job, MeanStudy(space, effort_on(space, DRAWS, MOVES)))


@dataclass(frozen=True)
class MeanStudy:
    space: MeanSpace
    effort: Effort[RunCase]
    shrinks: int = 60

    def suggested(self) -> Iterable[RunCase]:
        return ()

    def attempt(self, case: RunCase) -> TriedMean | None:
        space, job = self.space, self.space.job
        if unmet_assumption(job.problem, case.instance):
            return None
        runs = LONG_RUNS if case.instance.episodes > space.mdps.episodes else FIRST_RUNS
        sample = sample_runs(job.problem, case.instance, job.seeds("search", runs // space.slowdown))
        return Tried(case, sample, sample.score, sample.excesses.max() > 2 * CLEARLY, sample.tightness > -math.inf)

    def rank(self, tried: TriedMean) -> tuple[float, ...]:
        """A mean that may be above its bound comes first, and then the longest and the tightest."""
        return tried.result.excesses.max() > CLEARLY / 2, tried.case.instance.episodes, tried.score

    def test(self, frozen: TriedMean | None, tried: Sequence[TriedMean]) -> Evidence:
        samples = [run.result for run in tried]
        if found := _worked_out([*samples, frozen.result] if frozen else samples):
            return found
        agent = str(self.space.job.problem.agent)
        evidence = Evidence(notes=[note("runs.means", instances=len(tried), agent=agent, runs=FIRST_RUNS)])
        for run in filter(self.space.is_ordinary, tried):
            if run.result.undefined.any():
                episode = int(run.result.episodes[run.result.undefined.argmax()])
                evidence.undecided = note("runs.undefined", instance=run.case.instance.describe(), episode=episode)
                return evidence
        if frozen is None:
            evidence.vacuity = "trivial" if any(run.score > -math.inf for run in tried) else "premise"
            return evidence
        evidence.tightness = max(sample.tightness for sample in samples)
        evidence.ranges = ranges_of(run.case.instance for run in tried if run.is_informative)
        evidence.plots = [plot_mean(frozen.result)]
        # Shrinking may have left too small an excess for the test, so the case that it began with is kept in reserve.
        has_shrunk = frozen.fails and frozen.result is not samples[-1]
        return self._tested(evidence, [frozen.result, samples[-1]] if has_shrunk else [frozen.result])

    def catches(self, planted: Problem, frozen: TriedMean, tried: Sequence[TriedMean]) -> bool:
        sample = sample_runs(planted, frozen.case.instance, self.space.job.seeds("control", FIRST_RUNS))
        return bool(sample.excesses.max() > CLEARLY) and (sample.runs == 1 or bool(self._rejecting_tally([sample])))

    def _tested(self, evidence: Evidence, frozen: Sequence[Sample]) -> Evidence:
        """Sample the frozen cases again, free of the search's luck, and make the one test that looks best."""
        samples = [self._sampled_again(sample) for sample in frozen]
        shown, problem = samples[0], self.space.job.problem
        nearest = int(shown.shares.argmax())
        evidence.notes.append(
            note(
                "runs.frozen-mean",
                instance=shown.instance.describe(),
                runs=shown.runs,
                episode=int(shown.episodes[nearest]),
                mean=float(shown.means[nearest]),
                bound=float(shown.bounds[nearest]),
            )
        )
        tally = self._rejecting_tally(samples)
        if tally and (violation := replay_passes(problem, tally).violation):
            return replace(evidence, case=tally, violation=violation)
        if any(sample.excesses.max() > CLEARLY or sample.tightness > 2 for sample in samples):
            return replace(evidence, undecided=note("runs.mean-in-doubt"))
        return evidence

    def _sampled_again(self, sample: Sample) -> Sample:
        runs = LONG_RUNS if sample.excesses.max() < 0 or sample.problem.runs_python else CLOSE_RUNS
        return sample_runs(sample.problem, sample.instance, self.space.job.seeds("final", runs))

    def _rejecting_tally(self, samples: Iterable[Sample]) -> Tally | None:
        tests = (test for sample in samples for test in possible_tests(sample, self.space.job.root("test")))
        best = min(tests, key=lambda test: test.cost, default=None)
        return best.rejecting_tally() if best else None


def _worked_out(samples: Sequence[Sample]) -> Evidence | None:
    """Work the mean out over every history, where the runs suggest a violation and the histories are few.

    The clear violations come first, and then the fewest histories.
    """
    candidates: dict[tuple[bool, float, int], Instance] = {}
    for sample in samples:
        if sample.problem.is_randomised(sample.instance):
            continue
        for checkpoint in np.flatnonzero(sample.excesses > 1)[:EXACT_CHECKPOINTS].tolist():
            mdp, length = sample.instance.mdp, int(sample.episodes[checkpoint])
            histories = means.most_histories(mdp, length)
            if histories <= means.MOST_HISTORIES and can_step_through(length, mdp.horizon):
                candidates[sample.excesses[checkpoint] < CLEARLY, histories, length] = sample.instance_up_to(checkpoint)
    for (_, histories, _), instance in sorted(candidates.items())[:EXACT_TRIES]:
        problem = samples[0].problem
        case = MdpCase(instance, history_of(problem, instance, seed=0) if histories == 1 else None)
        outcome = means.examine_mean(problem, case)
        if outcome.violation:
            return refuting(case, outcome)
    return None

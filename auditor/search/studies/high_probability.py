"""The study of a 1 - delta claim about runs: freeze one instance, and count its failures on fresh seeds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

from auditor.mdp.draws import seeded
from auditor.mdp.resizing import cells_of
from auditor.notes import note
from auditor.replay.exact_runs import unmet_assumption
from auditor.replay.witness import Root
from auditor.search.driver import drive
from auditor.search.evidence import Evidence, Job
from auditor.search.planted_errors import beyond_rounding
from auditor.search.space import Tried
from auditor.search.spaces.mdps.space import MdpSpace
from auditor.search.spaces.runs.plots import plot_tightest
from auditor.search.spaces.runs.space import RunCase, RunSpace
from auditor.search.spaces.runs.trials import Trial, run_trials, useful_runs
from auditor.search.statistics.failure_rates import with_rate_tested, would_reject
from auditor.search.studies import monitored
from auditor.search.studies.monitored import METHOD, MonitoredStudy, TriedRun
from auditor.simulate.compile.shape import LANES
from auditor.theory.instance import Instance
from auditor.theory.problem import Problem

RUNS = 64
# A test has this many runs instead if they are short, and their episodes times the MDP's cells are little work.
CHEAP_RUNS = 256
SHORT_RUN = 20_000
LITTLE_WORK = 30_000_000
MOST_SCALING = 5


def search_failure_rates(job: Job) -> Iterator[Evidence]:
    """Search, and in the deep profile also test the domain's distant instances."""
    yield drive(job, HighProbabilityStudy(RunSpace(job)))
    if job.budget.scale > 1:
        yield from (_tested_far_out(job, instance) for instance in distant_instances(job))


def observe_failures(job: Job) -> Iterator[Evidence]:
    """A remark that a property often fails agrees with the runs if they refute the 1 - delta claim that it holds."""
    job = replace(job, budget=replace(job.budget, controls=False))
    evidence = drive(job, HighProbabilityStudy(RunSpace(job)))
    measured: Literal["agrees", "unclear"] = "agrees" if evidence.refutes else "unclear"
    yield replace(evidence, measured=measured, undecided=None, vacuity=None, bites_from=None)


class HighProbabilityStudy(MonitoredStudy):
    def attempt(self, case: RunCase) -> TriedRun | None:
        """The search ends at a case in which every run fails."""
        trial = self.run(case)
        if trial is None:
            return None
        return Tried(case, trial, trial.score, trial.failures == LANES, trial.is_informative)

    def rank(self, tried: TriedRun) -> tuple[float, ...]:
        return monitored.weight(tried.result)

    def test(self, frozen: TriedRun | None, tried: Sequence[TriedRun]) -> Evidence:
        """One history is enough if it alone is likelier than the claim allows a failure to be."""
        if frozen and frozen.fails and (evidence := monitored.replayed(frozen.result)):
            return evidence
        job, trials = self.space.job, [run.result for run in tried]
        if frozen is None:
            return self.summary(trials)
        fresh = list(run_trials(job.problem, frozen.case.instance, self._fresh_seeds(frozen.case.instance)))
        return _tested(self.summary(trials), job.root("test"), fresh, explored=trials)

    def catches(self, planted: Problem, frozen: TriedRun, tried: Sequence[TriedRun]) -> bool:
        return would_reject(beyond_rounding(planted), frozen.case.instance, self._fresh_seeds(frozen.case.instance))

    def _fresh_seeds(self, instance: Instance) -> list[int]:
        job = self.space.job
        is_cheap = instance.episodes <= SHORT_RUN and instance.episodes * cells_of(instance.mdp) <= LITTLE_WORK
        runs = CHEAP_RUNS if is_cheap and not job.problem.runs_python else RUNS
        return job.seeds("test", useful_runs(job.problem, instance, runs * min(job.budget.scale, MOST_SCALING)))


def distant_instances(job: Job) -> Iterator[Instance]:
    """Draw one instance from each distant domain, with its full number of episodes."""
    for domain in job.claim.domain.distant:
        yield MdpSpace(job.on(domain), domain.episodes).draw(seeded(job.seed("distant")))


def distant_seeds(job: Job, instance: Instance) -> list[int]:
    return job.seeds("distant", useful_runs(job.problem, instance, RUNS))


def _tested_far_out(job: Job, instance: Instance) -> Evidence:
    if missed := unmet_assumption(job.problem, instance):
        unmet = note("runs.not-decided", instance=instance.describe(), detail=missed.detail)
        return Evidence(METHOD, notes=[unmet], vacuity="premise")
    trials = list(run_trials(job.problem, instance, distant_seeds(job, instance)))
    evidence = _tested(Evidence(METHOD, notes=[note("runs.distant")]), job.root("distant"), trials)
    if evidence.tightness is None:
        return replace(evidence, notes=[*evidence.notes, note("runs.stayed-trivial")], vacuity="trivial")
    episode = monitored.first_informative_episode(trials)
    evidence.notes.append(note("runs.non-trivial", episode=episode, tightness=evidence.tightness))
    return evidence


def _tested(evidence: Evidence, root: Root, fresh: Sequence[Trial], explored: Sequence[Trial] = ()) -> Evidence:
    """Test the failure rate of the fresh trials, and let them count toward the tightness."""
    evidence = with_rate_tested(evidence, root, fresh)
    evidence.notes += monitored.skipping(fresh)
    if informative := [trial for trial in (*explored, *fresh) if trial.is_informative]:
        evidence.tightness = max(trial.tightness for trial in informative)
        evidence.drawing = partial(plot_tightest, informative)
    return evidence

"""The study of a 1 - delta claim about runs: freeze one instance, and count its failures on fresh seeds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from auditor.mdp.draws import seeded
from auditor.mdp.resizing import cells_of
from auditor.notes import note
from auditor.replay.exact_runs import unmet_assumption
from auditor.search.driver import drive
from auditor.search.evidence import Evidence, Job
from auditor.search.planted_errors import beyond_rounding
from auditor.search.spaces.mdps.space import MdpSpace
from auditor.search.spaces.runs.effort import effort_on
from auditor.search.spaces.runs.space import RunSpace
from auditor.search.spaces.runs.trials import run_trials, useful_runs
from auditor.search.statistics.failure_rates import with_rate_tested, would_reject
from auditor.search.studies.monitored import DRAWS, MOVES, MonitoredStudy, TriedRun, replayed, weight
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
    space = RunSpace(job)
    study = HighProbabilityStudy(space, effort_on(space, DRAWS, MOVES, varies_parameters=True))
    yield drive(job, study)
    if job.budget.scale > 1:
        yield from map(study.test_distant, distant_instances(job))


def observe_failures(job: Job) -> Iterator[Evidence]:
    """A remark that a property often fails agrees with the runs if they refute the 1 - delta claim that it holds."""
    evidence = next(search_failure_rates(job.without_controls()))
    measured: Literal["agrees", "unclear"] = "agrees" if evidence.refutes else "unclear"
    yield replace(evidence, measured=measured, undecided=None, vacuity=None, bites_from=None)


class HighProbabilityStudy(MonitoredStudy):
    def rank(self, tried: TriedRun) -> tuple[float, ...]:
        return weight(tried.result)

    def test(self, frozen: TriedRun | None, tried: Sequence[TriedRun]) -> Evidence:
        """One history is enough if it alone is likelier than the claim allows a failure to be."""
        if frozen is None:
            return self.summary(tried)
        if frozen.fails and (evidence := replayed(frozen.result)):
            return evidence
        job, instance = self.space.job, frozen.case.instance
        fresh = list(run_trials(job.problem, instance, self._fresh_seeds(instance)))
        return with_rate_tested(self.summary(tried, fresh), job.root("test"), fresh)

    def test_distant(self, instance: Instance) -> Evidence:
        """Make the same test with no search, on an instance that is run to its full length."""
        job = self.space.job
        if missed := unmet_assumption(job.problem, instance):
            unmet = note("runs.not-decided", instance=instance.describe(), detail=missed.detail)
            return Evidence(notes=[unmet], vacuity="premise")
        fresh = list(run_trials(job.problem, instance, distant_seeds(job, instance)))
        evidence = with_rate_tested(self.summary([], fresh), job.root("distant"), fresh)
        evidence.notes.insert(0, note("runs.distant"))
        if evidence.tightness is None or evidence.bites_from is None:
            evidence.notes.append(note("runs.stayed-trivial"))
        else:
            evidence.notes.append(note("runs.non-trivial", episode=evidence.bites_from, tightness=evidence.tightness))
        return evidence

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

"""The study of a claim about runs that one history inside its event would refute."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from auditor.mdp import recipes
from auditor.notes import Note, note
from auditor.replay.exact_runs import examine_run
from auditor.replay.witness import MdpCase
from auditor.search.driver import drive
from auditor.search.evidence import Evidence, Job, refuting
from auditor.search.optimiser import Effort
from auditor.search.planted_errors import beyond_rounding
from auditor.search.space import Tried
from auditor.search.spaces.runs.space import RunCase, RunSpace
from auditor.search.spaces.runs.steering import TILTS, TO_EQUAL_SHARES
from auditor.search.spaces.runs.trials import Trial, run_trial
from auditor.search.studies.monitored import METHOD, MonitoredStudy, TriedRun, candidate, replayed
from auditor.theory.problem import Problem

STEERED_DRAWS = 160
RARE_DRAWS = 150
RARE_REDRAWS = 350
RARE_EPISODES = 1000
# Where floats fail by rounding alone, the run is followed exactly up to each of these episodes.
EXACT_LOOKS = (64, 512, 4096)


def search_histories(job: Job) -> Iterator[Evidence]:
    """Search the histories that are steered to the edge of the event, and then those of plain runs."""
    if not job.problem.runs_python:
        yield _past_rounding(AlwaysStudy(RunSpace(job, TILTS), draws=STEERED_DRAWS))
        if job.claim.domain.is_open and job.problem.event:
            rare = _with_rare_outcomes(job)
            if rare.refutes or rare.undecided:
                yield rare
    yield _past_rounding(AlwaysStudy(RunSpace(job)))


class AlwaysStudy(MonitoredStudy):
    def attempt(self, case: RunCase) -> TriedRun | None:
        """A case that fails is ended there, so that no simpler case with a longer history takes its place."""
        trial = self.run(case)
        if trial is None:
            return None
        if trial.failures:
            case = replace(case, instance=trial.instance_up_to(trial.readings.violated_at.min()))
        return Tried(case, trial, trial.score, trial.failures > 0, trial.is_informative)

    def rank(self, tried: TriedRun) -> tuple[float, ...]:
        """Planted errors are tried where the claim itself was tightest, in the shortest such run."""
        return round(tried.result.tightness, 2), -tried.case.instance.episodes

    def test(self, frozen: TriedRun | None, tried: Sequence[TriedRun]) -> Evidence:
        """Shrinking may have ended at a case that fails by rounding alone, so the one that it began with is next."""
        if not (frozen and frozen.fails):
            return self.summary([run.result for run in tried])
        shrunk, first = frozen.result, tried[-1].result
        for trial in dict.fromkeys([shrunk, first]):
            if evidence := replayed(trial):
                return evidence
        if _has_slack(first.problem) and (evidence := _followed_exactly(first)):
            return evidence
        episode = int(shrunk.readings.violated_at.min())
        return candidate(note("runs.rounding", instance=shrunk.instance.describe(), episode=episode))

    def catches(self, planted: Problem, frozen: TriedRun, tried: Sequence[TriedRun]) -> bool:
        if frozen.fails:  # then its runs would seem to catch anything
            return False
        trial = frozen.result
        return run_trial(beyond_rounding(planted), trial.instance, trial.seeds, trial.steering).failures > 0


class RareOutcomeStudy(AlwaysStudy):
    """It has short runs alone, and spends its effort on climbing, since the peaks are narrow."""

    @property
    def effort(self) -> Effort[RunCase]:
        job = self.space.job
        return Effort(draws=job.scaled(RARE_DRAWS), redraws=job.scaled(RARE_REDRAWS))


def _with_rare_outcomes(job: Job) -> Evidence:
    """An event allows a rare outcome a few times, and only steering makes use of that."""
    domain = job.claim.domain.but(mdps=[recipes.rare_events], episodes=min(job.claim.domain.episodes, RARE_EPISODES))
    job = replace(job.on(domain), problem=beyond_rounding(job.problem), budget=replace(job.budget, controls=False))
    return drive(job, RareOutcomeStudy(RunSpace(job, [TO_EQUAL_SHARES])))


def _past_rounding(study: AlwaysStudy) -> Evidence:
    """Drive the study, and again in other ways if it fails by rounding, since a monitor sees nothing after a failure.

    First the conditions get a little slack. If that is not enough, each is searched alone.
    """

    def search(problem: Problem) -> Evidence:
        job = replace(study.space.job, problem=problem)
        return drive(job, replace(study, space=replace(study.space, job=job)))

    problem = study.space.job.problem
    evidence = search(problem)
    if _is_rounding(evidence):
        evidence = search(beyond_rounding(problem))
    if _is_rounding(evidence) and len(problem.conditions) > 1:
        for condition in beyond_rounding(problem).conditions:
            case = search(replace(problem, conditions=(condition,))).case
            if isinstance(case, MdpCase) and (outcome := examine_run(problem, case)).violation:
                return refuting(METHOD, case, outcome)
    return evidence


def _is_rounding(evidence: Evidence) -> bool:
    return isinstance(evidence.undecided, Note) and evidence.undecided.topic == "runs.rounding"


def _has_slack(problem: Problem) -> bool:
    return all(condition.slack for condition in problem.conditions)


def _followed_exactly(trial: Trial) -> Evidence | None:
    """Look for a violation that comes after the one by rounding."""
    run = int(trial.readings.violated_at.argmin())
    for episodes in sorted({min(look, trial.instance.episodes) for look in EXACT_LOOKS}):
        case = trial.case(run, episodes)
        if case and (outcome := examine_run(trial.problem, case)).violation:
            return refuting(METHOD, case, outcome)
    return None

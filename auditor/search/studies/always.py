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
from auditor.search.spaces.runs.effort import effort_on
from auditor.search.spaces.runs.space import RunCase, RunSpace
from auditor.search.spaces.runs.steering import TILTS, TO_EQUAL_SHARES
from auditor.search.spaces.runs.trials import Trial, run_trial
from auditor.search.studies.monitored import DRAWS, MOVES, MonitoredStudy, TriedRun, candidate, replayed
from auditor.theory.problem import Problem

STEERED_DRAWS = 160
# Among rare outcomes the peaks are narrow, so most of the effort goes to climbing.
RARE_EFFORT = Effort[RunCase](draws=150, redraws=350)
RARE_EPISODES = 1000
# Where floats fail by rounding alone, the run is followed exactly up to each of these episodes.
EXACT_LOOKS = (64, 512, 4096)


def search_histories(job: Job) -> Iterator[Evidence]:
    """Search the histories that are steered to the edge of the event, and then those of plain runs."""
    if not job.problem.runs_python:
        steered = RunSpace(job, TILTS)
        yield _past_rounding(steered, effort_on(steered, STEERED_DRAWS, MOVES))
        if job.claim.domain.is_open and job.problem.event:
            rare = _with_rare_outcomes(job)
            if rare.refutes or rare.undecided:
                yield rare
    plain = RunSpace(job)
    yield _past_rounding(plain, effort_on(plain, DRAWS, MOVES, varies_parameters=True))


class AlwaysStudy(MonitoredStudy):
    def attempt(self, case: RunCase) -> TriedRun | None:
        """One failing run is enough. The case is ended there, so that shrinking cannot lengthen its history."""
        tried = super().attempt(case)
        if tried is None or not tried.result.failures:
            return tried
        instance = tried.result.instance_up_to(tried.result.readings.violated_at.min())
        return replace(tried, case=replace(case, instance=instance), fails=True)

    def rank(self, tried: TriedRun) -> tuple[float, ...]:
        """Planted errors are tried where the claim itself was tightest, in the shortest such run."""
        return round(tried.result.tightness, 2), -tried.case.instance.episodes

    def test(self, frozen: TriedRun | None, tried: Sequence[TriedRun]) -> Evidence:
        """Shrinking may have ended at a case that fails by rounding alone, so the one that it began with is next."""
        if not (frozen and frozen.fails):
            return self.summary(tried)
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


def _with_rare_outcomes(job: Job) -> Evidence:
    """An event allows a rare outcome a few times, and only steering makes use of that."""
    domain = job.claim.domain.but(mdps=[recipes.rare_events], episodes=min(job.claim.domain.episodes, RARE_EPISODES))
    job = replace(job.on(domain).without_controls(), problem=beyond_rounding(job.problem))
    return drive(job, AlwaysStudy(RunSpace(job, [TO_EQUAL_SHARES]), job.effort(RARE_EFFORT)))


def _past_rounding(space: RunSpace, effort: Effort[RunCase]) -> Evidence:
    """Drive the study, and again in other ways if it fails by rounding, since a monitor sees nothing after a failure.

    First the conditions get a little slack. If that is not enough, each is searched alone.
    """

    def search(problem: Problem) -> Evidence:
        job = replace(space.job, problem=problem)
        return drive(job, AlwaysStudy(replace(space, job=job), effort))

    problem = space.job.problem
    evidence = search(problem)
    if _is_rounding(evidence):
        evidence = search(beyond_rounding(problem))
    if _is_rounding(evidence) and len(problem.conditions) > 1:
        for condition in beyond_rounding(problem).conditions:
            case = search(replace(problem, conditions=(condition,))).case
            if isinstance(case, MdpCase) and (outcome := examine_run(problem, case)).violation:
                return refuting(case, outcome)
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
            return refuting(case, outcome)
    return None

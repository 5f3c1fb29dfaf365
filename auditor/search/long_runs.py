"""Long monitored runs, for a claim that one history inside its event would refute."""

from auditor.plurals import number_of
from auditor.search.evidence import Caught, Evidence, Job
from auditor.search.planted_errors import beyond_rounding, mildest_caught
from auditor.search.run_search import Exploration
from auditor.search.spaces.runs.trials import Trial, run_trial, skipping_note
from auditor.simulate.compile.shape import LANES
from auditor.theory.problem import Problem


def run_long(job: Job) -> Evidence:
    exploration = Exploration(job)
    exploration.explore()
    if found := exploration.refutation("runs"):
        return found
    evidence = exploration.summary("runs", describe(exploration))
    if exploration.best:
        evidence.control = control_on(job, exploration)
    return evidence


def describe(exploration: Exploration) -> str:
    longest = max((trial.instance.episodes for trial in exploration.trials), default=0)
    agent, count = exploration.job.problem.agent, len(exploration.trials)
    note = skipping_note(exploration.trials)
    return f"{number_of(count, 'trial')} of {agent}, with {LANES} runs each, of up to {longest:,} episodes.{note}"


def control_on(job: Job, exploration: Exploration) -> Caught | None:
    """Controls are rerun where the claim itself was tightest."""
    tightest = max((trial for trial in exploration.trials if trial.informative), key=_tightness)

    def caught(control: Problem) -> bool:
        return run_trial(beyond_rounding(control), tightest.instance, tightest.seeds, tightest.steering).failures > 0

    return mildest_caught(job, caught)


def _tightness(trial: Trial) -> tuple[float, int]:
    return round(trial.tightness, 2), -trial.instance.episodes

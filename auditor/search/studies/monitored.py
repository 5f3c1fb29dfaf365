"""What the studies of a statement about each episode of a run have in common: they try a case by a `Trial`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from auditor.notes import Note, note
from auditor.replay.exact_runs import allowance_on, confirms_failure, examine_run, unmet_assumption
from auditor.search.evidence import Evidence, Vacuity, refuting
from auditor.search.optimiser import Effort
from auditor.search.ranges import ranges_of
from auditor.search.space import Tried
from auditor.search.spaces.runs.plots import plot_tightest
from auditor.search.spaces.runs.rounds import longer_runs, other_parameters
from auditor.search.spaces.runs.space import RunCase, RunSpace
from auditor.search.spaces.runs.trials import Trial, run_trial
from auditor.simulate.accelerate.watch import NEVER
from auditor.simulate.compile.shape import LANES

TriedRun: TypeAlias = Tried[RunCase, Trial]

METHOD = "runs"
MOVES = 100


@dataclass
class MonitoredStudy:
    """``unmet`` says why the last case was not run, and ``vacuity`` what to report if none is."""

    space: RunSpace
    draws: int = 60
    shrinks: int = 100
    unmet: str = ""
    vacuity: Vacuity = "premise"

    @property
    def effort(self) -> Effort[RunCase]:
        space, job = self.space, self.space.job
        draws = job.scaled(self.draws // space.slowdown) + 1
        rounds = [longer_runs(space, count=8, share=10), longer_runs(space, count=2, share=1)]
        if not space.steerings:
            rounds += other_parameters(space)
        moves = 0 if job.problem.runs_python else job.scaled(MOVES)
        return Effort(draws=draws, redraws=draws // 2, grown_starts=3, moved_starts=1, moves=moves, rounds=rounds)

    def suggested(self) -> Iterable[RunCase]:
        return ()

    def run(self, case: RunCase) -> Trial | None:
        """Make the trial of a case, unless it misses an assumption or the claim allows all of its runs to fail."""
        job = self.space.job
        if outside := unmet_assumption(job.problem, case.instance):
            self.unmet = outside.detail
            return None
        if allowance_on(job.problem, case.instance) >= 1:
            self.vacuity = "allowance"
            return None
        return run_trial(job.problem, case.instance, job.seeds("search", LANES), case.steering)

    def summary(self, trials: Sequence[Trial]) -> Evidence:
        """Say what the trials show, when no violation stands."""
        evidence = Evidence(METHOD, notes=self._coverage(trials), undecided=_undefined(trials))
        informative = [trial for trial in trials if trial.is_informative]
        if not informative:
            evidence.vacuity = self._vacuity(min((trial.distance for trial in trials), default=NEVER))
            if self.unmet and not trials:
                evidence.notes.append(note("runs.unmet", detail=self.unmet))
            return evidence
        evidence.tightness = max(trial.tightness for trial in informative)
        evidence.drawing = partial(plot_tightest, informative)
        evidence.ranges = ranges_of(trial.instance for trial in informative)
        if not self.space.steerings:
            evidence.bites_from = first_informative_episode([max(informative, key=weight)])
        return evidence

    def _coverage(self, trials: Sequence[Trial]) -> list[Note]:
        agent = str(self.space.job.problem.agent)
        if self.space.steerings:
            return [note("runs.steered", trials=len(trials), agent=agent)]
        longest = max((trial.instance.episodes for trial in trials), default=0)
        return [note("runs.sampled", trials=len(trials), agent=agent, runs=LANES, longest=longest), *skipping(trials)]

    def _vacuity(self, distance: float) -> Vacuity:
        if distance == NEVER:
            return self.vacuity
        return "trivial" if distance >= 1 else "saturated"


def weight(trial: Trial) -> tuple[float, ...]:
    """The trial that says most has the most failures beyond what is allowed; then it is the longest and tightest."""
    excess = trial.failures * (1 - allowance_on(trial.problem, trial.instance)) if trial.failures else 0
    return excess, trial.instance.episodes, trial.tightness


def replayed(trial: Trial) -> Evidence | None:
    """Replay a trial's earliest violation exactly. There is no evidence if that shows that it refutes nothing."""
    case = trial.earliest(trial.readings.violated_at)
    if case is None:
        episode = int(trial.readings.violated_at.min())
        return candidate(note("runs.too-late", instance=trial.instance.describe(), episode=episode))
    outcome = examine_run(trial.problem, case)
    if outcome.status == "undecided" or (outcome.status == "outside" and trial.problem.runs_python):
        return candidate(note("runs.not-decided", instance=case.describe(), detail=outcome.detail))
    return refuting(METHOD, case, outcome) if outcome.violation else None


def candidate(doubt: Note) -> Evidence:
    return Evidence(METHOD, notes=[note("runs.candidate")], undecided=doubt)


def first_informative_episode(trials: Sequence[Trial]) -> int:
    return int(min(min(trial.readings.bites_from.min(), trial.instance.episodes) for trial in trials))


def skipping(trials: Sequence[Trial]) -> list[Note]:
    most = max((trial.skipped for trial in trials), default=0)
    return [note("runs.skipped", share=most)] if most else []


def _undefined(trials: Iterable[Trial]) -> Note | None:
    """Find a run in which a side has no value in floats, and has none in exact arithmetic either."""
    for trial in trials:
        if case := trial.earliest(trial.readings.undefined_at):
            outcome = confirms_failure(trial.problem, case)
            if outcome.status == "undecided":
                return note("runs.not-decided", instance=trial.instance.describe(), detail=outcome.detail)
    return None

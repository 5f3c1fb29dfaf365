"""What the studies of a statement about each episode of a run have in common: they try a case by a `Trial`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

from auditor.mdp.draws import seeded
from auditor.notes import Note, note
from auditor.replay.exact_runs import allowance_on, confirms_failure, examine_run, unmet_assumption
from auditor.search.evidence import Evidence, Vacuity, refuting
from auditor.search.optimiser import Effort
from auditor.search.ranges import ranges_of
from auditor.search.space import Tried
from auditor.search.spaces.runs.plots import plot_tightest
from auditor.search.spaces.runs.space import RunCase, RunSpace
from auditor.search.spaces.runs.trials import Trial, run_trial
from auditor.simulate.accelerate.watch import NEVER
from auditor.simulate.compile.shape import LANES

TriedRun: TypeAlias = Tried[RunCase, Trial]

DRAWS = 60
MOVES = 100


@dataclass
class MonitoredStudy:
    """A case fails if all of its runs do.

    ``unmet`` says why the last case was not run, and ``vacuity`` what to report if none is.
    """

    space: RunSpace
    effort: Effort[RunCase]
    shrinks: int = 100
    unmet: str = ""
    vacuity: Vacuity = "premise"

    def suggested(self) -> Iterator[RunCase]:
        """An agent in Python gets too few draws to meet each of the domain's MDPs, so it is given one from each.

        Its ties are random if they may be, since a fixed rule can keep every estimate at its ceiling.
        """
        job = self.space.job
        domain, draw = job.claim.domain, seeded(job.seed("suggested"))
        if job.problem.runs_python:
            for source in domain.mdps[: self.effort.draws]:
                instance = self.space.mdps.draw_from([source], draw)
                yield RunCase(replace(instance, ties="random") if "random" in domain.ties else instance)

    def attempt(self, case: RunCase) -> TriedRun | None:
        """Make the trial of a case, unless it misses an assumption or the claim allows all of its runs to fail."""
        job = self.space.job
        if outside := unmet_assumption(job.problem, case.instance):
            self.unmet = outside.detail
            return None
        if allowance_on(job.problem, case.instance) >= 1:
            self.vacuity = "allowance"
            return None
        trial = run_trial(job.problem, case.instance, job.seeds("search", LANES), case.steering)
        return Tried(case, trial, trial.score, trial.failures == LANES, trial.is_informative)

    def summary(self, tried: Sequence[TriedRun], fresh: Sequence[Trial] = ()) -> Evidence:
        """Say what the trials of the search show, and any ``fresh`` ones, when no violation stands."""
        trials = [*(run.result for run in tried), *fresh]
        doubt = _undefined([*(run.result for run in tried if self.space.is_ordinary(run)), *fresh])
        evidence = Evidence(notes=self._coverage(trials), undecided=doubt)
        informative = [trial for trial in trials if trial.is_informative]
        distance = min((trial.distance for trial in trials), default=NEVER)
        if informative:
            evidence.tightness = max(trial.tightness for trial in informative)
            evidence.drawing = partial(plot_tightest, informative)
            evidence.ranges = ranges_of(trial.instance for trial in informative)
            evidence.bites_from = _first_informative_episode(max(informative, key=weight))
        elif distance < NEVER:
            evidence.vacuity = "trivial" if distance >= 1 else "saturated"
        else:
            evidence.vacuity = self.vacuity
        return evidence

    def _coverage(self, trials: Sequence[Trial]) -> list[Note]:
        agent = str(self.space.job.problem.agent)
        if self.space.steerings:
            notes = [note("runs.steered", trials=len(trials), agent=agent)]
        else:
            longest = max((trial.instance.episodes for trial in trials), default=0)
            notes = [note("runs.sampled", trials=len(trials), agent=agent, runs=LANES, longest=longest)]
        if skipped := max((trial.skipped for trial in trials), default=0):
            notes.append(note("runs.skipped", share=skipped))
        if self.unmet and not trials:
            notes.append(note("runs.unmet", detail=self.unmet))
        return notes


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
    return refuting(case, outcome) if outcome.violation else None


def candidate(doubt: Note) -> Evidence:
    return Evidence(notes=[note("runs.candidate")], undecided=doubt)


def _first_informative_episode(trial: Trial) -> int | None:
    """A steered run does not say when a real one would put the claim to the test."""
    return None if trial.steering else int(min(trial.readings.bites_from.min(), trial.instance.episodes))


def _undefined(trials: Iterable[Trial]) -> Note | None:
    """Find a run in which a side has no value in floats, and has none in exact arithmetic either."""
    for trial in trials:
        if case := trial.earliest(trial.readings.undefined_at):
            outcome = confirms_failure(trial.problem, case)
            if outcome.status == "undecided":
                return note("runs.not-decided", instance=trial.instance.describe(), detail=outcome.detail)
    return None

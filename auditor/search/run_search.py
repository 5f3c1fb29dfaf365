"""Looking for the instance on which runs come nearest to a violation: many short runs, then a few long."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import product

from auditor.mdp.draws import Draw
from auditor.replay.exact_runs import allowance_on, confirms_failure, examine_run, unmet_assumption
from auditor.replay.outcome import Outcome
from auditor.replay.witness import MdpCase
from auditor.search.climbing import climb
from auditor.search.evidence import Evidence, Job, Vacuity, refuting
from auditor.search.planted_errors import beyond_rounding
from auditor.search.ranges import ranges_of
from auditor.search.searching import Judged, Search
from auditor.search.spaces.mdps import instance_ladders
from auditor.search.spaces.mdps.entries import tuned
from auditor.search.spaces.runs.trials import Trial, run_trial, tightest
from auditor.simulate.accelerate.watch import NEVER
from auditor.simulate.compile.shape import LANES
from auditor.simulate.world import Steering
from auditor.theory.history import MOST_REPLAYED_STEPS
from auditor.theory.instance import EPISODES, Instance

EXAMPLES, SHORTEST = 90, 1000
PYTHON_SLOWDOWN = 4
SECOND_CHOICES, MOST_CELLS, TUNINGS = 3, 8000, 100
# Where floats fail by rounding alone, the run is followed exactly up to each of these episodes.
EXACT_LOOKS = (64, 512, 4096)
# Each round runs this many instances, for this share of the domain's episodes.
FEWER_BELOW = 0.05  # a share of the budget that only a very large MDP brings
FIRST_SHARE, ROUNDS = 100, ((8, 10), (2, 1))


@dataclass
class Exploration:
    """``trials`` holds every trial, and ``failing`` the one that ended the search."""

    job: Job
    trials: list[Trial] = field(default_factory=list)
    failing: Trial | None = None
    missed: Vacuity = "premise"
    unmet: str = ""
    climbed: list[Trial] = field(default_factory=list)
    _outcomes: dict[int, tuple[Trial, Outcome]] = field(default_factory=dict)  # a long replay is dear

    def explore(self, examples: int = EXAMPLES, steering: Callable[[Draw], Steering] | None = None) -> None:
        """If what fails first does not replay, it starts again with a little slack, so that rounding ends no search."""
        self._explore(examples, steering)
        if self.failing and self.job.problem.allowance is None and not self._replayed("", self.failing):
            self.job, self.trials = replace(self.job, problem=beyond_rounding(self.job.problem)), []
            self._explore(examples, steering)

    def _explore(self, examples: int, steering: Callable[[Draw], Steering] | None) -> None:
        longest = self.job.scaled(self.job.claim.domain.episodes)
        if steering:  # such runs cannot skip ahead, and a longer one could not be replayed
            longest = min(longest, MOST_REPLAYED_STEPS)
        slowdown = PYTHON_SLOWDOWN if self.job.problem.runs_python else 1
        self._search(max(longest // FIRST_SHARE, min(longest, SHORTEST // slowdown**2)), examples // slowdown, steering)
        if self.job.claim.domain.is_open and not self.failing:
            self._climb(min(longest, SHORTEST // slowdown**2), MOST_CELLS // slowdown**2)
        pool = self.trials
        for count, share in ROUNDS:
            episodes = {EPISODES: Fraction(max(longest // share, min(longest, SHORTEST // slowdown)))}
            few = min(1, self.job.budget.share / FEWER_BELOW)
            chosen = _most_promising(pool, max(int(count * few), 1) * min(self.job.budget.scale, 3))
            if self.job.problem.runs_python:  # short runs of these say little, so each shape of MDP goes on
                shapes = {
                    (each.instance.mdp.n_states, each.instance.mdp.horizon): each for each in sorted(pool, key=_score)
                }
                chosen += [each for _, each in sorted(shapes.items()) if all(each is not other for other in chosen)]
            pool = list(filter(None, (self._rerun(trial, episodes) for trial in chosen)))
        if pool and not steering:
            self._sweep(max(pool, key=_score))

    def _search(self, episodes: int, examples: int, steering: Callable[[Draw], Steering] | None) -> None:
        search = self._searching(episodes, steering)
        self.failing = search.run(self.job.scaled(examples))
        self.trials += search.results
        if not (self.failing or self.job.problem.runs_python):
            self._tune(next((each for each in search.results if each.informative), None))

    def sweep(self, examples: int, steering: Callable[[Draw], Steering]) -> None:
        """Short steered runs alone, in a search that follows narrow peaks too."""
        self.job = replace(self.job, problem=beyond_rounding(self.job.problem))
        search = self._searching(min(self.job.claim.domain.episodes, SHORTEST), steering)
        self.failing = search.sweep(self.job.scaled(examples))
        self.trials += search.results

    def _searching(self, episodes: int, steering: Callable[[Draw], Steering] | None) -> Search[Trial]:
        job, purpose = self.job, "steered" if steering else "sampled"

        def attempt(draw: Draw) -> Judged[Trial] | None:
            steer = steering(draw) if steering else None
            trial = self._try(job.claim.domain.draw(draw, job.problem, episodes), seeds(job, purpose), steer)
            return trial and Judged(trial, _score(trial), self._fails(trial))

        return Search(attempt, job.seed(purpose))

    def _tune(self, start: Trial | None) -> None:
        def attempt(instance: Instance) -> Judged[Trial] | None:
            trial = start and self._try(instance, start.seeds, start.steering)
            return trial and Judged(trial, _score(trial), self._fails(trial))

        for last in tuned(self.job, start.instance, attempt, self.job.scaled(TUNINGS))[1:][-1:] if start else ():
            self.trials.append(last.result)
            self.failing = last.result if last.fails else None

    def _climb(self, episodes: int, most_cells: int) -> None:
        """Large instances are not run any longer, unless no small one put the claim to the test."""

        def attempt(instance: Instance) -> Judged[Trial] | None:
            trial = self._try(instance, seeds(self.job, "sampled"), steering)
            is_asserted = trial is not None and trial.readings.distance.min() < NEVER
            return Judged(trial, trial.closeness - 1, self._fails(trial)) if trial and is_asserted else None

        steering = self.best.steering if self.best else None
        starts = instance_ladders.starts(self.job, [trial.instance for trial in self.trials], episodes)
        climbed = climb(
            (each for start in starts for each in instance_ladders.ladders(self.job, start, most_cells)), attempt
        )
        self.climbed = [each.result for each in climbed]
        self.failing = next((each.result for each in climbed if each.fails), None)
        self.trials += [self.failing] if self.failing else [] if self.best else self.climbed

    def _sweep(self, best: Trial) -> None:
        """Short runs mislead about a parameter that sets the pace of learning, so each is varied at full length."""
        for name, ladder in self.job.claim.domain.ladders_of(self.job.problem).items():
            others = [value for value in ladder if value != best.instance.parameters.get(name, value)]
            best = max([best, *filter(None, (self._rerun(best, {name: value}) for value in others))], key=_score)

    def _rerun(self, trial: Trial, parameters: Mapping[str, Fraction]) -> Trial | None:
        if self.failing:
            return None
        if parameters.items() <= trial.instance.parameters.items() and self.job.budget.share < FEWER_BELOW:
            return trial
        rerun = self._try(trial.instance.retuned(parameters), trial.seeds, trial.steering)
        if rerun:
            self.trials = [*self.trials, rerun]
            self.failing = rerun if self._fails(rerun) else None
        return rerun

    def _try(self, instance: Instance, run_seeds: Sequence[int], steering: Steering | None) -> Trial | None:
        problem = self.job.problem
        if outside := unmet_assumption(problem, instance):
            self.unmet = outside.detail
        elif allowance_on(problem, instance) >= 1:
            self.missed = "allowance"
        else:
            return run_trial(problem, instance, run_seeds, steering)
        return None

    @property
    def best(self) -> Trial | None:
        """The informative trial with the most failures; then the longest, then the tightest."""
        informative = [trial for trial in self.trials if trial.informative]
        return max(informative, key=lambda t: (self._excess(t), t.instance.episodes, t.tightness), default=None)

    def refutation(self, method: str) -> Evidence | None:
        """The failing trial's earliest violation, if it replays exactly.

        Shrinking may have ended at one that is mere rounding, so those that fail most clearly are tried next.
        """
        if not self.failing:
            return None
        others = [trial for trial in self.trials if trial is not self.failing and self._fails(trial)]
        more = SECOND_CHOICES if self.job.problem.allowance is None else 0  # else the failure rate is tested next
        candidates = [self.failing, *sorted(others, key=lambda trial: -trial.closeness)[:more]]
        found = next(filter(None, (self._replayed(method, trial) for trial in candidates)), None)
        return found or (self._past_rounding(method, candidates) if more else None)

    def _past_rounding(self, method: str, trials: list[Trial]) -> Evidence:
        """A monitor that has failed by rounding sees nothing after that."""
        problem = self.job.problem
        for condition in problem.conditions if len(problem.conditions) > 1 else ():
            alone = Exploration(replace(self.job, problem=replace(problem, conditions=(condition,))))
            alone.explore()
            found = alone.refutation(method)
            if found and isinstance(found.case, MdpCase) and (outcome := examine_run(problem, found.case)).violation:
                return refuting(method, found.case, outcome)
        for trial, episodes in product(trials, EXACT_LOOKS):
            case = trial.case(int(trial.readings.violated_at.argmin()), min(episodes, trial.instance.episodes))
            if case and (outcome := examine_run(problem, case)).violation:
                return refuting(method, case, outcome)
        first = f"With {trials[0].instance.describe()}, episode {trials[0].readings.violated_at.min():,.0f}"
        return Evidence(method, "A candidate was found.", undecided=f"{first} is too close to call in floats.")

    def _replayed(self, method: str, trial: Trial) -> Evidence | None:
        if not (case := trial.earliest(trial.readings.violated_at)):
            first = trial.readings.violated_at.min()
            late = f"With {trial.instance.describe()}, episode {first:,.0f} fails, too late to replay exactly."
            return Evidence(method, "A candidate was found.", undecided=late)
        if id(trial) not in self._outcomes:
            self._outcomes[id(trial)] = trial, examine_run(self.job.problem, case)
        _, outcome = self._outcomes[id(trial)]
        if outcome.status == "undecided" or (outcome.status == "outside" and self.job.problem.runs_python):
            return Evidence(method, "A candidate was found.", undecided=f"With {case.describe()}, {outcome.detail}.")
        return refuting(method, case, outcome) if outcome.violation else None

    def summary(self, method: str, scope: str) -> Evidence:
        """What the trials show when no violation stands."""
        evidence, best = Evidence(method, scope), self.best
        for trial in self.trials:
            if not evidence.undecided and (case := trial.earliest(trial.readings.undefined_at)):
                outcome = confirms_failure(trial.problem, case)
                if outcome.status == "undecided":
                    evidence.undecided = f"With {trial.instance.describe()}, {outcome.detail}."
        if best is None:
            distance = min((trial.readings.distance.min() for trial in self.trials), default=NEVER)
            evidence.vacuity = self.missed if distance == NEVER else "trivial" if distance >= 1 else "saturated"
            evidence.scope += f" In the last instance drawn, {self.unmet}." if self.unmet and not self.trials else ""
        else:
            evidence.tightness, evidence.drawing = tightest(self.trials).tightness, tightest(self.trials).plot
            evidence.ranges = ranges_of(each.instance for each in (*self.trials, *self.climbed) if each.informative)
            evidence.bites_from = int(min(best.readings.bites_from.min(), best.instance.episodes))
        return evidence

    def _excess(self, trial: Trial) -> float:
        return trial.failures * (1 - allowance_on(trial.problem, trial.instance)) if trial.failures else 0

    def _fails(self, trial: Trial) -> bool:
        return trial.failures >= (1 if trial.problem.allowance is None else LANES)


def seeds(job: Job, purpose: str, count: int = LANES) -> list[int]:
    return [job.seed(purpose, run) for run in range(count)]


def _score(trial: Trial) -> float:
    """Where the bound is trivial nothing can fail, so informative cells count twice."""
    return trial.closeness + max(trial.tightness, -1) + trial.failures


def _most_promising(trials: list[Trial], count: int) -> list[Trial]:
    """Take turns between the nearest to a violation and the most informative, and skip look-alikes."""
    by_closeness = sorted(trials, key=_score, reverse=True)
    by_promise = sorted(trials, key=lambda trial: trial.promise, reverse=True)
    distinct: dict[tuple[str, float], Trial] = {}
    for pair in zip(by_promise, by_closeness, strict=True):
        for trial in pair:
            distinct.setdefault((trial.instance.describe(), round(trial.closeness, 6)), trial)
    return list(distinct.values())[:count]

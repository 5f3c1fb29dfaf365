"""The test of a 1 - delta claim: search, freeze one instance, then count failures on unused seeds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from auditor.claims.domain import Domain
from auditor.deferring import Deferred
from auditor.mdp.draws import seeded
from auditor.mdp.resizing import cells_of
from auditor.replay.exact_runs import allowance_on, unmet_assumption
from auditor.replay.outcome import Outcome
from auditor.replay.tallies import critical_count, examine_tally
from auditor.replay.witness import Root, Tally
from auditor.search.evidence import Evidence, Job
from auditor.search.long_runs import describe
from auditor.search.planted_errors import beyond_rounding, mildest_caught
from auditor.search.run_search import Exploration, seeds
from auditor.search.spaces.runs.trials import Trial, run_trial, skipping_note, tightest
from auditor.simulate.accelerate.watch import NEVER
from auditor.simulate.compile.shape import LANES
from auditor.theory.instance import Instance
from auditor.theory.problem import Problem

stats = Deferred("scipy.stats")

RUNS, SHORT_RUN, LITTLE_WORK = 64, 20_000, 30_000_000
CONFIDENCE = 0.95


def count_failures(job: Job) -> Evidence:
    problem, exploration = job.problem, Exploration(job)
    exploration.explore()
    if found := exploration.refutation("runs"):
        return found
    evidence = exploration.summary("runs", describe(exploration))
    frozen = exploration.failing or exploration.best
    if frozen is None:
        return evidence
    instance, allowance = frozen.instance, allowance_on(problem, frozen.instance)
    is_short = instance.episodes <= SHORT_RUN and instance.episodes * cells_of(instance.mdp) <= LITTLE_WORK
    runs = RUNS * (4 if is_short and not problem.runs_python else 1)
    fresh = seeds(job, "test", 1 if is_certain(problem, instance) else runs * min(job.budget.scale, 5))
    tested = list(_trials(problem, instance, fresh))
    evidence = _tested(evidence, job.root("test"), tested)
    evidence.drawing = tightest([*exploration.trials, *tested]).plot
    if not evidence.refutes:
        evidence.control = mildest_caught(
            job, lambda control: _rejects(beyond_rounding(control), instance, fresh, allowance)
        )
    return evidence


def count_distant_failures(job: Job, domain: Domain) -> Evidence:
    """The same test with no search, on one instance that is run to its full length."""
    problem = job.problem
    instance = domain.draw(seeded(job.seed("distant")), problem, domain.episodes)
    if missed := unmet_assumption(problem, instance):
        return Evidence("runs", f"With {instance.describe()}, {missed.detail}.", vacuity="premise")
    trials = list(_trials(problem, instance, seeds(job, "distant", 1 if is_certain(problem, instance) else RUNS)))
    evidence = _tested(Evidence("runs", "Distant runs."), job.root("distant"), trials)
    if evidence.tightness is None:
        return replace(evidence, scope=f"{evidence.scope} The bound stayed trivial there.", vacuity="trivial")
    bites_from = min(instance.episodes, *(trial.readings.bites_from.min() for trial in trials))
    biting = f"There the bound bites from episode {bites_from:,.0f}, and the tightness is {evidence.tightness:.3g}."
    return replace(evidence, scope=f"{evidence.scope} {biting}", drawing=tightest(trials).plot)


def _tested(evidence: Evidence, root: Root, trials: list[Trial]) -> Evidence:
    problem, instance = trials[0].problem, trials[0].instance
    fresh, allowance = tuple(seed for trial in trials for seed in trial.seeds), allowance_on(problem, instance)
    failures, critical = sum(trial.failures for trial in trials), critical_count(len(fresh), allowance)
    evidence.scope += (
        f" Frozen at {instance.describe()}, {_tally_text(failures, len(fresh), allowance)}.{skipping_note(trials)}"
    )
    seen = [evidence.tightness, *(trial.tightness for trial in trials)]
    evidence.tightness = max((each for each in seen if each is not None and each > -NEVER), default=None)
    if failures >= critical:
        tally = Tally(instance, root, len(fresh), tuple(map(fresh.index, _earliest_failing(trials)[:critical])))
        if (outcome := replay_tally(problem, tally)).violation:
            return replace(evidence, case=tally, violation=outcome.violation, cell=outcome.cell)
    if failures and upper_limit(failures, len(fresh)) > allowance:
        evidence.undecided = f"The failure rate may exceed the allowance of {allowance:g}, but is not shown to."
    return evidence


def replay_tally(problem: Problem, tally: Tally) -> Outcome:
    """Each failed run is made again, for the history that exact replay then has to confirm."""
    trials = _trials(problem, tally.instance, [seed for run, seed in enumerate(tally.seeds) if run in tally.failed])
    cases = (trial.case(run, episode) for trial in trials for run, episode in enumerate(trial.readings.violated_at))
    return examine_tally(problem, tally, filter(None, cases))


def upper_limit(failures: int, runs: int) -> float:
    """Clopper and Pearson's one-sided limit on the failure rate."""
    return 1.0 if failures == runs else float(stats.beta.ppf(CONFIDENCE, failures + 1, runs - failures))


def _tally_text(failures: int, runs: int, allowance: float) -> str:
    if runs == 1:
        return f"nothing is random, and the one possible run {'fails' if failures else 'does not fail'}"
    lower = 1 - upper_limit(runs - failures, runs)
    limit = (
        f"above {lower:.3g}" if lower > allowance or failures == runs else f"below {upper_limit(failures, runs):.3g}"
    )
    return f"{failures} of {runs} fresh runs fail, so the failure rate is {limit} with 95% confidence"


def is_certain(problem: Problem, instance: Instance) -> bool:
    mdp = instance.mdp
    laws = [law for pair in mdp.flat for law in (pair.successors, pair.rewards)]
    return not problem.is_randomised(instance) and all(len(law) == 1 for law in [mdp.start, *laws])


def _trials(problem: Problem, instance: Instance, all_seeds: Sequence[int]) -> Iterator[Trial]:
    for first in range(0, len(all_seeds), LANES):
        yield run_trial(problem, instance, all_seeds[first : first + LANES])


def _earliest_failing(trials: list[Trial]) -> tuple[int, ...]:
    """Short histories are the cheapest to confirm."""
    runs = sorted(
        (at, seed) for trial in trials for at, seed in zip(trial.readings.violated_at, trial.seeds, strict=True)
    )
    return tuple(seed for at, seed in runs if at < NEVER)


def _rejects(control: Problem, instance: Instance, fresh: Sequence[int], allowance: float) -> bool:
    """Whether a control fails the same test. It is given up once it falls behind, which can only lose one."""
    needed, failures, runs = 1 if len(fresh) == 1 else critical_count(len(fresh), allowance), 0, 0
    for trial in _trials(control, instance, fresh):
        failures, runs = failures + trial.failures, runs + len(trial.seeds)
        if failures >= needed or failures * len(fresh) < needed * runs:
            break
    return failures >= needed

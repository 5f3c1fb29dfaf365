"""The test of a 1 - delta claim: search, freeze one instance, then count failures on unused seeds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import comb

from scipy import stats

from auditor.claims.domain import Domain
from auditor.claims.problem import Problem
from auditor.claims.witness import Tally
from auditor.errors import InputError
from auditor.mdp.draws import seeded
from auditor.methods.controls import mildest_caught
from auditor.methods.evidence import Evidence, Job, Refutation
from auditor.methods.exact_runs import allowance_on, confirms_failure, unmet_assumption
from auditor.methods.long_runs import describe
from auditor.methods.outcome import Outcome
from auditor.methods.run_search import Exploration, seeds
from auditor.methods.trials import Trial, run_trial, skipping_note
from auditor.runs.instance import Instance
from auditor.runs.lanes import LANES
from auditor.runs.watch import NEVER

RUNS, SHORT_RUN = 64, 20_000
LEVEL, CONFIDENCE = Fraction(1, 10**6), 0.95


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
    runs = RUNS * (4 if instance.episodes <= SHORT_RUN and not problem.runs_python else 1)
    fresh = seeds(job, "test", 1 if _is_certain(problem, instance) else runs * min(job.budget.scale, 5))
    evidence.plots, evidence.tightness = [frozen.plot()], max(trial.tightness for trial in exploration.trials)
    evidence = _tested(evidence, list(_trials(problem, instance, fresh)))
    if not evidence.refutation:
        evidence.control = mildest_caught(job, lambda control: _rejects(control, instance, fresh, allowance))
    return evidence


def count_distant_failures(job: Job, domain: Domain) -> Evidence:
    """The same test with no search, on one instance that is run to its full length."""
    problem = job.problem
    instance = domain.draw(seeded(job.seed("distant")), problem, domain.episodes)
    if missed := unmet_assumption(problem, instance):
        return Evidence("runs", f"With {instance.describe()}, {missed.detail}.", vacuity="premise")
    trials = list(_trials(problem, instance, seeds(job, "distant", 1 if _is_certain(problem, instance) else RUNS)))
    evidence = _tested(Evidence("runs", "Distant runs."), trials)
    if evidence.tightness is None:
        return replace(evidence, scope=f"{evidence.scope} The bound stayed trivial there.", vacuity="trivial")
    bites_from = min(instance.episodes, *(trial.readings.bites_from.min() for trial in trials))
    biting = f"There the bound bites from episode {bites_from:,.0f}, and the tightness is {evidence.tightness:.3g}."
    return replace(evidence, scope=f"{evidence.scope} {biting}")


def _tested(evidence: Evidence, trials: list[Trial]) -> Evidence:
    problem, instance = trials[0].problem, trials[0].instance
    fresh, allowance = tuple(seed for trial in trials for seed in trial.seeds), allowance_on(problem, instance)
    failures, critical = sum(trial.failures for trial in trials), critical_count(len(fresh), allowance)
    evidence.scope += f" Frozen at {instance.describe()}, {_tally_text(failures, len(fresh))}.{skipping_note(trials)}"
    seen = [evidence.tightness, *(trial.tightness for trial in trials)]
    evidence.tightness = max((each for each in seen if each is not None and each > -NEVER), default=None)
    if failures >= critical:
        tally = Tally(instance, fresh, _earliest_failing(trials)[:critical])
        if violation := examine_tally(problem, tally).violation:
            return replace(evidence, refutation=Refutation(problem, tally, violation))
    if failures and upper_limit(failures, len(fresh)) > allowance:
        evidence.undecided = f"The failure rate may exceed the allowance of {allowance:g}, but is not shown to."
    return evidence


def examine_tally(problem: Problem, tally: Tally) -> Outcome:
    """Rerun each failed seed, confirm its violation exactly, and redo the binomial test."""
    if len(set(tally.seeds)) < len(tally.seeds) or not set(tally.failed) <= set(tally.seeds):
        raise InputError("the seeds must differ, and include those that failed")
    if missed := unmet_assumption(problem, tally.instance):
        return missed
    confirmed = [
        outcome
        for trial in _trials(problem, tally.instance, list(dict.fromkeys(tally.failed)))
        for run, episode in enumerate(trial.readings.violated_at)
        if (case := trial.case(run, episode)) and (outcome := confirms_failure(problem, case)).violation
    ]
    allowance = allowance_on(problem, tally.instance)
    counted = f"at least {len(confirmed)} of {len(tally.seeds)} runs fail, against an allowance of {allowance:g}"
    if len(confirmed) < critical_count(len(tally.seeds), allowance) or not confirmed[0].violation:
        return Outcome("holds", f"{counted}, which the binomial test does not reject")
    chance = f"{counted}, which the binomial test rejects at {float(LEVEL):g}"
    return replace(confirmed[0], violation=confirmed[0].violation.model_copy(update={"chance": chance}))


def critical_count(runs: int, allowance: float) -> int:
    """The fewest failures whose exact binomial tail is at most `LEVEL`; above ``runs`` if there is none.

    >>> critical_count(64, 0.1)
    21
    """
    rate = Fraction(int(min(max(allowance, 0), 1) * 2**40) + 1, 2**40)  # rounded up, in the claim's favour
    tail = Fraction(0)
    for failures in range(runs, 0, -1):
        tail += comb(runs, failures) * rate**failures * (1 - rate) ** (runs - failures)
        if tail > LEVEL:
            return failures + 1
    return 1


def upper_limit(failures: int, runs: int) -> float:
    """Clopper and Pearson's one-sided limit on the failure rate."""
    return 1.0 if failures == runs else float(stats.beta.ppf(CONFIDENCE, failures + 1, runs - failures))


def _tally_text(failures: int, runs: int) -> str:
    if runs == 1:
        return f"nothing is random, and the one possible run {'fails' if failures else 'does not fail'}"
    limit = upper_limit(failures, runs)
    return f"{failures} of {runs} fresh runs fail, so the failure rate is below {limit:.3g} with 95% confidence"


def _is_certain(problem: Problem, instance: Instance) -> bool:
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

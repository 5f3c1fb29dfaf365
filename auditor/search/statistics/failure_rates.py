"""The binomial test of a failure rate against the failure probability that a claim allows."""

from collections.abc import Sequence
from dataclasses import replace

from auditor.deferring import Deferred
from auditor.notes import Note, note
from auditor.replay.exact_runs import allowance_on
from auditor.replay.outcome import Outcome
from auditor.replay.tallies import critical_count, examine_tally
from auditor.replay.witness import Root, Tally
from auditor.search.evidence import Evidence
from auditor.search.spaces.runs.trials import Trial, run_trials
from auditor.theory.instance import Instance
from auditor.theory.problem import Problem

stats = Deferred("scipy.stats")

CONFIDENCE = 0.95


def with_rate_tested(evidence: Evidence, root: Root, trials: Sequence[Trial]) -> Evidence:
    """Add to the evidence what the test makes of these trials. They share an instance, and the seeds of the root."""
    problem, instance = trials[0].problem, trials[0].instance
    violated_at = [episode for trial in trials for episode in trial.readings.violated_at]
    runs, failures = len(violated_at), sum(trial.failures for trial in trials)
    allowance = allowance_on(problem, instance)
    rate = _rate(failures, runs, allowance)
    evidence = replace(evidence, notes=[*evidence.notes, note("runs.frozen", instance=instance.describe(), rate=rate)])
    critical = critical_count(runs, allowance)
    if failures >= critical:
        earliest = sorted(range(runs), key=violated_at.__getitem__)  # short histories are the cheapest to confirm
        tally = Tally(instance, root, runs, tuple(earliest[:critical]))
        outcome = replay_failures(problem, tally)
        if outcome.violation:
            return replace(evidence, case=tally, violation=outcome.violation, cell=outcome.cell)
    if failures and upper_limit(failures, runs) > allowance:
        return replace(evidence, undecided=note("runs.rate-in-doubt", allowance=allowance))
    return evidence


def would_reject(problem: Problem, instance: Instance, seeds: Sequence[int]) -> bool:
    """Make the test in floats alone. It is given up once the failures fall behind, which can only lose a rejection."""
    needed = 1 if len(seeds) == 1 else critical_count(len(seeds), allowance_on(problem, instance))
    failures = runs = 0
    for trial in run_trials(problem, instance, seeds):
        failures += trial.failures
        runs += len(trial.seeds)
        if failures >= needed or failures * len(seeds) < needed * runs:
            break
    return failures >= needed


def replay_failures(problem: Problem, tally: Tally) -> Outcome:
    """Make each failed run of a tally again, for the history that exact replay then has to confirm."""
    trials = run_trials(problem, tally.instance, [seed for run, seed in enumerate(tally.seeds) if run in tally.failed])
    cases = (trial.case(run, episode) for trial in trials for run, episode in enumerate(trial.readings.violated_at))
    return examine_tally(problem, tally, filter(None, cases))


def upper_limit(failures: int, runs: int) -> float:
    """Give Clopper and Pearson's one-sided limit on the failure rate."""
    return 1.0 if failures == runs else float(stats.beta.ppf(CONFIDENCE, failures + 1, runs - failures))


def _rate(failures: int, runs: int, allowance: float) -> Note:
    if runs == 1:
        return note("runs.only-run-fails") if failures else note("runs.only-run-holds")
    lower_limit = 1 - upper_limit(runs - failures, runs)
    if lower_limit > allowance or failures == runs:
        return note("runs.rate-above", failures=failures, runs=runs, limit=lower_limit, confidence=CONFIDENCE)
    limit = upper_limit(failures, runs)
    return note("runs.rate-below", failures=failures, runs=runs, limit=limit, confidence=CONFIDENCE)

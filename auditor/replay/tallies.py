"""The exact binomial test of a tally of runs."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from auditor.replay.exact_runs import allowance_on, confirms_failure, unmet_assumption
from auditor.replay.outcome import Outcome
from auditor.replay.witness import MdpCase, Tally
from auditor.theory.problem import Problem

LEVEL, GRAIN = Fraction(1, 10**6), 2**40


def examine_tally(problem: Problem, tally: Tally, failures: Iterable[MdpCase]) -> Outcome:
    """``failures`` has a history for each failed run. One counts only if its violation is confirmed exactly."""
    if missed := unmet_assumption(problem, tally.instance):
        return missed
    confirmed = (outcome for case in failures if (outcome := confirms_failure(problem, case)).violation)
    first = next(confirmed, None)
    count = bool(first) + sum(1 for _ in confirmed)  # an outcome holds its tables, so only one is kept
    allowance = allowance_on(problem, tally.instance)
    counted = f"at least {count} of {tally.runs} runs fail, against an allowance of {allowance:g}"
    if count < critical_count(tally.runs, allowance) or not (first and first.violation):
        return Outcome("holds", f"{counted}, which the binomial test does not reject")
    chance = f"{counted}, which the binomial test rejects at {float(LEVEL):g}"
    return replace(first, violation=first.violation.model_copy(update={"chance": chance}))


@lru_cache(maxsize=1024)
def critical_count(runs: int, allowance: float) -> int:
    """The fewest failures whose exact binomial tail is at most `LEVEL`; above ``runs`` if there is none.

    >>> critical_count(64, 0.1)
    21
    """
    fails = int(min(max(allowance, 0), 1) * GRAIN) + 1  # of GRAIN parts; rounded up, in the claim's favour
    if fails >= GRAIN:
        return runs + 1
    tail, term, limit = 0, fails**runs, GRAIN**runs * LEVEL.numerator // LEVEL.denominator
    for failures in range(runs, 0, -1):
        if (tail := tail + term) > limit:
            return failures + 1
        term = term * failures * (GRAIN - fails) // ((runs - failures + 1) * fails)
    return 1

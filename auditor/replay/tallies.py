"""The exact binomial test of a tally of runs."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from auditor.replay.exact_runs import allowance_on, confirms_failure, unmet_assumption
from auditor.replay.outcome import Outcome
from auditor.replay.witness import MdpCase, Tally
from auditor.theory.problem import Problem

LEVEL = Fraction(1, 10**6)
"""The test rejects a true claim with at most this probability."""

# A probability is rounded up, in the claim's favour, to a multiple of one over this.
GRAIN = 2**40


def examine_tally(problem: Problem, tally: Tally, failures: Iterable[MdpCase]) -> Outcome:
    """Test a 1 - delta claim. ``failures`` has a history for each failed run, which counts once it is confirmed."""
    if missed := unmet_assumption(problem, tally.instance):
        return missed
    count, first = 0, None
    for case in failures:
        outcome = confirms_failure(problem, case)
        if outcome.violation:
            count += 1
            first = first or outcome
    allowance = allowance_on(problem, tally.instance)
    counted = f"at least {count} of {tally.runs} runs fail, against an allowance of {allowance:g}"
    if first is None or count < critical_count(tally.runs, allowance):
        return Outcome("holds", f"{counted}, which the binomial test does not reject")
    return first.annotated(chance=f"{counted}, which the binomial test rejects at {float(LEVEL):g}")


@lru_cache(maxsize=1024)
def critical_count(runs: int, allowance: float) -> int:
    """The fewest failures whose exact binomial tail is at most `LEVEL`; above ``runs`` if there is none.

    >>> critical_count(64, 0.1)
    21
    """
    failing = int(min(max(allowance, 0), 1) * GRAIN) + 1
    if failing >= GRAIN:
        return runs + 1
    # Each probability from here on is an integer, in units of GRAIN^-runs.
    level = GRAIN**runs * LEVEL.numerator // LEVEL.denominator
    tail, exactly = 0, failing**runs
    for failures in range(runs, 0, -1):
        tail += exactly
        if tail > level:
            return failures + 1
        exactly = exactly * failures * (GRAIN - failing) // ((runs - failures + 1) * failing)
    return 1

"""The best constants: for each, the best value that is proved and the nearest that is refuted."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import count

from auditor.claims.claim import Claim
from auditor.judge.details import Constant
from auditor.judge.strategies import prove, refute
from auditor.search.evidence import Budget, Job

# Bisection stops once the two ends are within this factor.
PROOF_PRECISION, REFUTATION_PRECISION = Fraction(101, 100), Fraction(11, 10)
LEAST_SHARE, LARGEST_FACTOR = Fraction(1, 2**16), 64


def tighten(claim: Claim, name: str, budget: Budget) -> Constant:
    """The other constants keep their printed values.

    A proof must cover every agent. A refutation is sought for the first only.
    """
    printed = _printed(claim, name)
    if printed <= 0:
        return Constant(name=name, printed=str(printed))
    proves = cache(lambda value: all(map(prove, _jobs(claim, name, value, budget))))
    fails = cache(lambda value: bool(refute(_jobs(claim, name, value, budget)[0])))
    if is_larger := not fails(Fraction(0)) and not proves(far := printed * LARGEST_FACTOR) and fails(far):
        proved = _threshold(lambda value: not proves(value), printed, PROOF_PRECISION)[0]
        refuted = _threshold(fails, printed, REFUTATION_PRECISION)[1]
    else:
        proved = _threshold(proves, printed, PROOF_PRECISION)[1]
        refuted = _threshold(
            lambda v: (proved is not None and v >= proved) or not fails(v), printed, REFUTATION_PRECISION
        )[0]
    best, nearest = (None if value is None else str(value) for value in (proved, refuted))
    return Constant(
        name=name, printed=str(printed), proved=best, refuted=nearest, searched=True, larger_is_stronger=is_larger
    )


def smallest_proved(claim: Claim, name: str, budget: Budget) -> Fraction | None:
    def proves(value: Fraction) -> bool:
        return all(map(prove, _jobs(claim, name, value, budget)))

    return _threshold(proves, _printed(claim, name), PROOF_PRECISION)[1]


def _printed(claim: Claim, name: str) -> Fraction:
    return next(problem.constants[name] for problem in claim.problems if name in problem.constants)


def _jobs(claim: Claim, name: str, value: Fraction, budget: Budget) -> list[Job]:
    problems = (problem.with_constants({name: value}) for problem in claim.problems if name in problem.constants)
    return [Job(claim, problem, replace(budget, controls=False)) for problem in problems]


def _threshold(
    holds: Callable[[Fraction], bool], start: Fraction, precision: Fraction
) -> tuple[Fraction | None, Fraction | None]:
    """The largest value tried at which a property fails, and the smallest at which it holds."""
    if holds(start):
        low, high = Fraction(0), start
        if holds(low):
            return None, low
    else:
        low, high = start, start * LARGEST_FACTOR
        if not holds(high):
            return high, None
    while high > max(low, start * LEAST_SHARE) * precision:
        middle = _between(max(low, high / 16) if low == 0 else low, high)
        low, high = (low, middle) if holds(middle) else (middle, high)
    return low, high


def _between(low: Fraction, high: Fraction) -> Fraction:
    """A simple number near the geometric mean, since a sharp constant is most often a simple one.

    >>> _between(Fraction(3), Fraction(5)), _between(Fraction(1), Fraction(2))
    (Fraction(4, 1), Fraction(3, 2))
    """
    least, most = (float(low) * float(high / low) ** share for share in (0.25, 0.75))
    scale = Fraction(10) ** math.floor(math.log10(most) + 1)
    grids = (scale / 10**digits * unit for digits in count() for unit in (1, Fraction(1, 2), Fraction(1, 5)))
    return Fraction(
        next(point for grid in grids if least <= (point := round(Fraction(least + most) / 2 / grid) * grid) <= most)
    )

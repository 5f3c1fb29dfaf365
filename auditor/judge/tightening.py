"""The best constants: for each, the best value that is proved and the nearest that is refuted."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from itertools import count

from auditor.claims.claim import Claim
from auditor.judge.details import Constant
from auditor.judge.dossier import Dossier
from auditor.judge.inquiry import GUARDING_SHARE
from auditor.judge.jobs import job_for
from auditor.judge.strategies import prove, refute
from auditor.judge.time_limit import seconds_for
from auditor.notes import note
from auditor.search.evidence import Budget, Job

# Bisection stops once the two ends are within these factors.
PROOF_PRECISION = Fraction(101, 100)
REFUTATION_PRECISION = Fraction(11, 10)
# Beside 0, it tries values between these multiples of the printed one.
SMALLEST_FACTOR = Fraction(1, 2**16)
LARGEST_FACTOR = 64
# A best constant takes tens of proofs and searches, so it gets this many times the claim's time limit.
TIME_FACTOR = 3


def constants_of(claim: Claim) -> dict[str, Fraction]:
    """Give the named constants of a claim and of its agents."""
    return {name: value for problem in claim.problems for name, value in problem.constants.items()}


def constants_to_seek(dossier: Dossier, budget: Budget) -> list[str]:
    """Name those that were asked for. By default, they are those of a proved claim that is cheap or matters most."""
    claim = dossier.claim
    if budget.tightened is not None:
        return [name for name in constants_of(claim) if name in budget.tightened or "*" in budget.tightened]
    is_worth_it = (claim.headline or claim.space.has_only_numbers) and not claim.proofs
    if is_worth_it and budget.controls and dossier.decision.verdict == "proved":
        return list(constants_of(claim))
    return []


def seek_constants(dossier: Dossier, budget: Budget, wanted: Mapping[str, Claim], printed: Claim | None = None) -> None:
    """List the constants in the dossier, and find the best value of each that is ``wanted``, in the claim given for it.

    ``printed`` is the claim with the printed values, if the dossier's is an altered one.
    """
    claim = dossier.claim
    if dossier.worst.is_blocked:
        return
    values = constants_of(printed or claim)
    constants = {name: Constant(name=name, printed=str(values[name])) for name in constants_of(claim)}
    if claim.quantifier.is_decidable and not dossier.is_waiting:
        with dossier.limited(seconds_for(claim, budget) * TIME_FACTOR, if_stopped=note("limit.constants")):
            for name in filter(constants.__contains__, wanted):
                constants[name] = tighten(wanted[name], name, replace(budget, scale=1))
    dossier.constants = list(constants.values())


def tighten(claim: Claim, name: str, budget: Budget) -> Constant:
    """Find the best value of one constant, while the others keep their printed values.

    A proof must cover every agent. A counterexample is sought for the first agent only.
    """
    printed = _printed(claim, name)
    if printed <= 0:
        return Constant(name=name, printed=str(printed))

    is_proved = cache(partial(_is_proved, claim, name, budget))

    @cache
    def is_refuted(value: Fraction) -> bool:
        return refute(_jobs(claim, name, value, budget)[0]) is not None

    largest = printed * LARGEST_FACTOR
    larger_is_stronger = not is_refuted(Fraction(0)) and not is_proved(largest) and is_refuted(largest)
    if larger_is_stronger:
        proved, _ = _threshold(lambda value: not is_proved(value), printed, PROOF_PRECISION)
        _, refuted = _threshold(is_refuted, printed, REFUTATION_PRECISION)
    else:
        _, proved = _threshold(is_proved, printed, PROOF_PRECISION)

        def may_hold(value: Fraction) -> bool:
            return (proved is not None and value >= proved) or not is_refuted(value)

        refuted, _ = _threshold(may_hold, printed, REFUTATION_PRECISION)
    return Constant(
        name=name,
        printed=str(printed),
        proved=None if proved is None else str(proved),
        refuted=None if refuted is None else str(refuted),
        searched=True,
        larger_is_stronger=larger_is_stronger,
    )


def smallest_proved(claim: Claim, name: str, budget: Budget) -> Fraction | None:
    """Find the smallest value of a constant at which the claim is proved, with no search for counterexamples."""
    return _threshold(partial(_is_proved, claim, name, budget), _printed(claim, name), PROOF_PRECISION)[1]


def _printed(claim: Claim, name: str) -> Fraction:
    """Give a constant's value for the first agent that has it."""
    return next(problem.constants[name] for problem in claim.problems if name in problem.constants)


def _is_proved(claim: Claim, name: str, budget: Budget, value: Fraction) -> bool:
    return all(not is_soon_refuted(job) and prove(job) for job in _jobs(claim, name, value, budget))


def is_soon_refuted(job: Job) -> bool:
    """Whether a short search refutes a claim about numbers. That takes less time than a prover takes to give up."""
    if not job.problem.space.has_only_numbers or job.claim.proofs:
        return False
    return refute(replace(job, budget=replace(job.budget, share=job.budget.share * GUARDING_SHARE))) is not None


def _jobs(claim: Claim, name: str, value: Fraction, budget: Budget) -> list[Job]:
    problems = (problem.with_constants({name: value}) for problem in claim.problems if name in problem.constants)
    return [job_for(claim, problem, replace(budget, controls=False)) for problem in problems]


def _threshold(
    holds: Callable[[Fraction], bool], start: Fraction, precision: Fraction
) -> tuple[Fraction | None, Fraction | None]:
    """Bisect for the largest value at which a property fails, and the smallest at which it holds."""
    if holds(start):
        low, high = Fraction(0), start
        if holds(low):
            return None, low
    else:
        low, high = start, start * LARGEST_FACTOR
        if not holds(high):
            return high, None
    return bisected(holds, low, high, precision, negligible=start * SMALLEST_FACTOR)


def bisected(
    holds: Callable[[Fraction], bool],
    low: Fraction,
    high: Fraction,
    precision: Fraction,
    negligible: Fraction = Fraction(0),
) -> tuple[Fraction, Fraction]:
    """Narrow the gap between a value at which a property fails and a larger one at which it holds.

    Neither may be negative. Values below ``negligible`` are not told apart.
    """
    while high > max(low, negligible) * precision:
        middle = _between(low or high / 16, high)
        if holds(middle):
            high = middle
        else:
            low = middle
    return low, high


def _between(low: Fraction, high: Fraction) -> Fraction:
    """Give a simple number near the geometric mean, since a sharp constant is most often a simple one.

    >>> _between(Fraction(3), Fraction(5)), _between(Fraction(1), Fraction(2))
    (Fraction(4, 1), Fraction(3, 2))
    """
    least, most = (float(low) * float(high / low) ** share for share in (0.25, 0.75))
    coarsest = Fraction(10) ** math.floor(math.log10(most) + 1)
    spacings = (coarsest / 10**digits / parts for digits in count() for parts in (1, 2, 5))
    rounded = (round(Fraction(least + most) / 2 / spacing) * spacing for spacing in spacings)
    return Fraction(next(point for point in rounded if least <= point <= most))

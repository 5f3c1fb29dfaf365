"""Working out the constants that a claim leaves open. A value counts only if the claim is proved with it."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from itertools import product
from typing import NamedTuple, TypeAlias

from auditor.claims.claim import Claim
from auditor.errors import InputError
from auditor.judge.details import Constant
from auditor.judge.dossier import Dossier
from auditor.judge.jobs import job_for
from auditor.judge.strategies import prove, refute
from auditor.judge.tightening import PROOF_PRECISION, bisected, is_soon_refuted
from auditor.notes import note
from auditor.numbers.exact import decimal
from auditor.search.evidence import Budget, Evidence, Job
from auditor.terms.expressions import Expression, name_of
from auditor.theory.orders import is_a_big_o

Values: TypeAlias = Mapping[str, Fraction]
Test: TypeAlias = Callable[[Fraction], bool]

# Before it bisects, the search tries these numbers, their inverses, the negatives of both, and 0.
MAGNITUDES = tuple(Fraction(10) ** power for power in (0, 1, 3, 6, 9))
# Bisection gives decimals. A sharp constant such as 1/3 is tried as well, up to this denominator.
LARGEST_DENOMINATOR = 12
# A written proof that fails with all values is explained with this one, since most bounds weaken as a constant grows.
GENEROUS = Fraction(1000)

_POSITIVE = sorted({*MAGNITUDES, *(1 / magnitude for magnitude in MAGNITUDES)})
_COARSE = sorted([*_POSITIVE, Fraction(0), *(-value for value in _POSITIVE)])


class Best(NamedTuple):
    """The smallest value that is proved, or the largest if ``larger_is_stronger``."""

    value: Fraction
    larger_is_stronger: bool


def find_values(claim: Claim, budget: Budget) -> dict[str, Best]:
    """Find any values at which the claim is proved, and then improve one after another. It is empty if none is."""
    names, budget = claim.open_constants, replace(budget, controls=False)

    @cache
    def is_proved(*numbers: Fraction) -> bool:
        return _is_proved(claim.with_values(dict(zip(names, numbers, strict=True))), budget)

    def is_proved_with(values: Values) -> bool:
        return is_proved(*(_fitted(claim, name, values[name]) for name in names))

    def is_proved_at(values: Values, name: str, value: Fraction) -> bool:
        return is_proved_with({**values, name: value})

    values = next(filter(is_proved_with, _starts(names)), None)
    if values is None:
        return {}
    found = {}
    for name in names:
        best = _best(partial(is_proved_at, values, name), values[name])
        values[name] = _fitted(claim, name, best.value)
        found[name] = best._replace(value=values[name])
    return found


def why_none_was_found(claim: Claim, budget: Budget) -> list[Evidence]:
    """Say what was tried, and where a written proof fails. None of this evidence refutes the claim."""
    names = claim.open_constants
    count, end = len(_starts(names)), f"{int(MAGNITUDES[-1]):,}"
    if any(map(is_a_big_o, claim.statements)):
        said = note("constant.of-a-big-o", count=count, end=end)
    else:
        said = note("constant.not-found", names=names, count=count, end=end)
    evidence = [Evidence(undecided=said)]
    if not claim.proofs:
        return evidence
    from auditor.judge.provers.written_proofs import follow_proof  # it imports the library of lemmas

    generous = claim.with_values(dict.fromkeys(names, GENEROUS))
    for problem in generous.problems:
        followed = follow_proof(job_for(generous, problem, budget), None, refute)
        if followed and not followed.theorem:
            tried = note("constant.tried", values=[f"{name} = {GENEROUS}" for name in names])
            return [*evidence, Evidence(notes=[tried]), Evidence(notes=followed.notes)]
    return evidence


def record_values(dossier: Dossier, found: Mapping[str, Best]) -> None:
    """Say in the dossier which constants were worked out, before all else that was done."""
    constants = {constant.name: constant for constant in dossier.constants}
    notes = []
    for name, (value, larger_is_stronger) in found.items():
        constants[name] = Constant(
            name=name, printed=str(value), proved=str(value), larger_is_stronger=larger_is_stronger, worked_out=True
        )
        best = "largest" if larger_is_stronger else "smallest"
        notes.append(note("constant.worked-out", name=name, value=decimal(str(value)), best=best))
    dossier.constants = list(constants.values())
    dossier.notes = [*notes, *dossier.notes]


def _is_proved(claim: Claim, budget: Budget) -> bool:
    jobs = (job_for(claim, problem, budget) for problem in claim.problems)
    if claim.proofs:
        return all(map(_follows_by_its_script, jobs))
    return all(not is_soon_refuted(job) and prove(job) for job in jobs)


def _follows_by_its_script(job: Job) -> bool:
    """No other prover may stand in for a written proof. A mistake in one is reported once no value has been found."""
    from auditor.judge.provers.written_proofs import run_script  # it imports the library of lemmas

    with suppress(InputError, AttributeError, NameError, TypeError):
        return run_script(job) is not None
    return False


def _fitted(claim: Claim, name: str, value: Fraction) -> Fraction:
    """Round a value up if the constant is an integer."""
    symbol = next(symbol for symbol in claim.constants if name_of(symbol) == name)
    is_integer = isinstance(symbol, Expression) and symbol.term.sort == "integer"
    return Fraction(math.ceil(value)) if is_integer else value


def _starts(names: Sequence[str]) -> list[dict[str, Fraction]]:
    """List the values to try first: ever larger and smaller positive ones, and then also 0 and negative ones."""
    choices: list[tuple[Fraction, ...]] = [(magnitude, 1 / magnitude) for magnitude in MAGNITUDES]
    choices += [(magnitude, Fraction(0), -magnitude) for magnitude in MAGNITUDES]
    starts = dict.fromkeys(start for choice in choices for start in product(choice, repeat=len(names)))
    return [dict(zip(names, start, strict=True)) for start in starts]


def _best(is_proved: Test, start: Fraction) -> Best:
    """Go from a value that is proved to where the proofs end.

    A larger value is taken to be stronger if the proofs reach down to about 0, and end somewhere above.
    """
    below = [value for value in reversed(_COARSE) if value < start]
    above = [value for value in _COARSE if value > start]
    reaches_zero = all(is_proved(value) for value in below if value > 0)
    if reaches_zero and (largest := _last_proved(is_proved, start, above)) is not None:
        return Best(largest, larger_is_stronger=True)
    smallest = _last_proved(is_proved, start, below)
    return Best(_COARSE[0] if smallest is None else smallest, larger_is_stronger=False)


def _last_proved(is_proved: Test, start: Fraction, onward: Sequence[Fraction]) -> Fraction | None:
    """Step through some values up to the first that is not proved, and bisect that step. None if all are proved."""
    proved = start
    for value in onward:
        if not is_proved(value):
            return _edge_of_proved(is_proved, proved, value)
        proved = value
    return None


def _edge_of_proved(is_proved: Test, proved: Fraction, unproved: Fraction) -> Fraction:
    """Find a simple value that is proved, and close to one that is not."""
    if proved == 0 or unproved == 0:
        return proved
    if proved < 0:
        return -_edge_of_proved(lambda value: is_proved(-value), -proved, -unproved)
    if unproved < proved:
        unproved, proved = bisected(is_proved, unproved, proved, PROOF_PRECISION)
    else:
        proved, unproved = bisected(lambda value: not is_proved(value), proved, unproved, PROOF_PRECISION)
    fraction = ((proved + unproved) / 2).limit_denominator(LARGEST_DENOMINATOR)
    is_between = min(proved, unproved) < fraction < max(proved, unproved)
    return fraction if is_between and len(str(fraction)) < len(str(proved)) and is_proved(fraction) else proved

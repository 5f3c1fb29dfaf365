"""The probability that a bound on samples has failed so far, by dynamic programming on a law with few atoms."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np
from flint import arb

from auditor.errors import InputError
from auditor.numbers.arithmetic import BALLS, FLOATS, SYMBOLS, UNKNOWN, YES, Arithmetic, Array, show
from auditor.numbers.balls import Ball
from auditor.plurals import number_of
from auditor.replay.exact_points import evaluator, unmet_premise
from auditor.replay.outcome import Outcome, Violation
from auditor.replay.points import Point
from auditor.replay.witness import PointCase
from auditor.terms.canonical import Term
from auditor.terms.expressions import name_of
from auditor.theory.conditions import NOMINATING_EXCESS, Condition
from auditor.theory.laws import law
from auditor.theory.problem import Problem
from auditor.theory.validation import SAMPLE_COUNTS, SAMPLE_SIZE

# How many samples can be followed, by the number of atoms.
MOST_SAMPLES = {2: 4000, 3: 120, 4: 30, 8: 9, 16: 5, 32: 3, 64: 2}
POINTS_PER_BATCH = 50_000
# On two atoms, with more samples than this, a failure at the last size alone is tried first.
FEW_TOSSES = 100
# That can be done for so many samples.
MOST_TOSSES = 1_000_000
# A count whose log chance is this far below the likeliest failing one changes no digit that is shown.
NEGLIGIBLE_LOG = 50

_log_gamma = np.vectorize(math.lgamma, otypes=[float])


def examine_crossing(problem: Problem, case: PointCase) -> Outcome:
    """Whether the bound fails within the case's samples with more than the allowed probability.

    A count that balls cannot decide is taken not to fail, so the probability is a lower bound.
    """
    can_follow = 1 <= case.samples <= MOST_SAMPLES.get(len(weights_of(case)), 0)
    if not (can_follow or _is_long(case)):
        limits = ", ".join(f"{most:,} on {atoms} atoms" for atoms, most in (MOST_SAMPLES | {2: MOST_TOSSES}).items())
        raise InputError(f"a crossing is followed for at least one sample, and at most {limits}")
    if missed := unmet_premise(BALLS, problem, case):
        return missed
    at_the_end = examine_the_end(problem, case)
    if at_the_end and (at_the_end.violation or not can_follow):
        return at_the_end
    with BALLS.context():
        name = f"the probability of a failure within {number_of(case.samples, 'sample')}"
        return _compared(problem, case, followed(BALLS, problem, case, case.samples).chances[-1], name)


def examine_the_end(problem: Problem, case: PointCase) -> Outcome | None:
    """A failure at the last size alone, if the case is a long one on two atoms. It does not check the premises."""
    if not _is_long(case):
        return None
    with BALLS.context():
        name = f"the probability of a failure at exactly {number_of(case.samples, 'sample')}"
        return _compared(problem, case, _chance_at_the_end(problem, case), name)


def _is_long(case: PointCase) -> bool:
    return len(weights_of(case)) == 2 and FEW_TOSSES < case.samples <= MOST_TOSSES


def _compared(problem: Problem, case: PointCase, chance: Ball, name: str) -> Outcome:
    assert problem.allowance is not None
    allowance = evaluator(BALLS, problem, case)(problem.allowance).item()
    if not allowance < chance:
        return Outcome("holds", f"{name} is {show(chance)}")
    violation = Violation(
        left=name, comparison="<=", right="the allowance", left_value=show(chance), right_value=show(allowance)
    )
    share = float(arb(chance) / allowance) if allowance > 0 else math.inf
    return Outcome("violates", violation=violation, tightness=min(share, 1e300))


def failing_at_the_end(problem: Problem, case: PointCase) -> list[int]:
    """On two atoms, counts of the first at which the bound surely fails at the last size.

    Floats pick the likely ones. Any that they leave out could only add to the probability.
    """
    heads = np.arange(case.samples + 1)
    counts = np.column_stack([heads, case.samples - heads])
    logs = np.where(failing(FLOATS, problem, case, counts, ties=True) == YES, log_chances(case, counts), -np.inf)
    likely = counts[logs > logs.max() - NEGLIGIBLE_LOG]
    return list(likely[failing(BALLS, problem, case, likely) == YES, 0].tolist()) if len(likely) else []


def _chance_at_the_end(problem: Problem, case: PointCase) -> Ball:
    """The binomial probability of the counts at which the bound fails at the last size."""
    first, second = map(arb, BALLS.lift(weights_of(case)))
    chance, ways = arb(0), arb(case.samples + 1).gamma()
    for heads in failing_at_the_end(problem, case):
        tails = case.samples - heads
        chance += ways / arb(heads + 1).gamma() / arb(tails + 1).gamma() * first**heads * second**tails
    return chance


def log_chances(case: PointCase, counts: Array) -> Array:
    """The logarithm of the probability of each row of counts, in floats."""
    with np.errstate(all="ignore"):
        powers = np.where(counts > 0, counts * np.log(np.array(weights_of(case), dtype=float)), 0)
    return np.asarray(math.lgamma(case.samples + 1) + (powers - _log_gamma(counts + 1)).sum(axis=1))


def failing(arithmetic: Arithmetic, problem: Problem, case: PointCase, counts: Array, *, ties: bool = False) -> Array:
    """Whether the bound fails at each of these counts, as `YES`, `NO` or `UNKNOWN`.

    In floats, sides that are within rounding of each other count only with ``ties``.
    """

    def broken(condition: Condition) -> Term:
        if arithmetic is not FLOATS:
            return condition.violated
        if ties:
            return condition.guard & (condition.excess >= condition.size * -NOMINATING_EXCESS)
        return condition.nominated

    failure = reduce(Term.__or__, (condition.anywhere(broken(condition)) for condition in problem.conditions))
    inputs = dict(evaluator(arithmetic, problem, case).given)
    inputs |= {SAMPLE_SIZE.value.name: counts.sum(axis=1, keepdims=True), SAMPLE_COUNTS.value.name: counts}
    return np.broadcast_to(Point(arithmetic, inputs)(failure).max(axis=1), len(counts))


def is_undefined_at(problem: Problem, case: PointCase, counts: Sequence[int]) -> bool:
    """Whether exact arithmetic finds no truth value there either, where floats found none."""
    row = np.array([counts])
    return all(failing(arithmetic, problem, case, row).item() == UNKNOWN for arithmetic in (BALLS, SYMBOLS))


def weights_of(case: PointCase) -> tuple[Fraction, ...]:
    """The probability of each atom."""
    weights = case.values.get(name_of(law), ())
    return weights if isinstance(weights, tuple) else ()


class Followed(NamedTuple):
    """What comes of following the samples one by one.

    ``chances[n - 1]`` is the probability of a failure within the first n samples.
    ``unclear`` are the first counts that can occur before any failure and at which the bound has no truth value.
    """

    chances: Array
    unclear: tuple[int, ...] | None


def followed(arithmetic: Arithmetic, problem: Problem, case: PointCase, samples: int) -> Followed:
    """Follow so many samples, keeping the chance of each way to share them among the atoms with no failure yet."""
    weights, zero = arithmetic.lift(weights_of(case)), arithmetic.lift([0])
    alive, failed, unclear = arithmetic.lift([1]), [], None
    for size, truths in enumerate(_failing_counts(arithmetic, problem, case, samples), 1):
        before, alive = alive, zero.repeat(len(truths))
        for weight, places in zip(weights, _onward(size, len(weights)), strict=True):
            alive[places] += before * weight
        if unclear is None:
            possible = (place for place in np.flatnonzero(truths == UNKNOWN) if alive[place] > 0)
            unclear = next((tuple(_counts(size, len(weights))[place].tolist()) for place in possible), None)
        fails = truths == YES
        failed.append(alive[fails].sum() + zero[0])
        alive[fails] = zero[0]
    return Followed(np.cumsum(np.array(failed, dtype=zero.dtype)), unclear)


def _failing_counts(arithmetic: Arithmetic, problem: Problem, case: PointCase, samples: int) -> Iterator[Array]:
    """For each sample size, whether the bound fails at each of its `_counts`."""
    n_atoms = len(weights_of(case))
    per_batch = POINTS_PER_BATCH // len(_counts(samples, n_atoms)) + 1
    for first in range(1, samples + 1, per_batch):
        groups = [_counts(size, n_atoms) for size in range(first, min(first + per_batch, samples + 1))]
        fails = failing(arithmetic, problem, case, np.vstack(groups))
        yield from np.split(fails, np.cumsum(list(map(len, groups)))[:-1])


@lru_cache(maxsize=256)
def _counts(size: int, n_atoms: int) -> Array:
    """Every way to share the samples among the atoms, in lexicographic order; shape (way, atom)."""
    if n_atoms == 1:
        return np.array([[size]])
    if n_atoms == 2:
        return np.column_stack([np.arange(size + 1), np.arange(size, -1, -1)])
    return np.vstack([np.insert(_counts(size - first, n_atoms - 1), 0, first, axis=1) for first in range(size + 1)])


@lru_cache(maxsize=256)
def _onward(size: int, n_atoms: int) -> list[Array]:
    """For each atom, where one more sample of it leads from each way to share one fewer. That keeps their order."""
    return [np.flatnonzero(column) for column in _counts(size, n_atoms).T]

"""The probability that a bound on samples has failed so far, by dynamic programming on a law with few atoms."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

import numpy as np

from auditor.errors import InputError
from auditor.numbers.arithmetic import BALLS, FLOATS, YES, Arithmetic, Array, show
from auditor.plurals import number_of
from auditor.replay.exact_points import evaluator, unmet_premise
from auditor.replay.outcome import Outcome, Violation
from auditor.replay.points import Point
from auditor.replay.witness import PointCase
from auditor.terms.canonical import Term
from auditor.terms.expressions import name_of
from auditor.theory.laws import law
from auditor.theory.problem import Problem
from auditor.theory.validation import SAMPLE_COUNTS, SAMPLE_SIZE

MOST_SAMPLES = {2: 4000, 3: 120, 4: 30, 8: 9, 16: 5, 32: 3, 64: 2}  # by the number of atoms
POINTS_PER_BATCH = 50_000


def examine_crossing(problem: Problem, case: PointCase) -> Outcome:
    """A count that balls cannot decide is taken not to fail, so the probability is a lower bound."""
    assert problem.allowance is not None
    if not 1 <= case.samples <= MOST_SAMPLES.get(len(weights_of(case)), 0):
        limits = ", ".join(f"{most:,} on {atoms} atoms" for atoms, most in MOST_SAMPLES.items())
        raise InputError(f"a crossing is followed for at least one sample, and at most {limits}")
    if missed := unmet_premise(BALLS, problem, case):
        return missed
    with BALLS.context():
        chance = chances_of_failing(BALLS, problem, case, case.samples)[-1:]
        allowance = evaluator(BALLS, problem, case)(problem.allowance)[0]
        violation = Violation(
            left=f"the probability of a failure within {number_of(case.samples, 'sample')}",
            comparison="<=",
            right="the allowance",
            left_value=show(chance[0]),
            right_value=show(allowance[0]),
        )
        if BALLS.apply("lt", allowance, chance)[0] != YES:
            return Outcome("holds", f"{violation.left} is {violation.left_value}")
        share = BALLS.floats(chance)[0] / max(BALLS.floats(allowance)[0], 1e-300)
    return Outcome("violates", violation=violation, tightness=float(share))


def weights_of(case: PointCase) -> tuple[Fraction, ...]:
    weights = case.values.get(name_of(law), ())
    return weights if isinstance(weights, tuple) else ()


def chances_of_failing(arithmetic: Arithmetic, problem: Problem, case: PointCase, samples: int) -> Array:
    """``alive`` is the chance of each way to share the samples among the atoms, with no failure yet."""
    weights, zero = arithmetic.lift(weights_of(case)), arithmetic.lift([0])
    alive, failed = arithmetic.lift([1]), []
    for size, failing in enumerate(_failing_counts(arithmetic, problem, case, samples), 1):
        before, alive = alive, np.full(len(failing), zero[0], dtype=zero.dtype)
        for weight, places in zip(weights, _onward(size, len(weights)), strict=True):
            alive[places] += before * weight
        failed.append(alive[failing].sum() + zero[0])
        alive[failing] = zero[0]
    return np.cumsum(np.array(failed, dtype=zero.dtype))


def _failing_counts(arithmetic: Arithmetic, problem: Problem, case: PointCase, samples: int) -> Iterator[Array]:
    """For each sample size, whether the bound fails at each of its `_counts`."""
    broken = (each.anywhere(each.nominated if arithmetic is FLOATS else each.violated) for each in problem.conditions)
    failure, n_atoms = reduce(Term.__or__, broken), len(weights_of(case))
    per_batch = POINTS_PER_BATCH // len(_counts(samples, n_atoms)) + 1
    for first in range(1, samples + 1, per_batch):
        groups = [_counts(size, n_atoms) for size in range(first, min(first + per_batch, samples + 1))]
        counts = np.vstack(groups)
        inputs: dict[str, Any] = {**case.values, **problem.constants}
        inputs |= {SAMPLE_SIZE.value.name: counts.sum(axis=1, keepdims=True), SAMPLE_COUNTS.value.name: counts}
        fails = np.broadcast_to((Point(arithmetic, inputs)(failure) == YES).any(axis=1), len(counts))
        yield from np.split(fails, np.cumsum(list(map(len, groups)))[:-1])


@lru_cache(maxsize=256)
def _counts(size: int, n_atoms: int) -> Array:
    """Every way to share the samples among the atoms, in lexicographic order; shape (way, atom)."""
    if n_atoms <= 2:
        return np.column_stack([np.arange(size + 1), np.arange(size, -1, -1)]) if n_atoms == 2 else np.array([[size]])
    return np.vstack([np.insert(_counts(size - first, n_atoms - 1), 0, first, axis=1) for first in range(size + 1)])


@lru_cache(maxsize=256)
def _onward(size: int, n_atoms: int) -> list[Array]:
    """For each atom, where one more sample of it leads from each way to share one fewer. That keeps their order."""
    return [np.flatnonzero(column) for column in _counts(size, n_atoms).T]

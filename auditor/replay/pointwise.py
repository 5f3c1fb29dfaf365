"""What the evaluators share: an operator on arrays, and reading an array that is broadcast."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from auditor.numbers import balls
from auditor.numbers.arithmetic import BALLS, UNKNOWN, YES, Arithmetic, Array, elementwise
from auditor.terms import canonical
from auditor.terms.canonical import Term
from auditor.theory.definitions import empirical_variance, variance
from auditor.theory.quantities import free_table

_ANY = free_table("any table", "node")
_VARIANCES = (variance(_ANY).term, empirical_variance(_ANY).term)


def applied(arithmetic: Arithmetic, term: Term, value: Callable[[Term], Array]) -> Array:
    """A pointwise operator on the ``value`` of its operands.

    A root is defined where its operand is surely at least 0, even if the operand's ball reaches below.
    """
    operands = list(map(value, term.args))
    if term.op == "sqrt" and arithmetic is BALLS and (_at_least_zero(operands[0]) == UNKNOWN).any():
        cut_off = elementwise(balls.nonnegative_part)(operands[0])
        operands = [np.where(_is_nonnegative(term.args[0], value), cut_off, operands[0])]
    return arithmetic.apply(term.op, *operands)


def pick(values: Array, position: Sequence[Any]) -> Any:
    """Index an array as if each axis of length 1 were as long as it needs to be."""
    return values[tuple(place if size > 1 else 0 * place for place, size in zip(position, values.shape, strict=True))]


def _at_least_zero(values: Array) -> Array:
    return BALLS.apply("le", BALLS.lift(0), values)


def _is_nonnegative(term: Term, value: Callable[[Term], Array]) -> Array:
    """Where the balls or the form of a term show that it is at least 0."""
    by_balls = np.asarray(_at_least_zero(value(term)) == YES)
    if by_balls.all() or term.op in ("abs", "sqrt") or _is_variance(term) or _is_square(term):
        return np.asarray(True)
    if term.op not in ("add", "mul", "min", "max"):
        return by_balls
    left, right = (_is_nonnegative(arg, value) for arg in term.args)
    by_operands = left | right if term.op == "max" else left & right
    return np.asarray(by_balls | by_operands)


def _is_square(term: Term) -> bool:
    return term.op == "mul" and term.args[0] is term.args[1]


@lru_cache(maxsize=1024)
def _is_variance(term: Term) -> bool:
    """Whether it is a positive multiple of a variance. At a sure outcome that is exactly 0, which no ball can show."""
    if term.op != "add":
        return False
    first_factors = [canonical.operands_of("mul", summand)[0] for summand in term.args]
    scale = max((abs(factor.value) for factor in first_factors if factor.op == "const"), default=0)
    if not scale:
        return False
    onward = (part.args[0] for part in canonical.walk(term) if part.op == "next")
    variances = (canonical.substitute(form, {_ANY.term: table}) for table in onward for form in _VARIANCES)
    return any(canonical.add(summand * scale for summand in found.args) is term for found in variances)

"""What the two evaluators share: an operator on arrays, and a reduction along one axis."""

from collections.abc import Callable
from functools import lru_cache, reduce

import numpy as np

from auditor.numbers.arithmetic import BALLS, UNKNOWN, YES, Arithmetic, Array
from auditor.terms import canonical
from auditor.terms.canonical import Term
from auditor.theory.definitions import empirical_variance, variance
from auditor.theory.quantities import free_table

_ANY = free_table("any table", "node")
_VARIANCES = (variance(_ANY).term, empirical_variance(_ANY).term)


def applied(arithmetic: Arithmetic, term: Term, value: Callable[[Term], Array]) -> Array:
    """A root is defined where its operand is surely at least 0, even if the operand's ball reaches below."""
    args = list(map(value, term.args))
    if term.op == "sqrt" and arithmetic is BALLS and (_sign(args[0]) == UNKNOWN).any():
        args = [np.where(_is_nonnegative(term.args[0], value), BALLS.nonnegative_part(args[0]), args[0])]
    return arithmetic.apply(term.op, *args)


def fold(arithmetic: Arithmetic, reducer: str, values: Array, axis: int) -> Array:
    """Reduce along one axis, and keep it with length 1."""
    if reducer in ("add", "mul"):
        return np.asarray((values.sum if reducer == "add" else values.prod)(axis=axis, keepdims=True))
    slices = np.split(values, values.shape[axis], axis=axis)
    return reduce(lambda left, right: arithmetic.apply(reducer, left, right), slices)


def _sign(values: Array) -> Array:
    return BALLS.apply("le", BALLS.lift(0), values)


def _is_nonnegative(term: Term, value: Callable[[Term], Array]) -> Array:
    surely = _sign(value(term)) == YES
    if surely.all() or term.op in ("abs", "sqrt") or _is_variance(term) or _is_square(term):
        return np.asarray(True)
    if term.op in ("add", "mul", "min", "max"):
        left, right = (_is_nonnegative(arg, value) for arg in term.args)
        return np.asarray(surely | (left | right if term.op == "max" else left & right))
    return np.asarray(surely)


def _is_square(term: Term) -> bool:
    return term.op == "mul" and term.args[0] is term.args[1]


@lru_cache(maxsize=1024)
def _is_variance(term: Term) -> bool:
    """Or a positive multiple of one. At a sure outcome it is exactly 0, which no ball can show."""
    if term.op != "add":
        return False
    factors = [canonical.operands_of("mul", each)[0] for each in term.args]
    scale = max((abs(each.value) for each in factors if each.op == "const"), default=0)
    onward = (each.args[0] for each in canonical.walk(term) if each.op == "next")
    candidates = (canonical.substitute(form, {_ANY.term: each}) for each in onward for form in _VARIANCES)
    return bool(scale) and any(canonical.add(part * scale for part in each.args) is term for each in candidates)

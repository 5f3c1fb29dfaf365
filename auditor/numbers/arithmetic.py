"""Three arithmetics on numpy arrays: floats to search, balls to decide, and symbols to decide exact ties.

A comparison gives `YES`, `NO` or `UNKNOWN`. An undefined value, such as 1/0, compares as `UNKNOWN`.
"""

import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from fractions import Fraction
from types import ModuleType
from typing import Any, ClassVar, TypeAlias

import numpy as np
from flint import arb, ctx, fmpq
from numpy.typing import DTypeLike, NDArray

from auditor.deferring import Deferred
from auditor.numbers import balls, symbols
from auditor.numbers.balls import Ball
from auditor.numbers.symbols import Symbolic

sympy = Deferred("sympy")

Array: TypeAlias = NDArray[Any]
Operation: TypeAlias = Callable[..., Any]

# In this order, "and" is the minimum of two truth values, and "or" is their maximum.
NO, UNKNOWN, YES = np.int8(0), np.int8(1), np.int8(2)

PRECISION_BITS = 192
FINE_BITS = 8192
# A sum or product of many rationals becomes a ball once it has this many bits.
MOST_RUNNING_BITS = 2**15
LONGEST_SHOWN_FRACTION = 24
SHOWN_DIGITS = 15

_BITS = ContextVar("bits", default=PRECISION_BITS)


@contextmanager
def finer() -> Iterator[None]:
    """Within this, balls have many more digits."""
    token = _BITS.set(FINE_BITS)
    try:
        yield
    finally:
        _BITS.reset(token)


@contextmanager
def _exact_context() -> Iterator[None]:
    with ctx.workprec(_BITS.get()), np.errstate(all="ignore"):
        yield


def elementwise(function: Operation, dtype: DTypeLike = object) -> Callable[..., Array]:
    """A function of single numbers as one of arrays, which it broadcasts."""

    def on_arrays(*arrays: Array) -> Array:
        with np.errstate(all="ignore"):  # numpy would report what flint does with floats inside
            return np.asarray(np.frompyfunc(function, len(arrays), 1)(*arrays), dtype=dtype)

    return on_arrays


def _reducers(minimum: np.ufunc, maximum: np.ufunc) -> dict[str, np.ufunc]:
    return {"add": np.add, "mul": np.multiply, "min": minimum, "max": maximum}


class Arithmetic(ABC):
    """The operators of terms, on arrays of one kind of number. Compute only inside its `context`."""

    reducers: ClassVar[Mapping[str, np.ufunc]]
    """The sum, product, minimum and maximum as numpy ufuncs, which can reduce or accumulate along an axis."""

    def __init__(self, own_operations: Mapping[str, Operation]) -> None:
        self._operations: dict[str, Operation] = {
            "add": operator.add,
            "mul": operator.mul,
            "and": np.minimum,
            "or": np.maximum,
            "not": _negation,
            "lt": lambda left, right: _negation(self.apply("le", right, left)),
            "where": self._where,
            **own_operations,
        }

    @property
    @abstractmethod
    def undefined(self) -> Any:
        """What stands for a value that does not exist, or is not known."""

    @abstractmethod
    def lift(self, values: Any) -> Array:
        """An array of this arithmetic's numbers, from integers or fractions."""

    @abstractmethod
    def floats(self, values: Array) -> NDArray[np.float64]:
        """The nearest floats."""

    def context(self) -> AbstractContextManager[Any]:
        """Set the precision of the balls, and keep numpy from warning of undefined values."""
        return _exact_context()

    def apply(self, op: str, *args: Array) -> Array:
        result: Array = self._operations[op](*args)
        return result

    def settle(self, values: Array) -> Array:
        """Values as they should be stored before very many of them are added up."""
        return values

    def fold(self, op: str, values: Array, axis: int) -> Array:
        """Reduce along one axis, and keep it with length 1."""
        return np.asarray(self.reducers[op].reduce(values, axis=axis, keepdims=True))

    def runs(self, op: str, values: Array, starts: Array) -> Array:
        """Reduce the rows from each start up to the next. No run may be empty."""
        return self.reducers[op].reduceat(values, starts)

    def _where(self, truth: Array, then: Array, otherwise: Array) -> Array:
        chosen = np.where(truth == YES, then, otherwise)
        chosen[np.broadcast_to(truth == UNKNOWN, chosen.shape)] = self.undefined
        return chosen


class FloatArithmetic(Arithmetic):
    """Quick, but it rounds. It only nominates cases for the other two."""

    undefined = math.nan
    reducers = _reducers(np.minimum, np.maximum)

    def lift(self, values: Any) -> Array:
        return np.asarray(values, dtype=np.float64)

    def floats(self, values: Array) -> NDArray[np.float64]:
        return np.asarray(values, dtype=np.float64)

    def context(self) -> AbstractContextManager[Any]:
        return np.errstate(all="ignore")


class BallArithmetic(Arithmetic):
    """Rationals for as long as a value is one, and then Arb balls, which are sure to contain it."""

    undefined = balls.UNDEFINED
    reducers = _reducers(np.frompyfunc(balls.minimum, 2, 1), np.frompyfunc(balls.maximum, 2, 1))

    def lift(self, values: Any) -> Array:
        return elementwise(balls.lift)(np.asarray(values, dtype=object))

    def floats(self, values: Array) -> NDArray[np.float64]:
        with self.context():  # at the precision of a float, a rational would be cut off, not rounded
            return elementwise(balls.nearest_float, np.float64)(values)

    def settle(self, values: Array) -> Array:
        """As balls, since the denominator of a sum of rationals grows with every term."""
        return elementwise(arb)(values)

    def runs(self, op: str, values: Array, starts: Array) -> Array:
        """A rational that grows too long becomes a ball, since every further term would cost more than the last."""
        if op in ("min", "max"):
            return super().runs(op, values, starts)
        combine = self._operations[op]

        def step(so_far: Ball, value: Ball) -> Ball:
            is_long = isinstance(so_far, fmpq) and so_far.height_bits() > MOST_RUNNING_BITS
            return combine(arb(so_far) if is_long else so_far, value)

        return np.asarray(np.frompyfunc(step, 2, 1).reduceat(values, starts))


class SymbolArithmetic(Arithmetic):
    """Sympy numbers with their logarithms and roots kept. Slow, but it can tell that two values are equal."""

    reducers = _reducers(np.frompyfunc(symbols.minimum, 2, 1), np.frompyfunc(symbols.maximum, 2, 1))

    @property
    def undefined(self) -> Symbolic:
        return sympy.nan

    def lift(self, values: Any) -> Array:
        return elementwise(symbols.lift)(np.asarray(values, dtype=object))

    def floats(self, values: Array) -> NDArray[np.float64]:
        return BALLS.floats(elementwise(symbols.enclose)(values))


def _negation(truth: Array) -> Array:
    return np.asarray(YES - truth)


def _truth(holds: Array, fails: Array) -> Array:
    return np.where(holds, YES, np.where(fails, NO, UNKNOWN))


def _float_power(base: Array, exponent: Array) -> Array:
    is_undefined = np.isnan(base + exponent) | ((base == 0) & (exponent < 0))
    return np.where(is_undefined, math.nan, np.power(base, exponent))


def _ball_at_most(left: Ball, right: Ball) -> np.int8:
    if left <= right:
        return YES
    return NO if left > right else UNKNOWN


def _ball_equal(left: Ball, right: Ball) -> np.int8:
    if left == right:
        return YES
    return NO if left < right or left > right else UNKNOWN


def _by_sign(*accepted: int) -> Operation:
    """The comparison of symbols that holds if the difference of its sides has one of these signs."""

    def compare(left: Symbolic, right: Symbolic) -> np.int8:
        sign = symbols.sign(left - right)
        if sign is None:
            return UNKNOWN
        return YES if sign in accepted else NO

    return elementwise(compare, np.int8)


def _exact_operations(numbers: ModuleType) -> dict[str, Operation]:
    """The operators that `balls` and `symbols` both have, as functions of single numbers."""
    functions = {
        "inv": numbers.inverse,
        "sqrt": numbers.sqrt,
        "log": numbers.log,
        "exp": numbers.exp,
        "times_pi": numbers.times_pi,
        "pow": numbers.power,
        "floor": numbers.floor,
        "floor_log2": numbers.floor_log2,
        "min": numbers.minimum,
        "max": numbers.maximum,
    }
    return {op: elementwise(function) for op, function in functions.items()}


FLOAT_OPERATIONS: dict[str, Operation] = {
    "abs": np.abs,
    "inv": lambda values: np.where(values == 0, math.nan, 1 / values),
    "sqrt": np.sqrt,
    "log": lambda values: np.where(values > 0, np.log(values), math.nan),
    "exp": np.exp,
    "times_pi": lambda values: values * math.pi,
    "pow": _float_power,
    "floor": np.floor,
    "floor_log2": lambda values: np.where(values > 0, np.frexp(values)[1] - 1.0, math.nan),
    "min": np.minimum,
    "max": np.maximum,
    "le": lambda left, right: _truth(left <= right, left > right),
    "eq": lambda left, right: _truth(left == right, (left < right) | (left > right)),
}
BALL_OPERATIONS: dict[str, Operation] = _exact_operations(balls) | {
    "abs": np.abs,
    "le": elementwise(_ball_at_most, np.int8),
    "eq": elementwise(_ball_equal, np.int8),
}
SYMBOL_OPERATIONS = _exact_operations(symbols) | {
    "abs": elementwise(symbols.absolute),
    "le": _by_sign(-1, 0),
    "eq": _by_sign(0),
}

FLOATS = FloatArithmetic(FLOAT_OPERATIONS)
BALLS = BallArithmetic(BALL_OPERATIONS)
SYMBOLS = SymbolArithmetic(SYMBOL_OPERATIONS)


def show(value: Any) -> str:
    """An exact value for a reader: a fraction if it is short, and otherwise digits that are certain."""
    with BALLS.context():
        if not isinstance(value, fmpq | arb) and isinstance(value, sympy.Basic):
            value = symbols.enclose(value)
        if isinstance(value, fmpq) and len(str(value)) <= LONGEST_SHOWN_FRACTION:
            return str(value)
        if not balls.is_finite(value) and balls.has_a_sign(value):
            return "oo" if value > 0 else "-oo"
        return str(arb(value).str(SHOWN_DIGITS, radius=False))


def as_fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))

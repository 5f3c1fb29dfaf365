"""Three arithmetics on numpy arrays: floats to search, balls to decide, and symbols to decide exact ties.

A comparison gives `YES`, `NO` or `UNKNOWN`. An undefined value, such as 1/0, compares as `UNKNOWN`.
"""

import math
import operator
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from flint import arb, ctx, fmpq
from numpy.typing import NDArray

from auditor.deferring import Deferred

sympy = Deferred("sympy")

Array: TypeAlias = NDArray[Any]

NO, UNKNOWN, YES = np.int8(0), np.int8(1), np.int8(2)

PRECISION_BITS, FINE_BITS = 192, 8192
LARGEST_EXACT_POWER = 4096
MOST_EXACT_BITS, MOST_RUNNING_BITS = 2**17, 2**15
# sympy factors a number to take its root.
MOST_FACTORED_BITS = 1000
# It also works exp(x) out, with as many bits as x has before the point.
LARGEST_EXPONENT = 2**1000


_BITS = ContextVar("bits", default=PRECISION_BITS)


@contextmanager
def finer() -> Iterator[None]:
    """Within this, balls have many more digits."""
    token = _BITS.set(FINE_BITS)
    try:
        yield
    finally:
        _BITS.reset(token)


def _truth(yes: Array, no: Array) -> Array:
    return np.where(yes, YES, np.where(no, NO, UNKNOWN))


def _each(function: Callable[..., Any], *arrays: Array) -> Array:
    with np.errstate(all="ignore"):  # numpy would report what flint does with floats inside
        return np.asarray(np.frompyfunc(function, len(arrays), 1)(*arrays), dtype=object)


class Arithmetic:
    """Float arithmetic, and the operations that the exact ones share with it."""

    undefined: Any = math.nan

    def context(self) -> AbstractContextManager[Any]:
        return np.errstate(all="ignore")

    def lift(self, values: Any) -> Array:
        """An array of this arithmetic's numbers, from integers or fractions."""
        return np.asarray(values, dtype=np.float64)

    def floats(self, values: Array) -> NDArray[np.float64]:
        return np.asarray(values, dtype=np.float64)

    def settle(self, values: Array) -> Array:
        """Values as they should be stored before very many of them are added up."""
        return values

    def runs(self, op: str, values: Array, starts: Array) -> Array:
        """The sum ("add") or the product ("mul") of the rows from each start up to the next."""
        return np.asarray((np.add if op == "add" else np.multiply).reduceat(values, starts))

    def apply(self, op: str, *args: Array) -> Array:
        result: Array = getattr(self, f"_{op}")(*args)
        return result

    def _add(self, left: Array, right: Array) -> Any:
        return left + right

    def _mul(self, left: Array, right: Array) -> Any:
        return left * right

    def _abs(self, values: Array) -> Any:
        return np.abs(values)

    def _inv(self, values: Array) -> Any:
        return np.where(values == 0, math.nan, 1 / values)

    def _sqrt(self, values: Array) -> Any:
        return np.sqrt(values)

    def _log(self, values: Array) -> Any:
        return np.where(values > 0, np.log(values), math.nan)

    def _exp(self, values: Array) -> Any:
        return np.exp(values)

    def _times_pi(self, values: Array) -> Any:
        return values * math.pi

    def _pow(self, base: Array, exponent: Array) -> Any:
        undefined = np.isnan(base + exponent) | ((base == 0) & (exponent < 0))
        return np.where(undefined, math.nan, np.power(base, exponent))

    def _floor(self, values: Array) -> Any:
        return np.floor(values)

    def _floor_log2(self, values: Array) -> Any:
        return np.where(values > 0, np.frexp(values)[1] - 1.0, math.nan)

    def _min(self, left: Array, right: Array) -> Any:
        return np.minimum(left, right)

    def _max(self, left: Array, right: Array) -> Any:
        return np.maximum(left, right)

    def _le(self, left: Array, right: Array) -> Array:
        return _truth(left <= right, left > right)

    def _lt(self, left: Array, right: Array) -> Array:
        return self._not(self._le(right, left))

    def _eq(self, left: Array, right: Array) -> Array:
        return _truth(left == right, (left < right) | (left > right))

    def _and(self, left: Array, right: Array) -> Any:
        return np.minimum(left, right)

    def _or(self, left: Array, right: Array) -> Any:
        return np.maximum(left, right)

    def _not(self, truth: Array) -> Array:
        return np.asarray(YES - truth)

    def _where(self, truth: Array, then: Array, otherwise: Array) -> Array:
        chosen = np.where(truth == YES, then, otherwise)
        chosen[np.broadcast_to(truth == UNKNOWN, chosen.shape)] = self.undefined
        return chosen


class Balls(Arithmetic):
    """Rationals for as long as a value is one, and then Arb balls, which are sure to contain it."""

    undefined = arb("nan")

    def context(self) -> AbstractContextManager[Any]:
        manager: AbstractContextManager[Any] = ctx.workprec(_BITS.get())
        return manager

    def lift(self, values: Any) -> Array:
        def lift(value: Any) -> Any:
            if type(value) is int:  # the indices of a long sum, which are most of the work
                return fmpq(value)
            return arb(value) if isinstance(value, arb | float) else fmpq(value.numerator, value.denominator)

        return _each(lift, np.asarray(values, dtype=object))

    def floats(self, values: Array) -> NDArray[np.float64]:
        with self.context():  # at the precision of a float, a rational would be cut off, not rounded
            return _each(_nearest_float, values).astype(np.float64)

    def settle(self, values: Array) -> Array:
        # The denominator of a sum of rationals grows with every term.
        return _each(arb, values)

    def runs(self, op: str, values: Array, starts: Array) -> Array:
        """A rational that grows too long becomes a ball, since every further term would cost more than the last."""
        combine = operator.add if op == "add" else operator.mul

        def step(so_far: Any, value: Any) -> Any:
            is_long = isinstance(so_far, fmpq) and so_far.height_bits() > MOST_RUNNING_BITS
            return combine(arb(so_far) if is_long else so_far, value)

        return np.asarray(np.frompyfunc(step, 2, 1).reduceat(values, starts))

    def nonnegative_part(self, values: Array) -> Array:
        """For values that are known to be at least 0, though their balls may reach below it."""
        return _each(lambda x: x.nonnegative_part() if isinstance(x, arb) and x.is_finite() else x, values)

    def _inv(self, values: Array) -> Array:
        return _each(lambda value: 1 / value if value > 0 or value < 0 else self.undefined, values)

    def _sqrt(self, values: Array) -> Array:
        return _each(_ball_sqrt, values)

    def _log(self, values: Array) -> Array:
        return _each(lambda value: arb(value).log() if value > 0 else self.undefined, values)

    def _exp(self, values: Array) -> Array:
        return _each(lambda value: arb(value).exp(), values)

    def _times_pi(self, values: Array) -> Array:
        return _each(lambda value: arb.pi() * value, values)

    def _pow(self, base: Array, exponent: Array) -> Array:
        return _each(_ball_power, base, exponent)

    def _floor(self, values: Array) -> Array:
        return _each(_ball_floor, values)

    def _floor_log2(self, values: Array) -> Array:
        return _each(_ball_floor_log2, values)

    def _min(self, left: Array, right: Array) -> Array:
        return _each(lambda x, y: x if x <= y else y if y <= x else _ball_or_undefined(arb.min, x, y), left, right)

    def _max(self, left: Array, right: Array) -> Array:
        return _each(lambda x, y: x if x >= y else y if y >= x else _ball_or_undefined(arb.max, x, y), left, right)

    def _le(self, left: Array, right: Array) -> Array:
        return _each(lambda x, y: 2 if x <= y else 0 if x > y else 1, left, right).astype(np.int8)

    def _eq(self, left: Array, right: Array) -> Array:
        return _each(lambda x, y: 2 if x == y else 0 if x < y or x > y else 1, left, right).astype(np.int8)


def _nearest_float(value: Any) -> float:
    ball = arb(value)
    return float(ball) if ball.is_finite() or ball > 0 or ball < 0 else math.nan


def _ball_or_undefined(choose: Callable[[arb, arb], arb], left: Any, right: Any) -> arb:
    left, right = arb(left), arb(right)
    return choose(left, right) if left.is_finite() and right.is_finite() else Balls.undefined


def _ball_sqrt(value: Any) -> Any:
    if isinstance(value, fmpq) and value >= 0 and value.p.is_square() and value.q.is_square():
        return fmpq(value.p.isqrt(), value.q.isqrt())
    return arb(value).sqrt() if value >= 0 else Balls.undefined


def _ball_power(base: Any, exponent: Any) -> Any:
    if not (arb(base).is_finite() and arb(exponent).is_finite()):
        return Balls.undefined
    if isinstance(exponent, fmpq) and exponent.q == 1 and (exponent >= 0 or base > 0 or base < 0):
        is_small = isinstance(base, fmpq) and abs(exponent) * base.height_bits() <= MOST_EXACT_BITS
        return base ** int(exponent.p) if is_small else arb(base) ** int(exponent.p)
    if base == 0 and exponent > 0:
        return fmpq(0)
    return arb(base) ** arb(exponent) if base > 0 else Balls.undefined


def _ball_floor(value: Any) -> Any:
    floor = value.floor()
    if isinstance(floor, arb) and not abs(floor) < arb(2) ** MOST_EXACT_BITS:
        return floor  # flint ends the process rather than write out such an integer
    whole = floor.unique_fmpz() if isinstance(floor, arb) else floor
    return floor if whole is None else fmpq(whole)


def _ball_floor_log2(value: Any) -> Any:
    if isinstance(value, fmpq) and value >= 1:
        return fmpq(value.floor().bit_length() - 1)
    return _ball_floor(arb(value).log_base(2)) if value > 0 else Balls.undefined


class Symbols(Arithmetic):
    """Sympy numbers with their logarithms and roots kept. Slow, but it can tell that two values are equal."""

    @property
    def undefined(self) -> Any:
        return sympy.nan

    def context(self) -> AbstractContextManager[Any]:
        return BALLS.context()

    def lift(self, values: Any) -> Array:
        def lift(value: Any) -> Any:
            if isinstance(value, arb) or value in (math.inf, -math.inf):
                return self.undefined
            return (
                sympy.Rational(int(value.p), int(value.q))
                if isinstance(value, fmpq)
                else sympy.Rational(Fraction(value))
            )

        return _each(lift, np.asarray(values, dtype=object))

    def floats(self, values: Array) -> NDArray[np.float64]:
        return BALLS.floats(_each(_enclose, values))

    def _inv(self, values: Array) -> Array:
        return _each(lambda value: 1 / value if _sign(value) else self.undefined, values)

    def _sqrt(self, values: Array) -> Array:
        return self._pow(values, np.asarray(sympy.S.Half))

    def _log(self, values: Array) -> Array:
        def log(value: Any) -> Any:
            if _sign(value) != 1:
                return self.undefined
            if value.is_Rational and max(value.p, value.q) < 2**64:
                return sum((power * sympy.log(p) for p, power in sympy.factorrat(value).items()), sympy.S.Zero)
            return sympy.log(value)

        return _each(log, values)

    def _exp(self, values: Array) -> Array:
        return _each(lambda x: sympy.exp(x) if abs(_enclose(x)) < LARGEST_EXPONENT else self.undefined, values)

    def _times_pi(self, values: Array) -> Array:
        return _each(lambda value: sympy.pi * value, values)

    def _pow(self, base: Array, exponent: Array) -> Array:
        def power(x: Any, y: Any) -> Any:
            sign, is_small = _sign(x), y.is_Rational and abs(y) <= LARGEST_EXACT_POWER
            if not is_small or sign is None or (sign == 0 and y < 0) or (sign < 0 and not y.is_Integer):
                return self.undefined
            bits = max(((each.p * each.q).bit_length() for each in x.atoms(sympy.Rational)), default=0)
            is_dear = abs(y) * bits > MOST_EXACT_BITS or (
                y.q > 1 and bits * max(abs(y.p), y.q - 1) > MOST_FACTORED_BITS
            )
            return self.undefined if is_dear else x**y

        return _each(power, base, exponent)

    def _floor(self, values: Array) -> Array:
        return _each(lambda value: _whole(_ball_floor(_enclose(value))), values)

    def _floor_log2(self, values: Array) -> Array:
        return _each(lambda value: _whole(_ball_floor_log2(_enclose(value))), values)

    def _abs(self, values: Array) -> Array:
        return self._max(values, -values)

    def _min(self, left: Array, right: Array) -> Array:
        return self._where(self._le(left, right), left, right)

    def _max(self, left: Array, right: Array) -> Array:
        return self._where(self._le(left, right), right, left)

    def _le(self, left: Array, right: Array) -> Array:
        signs = _each(_sign, np.asarray(left - right))
        return _truth((signs == 0) | (signs == -1), signs == 1)

    def _eq(self, left: Array, right: Array) -> Array:
        signs = _each(_sign, np.asarray(left - right))
        return _truth(signs == 0, (signs == 1) | (signs == -1))


def _whole(value: Any) -> Any:
    return sympy.Integer(int(value.p)) if isinstance(value, fmpq) else sympy.nan


def _sign(value: Any) -> int | None:
    ball = _enclose(value)
    if ball > 0 or ball < 0:
        return 1 if ball > 0 else -1
    return 0 if ball == 0 or sympy.expand(value) == 0 else None


@lru_cache(maxsize=50_000)
def _enclose(value: Any) -> Any:
    """A rational or a ball that contains a sympy number."""
    if value.is_Rational:
        return fmpq(value.p, value.q)
    args = [_enclose(arg) for arg in value.args]
    if value.is_Add or value.is_Mul:
        return sum(args) if value.is_Add else math.prod(args)
    if value.is_Pow:
        return _ball_power(*args)
    if isinstance(value, sympy.log | sympy.exp):
        return arb(args[0]).log() if isinstance(value, sympy.log) else arb(args[0]).exp()
    return arb(1).exp() if value is sympy.E else arb.pi() if value is sympy.pi else Balls.undefined


def show(value: Any) -> str:
    """An exact value for a reader: a fraction if it is short, and otherwise digits that are certain."""
    with BALLS.context():
        if not isinstance(value, fmpq | arb) and isinstance(value, sympy.Basic):
            value = _enclose(value)
        if isinstance(value, fmpq) and len(str(value)) <= 24:
            return str(value)
        if not arb(value).is_finite() and (value > 0 or value < 0):
            return "oo" if value > 0 else "-oo"
        return str(arb(value).str(15, radius=False))


FLOATS, BALLS, SYMBOLS = Arithmetic(), Balls(), Symbols()


def as_fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))

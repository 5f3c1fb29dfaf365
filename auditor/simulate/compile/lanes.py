"""The lane type: runs side by side in one LLVM vector.

Sums, products, roots and logarithms use only correctly rounded operations, so a run gives the same bits on every CPU
that has a fused multiply-add. One without it rounds twice there, since emulating it would be far too slow.
"""

import math
import struct
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

from llvmlite import ir

Value: TypeAlias = Any

INDEX, DOUBLE = ir.IntType(64), ir.DoubleType()

_EXPONENT = 0x7FF << 52
_LOG_TERMS = 11  # the next term of the series is below 1e-18


def gathered(builder: ir.IRBuilder, numbers: Sequence[Value]) -> Value:
    """The vector with these numbers in its lanes."""
    vector = ir.Constant(ir.VectorType(numbers[0].type, len(numbers)), ir.Undefined)
    for lane, number in enumerate(numbers):
        vector = builder.insert_element(vector, number, INDEX(lane))
    return vector


def _word(number: float) -> int:
    """The bits of a float."""
    return int(struct.unpack("q", struct.pack("d", number))[0])


class Lanes:
    """The pointwise operations of terms, written at a builder's position."""

    def __init__(self, builder: ir.IRBuilder, width: int) -> None:
        self.builder, self.width, self.vector = builder, width, ir.VectorType(DOUBLE, width)

    def constant(self, number: float) -> Value:
        return ir.Constant(self.vector, [float(number)] * self.width)

    def _words(self, word: int) -> Value:
        return ir.Constant(ir.VectorType(INDEX, self.width), [word] * self.width)

    def apply(self, op: str, *args: Value) -> Value:
        b = self.builder
        operations: dict[str, Callable[..., Value]] = {
            "add": b.fadd,
            "mul": b.fmul,
            "inv": self._inv,
            "sqrt": self._sqrt,
            "log": self._log,
            "exp": partial(self._intrinsic, "exp"),
            "pow": partial(self._intrinsic, "pow"),
            "times_pi": self._times_pi,
            "abs": partial(self._intrinsic, "fabs"),
            "floor": partial(self._intrinsic, "floor"),
            "floor_log2": self._floor_log2,
            "min": self._min,
            "max": self._max,
            "where": b.select,
            "lt": partial(b.fcmp_ordered, "<"),
            "le": partial(b.fcmp_ordered, "<="),
            "eq": partial(b.fcmp_ordered, "=="),
            "and": b.and_,
            "or": b.or_,
            "not": b.not_,
        }
        return operations[op](*args)

    def _times_pi(self, value: Value) -> Value:
        return self.builder.fmul(value, self.constant(math.pi))

    def multiply_add(self, left: Value, right: Value, total: Value) -> Value:
        return self._intrinsic("fmuladd", left, right, total)

    def broadcast(self, number: Value) -> Value:
        first = self.builder.insert_element(ir.Constant(self.vector, ir.Undefined), number, ir.IntType(32)(0))
        return self.builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(ir.IntType(32), self.width), None))

    def power_of_two_below(self, value: Value) -> Value:
        return self.builder.bitcast(self.builder.and_(self._as_bits(value), self._words(_EXPONENT)), self.vector)

    def _intrinsic(self, name: str, *args: Value) -> Value:
        module, full_name = self.builder.module, f"llvm.{name}.v{self.width}f64"
        if full_name not in module.globals:
            ir.Function(module, ir.FunctionType(self.vector, [self.vector] * len(args)), full_name)
        return self.builder.call(module.globals[full_name], args)

    def _as_bits(self, value: Value) -> Value:
        return self.builder.bitcast(value, ir.VectorType(INDEX, self.width))

    def _min(self, left: Value, right: Value) -> Value:
        return self.builder.select(self.apply("lt", right, left), right, left)

    def _max(self, left: Value, right: Value) -> Value:
        return self.builder.select(self.apply("lt", left, right), right, left)

    def _inv(self, value: Value) -> Value:
        return self.builder.fdiv(self.constant(1), value)

    def _sqrt(self, value: Value) -> Value:
        # A variance that is exactly 0 often comes out slightly negative.
        return self._intrinsic("sqrt", self._max(value, self.constant(0)))

    def _floor_log2(self, value: Value) -> Value:
        # The exponent is put in the mantissa of 2^52, because AVX2 cannot convert 64-bit integers.
        b = self.builder
        biased = b.or_(b.lshr(self._as_bits(value), self._words(52)), self._words(_word(2.0**52)))
        return b.fsub(b.bitcast(biased, self.vector), self.constant(2.0**52 + 1023))

    def _log(self, value: Value) -> Value:
        """With value = m * 2^n and m near 1: n log 2 + 2 artanh((m - 1) / (m + 1))."""
        b = self.builder
        scaled = b.fmul(value, self.constant(math.sqrt(2)))
        unit = self.power_of_two_below(scaled)
        ratio = b.fdiv(b.fsub(value, unit), b.fadd(value, unit))
        power, parts = b.fmul(ratio, ratio), [self.constant(2 / (2 * k + 1)) for k in range(_LOG_TERMS + 1)]
        while len(parts) > 1:  # Estrin's scheme, which has a shorter chain than Horner's
            paired = [self.multiply_add(high, power, low) for low, high in zip(parts[::2], parts[1::2], strict=False)]
            parts, power = paired + parts[2 * len(paired) :], b.fmul(power, power)
        result = self.multiply_add(ratio, parts[0], b.fmul(self._floor_log2(scaled), self.constant(math.log(2))))
        return b.select(self.apply("lt", self.constant(0), value), result, self.constant(math.nan))

"""What the kernel needs and numba's Python cannot say."""

from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic

from auditor.simulate.compile.lanes import gathered
from auditor.simulate.compile.shape import LANES
from auditor.theory.streams import DRAW_BITS, MULTIPLIERS, SHIFTS

_ROW = ir.VectorType(ir.IntType(64), LANES)


def _row_of(word: int) -> Any:
    return ir.Constant(_ROW, [word] * LANES)


def _call(context: Any, routine: Any, argument: Any) -> Any:
    """Call the compiled routine at an address."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [args[1].type])
        builder.call(builder.inttoptr(args[0], kind.as_pointer()), [args[1]])

    return numba.void(routine, argument), generate


def _draw_row(context: Any, counters: Any, draws: Any, row: Any, stride: Any) -> Any:
    """`streams.mix` on a whole row of counters, which then move on. On its own, numba takes half a row at a time."""

    def generate(context: Any, b: Any, signature: Any, args: Any) -> None:
        counter_at, draw_at = (b.gep(b.inttoptr(table, _ROW.as_pointer()), [args[2]]) for table in args[:2])
        bits = b.load(counter_at, align=8)
        b.store(b.add(bits, gathered(b, [args[3]] * LANES)), counter_at, align=8)
        for shift, multiplier in zip(SHIFTS, (*map(int, MULTIPLIERS), 1), strict=True):
            bits = b.mul(b.xor(bits, b.lshr(bits, _row_of(int(shift)))), _row_of(multiplier))
        b.store(b.lshr(bits, _row_of(64 - DRAW_BITS)), draw_at, align=8)

    return numba.void(counters, draws, row, stride), generate


call, draw_row = intrinsic(_call), intrinsic(_draw_row)

"""The most multiply-adds that one core does in a second: independent chains of them, all in registers."""

import ctypes

from llvmlite import binding as llvm

from auditor.simulate.compile.target import REGISTER_LANES, target_machine
from benchmarks.timing import rate

CHAINS, VECTOR = 12, f"<{REGISTER_LANES} x double>"


def fma_peak():
    chains, half = range(CHAINS), f"{VECTOR} splat (double 0.5)"
    lines = [
        f"declare {VECTOR} @llvm.fmuladd.v{REGISTER_LANES}f64({VECTOR}, {VECTOR}, {VECTOR})",
        "define void @spin(i64 %count, ptr %out) {\nentry:",
        *(f"%first{n} = load volatile {VECTOR}, ptr %out, align 8" for n in chains),
        "br label %loop\nloop:\n%left = phi i64 [%count, %entry], [%less, %loop]",
        *(f"%old{n} = phi {VECTOR} [%first{n}, %entry], [%new{n}, %loop]" for n in chains),
        *(
            f"%new{n} = call {VECTOR} @llvm.fmuladd.v{REGISTER_LANES}f64({VECTOR} %old{n}, {half}, {half})"
            for n in chains
        ),
        "%less = sub i64 %left, 1\n%over = icmp eq i64 %less, 0\nbr i1 %over, label %done, label %loop\ndone:",
        *(f"store volatile {VECTOR} %new{n}, ptr %out, align 8" for n in chains),
        "ret void\n}",
    ]
    machine = target_machine()
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly("\n".join(lines)), machine)
    spin = ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.c_void_p)(engine.get_function_address("spin"))
    return REGISTER_LANES * CHAINS * rate(lambda count: spin(count, (ctypes.c_double * 8)()))

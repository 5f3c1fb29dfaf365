"""The CPU to compile for: this one, unless NUMBA_CPU_NAME and NUMBA_CPU_FEATURES name another, as for the kernel."""

from typing import Any

from llvmlite import binding as llvm
from numba import config

from auditor.simulate.compile.shape import LANES, Shape

_NAME, _NAMED_FEATURES = vars(config)["CPU_NAME"], vars(config)["CPU_FEATURES"]
_FEATURES = llvm.get_host_cpu_features().flatten() if _NAMED_FEATURES is None else _NAMED_FEATURES

REGISTER_LANES = LANES if "+avx512f" in _FEATURES else LANES // 2
CACHE_LINES = 512  # of a first-level cache, each of which holds one cell of a table


def width_for(shape: Shape) -> int:
    """How many lanes a routine takes at a time.

    With two registers to a value, AVX2 spills most of an unrolled step. But each half of the lanes reads every cache
    line again, so halves pay only while a step's tables stay in the first-level cache.
    """
    if shape.rows is None:
        return LANES
    cells = len(shape.chances) + len(shape.rows) + 4 * len(shape.rows) // shape.n_actions
    return REGISTER_LANES if cells <= CACHE_LINES else LANES


def target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        cpu=llvm.get_host_cpu_name() if _NAME is None else _NAME, features=_FEATURES, opt=2, jit=True
    )

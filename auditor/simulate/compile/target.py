"""The CPU to compile for: this one, unless NUMBA_CPU_NAME and NUMBA_CPU_FEATURES name another, as for the kernel."""

from typing import Any

from llvmlite import binding as llvm
from numba import config

from auditor.simulate.compile.shape import LANES

_NAME, _NAMED_FEATURES = vars(config)["CPU_NAME"], vars(config)["CPU_FEATURES"]
_FEATURES = llvm.get_host_cpu_features().flatten() if _NAMED_FEATURES is None else _NAMED_FEATURES

# How many lanes a routine takes at a time. With two registers to a value, AVX2 would spill most of them.
IS_WIDE = "+avx512f" in _FEATURES
WIDTH = LANES if IS_WIDE else LANES // 2


def target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        cpu=llvm.get_host_cpu_name() if _NAME is None else _NAME, features=_FEATURES, opt=2, jit=True
    )

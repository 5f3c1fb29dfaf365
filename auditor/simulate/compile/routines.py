"""Compiling routines to machine code, in memory."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from llvmlite import binding as llvm

from auditor.simulate.compile.emitter import emit
from auditor.simulate.compile.phase import Phase
from auditor.simulate.compile.shape import Shape
from auditor.simulate.compile.target import target_machine
from auditor.terms.canonical import Term

_NAME = "routine"


@dataclass(frozen=True)
class Routine:
    """A compiled function of the addresses of a layout's arrays and then of ``tables``."""

    address: int
    tables: tuple[Term, ...]
    engine: Any  # owns the machine code


@lru_cache(maxsize=256)
def compile_routine(phases: tuple[Phase, ...], shape: Shape) -> Routine:
    """The machine code that runs these phases in turn."""
    code, tables = emit(phases, shape, _NAME)
    machine = target_machine()
    module = llvm.parse_assembly(code)
    module.triple = machine.triple
    passes = llvm.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_instruction_combine_pass()
    passes.add_simplify_cfg_pass()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    engine = llvm.create_mcjit_compiler(module, machine)
    engine.finalize_object()
    return Routine(engine.get_function_address(_NAME), tuple(tables), engine)

"""The oracle of the rule `arithmetic`: z3 decides whether some statements can all hold."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import z3

from auditor.logic import smt_text
from auditor.logic.formulas import Formula
from auditor.logic.z3_calls import ask

# z3 counts its own steps, so these two limits give the same answers on any machine.
LINEAR_STEPS = 20_000_000
PRODUCT_STEPS = 3_000_000
MOST_SECONDS = 20


def is_impossible(statements: Sequence[Formula], multiplying: bool) -> bool:
    """Whether z3 shows that the statements cannot all hold. False means only that it did not show that."""
    solver, assertions = question(statements, multiplying)
    solver.add(assertions)
    return is_unsatisfiable(solver, multiplying)


def is_unsatisfiable(solver: z3.Solver, multiplying: bool, *assumptions: Any) -> bool:
    """Whether z3 answers "unsat" within its limits."""
    steps = PRODUCT_STEPS if multiplying else LINEAR_STEPS
    answer = ask(solver, steps, MOST_SECONDS, *assumptions)
    return answer is not None and answer == z3.unsat


def question(statements: Sequence[Formula], multiplying: bool) -> tuple[z3.Solver, z3.AstVector]:
    """A solver that knows nothing yet, and the statements as assertions for it."""
    script = smt_text.script(statements, multiplying)
    if multiplying:
        # In a shared context, earlier questions would change the search. That matters only where z3 can give up.
        context = z3.Context()
        solver = multiplying_solver(context)
    else:
        context = _shared_context()
        solver = z3.SimpleSolver(context)
    return solver, z3.parse_smt2_string(script, ctx=context)


def multiplying_solver(context: z3.Context) -> z3.Solver:
    return z3.Then("simplify", "solve-eqs", "qfnra-nlsat", ctx=context).solver()


@cache
def _shared_context() -> z3.Context:
    return z3.Context()

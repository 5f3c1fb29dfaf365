"""Questions to z3 during a search. No answer is trusted: the rule `arithmetic` asks again."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, Literal

import z3

from auditor.logic import smt_oracle, smt_text
from auditor.logic.formulas import Formula
from auditor.logic.z3_calls import ask
from auditor.tactics.base.budget import Budget
from auditor.tactics.base.known import Known

LINEAR_STEPS = 500_000
STEPS_IN_A_UNIT = 1000
# z3 does not count its work on algebraic numbers, so a question also ends after this many times the expected time.
PATIENCE = 10
DIGITS = 15

Model = dict[Formula, Fraction]


def linear_reasons(goal: Formula, facts: Sequence[Known], budget: Budget) -> list[Known] | None:
    """Some of the facts from which linear arithmetic gives the goal, or None if it does not."""
    budget.charge(1 + len(facts) / 20)
    by_assertion = {_assertion(fact.statement).get_id(): fact for fact in facts}
    assertions = [_assertion(fact.statement) for fact in by_assertion.values()]
    solver = z3.SimpleSolver(_context())
    solver.add(_assertion(~goal))
    if ask(solver, LINEAR_STEPS, smt_oracle.MOST_SECONDS, *assertions) != z3.unsat:
        return None
    core = {assertion.get_id() for assertion in solver.unsat_core()}
    return [fact for key, fact in by_assertion.items() if key in core]


def nonlinear_model(
    goal: Formula, facts: Sequence[Known], unknowns: Iterable[Formula], budget: Budget, most_work: float
) -> Model | Literal["follows", "unknown"]:
    """Values of the unknowns at which the facts hold and the goal fails, with integers taken for reals."""
    budget.charge(3 + len(facts) / 5)
    solver, assertions = smt_oracle.question([~goal, *(fact.statement for fact in facts)], multiplying=True)
    solver.add(assertions)
    answer = ask(solver, round(most_work * STEPS_IN_A_UNIT), 1 + most_work * PATIENCE / 1000)
    if answer is None or answer == z3.unknown:
        budget.spent += most_work
        return "unknown"
    budget.spent += _steps_of(solver) / STEPS_IN_A_UNIT
    if answer == z3.unsat:
        return "follows"
    model = solver.model()
    values = {declaration.name(): model[declaration] for declaration in model}
    return {unknown: _rational(values.get(smt_text.name_in_a_model(unknown))) for unknown in unknowns}


def _steps_of(solver: z3.Solver) -> int:
    return int(dict(iter(solver.statistics())).get("rlimit count", 0))


def _rational(value: Any) -> Fraction:
    """A number of z3's. One that it left free is taken for 0."""
    if z3.is_algebraic_value(value):
        value = value.approx(DIGITS)
    return Fraction(value.as_fraction()) if z3.is_rational_value(value) else Fraction(0)


@lru_cache(1 << 14)
def _assertion(statement: Formula) -> Any:
    return z3.parse_smt2_string(smt_text.script([statement], multiplying=False), ctx=_context())[0]


@cache
def _context() -> z3.Context:
    return z3.Context()

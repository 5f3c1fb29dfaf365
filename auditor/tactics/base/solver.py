"""Questions to z3 during a search. No answer is trusted: the rule `arithmetic` asks again."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache, cached_property, lru_cache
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
LARGEST_WEIGHT = 20

Model = dict[Formula, Fraction]


class Solver:
    """Asks the questions of one proof, and charges them to its budget.

    Its nonlinear questions have a context of z3's to themselves, since those of other proofs would change the search.
    """

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self._assertions: dict[Formula, Any] = {}
        self._steps = 0

    @cached_property
    def _context(self) -> z3.Context:
        return z3.Context()

    def _assertion(self, statement: Formula) -> Any:
        if statement not in self._assertions:
            script = smt_text.script([statement], multiplying=True)
            self._assertions[statement] = z3.parse_smt2_string(script, ctx=self._context)[0]
        return self._assertions[statement]

    def linear_reasons(self, goal: Formula, facts: Sequence[Known]) -> list[Known] | None:
        """Some of the facts from which linear arithmetic gives the goal, or None if it does not."""
        self.budget.charge(1 + len(facts) / 20)
        by_assertion = {linear_assertion(fact.statement).get_id(): fact for fact in facts}
        assertions = [linear_assertion(fact.statement) for fact in by_assertion.values()]
        solver = z3.SimpleSolver(shared_context())
        solver.add(linear_assertion(~goal))
        if ask(solver, LINEAR_STEPS, smt_oracle.MOST_SECONDS, *assertions) != z3.unsat:
            return None
        core = {assertion.get_id() for assertion in solver.unsat_core()}
        return [fact for key, fact in by_assertion.items() if key in core]

    def nonlinear_model(
        self, goal: Formula, facts: Sequence[Known], unknowns: Iterable[Formula], most_work: float
    ) -> Model | Literal["follows", "unknown"]:
        """Values of the unknowns at which the facts hold and the goal fails, with integers taken for reals."""
        self.budget.charge(3 + len(facts) / 5)
        solver = smt_oracle.multiplying_solver(self._context)
        solver.add([self._assertion(statement) for statement in (~goal, *(fact.statement for fact in facts))])
        answer = ask(solver, round(most_work * STEPS_IN_A_UNIT), 1 + most_work * PATIENCE / 1000)
        steps = _steps_of(solver) - self._steps  # z3 counts them for the whole context
        self._steps += steps
        if answer is None or answer == z3.unknown:
            self.budget.spent += most_work
            return "unknown"
        self.budget.spent += steps / STEPS_IN_A_UNIT
        if answer == z3.unsat:
            return "follows"
        model = solver.model()
        values = {declaration.name(): model[declaration] for declaration in model}
        return {unknown: _rational(values.get(smt_text.name_in_a_model(unknown))) for unknown in unknowns}

    def cheapest_mix(
        self, vectors: Sequence[Mapping[Formula, Fraction]], costs: Sequence[float], wanted: Mapping[Formula, Fraction]
    ) -> list[Fraction] | None:
        """The weights >= 0 of least cost with which the vectors add up to the wanted one, if there are any."""
        self.budget.charge(3 + len(vectors) / 5)
        if any(all(vector.get(axis, 0) * wanted[axis] <= 0 for vector in vectors) for axis in wanted):
            return None

        def number(value: Fraction) -> str:
            return f"(/ {value.numerator} {value.denominator})" if value >= 0 else f"(- {number(-value)})"

        def mix(entries: Iterable[Fraction]) -> str:
            return f"(+ 0 {' '.join(f'(* {number(entry)} w{place})' for place, entry in enumerate(entries) if entry)})"

        lines = [
            f"(declare-const w{place} Real) (assert (<= 0 w{place} {LARGEST_WEIGHT}))" for place in range(len(vectors))
        ]
        for axis in dict.fromkeys(axis for vector in (wanted, *vectors) for axis in vector):
            entries = (vector.get(axis, Fraction(0)) for vector in vectors)
            lines.append(f"(assert (= {mix(entries)} {number(wanted.get(axis, Fraction(0)))}))")
        # Each bound costs a little, so that of two equal mixes the shorter wins.
        lines.append(f"(minimize (+ 0.0 {mix(Fraction(round(cost * 10**6) + 2) for cost in costs)}))")
        optimiser = z3.Optimize(ctx=_context_of_mixes())
        optimiser.from_string("\n".join(lines))
        if optimiser.check() != z3.sat:
            return None
        model = optimiser.model()
        return [_rational(model[z3.Real(f"w{place}", _context_of_mixes())]) for place in range(len(vectors))]


def _steps_of(solver: z3.Solver) -> int:
    return int(dict(iter(solver.statistics())).get("rlimit count", 0))


def _rational(value: Any) -> Fraction:
    """A number of z3's. One that it left free is taken for 0."""
    if z3.is_algebraic_value(value):
        value = value.approx(DIGITS)
    return Fraction(value.as_fraction()) if z3.is_rational_value(value) else Fraction(0)


@lru_cache(1 << 14)
def linear_assertion(statement: Formula) -> Any:
    """A statement for z3 in the shared context, with each product as an unknown."""
    return z3.parse_smt2_string(smt_text.script([statement], multiplying=False), ctx=shared_context())[0]


@cache
def shared_context() -> z3.Context:
    """The context of all linear questions.

    z3 would copy every definition that it has ever been given into each model, which after some proofs takes seconds.
    """
    z3.set_param("model.user_functions", False)
    return z3.Context()


@cache
def _context_of_mixes() -> z3.Context:
    """z3 takes longer to optimise the more terms its context has, and that of the linear questions has very many."""
    return z3.Context()

"""Many questions of linear arithmetic about the same facts."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import z3

from auditor.logic import smt_oracle
from auditor.logic.formulas import TRUE, Formula
from auditor.logic.z3_calls import ask
from auditor.tactics import laws
from auditor.tactics.base.known import Known, follows
from auditor.tactics.base.solver import LINEAR_STEPS, linear_assertion, shared_context

MOST_WRONG_GUESSES = 30


class Linear:
    """Some facts, with the laws of the products and functions that they and the questions mention."""

    def __init__(self, facts: Iterable[Known] = ()) -> None:
        self._facts: dict[Formula, Known] = {}
        self._answers: dict[Formula, bool] = {}
        self._wrong_guesses = 0
        self._solver = z3.SimpleSolver(shared_context())
        self.tell(facts)

    def tell(self, facts: Iterable[Known]) -> bool:
        """Add some facts. Returns whether any was new."""
        count = len(self._facts)
        for fact in facts:
            if fact.statement not in self._facts:
                self._add([fact, *laws.within(fact.statement)])
        if len(self._facts) > count:
            self._answers = {goal: True for goal, holds in self._answers.items() if holds}
        return len(self._facts) > count

    def shows(self, goal: Formula) -> bool:
        if goal not in self._answers:
            self._answers[goal] = goal is TRUE or goal in self._facts or self._check(goal) == z3.unsat
        return self._answers[goal]

    def those_shown(self, goals: Iterable[Formula]) -> Iterator[Formula]:
        """Those of some guesses that it `shows`. After many wrong ones, it has only the answers that it knows.

        A case that breaks one mostly breaks many, so z3 is asked only of the others.
        """
        cases: list[Callable[[Formula], bool]] = []
        for goal in goals:
            is_open = goal not in self._answers and all(is_true(goal) for is_true in reversed(cases))
            if is_open and self._wrong_guesses < MOST_WRONG_GUESSES:
                cases += filter(None, [self.counterexample(goal)])
                self._wrong_guesses += not self._answers[goal]
            if self._answers.get(goal):
                yield goal

    def counterexample(self, goal: Formula) -> Callable[[Formula], bool] | None:
        """What is true in some case that meets the facts and breaks the goal, if z3 finds one."""
        answer = self._check(goal)
        self._answers[goal] = answer == z3.unsat
        if answer != z3.sat:
            return None
        model = self._solver.model()
        return lambda statement: bool(z3.is_true(model.eval(linear_assertion(statement), model_completion=True)))

    def known(self, goal: Formula) -> Known:
        """A goal that it `shows`. The facts that this needs are picked out only if it is derived."""
        return Known(goal, lambda: follows(goal, *self._needed(goal)).sequent)

    def _needed(self, goal: Formula) -> list[Known]:
        if goal in self._facts:
            return [self._facts[goal]]
        by_assertion = {linear_assertion(statement).get_id(): fact for statement, fact in self._facts.items()}
        solver = z3.SimpleSolver(shared_context())
        solver.set("core.minimize", True)
        solver.add(linear_assertion(~goal))
        if self._asked(solver, *map(linear_assertion, self._facts)) != z3.unsat:
            return list(self._facts.values())
        core = {assertion.get_id() for assertion in solver.unsat_core()}
        return [fact for key, fact in by_assertion.items() if key in core]

    def _add(self, facts: Iterable[Known]) -> None:
        for fact in facts:
            if fact.statement not in self._facts:
                self._facts[fact.statement] = fact
                # This is `Solver.add` without its checks of sorts, which take longer than z3 does.
                z3.Z3_solver_assert(self._solver.ctx.ref(), self._solver.solver, linear_assertion(fact.statement).ast)

    def _check(self, goal: Formula) -> Any:
        self._add(laws.within(goal))
        return self._asked(self._solver, linear_assertion(~goal))

    @staticmethod
    def _asked(solver: z3.Solver, *assumptions: Any) -> Any:
        return ask(solver, LINEAR_STEPS, smt_oracle.MOST_SECONDS, *assumptions)

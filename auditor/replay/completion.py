"""Completing a point with the values that it cannot list, because they are irrational or undefined."""

from functools import cached_property
from typing import Any

from auditor.numbers.arithmetic import BALLS, Arithmetic
from auditor.replay.points import Point
from auditor.replay.recursions import ValueTables, families_in, worked_out
from auditor.replay.roots import Definition, enclosed
from auditor.replay.witness import PointCase
from auditor.theory.conditions import Condition
from auditor.theory.problem import Problem


class Completion:
    """The values of all that a problem reads at one point. Each is worked out once, when it is first needed."""

    def __init__(self, problem: Problem, case: PointCase, arithmetic: Arithmetic = BALLS) -> None:
        self.problem, self.case, self.arithmetic = problem, case, arithmetic
        self._listed = {**case.values, **problem.constants}

    @cached_property
    def roots(self) -> dict[Definition, Any]:
        """The irrational numbers that the case lists to a few digits, each in a ball. Only balls can hold them."""
        return enclosed(self.problem, self._listed) if self.arithmetic is BALLS else {}

    @cached_property
    def tables(self) -> ValueTables:
        """The tables of an MDP's values that the case leaves out."""
        return worked_out(self.problem, self._with_roots())

    @property
    def adds_values(self) -> bool:
        return bool(self.roots or self.tables)

    def evaluator(self) -> Point:
        values = self._with_roots()
        for table in self.tables.values():
            values |= table
        return Point(self.arithmetic, values)

    def premises_to_check(self) -> list[Condition]:
        """All the premises but the equations that hold because the roots and the tables are their solutions."""
        solved = [root.premise for root in self.roots]
        if any(not families_in(root.residual).isdisjoint(self.tables) for root in self.roots):
            solved = []  # the roots were found without the tables that their equations read

        def is_solved(premise: Condition) -> bool:
            return premise in solved or (premise.is_a_definition and premise.left.value in self.tables)

        return [*(premise for premise in self.problem.assumptions if not is_solved(premise)), *self.problem.understood]

    def _with_roots(self) -> dict[str, Any]:
        return self._listed | {root.name: ball for root, ball in self.roots.items()}

"""Theorems. `proved` means that `by_rules` has made one, and nothing else can."""

from dataclasses import InitVar, dataclass
from typing import final

from auditor.logic.goals import IS_PLAYED, goal_of
from auditor.logic.sequents import NotDerived, Sequent
from auditor.theory.problem import Problem

_KEY = object()


@final
@dataclass(frozen=True, eq=False)
class Theorem:
    """The statement is defined and true on its whole domain, if the ``oracles`` are sound."""

    key: InitVar[object]
    statement: Problem
    oracles: tuple[str, ...]
    axioms: tuple[str, ...] = ()

    def __post_init__(self, key: object) -> None:
        if key is not _KEY:
            raise TypeError("a Theorem comes only from by_rules")


def by_rules(problem: Problem, conclusion: Sequent, defined: Sequent) -> Theorem:
    """The theorem that two sequents establish: that the problem holds, and that it is defined.

    Raises `NotDerived` unless they conclude the formulas of its goal, and rest on the goal's hypotheses alone.
    """
    if problem.unstated:
        raise NotDerived(problem.unstated)
    goal = goal_of(problem)
    if conclusion.conclusion is not goal.conclusion:
        raise NotDerived("the proof is of another statement")
    if defined.conclusion is not goal.defined:
        raise NotDerived("the proof shows that another statement is defined")
    if not conclusion.hypotheses <= {*goal.hypotheses, *goal.of_the_run}:
        raise NotDerived("the proof assumes something that the claim does not")
    if not defined.hypotheses <= {*goal.hypotheses, IS_PLAYED}:
        raise NotDerived("the proof that the claim is defined assumes something that is not known before the run")
    oracles, axioms = conclusion.oracles | defined.oracles, conclusion.axioms | defined.axioms
    return Theorem(_KEY, problem, tuple(sorted(oracles)), tuple(sorted(axioms)))

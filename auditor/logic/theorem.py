"""Theorems. `proved` means that one of the three functions of this module has made one, and nothing else can."""

from dataclasses import InitVar, dataclass
from typing import final

from auditor.logic.goals import IS_PLAYED, goal_of
from auditor.logic.sequents import NotDerived, Sequent
from auditor.oracles import arb_oracle, z3_oracle
from auditor.oracles.facts import NoProof
from auditor.theory.problem import Problem

_KEY = object()

_AXIOMS_OF_ORACLES = {
    "exp": ("exp",),
    "log": ("exp", "log"),
    "pow": ("exp", "log"),
    "sqrt": ("roots",),
    "floor": ("floor",),
    "floor_log2": ("exp", "log", "floor"),
}
"""For each operator, the axioms that state what the oracles take as known of it. Arb computes, and needs none."""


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
            raise TypeError("a Theorem comes only from by_rules, by_z3 or by_arb")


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


def by_z3(problem: Problem, effort: int = 1) -> Theorem:
    """The theorem that z3 decides. ``effort`` multiplies the steps that it may take. Raises `NoProof`."""
    if not problem.space.has_only_numbers:
        raise NoProof
    z3_oracle.decide(problem, effort)
    return Theorem(_KEY, problem, ("z3",), _axioms_of_oracles(problem))


def by_arb(problem: Problem, boxes: int) -> Theorem:
    """The theorem that Arb shows by covering the domain with at most so many boxes. Raises `NoProof`."""
    if not problem.space.has_only_numbers:
        raise NoProof
    arb_oracle.decide(problem, boxes)
    return Theorem(_KEY, problem, ("Arb",))


def _axioms_of_oracles(problem: Problem) -> tuple[str, ...]:
    return tuple(sorted({axiom for term in problem.subterms for axiom in _AXIOMS_OF_ORACLES.get(term.op, ())}))

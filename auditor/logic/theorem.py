"""Theorems. Only the functions of this module make one, and `proved` means that one of them has."""

from collections.abc import Sequence
from dataclasses import InitVar, dataclass
from typing import final

from auditor.logic.goals import IS_PLAYED, goal_of
from auditor.logic.sequents import NotDerived, Sequent
from auditor.oracles import arb_oracle, z3_oracle
from auditor.oracles.certificate import CheckedCase, Derivation, verify
from auditor.oracles.facts import NoProof
from auditor.theory.kinds import POINTS
from auditor.theory.problem import Problem

_KEY = object()

# What the translations take as known about each function. Arb needs none of it, since it computes them.
_AXIOMS = {"exp": ("exp",), "log": ("exp", "log"), "pow": ("exp", "log"), "sqrt": ("roots",), "floor": ("floor",)}
_AXIOMS["floor_log2"] = (*_AXIOMS["log"], "floor")


@final
@dataclass(frozen=True, eq=False)
class Theorem:
    """The statement is defined and true on its whole domain, if the ``oracles`` are sound.

    ``cases`` are the sums that the checker added up, where there was a certificate.
    """

    key: InitVar[object]
    statement: Problem
    oracles: tuple[str, ...]
    axioms: tuple[str, ...] = ()
    cases: Sequence[CheckedCase] = ()

    def __post_init__(self, key: object) -> None:
        if key is not _KEY:
            raise TypeError("a Theorem comes only from by_rules, by_certificate, by_z3 or by_arb")


def by_certificate(problem: Problem, derivation: Derivation) -> Theorem:
    """Raises `Invalid` at the first obligation that the derivation does not meet."""
    oracles = ("moments",) if problem.space is POINTS else ("moments", "Bellman")
    return Theorem(_KEY, problem, oracles, _axioms(problem), verify(problem, derivation))


def by_z3(problem: Problem, effort: int = 1) -> Theorem:
    """Raises `NoProof`. ``effort`` multiplies the steps that z3 may take."""
    z3_oracle.decide(_about_numbers(problem), effort)
    return Theorem(_KEY, problem, ("z3",), _axioms(problem))


def by_arb(problem: Problem, boxes: int) -> Theorem:
    """Raises `NoProof`, at the latest after so many boxes."""
    arb_oracle.decide(_about_numbers(problem), boxes)
    return Theorem(_KEY, problem, ("Arb",))


def by_rules(problem: Problem, conclusion: Sequent, defined: Sequent) -> Theorem:
    """Raises `NotDerived` unless these are the claim's own formulas, and rest on its own premises alone."""
    if problem.unstated:
        raise NotDerived(problem.unstated)
    goal = goal_of(problem)
    if conclusion.conclusion is not goal.conclusion or defined.conclusion is not goal.defined:
        raise NotDerived("the proof is of another statement")
    if conclusion.hypotheses - {*goal.hypotheses, *goal.of_the_run} or defined.hypotheses - {
        *goal.hypotheses,
        IS_PLAYED,
    }:
        raise NotDerived("the proof assumes something that the claim does not")
    oracles, axioms = conclusion.oracles | defined.oracles, conclusion.axioms | defined.axioms
    return Theorem(_KEY, problem, tuple(sorted(oracles)), tuple(sorted(axioms)))


def _about_numbers(problem: Problem) -> Problem:
    if problem.space is not POINTS:
        raise NoProof
    return problem


def _axioms(problem: Problem) -> tuple[str, ...]:
    return tuple(sorted({axiom for each in problem.subterms for axiom in _AXIOMS.get(each.op, ())}))

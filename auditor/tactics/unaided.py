"""The proof of a claim about numbers that has no written one."""

from auditor.logic.goals import goal_of
from auditor.logic.sequents import Sequent
from auditor.tactics.base.context import parts_of
from auditor.tactics.base.known import Known, assumed
from auditor.tactics.prover import solve
from auditor.theory.problem import Problem


def solve_unaided(problem: Problem, effort: float = 1) -> tuple[Known, Known]:
    """Shows the problem's conclusion, and that it is defined. Raises `NotDerived` or `Declined`."""
    goal = goal_of(problem)
    premises = [assumed(premise).sequent for premise in goal.hypotheses]
    defined = solve(goal.defined, premises, effort)
    # What is said of a sum's index, which is a free variable there, would only distract.
    mentioned = goal.conclusion.free.union(*(premise.free for premise in goal.hypotheses))
    domain = [part.sequent for part in parts_of(defined) if part.statement.free <= mentioned]
    return solve(goal.conclusion, [*premises, *domain], effort), defined


def derive_unaided(problem: Problem, effort: float = 1) -> tuple[Sequent, Sequent]:
    """As `solve_unaided`, and derived by the rules."""
    conclusion, defined = solve_unaided(problem, effort)
    return conclusion.sequent, defined.sequent

"""The proof of a claim about numbers that has no written one."""

from auditor.claims.claim import Claim
from auditor.logic.formulas import TRUE
from auditor.logic.goals import goal_of
from auditor.logic.sequents import Sequent
from auditor.tactics.base.context import parts_of
from auditor.tactics.base.known import Known, assumed
from auditor.tactics.lines import Derived, ProofLine, with_the_claim
from auditor.tactics.printing import Printer, is_too_long
from auditor.tactics.prover import main_steps, solve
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


def automatic(claim: Claim, problem: Problem, effort: float = 1) -> Derived:
    """As `derive_unaided`, with the main steps as the lines that a reader is shown."""
    conclusion, defined = solve_unaided(problem, effort)
    return Derived(conclusion.sequent, defined.sequent, _main_lines(claim, conclusion))


def _main_lines(claim: Claim, conclusion: Known) -> list[ProofLine]:
    """Each main step of the prover with its method, and then the claim as it was typed."""
    printer = Printer()
    steps = [(step, method) for step, method in main_steps(conclusion) if step is not TRUE and not is_too_long(step)]
    lines = [
        ProofLine(text=printer(step), latex=printer.latex(step), by=[method], number=number)
        for number, (step, method) in enumerate(steps, 1)
    ]
    return with_the_claim(lines, claim)

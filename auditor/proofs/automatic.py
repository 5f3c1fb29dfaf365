"""The proof of a claim that has no script, with the prover's main steps as its lines."""

from auditor.claims.claim import Claim
from auditor.logic.formulas import TRUE
from auditor.proofs.language.transcript import Transcript
from auditor.tactics.base.known import Known
from auditor.tactics.lines import Derived, ProofLine
from auditor.tactics.printing import Printer, is_too_long
from auditor.tactics.prover import main_steps
from auditor.tactics.unaided import solve_unaided
from auditor.theory.problem import Problem


def automatic(claim: Claim, problem: Problem, effort: float = 1) -> Derived:
    """Derive a claim about numbers with the prover alone. Raises `NotDerived` or `Declined`."""
    conclusion, defined = solve_unaided(problem, effort)
    return Derived(conclusion.sequent, defined.sequent, main_lines(claim, conclusion))


def main_lines(claim: Claim, conclusion: Known) -> list[ProofLine]:
    """Each main step of the prover with its method, and then the claim as it was typed."""
    printer = Printer()
    steps = [(step, method) for step, method in main_steps(conclusion) if step is not TRUE and not is_too_long(step)]
    lines = [
        ProofLine(text=printer(step), latex=printer.latex(step), by=[method], number=number)
        for number, (step, method) in enumerate(steps, 1)
    ]
    text, latex = Transcript(claim).typeset(claim.statements)
    by = [f"({line.number})" for line in lines] or ["arithmetic"]
    return [*lines, ProofLine(text=text, latex=latex, by=by, word="So", number=len(lines) + 1)]

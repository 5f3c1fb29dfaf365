"""Proofs by certificate: replay a stored derivation or find one, and follow it with the rules of the logic."""

from auditor.logic.sequents import NotDerived
from auditor.logic.theorem import Theorem, by_rules
from auditor.notes import note
from auditor.proofs.certificates.claims import follow
from auditor.proofs.certificates.finding import found_for
from auditor.search.evidence import Evidence, Job
from auditor.tactics.certificates.checker import Invalid
from auditor.tactics.certificates.derivation import CheckedCase, Derivation, verify
from auditor.terms.operators import Declined
from auditor.theory.problem import Problem


def certify(job: Job) -> Evidence | None:
    """Prove the problem by a certificate that the search finds."""
    derivation = found_for(job.claim, job.problem)
    return proved_by(job.problem, derivation) if derivation else None


def checked(problem: Problem, derivation: Derivation) -> tuple[Theorem, list[CheckedCase]]:
    """Give the theorem that a certificate leads to, and its cases.

    Raises `Invalid` if one of its sums is wrong, and `NotDerived` if the rules cannot follow it.
    """
    goals = verify(problem, derivation)
    try:
        theorem = by_rules(problem, *follow(problem, goals))
    except Declined as error:
        raise NotDerived(f"the logic cannot state {error}") from None
    return theorem, [case for goal in goals for case in goal.cases]


def proved_by(problem: Problem, derivation: Derivation) -> Evidence | None:
    """Prove the problem by a certificate, if that fits it."""
    try:
        theorem, cases = checked(problem, derivation)
    except (Invalid, NotDerived):
        return None
    if problem.space.has_mdp:
        whom = note("for-agent", agent=problem.agent) if problem.agent else ""
        said = note("proved.by-induction", whom=whom, cases=len(cases))
    else:
        said = note("proved.by-certificate", cases=len(cases))
    return Evidence(notes=[said], theorem=theorem, derivation=derivation, sums=cases)

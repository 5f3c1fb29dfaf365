"""Proofs by certificate: replay a stored derivation or find one, and follow it with the rules of the logic."""

from auditor.claims.claim import Claim
from auditor.claims.declaration import with_constants
from auditor.logic.sequents import NotDerived
from auditor.logic.theorem import Theorem, by_rules
from auditor.notes import note
from auditor.proofs.certificates.claims import follow
from auditor.search.evidence import Evidence, Job
from auditor.tactics.certificates.checker import Invalid
from auditor.tactics.certificates.derivation import CheckedCase, Derivation, verify
from auditor.tactics.certificates.search import derive
from auditor.terms.operators import Declined
from auditor.theory.conditions import Condition, conditions_of
from auditor.theory.problem import Problem


def certify(job: Job) -> Evidence | None:
    """Prove the problem by a certificate that the search finds."""
    plan = job.problem.plan
    if job.problem.runs_python or (plan and plan.feeding_back):
        return None
    derivation = derive(job.problem, _lemmas(job, job.claim))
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


def _lemmas(job: Job, claim: Claim) -> list[Condition]:
    """List the statements that a claim uses, deepest first. They are proved again here, so no cycle can arise."""
    agent = job.agent
    found: list[Condition] = []
    for lemma in claim.lemmas:
        is_about_this_setting = agent is not None if lemma.space.has_agent else not lemma.space.has_episodes
        if lemma.quantifier.holds_in_every_case and lemma.space.has_mdp and is_about_this_setting:
            stated = with_constants(lemma.statements, lemma.constants)
            found += _lemmas(job, lemma)
            found += conditions_of(statement.map(agent.expand) if agent else statement for statement in stated)
    return [condition for condition in dict.fromkeys(found) if condition not in job.problem.event]

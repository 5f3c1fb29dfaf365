"""The search for a claim's certificate, which may rest on the claims that it uses."""

from auditor.claims.claim import Claim
from auditor.claims.declaration import with_constants
from auditor.logic.sequents import NotDerived, Sequent
from auditor.proofs.certificates.claims import follow
from auditor.tactics.certificates.derivation import Derivation, verify
from auditor.tactics.certificates.search import derive
from auditor.theory.conditions import Condition, conditions_of
from auditor.theory.problem import Problem


def found_for(claim: Claim, problem: Problem) -> Derivation | None:
    """A certificate for one problem of a claim, if the search finds one."""
    if problem.runs_python or (problem.plan and problem.plan.feeding_back):
        return None
    return derive(problem, _lemmas(claim, claim, problem))


def by_a_certificate(claim: Claim, problem: Problem) -> Sequent:
    """Derives the problem's conclusion from a certificate that the search finds. Raises `NotDerived`."""
    derivation = found_for(claim, problem)
    if not derivation:
        raise NotDerived("no certificate was found")
    conclusion, _ = follow(problem, verify(problem, derivation))
    return conclusion


def _lemmas(user: Claim, claim: Claim, problem: Problem) -> list[Condition]:
    """List the statements that ``user`` uses, deepest first. They are proved again here, so no cycle can arise."""
    agent = claim.agent_named(problem.agent)
    found: list[Condition] = []
    for lemma in user.lemmas:
        is_about_this_setting = agent is not None if lemma.space.has_agent else not lemma.space.has_episodes
        if lemma.quantifier.holds_in_every_case and lemma.space.has_mdp and is_about_this_setting:
            stated = with_constants(lemma.statements, lemma.constants)
            found += _lemmas(lemma, claim, problem)
            found += conditions_of(statement.map(agent.expand) if agent else statement for statement in stated)
    return [condition for condition in dict.fromkeys(found) if condition not in problem.event]

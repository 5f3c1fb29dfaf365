"""Proofs by certificate: replay a stored derivation or find one, and have it checked."""

from contextlib import suppress

from auditor.claims.claim import Claim
from auditor.claims.declaration import with_constants
from auditor.logic.theorem import by_certificate
from auditor.notes import note
from auditor.oracles.certificate import Derivation
from auditor.oracles.checker import Invalid
from auditor.search.evidence import Evidence, Job
from auditor.tactics.derivations import derive
from auditor.tactics.stored import Trace
from auditor.theory.conditions import Condition, conditions_of


def certify(job: Job, stored: Derivation | Trace | None = None) -> Evidence | None:
    """Prove the problem by the ``stored`` derivation if that still fits, and otherwise by a new one."""
    plan = job.problem.plan
    if job.problem.runs_python or (plan and plan.feeding_back):
        return None
    if isinstance(stored, Derivation):
        with suppress(Invalid):
            return _checked(job, stored)
    derivation = derive(job.problem, _lemmas(job, job.claim))
    return _checked(job, derivation) if derivation else None


def _checked(job: Job, derivation: Derivation) -> Evidence:
    problem = job.problem
    theorem = by_certificate(problem, derivation)
    if problem.space.has_mdp:
        whom = note("for-agent", agent=problem.agent) if problem.agent else ""
        said = note("proved.by-induction", whom=whom, cases=len(theorem.cases))
    else:
        said = note("proved.by-certificate", cases=len(theorem.cases))
    return Evidence(notes=[said], theorem=theorem, derivation=derivation)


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

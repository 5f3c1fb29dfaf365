"""Proofs by certificate, as a method: replay a stored derivation or find one, check it, and guard it."""

from contextlib import suppress

from auditor.claims.claim import Claim, with_constants
from auditor.logic.theorem import Theorem, by_certificate
from auditor.oracles.certificate import Derivation
from auditor.oracles.checker import Invalid
from auditor.plurals import number_of
from auditor.search.evidence import Evidence, Job
from auditor.tactics.derivations import derive
from auditor.theory.conditions import Condition, conditions_of
from auditor.theory.kinds import MDPS, POINTS


def certify(job: Job) -> Evidence | None:
    if not (found := checked_derivation(job)):
        return None
    derivation, theorem = found
    cases = theorem.cases
    count = number_of(len(cases), "case")
    if job.problem.space is POINTS:
        scope = f"Proved on the whole domain, for any number of atoms, by an exact certificate in {count}."
    else:
        from auditor.judge.provers.guard import monitor_premises  # it runs the agent, and so imports the compiler

        scope = (
            f"Proved{f' for {job.problem.agent}' if job.problem.agent else ''} for every S, A and H, by backward "
            f"induction with an exact certificate in {count}. Real instances reached {monitor_premises(job, cases)} "
            "of them, and met every derived premise there."
        )
    return Evidence("certificate", scope, theorem=theorem, derivation=derivation)


def checked_derivation(job: Job) -> tuple[Derivation, Theorem] | None:
    if job.problem.runs_python or (job.problem.plan and job.problem.plan.feeding_back):
        return None
    if isinstance(job.derivation, Derivation):
        with suppress(Invalid):
            return job.derivation, by_certificate(job.problem, job.derivation)
    derivation = derive(job.problem, _suggestions(job, job.claim))
    return derivation and (derivation, by_certificate(job.problem, derivation))


def _suggestions(job: Job, claim: Claim) -> list[Condition]:
    """The statements that a claim uses, deepest first. They are proved again here, so no cycle can arise."""
    agent = job.agent
    found: list[Condition] = []
    for lemma in claim.lemmas:
        if lemma.space is MDPS or (lemma.kind == "invariant" and agent):
            stated = with_constants(lemma.statements, lemma.constants)
            found += [
                *_suggestions(job, lemma),
                *conditions_of(each.map(agent.expand) if agent else each for each in stated),
            ]
    return [each for each in dict.fromkeys(found) if each not in job.problem.event]

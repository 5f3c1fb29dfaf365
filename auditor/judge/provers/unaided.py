"""Proofs by the automatic prover, of claims that have no written one."""

from auditor.judge.provers.recorded_proofs import evidence_of, recorded
from auditor.logic.sequents import NotDerived
from auditor.logic.theorem import by_rules
from auditor.search.evidence import Evidence, Job
from auditor.tactics.lines import Derived
from auditor.tactics.unaided import automatic, derive_unaided
from auditor.terms.operators import Declined


def prove_unaided(job: Job, share: float, *, is_recorded: bool) -> Evidence | None:
    """Prove the problem with this share of the usual work. A proof that ``is_recorded`` can be stored."""
    problem = job.problem
    effort = job.budget.scale * share
    try:
        if problem.space.has_mdp:
            from auditor.proofs.certificates.ranges import derive_from_ranges  # it imports the library of lemmas

            proof = Derived(*derive_from_ranges(problem, effort))
        elif is_recorded:
            proof = automatic(job.claim, problem, effort)
        else:
            proof = Derived(*derive_unaided(problem, effort))
        theorem = by_rules(problem, proof.conclusion, proof.defined)
    except (NotDerived, Declined):
        return None
    return evidence_of(problem, theorem, recorded(proof) if is_recorded else None)

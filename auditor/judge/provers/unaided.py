"""Proofs by the automatic prover, of claims that have no written one."""

from auditor.judge.provers.written_proofs import _coverage
from auditor.logic.sequents import NotDerived
from auditor.logic.theorem import by_rules
from auditor.notes import note
from auditor.proofs.certificates.ranges import derive_from_ranges
from auditor.proofs.unaided import derive_unaided
from auditor.search.evidence import Evidence, Job
from auditor.tactics import traces
from auditor.terms.operators import Declined


def prove_unaided(job: Job, share: float, *, is_recorded: bool) -> Evidence | None:
    """Prove the problem with this share of the usual work. A proof that ``is_recorded`` can be stored."""
    problem = job.problem
    derive = derive_from_ranges if problem.space.has_mdp else derive_unaided
    try:
        ends = derive(problem, job.budget.scale * share)
        theorem = by_rules(problem, *ends)
    except (NotDerived, Declined):
        return None
    notes = [note("proved.by-rules", whom="")]
    if covered := _coverage(problem):
        notes.append(covered)
    return Evidence(notes=notes, theorem=theorem, derivation=traces.record(*ends) if is_recorded else None)

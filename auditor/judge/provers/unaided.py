"""Proofs of claims about numbers or samples, by the automatic prover."""

from auditor.logic.sequents import NotDerived
from auditor.logic.theorem import by_rules
from auditor.notes import note
from auditor.proofs.unaided import derive_unaided
from auditor.search.evidence import Evidence, Job
from auditor.tactics import traces
from auditor.terms.operators import Declined
from auditor.theory import quantities as q


def prove_unaided(job: Job, share: float, *, is_recorded: bool) -> Evidence | None:
    """Prove the problem with this share of the usual work. A proof that ``is_recorded`` can be stored."""
    try:
        ends = derive_unaided(job.problem, job.budget.scale * share)
        theorem = by_rules(job.problem, *ends)
    except (NotDerived, Declined):
        return None
    trace = traces.record(*ends) if is_recorded else None
    notes = [note("proved.by-rules", whom="")]
    if job.problem.space.has_samples:
        notes.append(note("covers.samples"))
    elif q.n_states.term in job.problem.inputs and job.problem.families:
        notes.append(note("covers.named-mdps"))
    return Evidence(notes=notes, theorem=theorem, derivation=trace)

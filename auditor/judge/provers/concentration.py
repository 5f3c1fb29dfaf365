"""Proofs of 1 - delta claims that have no script, by the library's concentration inequalities."""

from contextlib import suppress

from auditor.judge.provers.recorded_proofs import proved
from auditor.logic.sequents import NotDerived
from auditor.proofs.concentration import by_concentration
from auditor.search.evidence import Evidence, Job
from auditor.tactics import traces


def concentrate(job: Job) -> Evidence | None:
    """Prove the problem by the tactic, if it fits. Its derivation is recorded, and the record is checked."""
    with suppress(NotDerived):
        return proved(job.problem, traces.record(*by_concentration(job.problem)))
    return None

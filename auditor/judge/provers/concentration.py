"""Proofs of 1 - delta claims that have no script, by the library's concentration inequalities."""

from contextlib import suppress

from auditor.judge.provers.recorded_proofs import proved, recorded
from auditor.logic.sequents import NotDerived
from auditor.proofs.concentration import by_concentration
from auditor.search.evidence import Evidence, Job
from auditor.tactics.lines import Derived, with_the_claim


def concentrate(job: Job) -> Evidence | None:
    """Prove the problem by the tactic, if it fits. Its derivation is recorded, and the record is checked."""
    with suppress(NotDerived):
        conclusion, defined, methods = by_concentration(job.problem)
        return proved(job.problem, recorded(Derived(conclusion, defined, with_the_claim([], job.claim, methods))))
    return None

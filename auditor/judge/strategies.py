"""Which methods a claim gets, and in what order."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

from auditor.deferring import Deferred
from auditor.judge.provers.boxes import bisect_boxes
from auditor.judge.provers.certify import certify, checked_derivation
from auditor.judge.provers.solver import ask_solver
from auditor.logic.theorem import Theorem
from auditor.oracles.certificate import Trace
from auditor.search.evidence import Evidence, Job
from auditor.search.kinds import glance, search, simplified
from auditor.theory.kinds import POINTS

if TYPE_CHECKING:
    from auditor.judge.provers import written_proofs
else:
    written_proofs = Deferred("auditor.judge.provers.written_proofs")

# A proof needs a search beside it: to meet the premises, and to catch a prover that is wrong.
GUARDING_SHARE = 0.15


def gather(job: Job, known: Evidence | None = None) -> list[Evidence]:
    """The evidence of each method in turn, up to the first refutation.

    With a ``known`` refutation only the provers run, which must then fail.
    """
    if known:
        return [known, *([Evidence("prover", "", theorem=theorem)] if (theorem := prove(job)) else [])]
    gathered = []
    for evidence in filter(None, _about_numbers(job) if job.problem.space is POINTS else _about_mdps(job)):
        gathered.append(simplified(job, evidence) if evidence.method == "z3" else evidence)
        if evidence.refutes:
            return gathered
    if job.problem.is_undecidable:
        gathered.append(Evidence("premises", "", undecided=job.problem.unstated))
    return gathered


def prove(job: Job) -> Theorem | None:
    for prover in (ask_solver, bisect_boxes) if job.problem.space is POINTS else ():
        if (evidence := prover(job)) and evidence.theorem:
            return evidence.theorem
    found = checked_derivation(job)
    return found[1] if found else written_proofs.by_script(job) if _may_use_rules(job) else None


def refute(job: Job) -> Evidence | None:
    solved = (simplified(job, found) for found in filter(None, map(ask_solver, [job])))
    found = chain(search(job.on(job.claim.domain.but(distant=()))), solved)
    return next((evidence for evidence in found if evidence and evidence.refutes), None)


def _may_use_rules(job: Job) -> bool:
    return bool(job.claim.proofs) or job.problem.may_follow_unaided


def _by_rules(job: Job) -> Evidence | None:
    return written_proofs.follow_proof(job) if _may_use_rules(job) or isinstance(job.derivation, Trace) else None


def _about_mdps(job: Job) -> Iterator[Evidence | None]:
    yield (written := _by_rules(job))
    if written and (written.theorem or written.is_failed_proof):
        guard = replace(job.budget, share=job.budget.share * GUARDING_SHARE, controls=False)
        job = replace(job, budget=guard) if job.budget.scale == 1 else job
    else:
        yield certify(job)
    yield from search(job)


def _about_numbers(job: Job) -> Iterator[Evidence | None]:
    if (quick := glance(job, GUARDING_SHARE)).refutes:
        yield quick
        return
    if (written := _by_rules(job)) and not written.theorem:
        yield written
        if written.is_failed_proof:
            yield from search(job)
            return
    answer = written if written and written.theorem else ask_solver(job)
    proof = answer if answer and answer.theorem else None if answer else certify(job)
    yield proof
    yield from [quick] if proof and not quick.vacuity else search(job)
    if not proof:
        yield answer  # after the search, whose witnesses are simpler than z3's
        yield bisect_boxes(job)

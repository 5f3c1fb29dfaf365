"""Which methods a claim gets, and in what order."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from auditor.deferring import Deferred
from auditor.logic.theorem import Theorem
from auditor.methods.boxes import bisect_boxes
from auditor.methods.case_search import search_cases
from auditor.methods.certify import certify, checked_derivation
from auditor.methods.crossing import cross
from auditor.methods.evidence import Evidence, Job, refuting
from auditor.methods.far_indices import search_far_indices
from auditor.methods.search.families import FamilyRecipe
from auditor.methods.search.moves import simplest_entries
from auditor.methods.search.points import PointRecipe
from auditor.methods.search.simplest import MOST_TRIES, simplest
from auditor.methods.solver import ask_solver
from auditor.methods.worst_laws import optimise_laws
from auditor.methods.worst_points import optimise_points
from auditor.oracles.certificate import Trace
from auditor.replay.exact_points import examine_point, variables
from auditor.replay.witness import PointCase
from auditor.theory.problem import Kind, Problem

if TYPE_CHECKING:
    from auditor.methods import of_runs, written_proofs
else:
    of_runs, written_proofs = Deferred("auditor.methods.of_runs"), Deferred("auditor.methods.written_proofs")

# A proof needs a search beside it: to meet the premises, and to catch a prover that is wrong.
GUARDING_SHARE = 0.15

_SEARCHES: dict[Kind, list[Callable[[Job], Evidence | None]]] = {
    "inequality": [search_cases, search_far_indices, optimise_points, optimise_laws, ask_solver],
    "concentration": [cross],
    "structural": [search_cases],
    "sequence": [search_cases],
    "unchecked": [],
}


def _searches(kind: Kind) -> list[Callable[[Job], Evidence | None]]:
    return _SEARCHES[kind] if kind in _SEARCHES else list(of_runs.SEARCHES[kind])


def gather(job: Job, known: Evidence | None = None) -> list[Evidence]:
    """The evidence of each method in turn, up to the first refutation.

    With a ``known`` refutation only the provers run, which must then fail.
    """
    if known:
        return [known, *([Evidence("prover", "", theorem=theorem)] if (theorem := prove(job)) else [])]
    gathered = []
    for evidence in filter(None, _about_numbers(job) if job.problem.kind == "inequality" else _about_mdps(job)):
        gathered.append(_simplified(job.problem, evidence))
        if evidence.refutes:
            return gathered
    if job.problem.is_undecidable:
        gathered.append(Evidence("premises", "", undecided=job.problem.unstated))
    return gathered


def prove(job: Job) -> Theorem | None:
    for prover in (ask_solver, bisect_boxes) if job.problem.kind == "inequality" else ():
        if (evidence := prover(job)) and evidence.theorem:
            return evidence.theorem
    found = checked_derivation(job)
    return found[1] if found else written_proofs.by_script(job) if _may_use_rules(job) else None


def refute(job: Job) -> Evidence | None:
    found = (search(job) for search in _searches(job.problem.kind))
    return next((evidence for evidence in found if evidence and evidence.refutes), None)


def _may_use_rules(job: Job) -> bool:
    return bool(job.claim.proofs) or job.problem.may_follow_unaided


def _by_rules(job: Job) -> Evidence | None:
    return written_proofs.follow_proof(job) if _may_use_rules(job) or isinstance(job.derivation, Trace) else None


def _simplified(problem: Problem, evidence: Evidence) -> Evidence:
    if not (evidence.refutes and problem.kind == "inequality" and isinstance(evidence.case, PointCase)):
        return evidence

    def fails(case: PointCase) -> bool:
        return bool(examine_point(problem, case).violation)

    if problem.families:
        case = simplest_entries(FamilyRecipe(problem), evidence.case, fails)
    else:
        recipe = PointRecipe(problem)
        case = simplest(recipe, evidence.case, fails, MOST_TRIES // 20 if recipe.caps else MOST_TRIES)
    return refuting(evidence.method, case, examine_point(problem, case))


def _about_mdps(job: Job) -> Iterator[Evidence | None]:
    yield (written := _by_rules(job))
    if written and (written.theorem or written.is_failed_proof):
        guard = replace(job.budget, share=job.budget.share * GUARDING_SHARE, controls=False)
        job = replace(job, budget=guard) if job.budget.scale == 1 else job
    else:
        yield certify(job)
    yield from (search(job) for search in _searches(job.problem.kind))
    if job.problem.kind == "high_probability" and job.budget.scale > 1:
        yield from (of_runs.count_distant_failures(job, domain) for domain in job.claim.domain.distant)


def _about_numbers(job: Job) -> Iterator[Evidence | None]:
    has_unknowns = bool(variables(job.problem) or job.problem.families)
    if (glance := search_cases(job, share=GUARDING_SHARE * has_unknowns, is_a_glance=True)).refutes:
        yield glance
        return
    if (written := _by_rules(job)) and not written.theorem:
        yield written
        if written.is_failed_proof:
            yield search_cases(job) if has_unknowns else glance
            return
    answer = written if written and written.theorem else ask_solver(job)
    proof = answer if answer and answer.theorem else None if answer else certify(job)
    yield proof
    if not has_unknowns:
        yield glance
        yield None if proof else search_far_indices(job)
        return
    yield glance if proof and not glance.vacuity else search_cases(job)
    if not proof:
        yield search_far_indices(job)
        yield optimise_points(job)
        yield optimise_laws(job)
        yield answer  # after the search, whose witnesses are simpler than z3's
        yield bisect_boxes(job)

"""The search that each kind of claim gets."""

from collections.abc import Iterator

from auditor.replay.exact_points import examine_point, variables
from auditor.replay.witness import PointCase
from auditor.search.case_search import search_cases
from auditor.search.crossing import cross
from auditor.search.evidence import Evidence, Job, refuting
from auditor.search.far_indices import search_far_indices
from auditor.search.spaces.points.families import FamilyRecipe
from auditor.search.spaces.points.moves import simplest_entries
from auditor.search.spaces.points.recipe import PointRecipe
from auditor.search.spaces.points.simplest import MOST_TRIES, simplest
from auditor.search.worst_laws import optimise_laws
from auditor.search.worst_points import optimise_points
from auditor.theory.kinds import MDPS, POINTS, RUNS, SAMPLES, TRAJECTORIES


def search(job: Job) -> Iterator[Evidence]:
    """Give the evidence of each search that the problem gets. A counterexample comes as simple as it can be made."""
    space = job.problem.space
    if space is RUNS:
        from auditor.search import of_runs  # it imports the compiler

        yield from of_runs.search_runs(job)
    elif space is SAMPLES:
        yield cross(job)
    elif space in (MDPS, TRAJECTORIES):
        yield search_cases(job)
    elif space is POINTS:
        for method in (search_cases, search_far_indices, optimise_points, optimise_laws):
            if evidence := method(job):
                yield simplified(job, evidence)


def glance(job: Job, share: float) -> Evidence:
    """Search with this ``share`` of the budget, and by drawing alone. The problem has no agent."""
    if job.problem.space is SAMPLES:
        from dataclasses import replace

        return cross(replace(job, budget=replace(job.budget, share=job.budget.share * share)))
    has_unknowns = job.problem.space is not POINTS or bool(variables(job.problem) or job.problem.families)
    return simplified(job, search_cases(job, share=share * has_unknowns, is_a_glance=True))


def simplified(job: Job, evidence: Evidence) -> Evidence:
    """Shrink a counterexample that was found in some other way, as by z3."""
    problem = job.problem
    if not (evidence.refutes and problem.space is POINTS and isinstance(evidence.case, PointCase)):
        return evidence

    def fails(case: PointCase) -> bool:
        return bool(examine_point(problem, case).violation)

    if problem.families:
        case = simplest_entries(FamilyRecipe(problem), evidence.case, fails)
    else:
        recipe = PointRecipe(problem)
        case = simplest(recipe, evidence.case, fails, MOST_TRIES // 20 if recipe.caps else MOST_TRIES)
    return refuting(evidence.method, case, examine_point(problem, case))

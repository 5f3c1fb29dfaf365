"""The search that each kind of claim gets."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeAlias

from auditor.search.evidence import Evidence, Job
from auditor.search.studies.every_mdp import search_mdps, search_trajectories
from auditor.search.studies.points import search_points, simplified
from auditor.search.studies.samples import search_samples
from auditor.theory import kinds
from auditor.theory.kinds import Quantifier, Space

__all__ = ["glance", "search", "simplified"]

_Search: TypeAlias = Callable[[Job], Iterator[Evidence]]

_SEARCHES: dict[tuple[Space, Quantifier], _Search] = {
    (kinds.POINTS, kinds.ALWAYS): search_points,
    (kinds.SAMPLES, kinds.WITH_HIGH_PROBABILITY): search_samples,
    (kinds.MDPS, kinds.ALWAYS): search_mdps,
    (kinds.TRAJECTORIES, kinds.ALWAYS): search_trajectories,
}


def search(job: Job) -> Iterator[Evidence]:
    """Give the evidence of each search that the problem gets. A counterexample comes as simple as it can be made."""
    problem = job.problem
    if problem.space.has_agent:
        from auditor.search import of_runs  # it imports the compiler

        yield from of_runs.search_runs(job)
    elif problem.space.has_cases:
        yield from _SEARCHES[problem.space, problem.quantifier](job)


def glance(job: Job, share: float) -> Evidence:
    """Search with this ``share`` of the budget, and by drawing alone."""
    budget = replace(job.budget, share=job.budget.share * share, is_a_glance=True)
    return next(search(replace(job, budget=budget)))

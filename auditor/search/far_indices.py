"""The search among the far values of an `every`'s index, which is then one more integer to choose."""

from collections.abc import Iterable
from dataclasses import replace

from auditor.replay.exact_points import examine_point
from auditor.replay.indices import at_listed_indices, listable_indices
from auditor.replay.witness import PointCase
from auditor.search.case_search import search_cases
from auditor.search.evidence import Evidence, Job, refuting
from auditor.search.spaces.points.recipe import PointRecipe
from auditor.search.spaces.points.simplest import MOST_TRIES, simplest
from auditor.search.worst_points import optimise_points
from auditor.terms.canonical import ENDLESS
from auditor.theory.conditions import Condition, Span
from auditor.theory.problem import Problem

# The search near the start of the range has had the whole budget.
SHARE = 0.2


def search_far_indices(job: Job) -> Evidence | None:
    """It reports only a counterexample, since the other searches judge what a pass is worth."""
    problem = job.problem
    if problem.families or not listable_indices(problem):
        return None
    at_one_index = _at_one_index(problem)
    own = replace(job, problem=at_one_index, budget=replace(job.budget, controls=False))
    found: Evidence | None = search_cases(replace(own, budget=replace(own.budget, share=own.budget.share * SHARE)))
    found = found if found and found.refutes else optimise_points(own)
    if not (found and isinstance(found.case, PointCase)):
        return None
    outcome = examine_point(problem, case := _simplest(at_one_index, found.case))
    return refuting("far indices", case, outcome) if outcome.violation else None


def _at_one_index(problem: Problem) -> Problem:
    """The limits that all its parts agree on become premises, so that points are drawn within them."""
    numbers = listable_indices(problem)
    spans = list(dict.fromkeys(span for condition in problem.conditions for span in condition.spans))
    limits = [(span.first, span.bound) for span in spans if all(s.first is span.first for s in _alike(span, spans))]
    limits += [
        (span.bound, span.last)
        for span in spans
        if span.last is not ENDLESS and all(other.last is span.last for other in _alike(span, spans))
    ]
    ranges = (Condition(low, "le", high).substitute(numbers) for low, high in dict.fromkeys(limits))
    listed = at_listed_indices(problem, [number.value.name for number in numbers.values()])
    return replace(listed, assumptions=(*problem.assumptions, *ranges))


def _alike(span: Span, spans: Iterable[Span]) -> list[Span]:
    return [other for other in spans if other.bound is span.bound]


def _simplest(problem: Problem, case: PointCase) -> PointCase:
    recipe = PointRecipe(problem)
    tries = MOST_TRIES // 20 if recipe.caps else MOST_TRIES
    return simplest(recipe, case, lambda changed: bool(examine_point(problem, changed).violation), tries)

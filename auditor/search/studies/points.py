"""The search for a counterexample to a claim about numbers."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from auditor.notes import note
from auditor.replay.exact_points import examine_point, variables
from auditor.replay.witness import PointCase
from auditor.search.driver import drive
from auditor.search.evidence import Evidence, Job, refuting
from auditor.search.optimiser import Effort
from auditor.search.shrinker import shrink
from auditor.search.spaces.points.families.space import FamilySpace
from auditor.search.spaces.points.floats.suggestions import suggestions
from auditor.search.spaces.points.numbers import Numbers
from auditor.search.spaces.points.space import PointSpace
from auditor.search.studies.exact import ExactStudy
from auditor.search.studies.narrowed import at_one_index, well_inside

_FOR_NUMBERS = Effort[PointCase](
    draws=220, redraws=100, grown_starts=3, moved_starts=2, moves=60, grown_summits=1, moves_when_grown=40
)
_FOR_FAMILIES = Effort[PointCase](draws=120, redraws=60, grown_starts=2, moved_starts=4, moves=70, grown_summits=4)
# The values of MDPs are dear to solve for exactly, and floats have been through many more of them.
_FOR_MODELS = Effort[PointCase](draws=60, redraws=30, grown_starts=2, moved_starts=3, moves=35, grown_summits=1)
_FOR_A_NARROWER_PROBLEM = Effort[PointCase](draws=50, redraws=20, grown_starts=1, moved_starts=2, moves=50)
SHRINKS = 300
# A sum may have grown to many thousands of terms.
SHRINKS_OF_SUMS = 15


def search_points(job: Job) -> Iterator[Evidence]:
    """Search the whole problem, and then the parts of it that this search would hardly reach."""
    problem = job.problem
    yield drive(job, _study(job))
    for narrower in filter(None, [at_one_index(problem), well_inside(problem)]):
        narrowed = replace(job.without_controls(), problem=narrower)
        case = drive(narrowed, _study(narrowed, _FOR_A_NARROWER_PROBLEM)).case
        if isinstance(case, PointCase) and (outcome := examine_point(problem, case)).violation:
            yield refuting(case, outcome)


def simplified(job: Job, evidence: Evidence) -> Evidence:
    """Shrink a counterexample that was found in some other way, as by z3."""
    study = _study(job)
    failing = study.attempt(evidence.case) if isinstance(evidence.case, PointCase) else None
    if not (failing and failing.fails):
        return evidence
    return study.test(shrink(study.space, study.attempt, failing, study.shrinks), [])


def _study(job: Job, effort: Effort[PointCase] | None = None) -> ExactStudy[PointCase]:
    problem = job.problem
    space = FamilySpace(problem) if problem.families else PointSpace(Numbers(problem))
    # The floats have been through a narrower problem about families already, with its numbers held.
    skips_floats = job.budget.is_a_glance or (effort is not None and problem.families)
    return ExactStudy(
        problem,
        space,
        job.effort(effort or _usual_effort(job)),
        SHRINKS_OF_SUMS if space.sizes and not problem.families else SHRINKS,
        lambda count: note("points.tried", count=count),
        tuple if skips_floats else partial(suggestions, job, space),
    )


def _usual_effort(job: Job) -> Effort[PointCase]:
    families = job.problem.families
    if not families:
        return _FOR_NUMBERS if variables(job.problem) else Effort(draws=1)
    return _FOR_MODELS if any(family.sort == "solved" for family in families) else _FOR_FAMILIES

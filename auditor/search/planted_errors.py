"""Planted errors: variants of a claim that are meant to be false. A pass counts only if one of them is caught."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction

from auditor.notes import Note, note
from auditor.search.evidence import Caught, Job
from auditor.search.hooks import PlantedError
from auditor.terms.canonical import Term
from auditor.terms.expressions import name_of
from auditor.theory import quantities as q
from auditor.theory.agent import Agent
from auditor.theory.problem import Problem

_HALVINGS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16)
FACTORS = (Fraction(99, 100), Fraction(9, 10), *(Fraction(1, 2**count) for count in _HALVINGS), Fraction(0))
"""The strengths of an error, from mild to gross."""

ROUNDING = Fraction(1, 10**9)

# As a named constant, the factor lets one compiled simulator serve every strength.
_FACTOR = q.quantity("control factor", "f")


def mildest_caught(job: Job, is_caught: Callable[[Problem], bool]) -> Caught | None:
    """Find the first kind of error that is caught at all, and by bisection the mildest strength at which it is."""
    if not job.budget.controls:
        return None
    for kind, errors in enumerate(_kinds_of_error(job)):
        if is_caught(errors[-1].problem):
            strength = bisect_left(errors, True, hi=len(errors) - 1, key=lambda error: is_caught(error.problem))
            return Caught(kind, strength, errors[strength].description)
    return None


def beyond_rounding(problem: Problem) -> Problem:
    """Give each condition a little slack. In floats, a 0 may come out as 1e-16, and seem to break a bound of 0."""
    return replace(problem, conditions=tuple(replace(condition, slack=ROUNDING) for condition in problem.conditions))


def _kinds_of_error(job: Job) -> Iterator[list[PlantedError]]:
    """List the errors of each kind, from mild to gross. The more telling kinds come first."""
    problem, agent = job.problem, job.agent
    if job.claim.constants:
        names = [name_of(symbol) for symbol in job.claim.constants]
        yield [_with_constants_lowered(problem, names, factor) for factor in FACTORS]

    if agent and not problem.runs_python:
        if agent.bonus is not None:
            weakened = replace(problem, plan=agent.with_bonus_times(_FACTOR).plan)
            yield _at_each_strength(weakened, lambda factor: note("planted.bonus", factor=str(factor)))
        yield [PlantedError(note("planted.never-explores"), replace(problem, plan=_never_exploring(agent).plan))]

    for error in job.hooks.planted_errors(problem):
        yield [error]

    cut = -_FACTOR.term + 1
    scaled = _with_larger_side_lowered(problem, lambda side: abs(side) * cut)
    yield _at_each_strength(scaled, lambda factor: note("planted.side-scaled", factor=str(factor)))
    shifted = _with_larger_side_lowered(problem, lambda side: cut)
    yield _at_each_strength(shifted, lambda factor: note("planted.side-lowered", amount=str(1 - factor)))


def _with_constants_lowered(problem: Problem, names: list[str], factor: Fraction) -> PlantedError:
    lowered = problem.with_constants({name: problem.constants[name] * factor for name in names})
    if len(names) > 1:
        return PlantedError(note("planted.constants", factor=str(factor)), lowered)
    constant = problem.constants[names[0]]
    return PlantedError(note("planted.constant", old=str(constant), new=float(constant * factor)), lowered)


def _at_each_strength(problem: Problem, describe: Callable[[Fraction], Note]) -> list[PlantedError]:
    return [PlantedError(describe(factor), problem.with_constants({name_of(_FACTOR): factor})) for factor in FACTORS]


def _with_larger_side_lowered(problem: Problem, amount: Callable[[Term], Term]) -> Problem:
    conditions = (
        replace(condition, right=condition.right - amount(condition.right)) for condition in problem.conditions
    )
    return replace(problem, conditions=tuple(conditions))


def _never_exploring(agent: Agent) -> Agent:
    """Make Q the cap everywhere, so that the tie rule alone decides."""
    return agent.but(bonus=agent.cap, reward=0, unvisited=None, clip=None, q=None)

"""Controls: variants of a claim that are meant to be false. A pass counts only if one of them is caught."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from auditor.pruning.terms import PRUNING_SETS
from auditor.search.evidence import Caught, Job
from auditor.terms import canonical
from auditor.terms.canonical import Term
from auditor.terms.expressions import lower, name_of
from auditor.theory import quantities as q
from auditor.theory.agent import Agent
from auditor.theory.problem import Problem

LADDER = (Fraction(99, 100), Fraction(9, 10), *(Fraction(1, 2**n) for n in (*range(1, 9), 10, 12, 14, 16)), Fraction(0))

ROUNDING = Fraction(1, 10**9)

_FACTOR = q.quantity("control factor", "f")


@dataclass(frozen=True)
class Control:
    description: str
    problem: Problem


def mildest_caught(job: Job, caught: Callable[[Problem], bool]) -> Caught | None:
    """The first kind of control that is caught at all, at the mildest strength that bisection finds."""
    for number, family in enumerate(families(job) if job.budget.controls else ()):
        if caught(family[-1].problem):
            strength = bisect_left(family, True, hi=len(family) - 1, key=lambda control: caught(control.problem))
            return Caught(number, strength, family[strength].description)
    return None


def beyond_rounding(problem: Problem) -> Problem:
    """For runs in floats, where what should be 0 comes out as 1e-16, and would seem to break a bound of 0."""
    return replace(problem, conditions=tuple(replace(each, slack=ROUNDING) for each in problem.conditions))


def families(job: Job) -> Iterator[list[Control]]:
    """Each family is ordered from mild to gross. The more telling families come first."""
    problem = job.problem
    if names := [name_of(symbol) for symbol in job.claim.constants]:
        yield [_tightened(problem, names, factor) for factor in LADDER]
    if (agent := job.agent) and not problem.runs_python:
        if agent.bonus is not None:
            weakened = replace(problem, plan=agent.with_bonus_times(_FACTOR).plan)
            yield _ladder(weakened, lambda factor: f"the agent's bonus times {factor}")
        yield [Control("an agent that never explores", replace(problem, plan=_never_exploring(agent).plan))]
    for members, name in (each for each in PRUNING_SETS.items() if each[0] in problem.subterms):
        flipped = canonical.where(lower(q.state).equals(0), -members + 1, members)
        yield [Control(f"{name} with its members at state 0 flipped", problem.substitute({members: flipped}))]
    cut = -lower(_FACTOR) + 1
    yield _ladder(_lowered(problem, lambda right: abs(right) * cut), lambda f: f"the larger side times {f}")
    yield _ladder(_lowered(problem, lambda right: cut), lambda f: f"the larger side lowered by {1 - f}")


def _tightened(problem: Problem, names: list[str], factor: Fraction) -> Control:
    values = {name: problem.constants[name] * factor for name in names}
    first = f"the constant {problem.constants[names[0]]} lowered to {float(values[names[0]]):.4g}"
    return Control(first if len(names) == 1 else f"every constant times {factor}", problem.with_constants(values))


def _ladder(problem: Problem, describe: Callable[[Fraction], str]) -> list[Control]:
    return [Control(describe(factor), problem.with_constants({name_of(_FACTOR): factor})) for factor in LADDER]


def _lowered(problem: Problem, amount: Callable[[Term], Term]) -> Problem:
    return replace(problem, conditions=tuple(replace(c, right=c.right - amount(c.right)) for c in problem.conditions))


def _never_exploring(agent: Agent) -> Agent:
    """Q is the cap everywhere, so the tie rule alone decides."""
    return agent.but(bonus=agent.cap, reward=0, unvisited=None, clip=None, q=None)

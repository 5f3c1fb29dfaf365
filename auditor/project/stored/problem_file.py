"""A problem as plain data, so that a counterexample or a stored proof can carry its own statement."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, final

from pydantic import Field, StrictInt, StrictStr

from auditor.errors import InputError
from auditor.numbers.exact import exact, spelled
from auditor.project.stored.first_format import load_terms_of
from auditor.schema import Record
from auditor.terms.canonical import Term
from auditor.terms.operators import LOGICAL
from auditor.terms.storage import store_terms
from auditor.theory.agent import Plan
from auditor.theory.conditions import Comparison, Condition
from auditor.theory.kinds import KINDS
from auditor.theory.problem import Problem
from auditor.theory.validation import validate

Rational: TypeAlias = StrictInt | StrictStr


class StoredCondition(Record):
    comparison: Comparison
    terms: list[int] = Field(min_length=3, max_length=4)
    names: tuple[str, str]
    reversed: bool = False


@final
class StoredProblem(Record):
    kind: str
    conditions: list[StoredCondition]
    assumptions: list[StoredCondition]
    event: list[StoredCondition]
    allowance: int | None
    constants: dict[str, Rational]
    plan: tuple[int, int, int, int] | None
    layered: bool
    terms: list[list[Any]]


def store_conditions(conditions: Sequence[Condition], places: Mapping[Term, int]) -> list[StoredCondition]:
    """Turn conditions into data. ``places`` has the row of each term in the file's table."""
    return [
        StoredCondition(
            comparison=condition.comparison,
            terms=[places[term] for term in condition.parts],
            names=condition.names,
            reversed=condition.reversed,
        )
        for condition in conditions
    ]


def load_conditions(stored: Sequence[StoredCondition], loaded: Sequence[Term]) -> tuple[Condition, ...]:
    """Turn data into conditions. ``loaded`` has the term of each row in the file's table."""
    return tuple(_load_condition(condition, loaded) for condition in stored)


def _load_condition(stored: StoredCondition, loaded: Sequence[Term]) -> Condition:
    left, right, guard, *trivial = stored.terms
    return Condition(
        _term(loaded, left),
        stored.comparison,
        _term(loaded, right),
        _term(loaded, guard, truth=True),
        _term(loaded, trivial[0]) if trivial else None,
        stored.names,
        stored.reversed,
    )


def store_problem(problem: Problem) -> StoredProblem:
    rows, places = store_terms(problem.roots)
    return StoredProblem.model_validate(
        {
            "kind": problem.kind,
            "conditions": store_conditions(problem.conditions, places),
            "assumptions": store_conditions(problem.assumptions, places),
            "event": store_conditions(problem.event, places),
            "allowance": None if problem.allowance is None else places[problem.allowance],
            "constants": {name: spelled(value) for name, value in problem.constants.items()},
            "plan": problem.plan and [places[term] for term in problem.plan],
            "layered": problem.layered,
            "terms": rows,
        }
    )


def load_problem(record: StoredProblem, agent: str | None, version: int) -> Problem:
    """Rebuild a problem, and check that it is one that could have been declared."""
    loaded = load_terms_of(version, record.terms)
    if record.kind not in KINDS:
        raise InputError(f"{record.kind!r} is no kind of claim that this release knows")
    problem = Problem(
        *KINDS[record.kind],
        conditions=load_conditions(record.conditions, loaded),
        assumptions=load_conditions(record.assumptions, loaded),
        event=load_conditions(record.event, loaded),
        allowance=None if record.allowance is None else _term(loaded, record.allowance),
        constants={name: exact(value) for name, value in record.constants.items()},
        agent=agent,
        plan=Plan._make(_term(loaded, place) for place in record.plan) if record.plan else None,
        layered=record.layered,
    )
    validate(problem)
    return problem


def _term(loaded: Sequence[Term], place: int, *, truth: bool = False) -> Term:
    """The term in a row, which must be a ``truth`` value or else a number."""
    if not 0 <= place < len(loaded) or (loaded[place].op in LOGICAL) != truth:
        raise InputError(f"the declaration cannot use term {place}")
    return loaded[place]

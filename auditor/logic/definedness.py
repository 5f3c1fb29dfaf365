"""The formula that says that a claim is defined.

The rules take 1/0 for 0, and the logarithm of -1 for some number. So a proof must also show that each partial
operation of the claim is inside its domain, wherever the claim reads it.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from auditor.logic.formulas import Formula, conjunction
from auditor.logic.meaning import Meaning
from auditor.logic.statements import endless_series, everywhere
from auditor.terms import canonical
from auditor.terms.axes import CELL, Axis
from auditor.terms.canonical import ENDLESS, TRUE, ZERO, Term
from auditor.terms.operators import POINTWISE, Declined
from auditor.theory import quantities as q
from auditor.theory.conditions import Span
from auditor.theory.problem import Problem

_NOT_EMPTY = [ZERO <= size.term - 1 for size in (q.n_states, q.n_actions, q.horizon)]
"""That an MDP has a state, an action and a step. A claim about MDPs of its own has these among its premises."""


class Need(NamedTuple):
    """The relation must hold wherever the guard does."""

    guard: Term
    relation: Term
    past_the_last_step: bool


class _Reading(NamedTuple):
    """A term that is read wherever the guard holds. Under `next`, it is also read at the step after the last."""

    term: Term
    guard: Term = TRUE
    past_the_last_step: bool = False


def is_defined(meaning: Meaning, problem: Problem) -> Formula:
    """That all the needs of a problem are met."""
    return conjunction(is_met(meaning, need) for need in needs_of(problem))


def is_met(meaning: Meaning, need: Need) -> Formula:
    """That one need is met in every cell."""
    return everywhere(meaning, need.guard, need.relation, past_the_last_step=need.past_the_last_step)


def needs_of(problem: Problem) -> list[Need]:
    """What must hold for the conditions, the agent's V and Q, the failure probability and the values to be defined.

    Other premises need not be, since a case in which a premise is undefined does not meet it.
    """
    roots = [condition.violated for condition in problem.conditions]
    if problem.plan:
        roots += [problem.plan.value, problem.plan.q_value]
    if problem.allowance is not None:
        roots.append(problem.allowance)
    needs = [need for root in roots for need in needs_within(root)]
    needs += _needs_of_equations(problem)
    return list(dict.fromkeys(needs))


def needs_within(term: Term, guard: Term = TRUE) -> list[Need]:
    """What must hold for a term to be defined wherever the guard holds."""
    return list(_needs(_Reading(term, guard), set()))


def _needs_of_equations(problem: Problem) -> Iterator[Need]:
    """What the premises that define the values of a claim's own MDPs need."""
    for premise in problem.assumptions:
        if not premise.is_a_definition:
            continue
        if endless_series(*premise.parts):
            raise Declined("a series with no end inside a value")
        for need in needs_within(premise.violated):
            if need.relation not in _NOT_EMPTY:
                yield need


def _needs(reading: _Reading, seen: set[_Reading]) -> Iterator[Need]:
    """What a term's own operator needs, and what its operands do."""
    if reading in seen:
        return
    seen.add(reading)
    term, guard, past_the_last_step = reading
    if term.domain is not TRUE:
        if term.axes & (Axis.OPEN | Axis.UPDATING):
            raise Declined("a partial operation in the update of a table")
        yield Need(guard, term.domain, past_the_last_step and bool(term.axes & CELL))
    if term.op == "const" and abs(term.value) == math.inf:  # it must never be reached
        yield Need(guard, ~TRUE, False)
    for operand in _operands(reading):
        yield from _needs(operand, seen)
    if term.op == "series" and term.value in ("min", "max", "eigenvalue"):  # the range must not be empty
        _, _, first, last = term.args
        yield Need(guard, first <= last, past_the_last_step)


def _operands(reading: _Reading) -> list[_Reading]:
    """The terms that must be defined for this one to be, each with what is known where it is read."""
    term, guard, past_the_last_step = reading

    def read(operand: Term, only_if: Term = TRUE) -> _Reading:
        return _Reading(operand, guard & only_if, past_the_last_step)

    match term.op:
        case "where":
            condition, then, otherwise = term.args
            return [read(condition), read(then, only_if=condition), read(otherwise, only_if=~condition)]
        case "and":
            first, second = term.args
            return [read(first), read(second, only_if=first)]
        case "series":
            body, index, first, last = term.args
            if first.sort != "integer" or (last.sort != "integer" and last is not ENDLESS):
                raise Declined("a limit that is no integer")
            limits = [read(limit) for limit in (first, last) if limit is not ENDLESS]
            return [read(body, only_if=Span(index, first, last).guard), *limits]
        case op if op in POINTWISE:
            return [read(operand) for operand in term.args]
        # The others may read their operands at other cells, where the guard says nothing.
        case "next":
            return [_Reading(term.args[0], past_the_last_step=True)]
        case "backward" | "forward":
            return [_Reading(operand) for operand in (*term.args[:-1], canonical.unfold(term))]
        case _:
            return [_Reading(operand) for operand in term.rule or term.args]

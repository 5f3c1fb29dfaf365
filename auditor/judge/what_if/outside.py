"""The part of a claim that is new once a premise is dropped: the cases that break that premise."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from auditor.terms import canonical
from auditor.terms.canonical import ENDLESS, Term
from auditor.theory.conditions import Comparison, Condition, all_of
from auditor.theory.problem import Problem

# Of a range with no end, the first indices are enough to find a failure at.
FIRST_INDICES = 8


class Outside(NamedTuple):
    """A ``problem`` that is asserted only where a premise fails.

    ``broken`` is the term that says where, if that depends on the instance alone and not on a run.
    """

    problem: Problem
    broken: Term | None = None


def outside_of(strict: Problem, loose: Problem) -> Iterator[Outside]:
    """Give one problem for each assumption, part of the event and guard that ``strict`` has and ``loose`` lacks.

    A counterexample to any of them is one to ``loose``.
    """
    for lost in _missing(strict.assumptions, loose.assumptions):
        if lost.violated.is_static:
            yield Outside(replace(loose, assumptions=(*loose.assumptions, _negated(lost))), lost.violated)
        else:
            yield Outside(_once_broken(loose, lost))
    for lost in _missing(strict.event, loose.event):
        yield Outside(_once_broken(loose, lost))
    yield from _outside_the_guards(strict, loose)


def _outside_the_guards(strict: Problem, loose: Problem) -> Iterator[Outside]:
    freed: dict[Term, list[Condition]] = {}
    for before, after in product(_missing(strict.conditions, loose.conditions), loose.conditions):
        had, has = (set(canonical.operands_of("and", condition.guard)) for condition in (before, after))
        if before.holds is after.holds and has - {canonical.TRUE} < had:
            broken = ~all_of(guard for guard in canonical.operands_of("and", before.guard) if guard not in has)
            freed.setdefault(broken, []).append(replace(after, guard=after.guard & broken))
    for broken, conditions in freed.items():
        problem = replace(loose, conditions=tuple(conditions))
        if broken.is_static and not any(condition.spans for condition in conditions):
            yield Outside(replace(problem, assumptions=(*loose.assumptions, _holding(_in_some_cell(broken)))), broken)
        else:
            yield Outside(problem)


def _missing(before: Sequence[Condition], after: Sequence[Condition]) -> list[Condition]:
    remaining = {condition.violated for condition in after}
    return [condition for condition in before if condition.violated not in remaining]


def _negated(premise: Condition) -> Condition:
    """State that a premise fails somewhere. A plain comparison is turned round, since points are drawn from bounds."""
    if premise.guard is canonical.TRUE and premise.comparison != "eq" and not premise.violated.axes:
        comparison: Comparison = "le" if premise.comparison == "lt" else "lt"
        return Condition(premise.right, comparison, premise.left, names=premise.names[::-1])
    limits = (span.bound <= span.first + FIRST_INDICES for span in premise.spans if span.last is ENDLESS)
    finite = replace(premise, guard=all_of([premise.guard, *limits]))
    return _holding(finite.anywhere(_in_some_cell(finite.violated)))


def _once_broken(problem: Problem, premise: Condition) -> Problem:
    """Assert a problem from the first episode on in which a premise about the run fails."""
    failures = canonical.over("running", "add", canonical.where(_in_some_cell(premise.violated), 1, 0))
    conditions = (replace(condition, guard=condition.guard & (failures > 0)) for condition in problem.conditions)
    return replace(problem, conditions=tuple(conditions))


def _in_some_cell(truth: Term) -> Term:
    return canonical.over_cells("max", canonical.where(truth, 1, 0)) > 0


def _holding(truth: Term) -> Condition:
    return Condition(canonical.where(truth, 0, 1), "le", canonical.term(0), names=("1{the dropped premise holds}", "0"))

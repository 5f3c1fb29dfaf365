"""Parts of a claim about numbers that deserve a search of their own. A counterexample to one refutes the claim."""

from collections.abc import Iterable
from dataclasses import replace

from auditor.replay.indices import at_listed_indices, listable_indices
from auditor.search.spaces.points.numbers import Numbers
from auditor.terms import canonical
from auditor.terms.canonical import ENDLESS
from auditor.theory.conditions import Condition, Span
from auditor.theory.problem import Problem


def at_one_index(problem: Problem) -> Problem | None:
    """Make the index of an `every` one more integer to choose, so that its far values are reached.

    The limits that all parts of the claim agree on become premises, so that points are drawn within them.
    """
    if problem.families or not (indices := listable_indices(problem)):
        return None
    spans = list(dict.fromkeys(span for condition in problem.conditions for span in condition.spans))
    limits = []
    for span in spans:
        if all(other.first is span.first for other in _alike(span, spans)):
            limits.append(Condition(span.first, "le", span.bound))
        if span.last is not ENDLESS and all(other.last is span.last for other in _alike(span, spans)):
            limits.append(Condition(span.bound, "le", span.last))
    listed = at_listed_indices(problem, [integer.value.name for integer in indices.values()])
    return replace(listed, assumptions=(*problem.assumptions, *(limit.substitute(indices) for limit in limits)))


def _alike(span: Span, spans: Iterable[Span]) -> list[Span]:
    return [other for other in spans if other.bound is span.bound]


def well_inside(problem: Problem) -> Problem | None:
    """Hold each number that has two bounds three quarters of the way up.

    A climb among the entries of families drifts to the ties at the end of a range, as at a discount of 0.
    """
    if not problem.families:
        return None
    numbers, held = Numbers(problem), []
    for variable in numbers.reals:
        interval = numbers.interval(variable, {})
        if interval.low is not None and interval.high is not None and interval.low < interval.high:
            held.append(Condition(variable, "eq", canonical.term((interval.low + 3 * interval.high) / 4)))
    return replace(problem, assumptions=(*problem.assumptions, *held)) if held else None

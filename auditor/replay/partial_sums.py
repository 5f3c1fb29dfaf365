"""Breaking a bound with the first terms of an endless sum or product, when the others can only add to the excess."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from flint import arb

from auditor.numbers.arithmetic import BALLS
from auditor.replay.points import HEAD, HEAD_OF_SERIES, Point
from auditor.replay.tails import OutOfReach
from auditor.terms import canonical
from auditor.terms.canonical import ENDLESS, Term
from auditor.theory.conditions import Condition, Span


def weakened(point: Point, condition: Condition) -> Iterator[Condition]:
    """Inequalities between partial sums that follow from the condition at this point, if any do."""
    if condition.spans or condition.violated.axes:
        return
    views = [condition]
    if condition.comparison == "eq":
        one_way = replace(condition, comparison="le")
        turned = replace(
            one_way, left=condition.right, right=condition.left, names=condition.names[::-1], reversed=True
        )
        views = [one_way, turned]
    for view in views:
        with BALLS.context():
            left, right = _bound(point, view.left, -1), _bound(point, view.right, 1)
        if (left, right) != (view.left, view.right):
            left_name, right_name = (
                name if cut is whole else f"{name} (its first terms alone)"
                for name, cut, whole in zip(view.names, (left, right), (view.left, view.right), strict=True)
            )
            yield replace(view, left=left, right=right, names=(left_name, right_name))


def _bound(point: Point, term: Term, side: int) -> Term:
    """A term that is at most this one, for side -1, or at least this one, for side 1."""
    if ENDLESS not in canonical.walk(term):
        return term
    if term.op == "add":
        return canonical.add(_bound(point, summand, side) for summand in term.args)
    if term.op == "mul":
        factors = canonical.operands_of("mul", term)
        endless = [factor for factor in factors if ENDLESS in canonical.walk(factor)]
        rest = canonical.multiply(factor for factor in factors if factor not in endless)
        if len(endless) == 1 and ((scale := point(rest).item()) > 0 or scale < 0):
            return rest * _bound(point, endless[0], side if scale > 0 else -side)
    if term.op == "series" and term.value in ("add", "mul") and term.args[3] is ENDLESS:
        with suppress(OutOfReach):
            return _cut(point, term, side)
    return term


def _cut(point: Point, series: Term, side: int) -> Term:
    body, index, first, _ = series.args
    length = HEAD_OF_SERIES if any(part.op == "series" for part in canonical.walk(body)) else HEAD
    head = canonical.rebuild(series, (body, index, first, first + (length - 1)))
    if not arb(value := point(head).item()).is_finite():
        return series
    tail = point.tail(0, 0, Span(index, first, ENDLESS), length)
    if series.value == "add":
        return head if tail.is_positive(body * -side) else series
    is_monotone = value > 0 and tail.is_positive(body) and tail.is_positive((body - 1) * -side)
    return head if is_monotone else series

"""Breaking a bound with the first terms of an endless sum or product, when the others can only add to the excess."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from auditor.numbers import balls
from auditor.numbers.arithmetic import BALLS
from auditor.replay.endless import is_positive
from auditor.replay.points import Point, head_length
from auditor.replay.tails import OutOfReach
from auditor.terms import canonical
from auditor.terms.canonical import ENDLESS, Term
from auditor.terms.intervals import Bounds, Intervals
from auditor.theory.conditions import Condition, Span


def weakened(point: Point, condition: Condition) -> Iterator[Condition]:
    """Inequalities between partial sums that follow from the condition at this point, if any do."""
    if condition.spans or condition.violated.axes:
        return
    sums = PartialSums(point)
    for inequality in _inequalities(condition):
        with BALLS.context():
            left, right = sums.of(inequality.left).low, sums.of(inequality.right).high
        if left is not inequality.left or right is not inequality.right:
            names = (
                _name(inequality.names[0], left, inequality.left),
                _name(inequality.names[1], right, inequality.right),
            )
            yield replace(inequality, left=left, right=right, names=names)


class PartialSums(Intervals):
    """At one point, a series whose later terms all push it one way is bounded on the other side by its first terms.

    The bounds pass only through sums and multiples. Any other operator might be defined at a bound and not at the
    true value.
    """

    def __init__(self, point: Point) -> None:
        super().__init__()
        self._point = point

    def derive(self, term: Term) -> Bounds:
        if _is_endless(term):
            if term.op == "add" or (term.op == "mul" and any(map(self._sign, term.args))):
                return self.from_operands(term)
            if term.op == "series" and term.value in ("add", "mul") and term.args[3] is ENDLESS:
                with suppress(OutOfReach):
                    return self._by_first_terms(term)
        return Bounds(term, term)

    def hull(self, lows: Iterable[Term], highs: Iterable[Term]) -> Bounds:
        """Balls need no guard against NaN, which decides nothing in them."""
        return Bounds(canonical.extreme("min", set(lows)), canonical.extreme("max", set(highs)))

    def is_negative_constant(self, term: Term) -> bool:
        return self._sign(term) < 0

    def is_nonnegative(self, term: Term) -> bool:
        return self._sign(term) > 0

    def _sign(self, factor: Term) -> int:
        """1 or -1 for a factor that has no endless range and surely has that sign, and otherwise 0."""
        if _is_endless(factor) or not balls.has_a_sign(value := self._point(factor).item()):
            return 0
        return 1 if value > 0 else -1

    def _by_first_terms(self, series: Term) -> Bounds:
        body, index, first, _ = series.args
        length = head_length(body)
        head = canonical.rebuild(series, (body, index, first, first + (length - 1)))
        so_far = self._point(head).item()
        if not balls.is_finite(so_far):
            raise OutOfReach
        tail = self._point.tail(0, 0, Span(index, first, ENDLESS), length)
        if series.value == "mul" and not (so_far > 0 and is_positive(body, tail)):
            raise OutOfReach
        push = body if series.value == "add" else body - 1
        if is_positive(push, tail):
            return Bounds(head, series)
        return Bounds(series, head if is_positive(-push, tail) else series)


def _inequalities(condition: Condition) -> list[Condition]:
    """An equation is two inequalities."""
    if condition.comparison != "eq":
        return [condition]
    one_way = replace(condition, comparison="le")
    other_way = replace(one_way, left=condition.right, right=condition.left, names=condition.names[::-1], reversed=True)
    return [one_way, other_way]


def _name(name: str, bound: Term, side: Term) -> str:
    return name if bound is side else f"{name} (its first terms alone)"


def _is_endless(term: Term) -> bool:
    return ENDLESS in canonical.walk(term)

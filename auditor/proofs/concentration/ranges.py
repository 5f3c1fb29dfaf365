"""The bounds on a number that follow from the facts in hand, found by eliminating its unwanted terms one by one."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import islice, product
from math import prod

from auditor.logic.formulas import ONE, Formula, factors, summands
from auditor.logic.sorts import INTEGER
from auditor.proofs.concentration.knowledge import Knowledge
from auditor.tactics.laws import square, times
from auditor.tactics.matching import parts

MOST_ELIMINATIONS = 5
MOST_BOUNDS = 3
MOST_VISITED = 200

Unwanted = Callable[[Formula], bool]


def _never(_monomial: Formula) -> bool:
    return False


def upper_bounds(number: Formula, known: Knowledge, must_go: Unwanted, may_go: Unwanted = _never) -> list[Formula]:
    """Upper bounds that linear arithmetic can show, with no monomial that must go. The plainest come first.

    Those are the ones with the fewest monomials that may go, such as a constant in place of a table's entry.
    """
    rooms = [room for fact in known.plain for room in _rooms(fact.conclusion)]
    rooms += [room for formula in (number, *rooms) for room in _rooms_of_its_parts(formula)]
    rooms = list(dict.fromkeys(rooms))
    seen = {number: None}
    frontier = [number]
    for _ in range(MOST_ELIMINATIONS):
        looser = (bound for old in frontier for bound in _eliminations(old, rooms, must_go, may_go))
        frontier = list(islice((bound for bound in dict.fromkeys(looser) if bound not in seen), MOST_VISITED))
        seen.update(dict.fromkeys(frontier))
    bounds = [bound for bound in seen if not any(must_go(monomial) for monomial, _ in summands(bound))]
    bounds.sort(key=lambda bound: sum(may_go(monomial) for monomial, _ in summands(bound)))
    return _tightest(bounds)[:MOST_BOUNDS]


def lower_bounds(number: Formula, known: Knowledge, must_go: Unwanted, may_go: Unwanted = _never) -> list[Formula]:
    return [-bound for bound in upper_bounds(-number, known, must_go, may_go)]


def with_operations(number: Formula, known: Knowledge, varies: Unwanted) -> Knowledge:
    """With bounds on each product, minimum and maximum in a number that varies, from the bounds on its operands."""
    for extreme in parts(number):
        if extreme.op in ("min", "max") and varies(extreme):
            known = _with_an_extreme(extreme, known, varies)
    for monomial, _ in summands(number):
        if not varies(monomial) or len(factors(monomial)) < 2:
            continue
        first, *others = factors(monomial)
        rest = prod(others, start=ONE)
        known = with_operations(rest, known, varies)
        pairs = product(_signed(first, known, varies), _signed(rest, known, varies))
        laws = [(left * right, times(left, right)) for left, right in pairs]
        if first is rest:
            laws.append((monomial, square(first)))
        known = known.adding(*(known.show(room >= 0, law) for room, law in laws))
    return known


def _with_an_extreme(extreme: Formula, known: Knowledge, varies: Unwanted) -> Knowledge:
    """With each upper bound on one operand of a maximum that holds for both, and likewise below a minimum."""
    sign = 1 if extreme.op == "max" else -1
    bounds = [bound for operand in extreme.args for bound in upper_bounds(operand * sign, known, varies)]
    return known.adding(*filter(None, (known.plainly(extreme * sign <= bound) for bound in bounds)))


def _signed(factor: Formula, known: Knowledge, varies: Unwanted) -> list[Formula]:
    """Numbers at least 0: the distances of a factor from its bounds, or else the factor itself or its opposite."""
    if not varies(factor):
        return [room for room in (factor, -factor) if known.plainly(room >= 0)][:1]
    signed = (factor, -factor)
    return [bound - side for side in signed for bound in upper_bounds(side, known, varies)[:1]]


def _rooms(statement: Formula) -> list[Formula]:
    """The numbers that a relation says are at least 0."""
    match statement.op:
        case "nonnegative":
            return [statement.args[0]]
        case "positive":
            return [statement.args[0] - 1 if statement.args[0].sort == INTEGER else statement.args[0]]
        case "zero":
            return [statement.args[0], -statement.args[0]]
    return []


def _rooms_of_its_parts(number: Formula) -> Iterator[Formula]:
    for part in parts(number):
        if part.op == "max":
            yield from (part - operand for operand in part.args)
        elif part.op == "min":
            yield from (operand - part for operand in part.args)
        elif part.op == "indicator":
            yield from (part, 1 - part)


def _eliminations(bound: Formula, rooms: Sequence[Formula], must_go: Unwanted, may_go: Unwanted) -> Iterator[Formula]:
    """The bound plus the multiple of a room that cancels one of its monomials."""
    terms = [term for term in summands(bound) if must_go(term[0])][:1]
    is_clear = not terms
    for monomial, coefficient in terms or [term for term in summands(bound) if may_go(term[0])]:
        for room in rooms:
            own = dict(summands(room)).get(monomial, 0)
            if own * coefficient >= 0 or (is_clear and any(must_go(other) for other, _ in summands(room))):
                continue
            yield bound + room * Fraction(-coefficient, own)


def _tightest(bounds: Sequence[Formula]) -> list[Formula]:
    """Of the bounds that differ by a constant, only the least."""
    least: dict[Formula, Fraction] = {}
    for bound in bounds:
        offset = Fraction(dict(summands(bound)).get(ONE, 0))
        least[bound - offset] = min(offset, least.get(bound - offset, offset))
    return [rest + offset for rest, offset in least.items()]

"""Adding up what holds at each index, and finding the sums that a goal is about."""

from collections.abc import Iterable

from auditor.logic.formulas import Formula, abstracted, apply
from auditor.tactics.base.context import Context, Place
from auditor.tactics.base.known import Known, follows
from auditor.tactics.base.ranges import Range, range_of
from auditor.tactics.lemmas import sums
from auditor.tactics.matching import parts

_BY_RELATION = {"nonnegative": sums.nonnegative, "positive": sums.positive, "zero": sums.zero}


def added_up(place: Place, relation: Formula, *reasons: Known) -> Known:
    """The sum of a relation over the range of a place, where it follows from the reasons."""
    (side,) = relation.args
    each = place.everywhere(follows(apply(relation.op, side), *reasons))
    return _BY_RELATION[relation.op].given(each, n=place.size, f=abstracted([place.at], side))


def all_ranges_in(statements: Iterable[Formula]) -> list[Range]:
    """The sums, products and extremes that the statements mention, outside one another."""
    found = (range_of(part) for statement in statements for part in parts(statement) if part.op in ("sum", "call"))
    return [whole for whole in dict.fromkeys(found) if whole]


def ranges_in(context: Context, statements: Iterable[Formula]) -> list[Range]:
    """As `all_ranges_in`. At an index of a sum, those that do not change with it were looked at outside that sum."""
    index = context.innermost_index
    return [whole for whole in all_ranges_in(statements) if index is None or index in whole.size.free | whole.term.free]


def sums_in(context: Context, statements: Iterable[Formula]) -> list[Range]:
    return [whole for whole in ranges_in(context, statements) if whole.op == "add"]

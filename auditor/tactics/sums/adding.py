"""Adding up what holds at each index, and finding the sums that a goal is about."""

from collections.abc import Iterable, Iterator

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


def ranges_in(context: Context, statements: Iterable[Formula]) -> list[Range]:
    """The sums, products and extremes that the statements mention, outside one another.

    At an index of another sum, these are only the ones that change with that index: the others were looked at outside.
    """
    index = context.innermost_index
    atoms = dict.fromkeys(part for statement in statements for part in _outer_parts(statement))
    found = (range_of(atom) for atom in atoms if index is None or index in atom.free)
    return [whole for whole in found if whole]


def sums_in(context: Context, statements: Iterable[Formula]) -> list[Range]:
    return [whole for whole in ranges_in(context, statements) if whole.op == "add"]


def _outer_parts(statement: Formula) -> Iterator[Formula]:
    return (part for part in parts(statement) if part.op in ("sum", "call"))

"""The same terms in another order or range: sums that are split, shifted, reversed or exchanged."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, permutations

from auditor.logic.formulas import Formula, abstracted, constant, factors
from auditor.logic.notation import floor, fold, series
from auditor.logic.sorts import INTEGER, REAL
from auditor.tactics.base.context import Context
from auditor.tactics.base.known import Known, follows
from auditor.tactics.base.polynomials import FUNCTIONS, atoms, divided
from auditor.tactics.base.ranges import Range, range_of
from auditor.tactics.lemmas import products, sums
from auditor.tactics.matching import parts
from auditor.tactics.numbers.ring import Equal, equal_by, with_equal_atoms
from auditor.tactics.numbers.signs import linearly
from auditor.tactics.numbers.simplifying import simplified, with_its_last_term
from auditor.tactics.sums.closed_forms import slope_in

_SPLIT = {"add": sums.split, "mul": products.split}


def reindexings(context: Context, wholes: Sequence[Range]) -> Iterator[Known]:
    """Equations that bring one of these ranges nearer to another."""
    for whole in wholes:
        if whole.op == "add":
            yield from _exchanged(context, whole)
            yield from islice(chain(_at_a_threshold(context, whole), _in_blocks(context, whole)), 1)
    for first, second in permutations(wholes, 2):
        if first.op != second.op:
            continue
        if first.term is second.term:
            yield from _split(context, first, second)
        elif first.op in _SPLIT:
            yield from _moved(context, first, second)


def _split(context: Context, short: Range, long: Range) -> Iterator[Known]:
    more = long.size - short.size
    if constant(more) == 1 and (equal := with_its_last_term(context, long)):
        yield equal.known.by("the last term")
    elif long.op in _SPLIT and not linearly(context, more <= 0):
        yield _SPLIT[long.op](m=short.size, n=more, f=long.term).by("splitting the range")


def _moved(context: Context, model: Range, whole: Range) -> Iterator[Known]:
    """Shifts or reverses a range, so that it reads its tables where the model does."""
    index = context.over(whole.size).at
    own, wanted = _places(whole.term(index), index), _places(model.term(index), index)
    for key, slope, offset in own:
        for other_key, other_slope, other_offset in wanted:
            if key != other_key:
                continue
            shift = (offset - other_offset) / slope
            if slope is -other_slope and whole.op == "add" and (constant(slope) or 0) < 0:
                yield sums.reversed_order(n=whole.size, f=whole.term).by("reversing the range")
            elif slope is other_slope and shift.sort == INTEGER and not linearly(context, shift <= 0):
                earlier = abstracted([index], whole.term(index - shift))
                shifted = atoms(fold(whole.op, model.size, earlier))
                if model.whole in shifted:
                    yield _SPLIT[whole.op](m=shift, n=whole.size, f=earlier).by("shifting the index")


def _places(term: Formula, index: Formula) -> list[tuple[object, Formula, Formula]]:
    """Each table or function that is read at a linear function of the index, with its slope and its offset."""
    found: list[tuple[object, Formula, Formula]] = []
    for part in parts(term):
        if part.op not in ("call", "sum", *FUNCTIONS):
            continue
        for position, arg in enumerate(part.args):
            if arg.sort in (INTEGER, REAL) and (slope := slope_in(arg, index)) is not None:
                key = part.op if part.op in FUNCTIONS else part.args[0], position
                found.append((key, slope, arg - slope * index))
    return found


def _at_a_threshold(context: Context, whole: Range) -> Iterator[Known]:
    """Splits a sum where an indicator, a minimum or a maximum in its term changes over."""
    index = context.over(whole.size).at
    for part in parts(whole.term(index)):
        if part.op in ("min", "max"):
            part = part.args[0] <= part.args[1]
        if part.op not in ("nonnegative", "positive") or (slope := slope_in(part.args[0], index)) is None:
            continue
        if not (scale := constant(slope)):
            continue
        edge = index - part.args[0] / scale
        is_on_the_left = (scale > 0) == (part.op == "positive")  # whether an index at the edge is in the first part
        first = simplified(context, floor(edge) + 1 if is_on_the_left else -floor(-edge)).new
        if not (linearly(context, first <= 0) or linearly(context, first >= whole.size)):
            yield sums.split(m=first, n=whole.size - first, f=whole.term).by("splitting the range")


def _in_blocks(context: Context, whole: Range) -> Iterator[Known]:
    """A sum whose term divides the index by a length, and rounds it down, is taken in blocks of that length."""
    index = context.over(whole.size).at
    for part in parts(whole.term(index)):
        if part.op == "floor" and (slope := slope_in(part.args[0], index)) is not None:
            length = 1 / slope
            blocks = simplified(context, whole.size * slope).new
            if length.sort == blocks.sort == INTEGER and length * blocks is whole.size:
                yield sums.in_blocks(m=length, n=blocks, f=whole.term).by("grouping the terms")


def _exchanged(context: Context, whole: Range) -> Iterator[Known]:
    index = context.over(whole.size).at
    term = whole.term(index)
    for factor in dict.fromkeys(factors(term)):
        inner = range_of(factor)
        if not inner or inner.op != "add":
            continue
        weight, _ = divided(term, factor)
        (column,) = context.over(whole.size).context.fresh([INTEGER])
        table = abstracted([index, column], weight * inner.term(column))
        if index not in inner.size.free:
            yield sums.swapped(n=whole.size, m=inner.size, table=table).by("exchanging the sums")
        elif inner.size is index + 1:
            yield sums.swapped_triangle(n=whole.size, table=table).by("exchanging the sums")


def innermost_first(context: Context, whole: Range) -> Equal | None:
    """A sum of a sum of a sum, with the innermost of the three taken outermost."""
    place = context.over(whole.size)
    term = whole.term(place.at)
    for middle in filter(None, map(range_of, factors(term))):
        if middle.op != "add" or place.at in middle.size.free:
            continue
        if inner := _with_the_inner_sum_first(place.context, middle):
            changed = with_equal_atoms(term, {middle.whole: inner})
            each = place.everywhere(follows(term.equals(changed.new), changed.known))
            same = sums.zero.given(each, n=whole.size, f=abstracted([place.at], term - changed.new))
            halfway = Range("add", whole.size, abstracted([place.at], changed.new))
            if outer := _with_the_inner_sum_first(context, halfway):
                return equal_by(whole.whole, outer.new, same, outer.known)
    return None


def _with_the_inner_sum_first(context: Context, whole: Range) -> Equal | None:
    """Only if the inner range does not change with the outer index."""
    place = context.over(whole.size)
    term = whole.term(place.at)
    for inner in filter(None, map(range_of, factors(term))):
        if inner.op == "add" and place.at not in inner.size.free:
            (column,) = place.context.fresh([INTEGER])
            entry = divided(term, inner.whole)[0] * inner.term(column)
            new = series(inner.size, abstracted([column], series(whole.size, abstracted([place.at], entry))))
            return Equal(new, sums.swapped(n=whole.size, m=inner.size, table=abstracted([place.at, column], entry)))
    return None

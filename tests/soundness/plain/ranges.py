"""Sums, products, maxima and `every`, over a range of integers."""

from tests.soundness.arithmetic import Unclear, Undefined, most_of, product_of, total_of, whole
from tests.soundness.plain import endless
from tests.soundness.plain.formulas import CELL, Formula, Note, all_of, binder, formula, over
from tests.soundness.plain.numbers import oo

LONGEST = 600


class FalseAndUndefined(Undefined):
    """A relation fails at one index and is undefined at another. As a conclusion, it is both refuted and unprovable."""


def _over_integers(reducer, body, index, first, last, without_end=None):
    """The reducers take the body as a function of the index, and then the indices, or the first of them."""
    body, first, last = map(formula, (body, first, last))

    def value(at):
        def term(integer):
            at.case.visited.setdefault(index.name, set()).add(integer)
            return body(at.binding(index.name, integer))

        if last is oo:
            at.case.is_delicate = True
            return without_end(term, whole(first(at)), at.case)
        low, high = whole(first(at)), whole(last(at))
        if high - low > LONGEST:
            raise Unclear
        return reducer(term, range(low, high + 1))

    made = binder(value, index, body, first, last)
    return Formula(made, made, notes=[Note("may be declined")]) if last is oo else made


def _of_terms(reducer):
    return lambda term, integers: reducer([term(integer) for integer in integers])


def _holds_at_each(relation, integers):
    found = set()
    for integer in integers:
        try:
            found.add(relation(integer))
        except (Undefined, Unclear) as failure:
            found.add(type(failure))
    if FalseAndUndefined in found or {False, Undefined} <= found:
        raise FalseAndUndefined
    for failure in (Unclear, Undefined):
        if failure in found:
            raise failure
    return False not in found


def _holds_for_ever(relation, first, case):
    if holds := _holds_at_each(relation, endless.sampled_indices(first, case)):
        endless.check_is_moderate(case)
    return holds


def series(term, index, first, last):
    if hasattr(term, "entrywise"):
        return term.entrywise(lambda entry: series(entry, index, first, last))
    return _over_integers(_of_terms(total_of), term, index, first, last, endless.endless_sum)


def product(term, index, first, last):
    return _over_integers(_of_terms(product_of), term, index, first, last)


def every(relation, index, first, last):
    return _over_integers(_holds_at_each, all_of(relation), index, first, last, _holds_for_ever)


def largest(value, *span):
    if span:
        return _over_integers(_of_terms(most_of), value, *span)
    return over(formula(value).on & set(CELL), most_of, value)


NAMES = {"series": series, "product": product, "every": every, "largest": largest}

"""The subsets of the numbers below ``size``, each named by the integer whose binary digits say what is in it."""

from auditor.logic.formulas import Formula, Like, function, lift, recursion, variable
from auditor.logic.notation import between, exp, forall, indicator, log, series, where
from auditor.logic.sorts import INTEGER, REAL
from auditor.proofs.foundations.numbers import exp_of_log, exp_of_sum
from auditor.proofs.foundations.sums import last_term
from auditor.tactics.facts import Fact, Reason, definition
from auditor.tactics.proof import Proof, lemma

size = variable("size", INTEGER)
gap, term, first, second = (variable(name, (INTEGER, REAL)) for name in ("gap", "term", "first", "second"))

number_of_subsets = recursion(function([], lambda: 1), function([(INTEGER,), INTEGER], lambda fewer, _: 2 * fewer()))


def _next_digit(lower: Formula, digits: Formula, subset: Formula, place: Formula) -> Formula:
    half = number_of_subsets(digits - 1)
    is_high = indicator(subset >= half)
    return where(place.equals(digits - 1), is_high, lower(subset - is_high * half, place))


_digit = recursion(
    function([INTEGER, INTEGER], lambda _subset, _place: 0),
    function([(INTEGER, INTEGER, INTEGER), INTEGER, INTEGER, INTEGER], _next_digit),
)


def is_in(place: Formula, subset: Formula, size: Like) -> Formula:
    return _digit(size, subset, place) > 0


def where_positive(gap: Formula, size: Like) -> Formula:
    """The subset of the places at which a table is positive."""
    return series(size, lambda place: indicator(gap(place) > 0) * number_of_subsets(place))


@lemma
def power_of_two(p: Proof) -> Fact:
    p.assume(size >= 0)

    def step(n: Formula, _: Fact) -> Reason:
        return definition(number_of_subsets(n + 1)), exp_of_sum(n * log(2), log(2)), exp_of_log(2) * exp(n * log(2))

    each = p.upward(None, lambda n: number_of_subsets(n).equals(exp(n * log(2))), definition(number_of_subsets(0)))(
        step
    )
    return p.have(number_of_subsets(size).equals(exp(size * log(2))) & (number_of_subsets(size) >= 1), each(size))


@lemma
def choosing(p: Proof) -> Fact:
    """A sum whose terms are ``first`` where a ``gap`` is positive and ``second`` elsewhere chooses by some subset."""
    p.assume(
        size >= 0, forall(size, lambda place: term(place).equals(where(gap(place) > 0, first(place), second(place))))
    )

    def is_named(n: Like) -> Formula:
        subset = where_positive(gap, n)
        digits = forall(n, lambda place: _digit(n, subset, place).equals(indicator(gap(place) > 0)))
        return between(subset, number_of_subsets(n)) & digits

    def one_more(n: Like) -> Reason:
        added = last_term(n, lambda place: indicator(gap(place) > 0) * number_of_subsets(place))
        return added, definition(number_of_subsets(n), number_of_subsets(lift(n) + 1))

    @p.upward(None, is_named, one_more(0))
    def named(n: Formula, earlier: Fact, *place: Formula) -> Reason:
        *in_range, digits = earlier
        unfolded: Reason = [[digits(at), definition(_digit(n + 1, where_positive(gap, n + 1), at))] for at in place]
        return in_range, one_more(n), unfolded

    subset = where_positive(gap, size)
    *_, digits = whole = p.have(is_named(size), named(size))

    def chosen(place: Formula) -> Formula:
        return where(is_in(place, subset, size), first(place), second(place))

    same = p.sum(forall(size, lambda place: term(place).equals(chosen(place))), digits)
    return p.have(between(subset, number_of_subsets(size)) & same.formula, whole)

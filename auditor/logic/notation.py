"""Names for the operators, and abbreviations that are made of them. Nothing here adds to the language."""

from collections.abc import Callable
from typing import Any

from auditor.logic.formulas import Formula, Like, apply, conjunction, function, lift, recursion, universal
from auditor.logic.sorts import INTEGER, REAL


def exp(number: Like) -> Formula:
    return apply("exp", number)


def log(number: Like) -> Formula:
    return apply("log", number)


def sqrt(number: Like) -> Formula:
    return apply("sqrt", number)


def floor(number: Like) -> Formula:
    return apply("floor", number)


def Min(first: Like, second: Like) -> Formula:
    return apply("min", first, second)


def Max(first: Like, second: Like) -> Formula:
    return apply("max", first, second)


def indicator(condition: Formula) -> Formula:
    """1 where the condition holds, and 0 where it fails."""
    return apply("indicator", condition)


def where(condition: Formula, then: Like, otherwise: Like) -> Formula:
    """One of two numbers."""
    return indicator(condition) * (lift(then) - otherwise) + otherwise


def length(history: Formula) -> Formula:
    return apply("length", history)


def entry(history: Formula, place: Like) -> Formula:
    """The entry of a history at a place, counting from 0."""
    return apply("entry", history, place)


def prefix(history: Formula, size: Like) -> Formula:
    """The first so many entries of a history."""
    return apply("prefix", history, size)


def extend(history: Formula, outcome: Like) -> Formula:
    """A history with one more entry at its end."""
    return apply("extend", history, outcome)


def between(index: Formula, size: Like) -> Formula:
    """That 0 <= index < size."""
    return (index >= 0) & (index < size)


def forall(*ranges_and_body: Any) -> Formula:
    """That a function gives a true relation, or a list of true relations, at all values in the ranges before it.

    A range is a sort, or a number n for the integers from 0 to n - 1.
    """
    *ranges, body = ranges_and_body

    def restricted(*values: Formula) -> Formula:
        limits = [between(value, size) for value, size in zip(values, ranges, strict=True) if not isinstance(size, str)]
        said = body(*values)
        return conjunction(limits) >> (said if isinstance(said, Formula) else conjunction(said))

    if not ranges:
        return restricted()
    sorts = [sort_or_size if isinstance(sort_or_size, str) else INTEGER for sort_or_size in ranges]
    return universal(function(sorts, restricted))


def series(length: Like, term: Callable[[Formula], Like]) -> Formula:
    """The sum of term(i) for i from 0 to length - 1."""
    return apply("sum", function([INTEGER], term), length)


def fold(op: str, size: Like, term: Callable[[Formula], Like]) -> Formula:
    """The sum ("add"), product ("mul"), "min" or "max" of term(i) for i from 0 to size - 1.

    With no terms, the sum is 0 and the product is 1. A minimum or a maximum of none is term(0).
    """
    if op == "add":
        return series(size, term)
    term_at = function([INTEGER], term)
    if op == "mul":
        return _repeated(lift(1), lambda so_far, n: so_far * term_at(n - 1), size)
    return _repeated(term_at(0), lambda so_far, n: apply(op, so_far, term_at(n)), lift(size) - 1)


def whole_power(base: Formula, exponent: Formula) -> Formula:
    """Any number to the power of an integer, as a product."""
    above = fold("mul", exponent, lambda _: base)
    below = fold("mul", -exponent, lambda _: base)
    return where(exponent >= 0, above, 1 / below)


def _repeated(first: Formula, update: Callable[[Formula, Formula], Formula], times: Like) -> Formula:
    """The number x(times), where x(n) is ``first`` for n <= 0, and otherwise update(x(n - 1), n)."""
    base = function([], lambda: first)
    step = function([(REAL,), INTEGER], lambda earlier, n: update(earlier(), n))
    return recursion(base, step)(times)

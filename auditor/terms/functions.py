"""Symbols, functions and binders for formulas about numbers."""

import re
from functools import reduce
from typing import Any

from auditor.errors import DeclarationError
from auditor.terms.axes import CELL, Axis
from auditor.terms.canonical import Values, has_entries, own_input
from auditor.terms.expressions import (
    Compound,
    Expr,
    Expression,
    Notation,
    apply,
    as_number,
    as_relation,
    defined,
    expression,
    indicator,
    symbol,
    with_index_bound,
)
from auditor.terms.notation import operator

_EVERY = Notation("every(#1 for #2 from #3 to #4)", r"\left(\forall\,#3\le #2\le #4:\ #1\right)")


def reals(names: str) -> Any:
    """One real symbol, or a tuple of them if there are several names. Their signs go in a claim's premises."""
    return _symbols(names, "real")


def integers(names: str) -> Any:
    return _symbols(names, "integer")


def own(name: str, axes: Axis = Axis.NONE, sort: Values = "real", latex: str | None = None) -> Expression:
    """A user's symbol."""
    return symbol(own_input(name, axes, sort), latex)


def literal(number: Expr) -> Expression:
    """A number that Python will not combine with another, so that ``literal(20) + 18`` is checked as written."""
    return as_number(number)


def log(value: Expr, base: Expr = None) -> Expression:
    """The natural logarithm, unless a base is given. It is defined above 0."""
    if base is None:
        return apply("log", value)
    return operator("log(#1, #2)", r"\log_{#2}\left(#1\right)", log(value) / log(base), value, base)


def exp(value: Expr) -> Expression:
    return apply("exp", value)


def sqrt(value: Expr) -> Expression:
    return apply("sqrt", value)


def floor(value: Expr) -> Expression:
    return apply("floor", value)


def floor_log2(value: Expr) -> Expression:
    """Exact at powers of two in floats too, where ``floor(log(x) / log(2))`` is not."""
    return apply("floor_log2", value)


def Abs(value: Expr) -> Expression:
    return apply("abs", value)


def Min(first: Expr, *others: Expr) -> Expression:
    return apply("min", *_compared("Min", "-largest(-{})", first, others))


def Max(first: Expr, *others: Expr) -> Expression:
    return apply("max", *_compared("Max", "largest({})", first, others))


def where(condition: Expr, then: Expr, otherwise: Expr) -> Expression:
    """One of two values. The other may be undefined."""
    return apply("where", condition, then, otherwise)


def equal(left: Expr, right: Expr) -> Expression:
    """The same as ``left == right``, and a relation even if both sides are plain numbers."""
    return left == right if isinstance(left, Compound) else expression(left) == expression(right)


def series(term: Expr, index: Expr, first: Expr, last: Expr) -> Any:
    """The sum of a term as an integer index runs from ``first`` to ``last``; 0 if there is no such integer."""
    if isinstance(term, Compound):
        return term.added_over(index, first, last)
    return over_range("add", term, index, first, last)


def product(term: Expr, index: Expr, first: Expr, last: Expr) -> Expression:
    """The product over the same range as in `series`; 1 if that is empty."""
    return over_range("mul", term, index, first, last)


def every(relation: Expr, index: Expr, first: Expr, last: Expr) -> Expression:
    """That a relation holds at each integer from ``first`` to ``last``. It must be defined at each."""
    listed = relation if isinstance(relation, list | tuple) and relation else [relation]
    # What `when` makes is no formula, but has one.
    relation = reduce(Expression.__and__, (as_relation(getattr(part, "implication", part)) for part in listed))
    holds = series(indicator(~expression(relation)), index, first, last) <= 0
    _check_is_whole(index)
    return defined(_EVERY, holds, relation, index, first, last)


def opened(relation: Expression) -> tuple[Expression, ...] | None:
    """The operands of `every`, as its meaning has them, if this is one."""
    if relation.op != "definition" or relation.value != _EVERY:
        return None
    failing, *others = relation.args[0].args[0].args
    return failing.args[0].args[0].args[0], *others


def over_range(reducer: str, term: Expr, index: Expr, first: Expr, last: Expr) -> Expression:
    """The sum, product or extreme of a term over a range of integers."""
    if not _is_an_index(index):
        raise DeclarationError(f'{index} cannot be the index of a range; make one with integers("i")')
    if reducer in ("min", "max"):
        _check_is_whole(index)
    return apply("series", with_index_bound(expression(term), index), index, first, last, value=reducer)


def _is_an_index(value: Expr) -> bool:
    return isinstance(value, Expression) and value.op == "symbol" and value.value[0].own and not value.term.axes


def _check_is_whole(index: Expression) -> None:
    """Refuses a real index, over which one would expect an interval."""
    if index.term.sort != "integer":
        raise DeclarationError(
            f'a range goes over integers, and {index} is real; make it with integers("{index}"). '
            "To speak of every real number in an interval, put its ends in `given`"
        )


def _symbols(names: str, sort: Values) -> Any:
    if isinstance(names, str) and ":" in names:
        raise DeclarationError(f'write the names of {names!r} out, as in "x1 x2 x3"')
    listed = re.split(r"[\s,]+", names.strip(" ,\n")) if isinstance(names, str) else [names]
    symbols = tuple(own(name, sort=sort) for name in listed)
    return symbols if len(symbols) > 1 or names.rstrip().endswith(",") else symbols[0]


def _compared(name: str, instead: str, first: Expr, others: tuple[Expr, ...]) -> list[Expr]:
    """The operands of `Min` or `Max`. These do not go over a table or a range, as they might be taken to."""
    if isinstance(first, list | tuple) and first and not others:
        return list(first)
    first = as_number(first)
    if not others and (first.term.axes & CELL or has_entries(first.term)):
        over_all = instead.format("X" if first.term.axes else "z[k], k, 1, n")
        raise DeclarationError(f"{name} of one argument is that argument; to go over its values, write {over_all}")
    if len(others) == 3 and _is_an_index(others[0]) and others[0].term.sort == "integer" and first.mentions(others[0]):
        raise DeclarationError(
            f"{name}(...) compares its four arguments, and takes no range; write {instead.format('z[k], k, 1, n')}, "
            "or put the four in a list"
        )
    return [first, *others]

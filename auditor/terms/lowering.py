"""The canonical form of one operator, from those of its operands. No rule here changes where a term is defined."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from auditor.errors import DeclarationError
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.canonical import LAW, PREVIOUS, SUCCESSOR, Input, Reducer, Rule, Term, apply

LARGEST_EXPANDED_POWER = 64

_E = apply("exp", 1)
_NEUTRAL = {"add": 0, "min": math.inf, "max": -math.inf}


def canonical_form(op: str, args: tuple[Term, ...], value: Any) -> Term:
    """The term for an operator of the table, derived or not, at these operands."""
    if op in _WITH_VALUE:
        return _WITH_VALUE[op](value, *args)
    return _PLAIN[op](*args) if op in _PLAIN else canonical.make(op, args, value)


def _product(*factors: Term) -> Term:
    """The product of the factors. A number times a sum is multiplied out, so that the summands show."""
    product = canonical.multiply(factors)
    if product.op == "mul" and product.args[0].op == "const" and product.args[1].op == "add":
        return canonical.add(summand * product.args[0] for summand in canonical.operands_of("add", product.args[1]))
    return product


def _inverse(value: Term) -> Term:
    """The inverse, taken factor by factor, so that those that change least often are inverted only once."""
    return canonical.multiply(apply("inv", factor) for factor in canonical.operands_of("mul", value))


def _power(base: Term, exponent: Term) -> Term:
    """A power. A small whole or half power is a product, with a root and an inverse where it needs them."""
    if base is _E:
        return apply("exp", exponent)
    if exponent.op != "const":
        return apply("pow", base, exponent)
    if abs(exponent.value) == math.inf:
        raise DeclarationError("a power with an infinite exponent has no value; use a symbol for the exponent")
    power, n_factors = exponent.value, len(canonical.operands_of("mul", base))
    if power == 0 or power.denominator > 2 or abs(power) * n_factors > LARGEST_EXPANDED_POWER:
        return apply("pow", base, exponent)
    whole, half = divmod(abs(power), 1)
    factors = [base] * whole
    if half:
        factors.append(apply("sqrt", base))
    product = canonical.multiply(factors)
    return product if power > 0 else _inverse(product)


def _series(reducer: str, body: Term, index: Term, first: Term, last: Term) -> Term:
    """A binder whose index is numbered, above all that are bound inside it, so that its name does not matter."""
    inner = (int(part.args[1].value.name.split()[-1]) for part in canonical.walk(body) if part.op == "series")
    bound = canonical.variable(f"index {max(inner, default=0) + 1}", sort="integer")
    return canonical.make("series", (canonical.substitute(body, {index: bound}), bound, first, last), reducer)


def _spread(value: Term, axes: Axis) -> Term:
    """The same values, as a table over at least these indices."""
    return canonical.add([value, *(index * 0 for index in canonical.indices_of(axes & ~value.axes))])


def _over_cells(stated: tuple[Reducer, Axis], value: Term) -> Term:
    return canonical.over_cells(stated[0], _spread(value, stated[1]))


def _over_outcomes(reducer: Reducer, value: Term) -> Term:
    """Over the successors of a pair if the value belongs to an MDP, and otherwise over the atoms of a law."""
    if not value.axes & Axis.SUCCESSOR:
        value += (SUCCESSOR if value.axes & (Axis.STEP | Axis.STATE | Axis.ACTION) else LAW) * 0
    return canonical.over("over_successors", reducer, value)


def _over_actions(reducer: Reducer, value: Term) -> Term:
    return canonical.over("over_actions", reducer, _spread(value, Axis.ACTION) if reducer == "add" else value)


def _over_visits(reducer: Reducer, value: Term) -> Term:
    """Over the visited pairs. A function of the successor is first reduced over all those of the pair."""
    of_pair = canonical.over("over_successors", reducer, value) if value.axes & Axis.SUCCESSOR else value
    return canonical.over("over_visits", reducer, of_pair)


def _each_step(table: Input, initial: Term, update: Term) -> Term:
    if not initial.is_static or initial.axes & ~table.axes or update.axes & Axis.OPEN:
        raise DeclarationError(f"the table {table.name} must start from values that are fixed before the run")
    return canonical.make("input", value=replace(table, axes=table.axes | Axis.EPISODE, rule=Rule(initial, update)))


def _each_episode(initial: Term, update: Term) -> Term:
    """A running sum, minimum or maximum, from an update that adds to `PREVIOUS` or compares with it."""
    if update is PREVIOUS:
        return canonical.add([initial, canonical.over("running", "add", canonical.ZERO)])
    others = [operand for operand in canonical.operands_of(update.op, update) if operand is not PREVIOUS]
    if update.op not in _NEUTRAL or len(others) + 1 != len(canonical.operands_of(update.op, update)):
        raise DeclarationError("an update between episodes is previous + x, Min(previous, x) or Max(previous, x)")
    so_far = canonical.make("running", (_PLAIN[update.op](*others),), update.op)
    return so_far if initial is canonical.term(_NEUTRAL[update.op]) else _PLAIN[update.op](initial, so_far)


_PLAIN: dict[str, Callable[..., Term]] = {
    "add": lambda *summands: canonical.add(summands),
    "sub": lambda left, right: left + _product(right, canonical.term(-1)),
    "neg": lambda value: _product(value, canonical.term(-1)),
    "mul": _product,
    "div": lambda top, bottom: _product(top, _inverse(bottom)),
    "pow": _power,
    "min": lambda *values: canonical.extreme("min", values),
    "max": lambda *values: canonical.extreme("max", values),
    "where": canonical.where,
    "gt": Term.__gt__,
    "ge": Term.__ge__,
    "ne": lambda left, right: ~left.equals(right),
    "and": Term.__and__,
    "next": canonical.following,
    "at_action": canonical.at_action,
    "written": canonical.written,
    "each_episode": _each_episode,
}
_WITH_VALUE: dict[str, Callable[..., Term]] = {
    "series": _series,
    "over_cells": _over_cells,
    "over_outcomes": _over_outcomes,
    "over_actions": _over_actions,
    "over_visits": _over_visits,
    "each_step": _each_step,
}

"""Symbols, and the functions of numbers."""

import math

from mpmath import iv

from tests.soundness import arithmetic
from tests.soundness.arithmetic import INFINITY, least_of, most_of
from tests.soundness.plain.formulas import Formula, Symbol, all_of, formula, pointwise, where


def symbol(name, sort, *, is_own=True):
    def value(at):
        bound = dict(at.bound) if is_own else {}
        return bound[name] if name in bound else at.case.values[name]

    return Formula(value, symbols=[Symbol(name, sort, is_own=is_own)], name=name)


def _symbols(sort):
    def declare(names):
        made = [symbol(name, sort) for name in names.split()]
        return made if len(made) > 1 else made[0]

    return declare


def sqrt(value):
    return pointwise(arithmetic.sqrt, value, edge=float)


def log(value, base=None):
    return pointwise(arithmetic.log, value, edge=float) if base is None else log(value) / log(base)


def Abs(value):
    return pointwise(abs, value)


def Min(*values):
    return pointwise(lambda *found: least_of(found), *values)


def Max(*values):
    return pointwise(lambda *found: most_of(found), *values)


def indicator(relation):
    return where(relation, 1, 0)


def when(premises, relation):
    return ~all_of(premises) | all_of(relation)


def equal(left, right):
    return (formula(left) if isinstance(left, int | float | str) else left) == right


def _from_an_integer(value):
    return math.remainder(value, 1) if math.isfinite(value) else 0


def _from_a_power_of_two(value):
    return _from_an_integer(math.log2(value)) if value > 0 else 0


oo = Formula(lambda at: INFINITY, name="")

NAMES = {
    "reals": _symbols("real"),
    "integers": _symbols("integer"),
    "literal": formula,
    "e": pointwise(arithmetic.exp, 1),
    "pi": Formula(lambda at: iv.mpf(iv.pi)),
    "oo": oo,
    "sqrt": sqrt,
    "log": log,
    "exp": lambda value: pointwise(arithmetic.exp, value),
    "floor": lambda value: pointwise(arithmetic.floor, value, edge=_from_an_integer),
    "floor_log2": lambda value: pointwise(arithmetic.floor_log2, value, edge=_from_a_power_of_two),
    "factorial": lambda value: pointwise(arithmetic.factorial, value),
    "binomial": lambda top, bottom: pointwise(arithmetic.binomial, top, bottom),
    "Abs": Abs,
    "Min": Min,
    "Max": Max,
    "where": where,
    "indicator": indicator,
    "equal": equal,
    "when": when,
    "named": lambda name, definition: formula(definition),
    "operator": lambda text, latex, definition, *operands: formula(definition),
}

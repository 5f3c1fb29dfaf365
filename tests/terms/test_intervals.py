"""Interval terms against plain evaluation at points inside the intervals."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor import Abs, Max, Min, equal, exp, floor, log, sqrt, where
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.expressions import lower
from auditor.terms.intervals import Bounds, Intervals, NoBounds
from auditor.theory.definitions import P, backward, next_step
from auditor.theory.quantities import free_table

x, y = free_table("x", "episode"), free_table("y", "episode")
ENDS = {name: canonical.variable(name, Axis.EPISODE) for name in ("x0", "x1", "y0", "y1")}
OPERATIONS = {
    "add": float.__add__,
    "mul": float.__mul__,
    "inv": lambda a: 1 / a if a else math.inf,
    "abs": abs,
    "min": min,
    "max": max,
    "sqrt": math.sqrt,
    "log": math.log,
    "exp": math.exp,
    "floor": lambda a: a // 1,
    "pow": float.__pow__,
    "lt": float.__lt__,
    "le": float.__le__,
    "eq": float.__eq__,
    "where": lambda c, a, b: a if c else b,
    "and": bool.__and__,
    "or": bool.__or__,
    "not": lambda a: not a,
}
FORMULAS = [
    x * y - 3 * x,
    Abs(x - y) * y,
    x / y,
    2**x / (1 + Abs(y)) - x / Max(y, 1),
    Min(Abs(x), exp(y)) * (x - y),
    sqrt(Abs(x)) * y + exp(-x),
    log(1 + Abs(x)) - floor(y),
    Max(x, -y) * Min(x, y),
    where((x < y) | ~(x <= 1), x, -y),
    where(equal(x, y) & (y > 0), 5, x),
]


def evaluate(term, values):
    if term.op in ("const", "input"):
        return float(term.value if term.op == "const" else values[term.value.name])
    return OPERATIONS[term.op](*(evaluate(arg, values) for arg in term.args))


def intervals():
    found = Intervals()
    found.known |= {lower(x): Bounds(ENDS["x0"], ENDS["x1"]), lower(y): Bounds(ENDS["y0"], ENDS["y1"])}
    return found


triples = st.lists(st.integers(-8, 8).map(lambda n: n / 2), min_size=3, max_size=3).map(sorted)


@pytest.mark.parametrize("formula", FORMULAS, ids=str)
@given(triples, triples)
def test_a_value_lies_within_its_bounds(formula, xs, ys):
    values = dict(zip(("x0", "x", "x1", "y0", "y", "y1"), xs + ys, strict=True))
    low, high = (evaluate(side, values) for side in intervals().of(lower(formula)))
    found = evaluate(lower(formula), values)
    assert low <= found <= high or not math.isfinite(found)


@pytest.mark.parametrize("formula", FORMULAS, ids=str)
def test_the_bounds_close_in_on_a_point(formula):
    values = {"x0": 1.5, "x": 1.5, "x1": 1.5, "y0": -2, "y": -2, "y1": -2}
    sides = [evaluate(side, values) for side in intervals().of(lower(formula))]
    assert sides == pytest.approx([evaluate(lower(formula), values)] * 2)


def test_a_recursion_that_falls_with_its_next_step_has_no_bounds():
    with pytest.raises(NoBounds):
        intervals().of(lower(backward(x - P(next_step))))

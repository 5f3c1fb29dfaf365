"""An expression is what was typed: it prints so, cancels nothing, and reads every number in one way."""

import math
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy

from auditor import (
    DeclarationError,
    Domain,
    InputError,
    Max,
    exp,
    from_sympy,
    inequality,
    integers,
    literal,
    log,
    named,
    oo,
    reals,
    series,
    sqrt,
    to_latex,
    to_sympy,
    where,
)
from auditor.numbers.arithmetic import BALLS
from auditor.replay.points import Point

x, y, c = reals("x y c")
i, n = integers("i n")


@pytest.mark.parametrize(
    "source",
    ["y + x", "x - x", "x/x", "0*x", "2*x*3", "x - (y - 1)", "x/(y*2)", "(-x)**2", "-x**2", "(x**2)**3", "x**2**y",
     "sqrt(x)**2", "exp(log(x))", "1.4*x >= y", "x != y", "(x > 0) & ((y < 1) | (x <= 2))", "~(x < y)"],
)  # fmt: skip
def test_it_prints_as_typed(source):
    assert str(eval(source)) == source


def test_latex_keeps_the_order_and_the_names():
    assert to_latex(named("L", log(2 / x)) * y >= sqrt(x) / 2).split() == ["L", "y", r"\ge", r"\frac{\sqrt{x}}{2}"]


@pytest.mark.parametrize(
    "formula", [x / x, 0 * log(x), sqrt(x - 1) ** 2, exp(log(x)), 1 / (1 / x), log(x) ** 0], ids=str
)
def test_nothing_is_cancelled(formula):
    assert math.isnan(BALLS.floats(Point(BALLS, {"x": 0})(formula.term)).item())


PLACES = {
    "a factor": lambda number: (number * x).term.args[0].value,
    "a function": lambda number: exp(number).term.args[0].value,
    "a side": lambda number: (x <= number).term.args[1].value,
    "a branch": lambda number: where(x > 0, number, x).term.args[1].value,
    "a literal": lambda number: literal(number).term.value,
    "a constant": lambda number: inequality("d.a", holds=x <= c, constants={c: number}).problems[0].constants["c"],
}


@pytest.mark.parametrize("place", PLACES)
def test_one_reader_of_numbers(place):
    for number in (0.1, "0.1", "1/10", 1e-1, Fraction(1, 10), Decimal("0.1"), np.float64(0.1), np.float32(0.1)):
        assert PLACES[place](number) == Fraction(1, 10)
    no_number = [] if place == "a constant" else [None]  # that leaves a constant for the audit to work out
    for number in (1 / 3, 0.1 + 0.2, math.pi, math.inf, math.nan, "1/0", "1e999", 1j, *no_number):
        with pytest.raises(InputError):
            PLACES[place](number)


def test_a_domain_only_guides_the_search_so_it_takes_any_float():
    assert float(Domain(values={x: [1 / 3]}).named["x"][0]) == 1 / 3


@pytest.mark.parametrize(
    ("source", "fix"),
    [
        ("0 <= x <= 1", r"\[0 < x, x < 1\]"),
        ("x if x > 0 else y", "where"),
        ("x in [y, 1]", "only the audit"),
        ("x > 0 & y > 0", "in brackets"),
        ("(x > 0) * y", "indicator"),
        ("where(x, 1, 2)", "not a relation"),
        ("np.log(x)", "from auditor"),
        ("math.sqrt(x)", "from auditor"),
        ("range(n)", "series"),
        ("series(x, x + 1, 1, n)", "index"),
        ("x + sympy.Symbol('z')", "reals"),
        ("from_sympy(sympy.Symbol('z', positive=True))", "`given`"),
        ("Max(x, 'y')", "without quotes"),
    ],
)
def test_what_python_would_decide_early_is_refused(source, fix):
    with pytest.raises(DeclarationError, match=fix):
        eval(source, globals() | {"Max": Max, "from_sympy": from_sympy})


def test_an_infinite_exponent_is_refused():
    with pytest.raises(DeclarationError):
        x**oo


def test_a_substitution_captures_no_index():
    inner = series(x * i, i, 1, n).subs({x: i, i: 7})
    assert Point(BALLS, {"i": 10, "n": 3})(inner.term).item() == 60


def test_to_sympy_and_back():
    assert to_sympy((x + y) ** 2 - x**2).expand() == to_sympy(2 * x * y + y**2)
    assert from_sympy(to_sympy(x * log(x)).diff(to_sympy(x)), x).term is (log(x) + 1).term
    assert isinstance(to_sympy(n), sympy.Symbol) and to_sympy(n).is_integer


def test_a_derivative_is_taken_in_each_branch():
    assert where(x > 0, x * y, 1).diff(x).term is where(x > 0, y, 0).term


def test_a_worker_gets_the_same_expression():
    assert pickle.loads(pickle.dumps(formula := series(x / i, i, 1, n) >= 0.5)) is formula


def test_a_long_sum_is_taken_and_one_past_the_limit_is_refused():
    assert Point(BALLS, {"x": 1})(sum(Max(x, each) for each in range(1, 501)).term).item() == 125_250
    with pytest.raises(DeclarationError, match="limit"):
        deep = x
        for _ in range(300):
            deep = sqrt(deep)

import math
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from auditor import Abs, Max, Min, equal, exp, floor, floor_log2, integers, log, reals, series, sqrt
from auditor.numbers.arithmetic import BALLS, FLOATS, NO, SYMBOLS, UNKNOWN, YES
from auditor.numbers.polynomials import Polynomial
from auditor.replay.points import Point
from auditor.terms.expressions import lower
from auditor.terms.storage import load_terms, store_terms

x, y = reals("x y")
positive = st.fractions(Fraction(1, 50), 20, max_denominator=50)
FORMULA = Min(x, y) ** 2 / (1 + y) + sqrt(x) * log(1 + y) - Max(exp(-x), Abs(x - y))


def at(arithmetic, formula, **values):
    return Point(arithmetic, values)(lower(formula))


@pytest.mark.parametrize("arithmetic", [FLOATS, BALLS, SYMBOLS])
@given(a=positive, b=positive)
def test_each_arithmetic_agrees_with_the_math_module(arithmetic, a, b):
    expected = min(a, b) ** 2 / (1 + b) + math.sqrt(a) * math.log(1 + b) - max(math.exp(-a), abs(a - b))
    assert arithmetic.floats(at(arithmetic, FORMULA, x=a, y=b)).item() == pytest.approx(expected, abs=1e-12)


def test_only_symbols_decide_a_tie_between_logarithms():
    tie = log(x * y) <= log(x) + log(y)
    assert at(BALLS, tie, x=2, y=3).item() == UNKNOWN
    assert at(SYMBOLS, tie, x=2, y=3).item() == YES


def test_floats_mislead_where_rationals_do_not():
    values = {"x": Fraction(1, 10), "y": Fraction(3, 10)}
    assert at(FLOATS, equal(3 * x, y), **values).item() == NO
    assert at(BALLS, equal(3 * x, y), **values).item() == YES


@pytest.mark.parametrize("arithmetic", [FLOATS, BALLS, SYMBOLS])
@pytest.mark.parametrize("undefined", [1 / x, log(x), sqrt(x - 1)])
def test_an_undefined_value_decides_nothing(arithmetic, undefined):
    assert at(arithmetic, undefined <= y, x=0, y=1).item() == UNKNOWN


def test_symbols_decline_a_root_that_would_take_long_to_factor():
    assert at(SYMBOLS, x**y <= 1, x=Fraction(100_003, 7), y=Fraction(61, 1024)).item() == UNKNOWN


def test_the_floor_of_a_number_too_long_to_write_out():
    assert at(BALLS, floor(2**x) >= 1, x=10**12).item() == YES


def test_floor_log2_is_exact_at_powers_of_two():
    assert [int(at(BALLS, floor_log2(x), x=n).item()) for n in (1, 7, 8, 2**60 - 1, 2**60)] == [0, 2, 3, 59, 60]


def test_a_series_is_summed_exactly():
    i, n = integers("i n")
    assert str(at(BALLS, series(1 / i, i, 1, n), n=4).item()) == "25/12"


def test_terms_survive_storage():
    rows, places = store_terms([lower(FORMULA)])
    assert load_terms(rows)[places[lower(FORMULA)]] is lower(FORMULA)


@given(st.lists(st.integers(-3, 3), min_size=4, max_size=4))
def test_polynomials_multiply_as_sympy_does(numbers):
    def build(u, v):
        return (u * numbers[0] + v * v * numbers[1] + 1) * (u * v * numbers[2] - v + numbers[3])

    ours = build(Polynomial.of("x"), Polynomial.of("y"))
    symbols = sympy.symbols("x y")
    theirs = sympy.Poly(build(*symbols), *symbols).as_dict()
    assert {(dict(m).get("x", 0), dict(m).get("y", 0)): c for m, c in ours} == theirs

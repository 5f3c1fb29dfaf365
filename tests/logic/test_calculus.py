"""The rule `mean_value`, against plain evaluation on a fine grid."""

import random
from fractions import Fraction

import pytest

from auditor.logic import calculus, sequents
from auditor.logic.formulas import lift, variable
from auditor.logic.notation import Max, exp, floor, log, series, sqrt
from auditor.terms.operators import Declined
from tests.soundness.valuation import valuation

t, c = variable("t"), variable("c")
LOW, HIGH = Fraction(1, 2), Fraction(2)
GRID = [LOW + (HIGH - LOW) * Fraction(step, 48) for step in range(49)]
STEP = Fraction(1, 10**12)


def curve(rng, depth=3):
    """A function of t. Where it has a pole or leaves its domain, it does so at a point of the grid."""
    if depth == 0:
        return rng.choice([t, t + c, 1 - t, t - Fraction(3, 2), 2 * t])
    inner, positive = curve(rng, depth - 1), t**2 + rng.randint(1, 3)
    edge = rng.choice([positive, positive, curve(rng, 0)])
    return rng.choice([inner * curve(rng, 0), inner / edge, inner + log(edge), inner * sqrt(edge), inner * exp(edge)])


def at(formula, point):
    return valuation({"t": point, "c": Fraction(1, 4)})(formula)


@pytest.mark.parametrize("seed", range(40))
def test_a_derivative_is_the_limit_of_slopes(seed):
    number = curve(random.Random(seed))
    for point in GRID[::6]:
        if at(calculus.is_smooth(number, t), point):
            slope = (at(number, point + STEP) - at(number, point - STEP)) / (2 * STEP)
            assert float(at(calculus.derivative(number, t), point)) == pytest.approx(float(slope), rel=1e-9, abs=1e-9)


def has_a_point_with_the_mean_slope(number):
    """None if the rule's premise fails. Otherwise, whether the equation that it gives changes sign on the grid."""
    premise, conclusion = sequents.mean_value(number, t, lift(LOW), lift(HIGH)).conclusion.args
    if not valuation({"c": Fraction(1, 4)}, {"real": GRID})(premise):
        return None
    (predicate,) = conclusion.args[0].args
    equation = predicate(t).args[1].args[0]
    differences = [at(equation.args[0], point) for point in GRID[1:-1]] if equation.op == "zero" else [0]
    return min(differences) <= 0 <= max(differences)


def test_the_rule_holds_on_random_curves():
    found = [has_a_point_with_the_mean_slope(curve(random.Random(seed), 2)) for seed in range(30)]
    assert set(found) == {True, None}


@pytest.mark.parametrize("number", [1 / (t - 1), sqrt((t - 1) ** 2), log(t - 1), sqrt(t - 1), 1 / (t - LOW)])
def test_the_rule_says_nothing_across_a_pole_or_a_corner(number):
    assert has_a_point_with_the_mean_slope(number) is None


def test_a_root_may_start_at_zero():
    assert has_a_point_with_the_mean_slope(sqrt(t - LOW))


@pytest.mark.parametrize("number", [floor(t), Max(t, 1), series(3, lambda i: exp(i * t))])
def test_what_has_no_derivative_is_declined(number):
    with pytest.raises(Declined):
        sequents.mean_value(number, t, lift(0), lift(1))

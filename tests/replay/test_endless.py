"""Endless sums and products against their known values, and irrational numbers that a premise defines."""

from fractions import Fraction

import mpmath
import pytest
from flint import arb

import auditor as a
from auditor import exp, floor, inequality, log, oo, product, series, sqrt
from auditor.numbers.arithmetic import BALLS
from auditor.replay.exact_points import examine_point
from auditor.replay.expansions import Expansions
from auditor.replay.points import Point
from auditor.replay.tails import OutOfReach
from auditor.replay.witness import PointCase
from auditor.theory.conditions import Span

j, k, n = a.integers("j k n")
t, x = a.reals("t x")


@pytest.mark.parametrize(
    ("endless", "value"),
    [
        (series(1 / k - 2 / (2 * k + 1), k, 1, oo), 2 - 2 * mpmath.log(2)),
        (series(1 / k - log(1 + 1 / k), k, 1, oo), mpmath.euler),
        (series(1 / sqrt(k) - 1 / sqrt(k + 1), k, 1, oo), 1),
        (series(log(k) / k**2, k, 1, oo), -mpmath.zeta(2, derivative=1)),
        (series(log(k) / k - log(k + 1) / (k + 1), k, 2, oo), mpmath.log(2) / 2),
        (series(1 / log(k) - 1 / log(k + 1), k, 2, oo), 1 / mpmath.log(2)),
        (series((k + 1) * log(1 + 1 / (k + 1)) - k * log(1 + 1 / k), k, 1, oo), 1 - mpmath.log(2)),
        (series(k ** (-1 / k) / k**2 - (k + 1) ** (-1 / (k + 1)) / (k + 1) ** 2, k, 1, oo), 1),
        (series(exp(1 / k) - exp(1 / (k + 1)), k, 1, oo), mpmath.e - 1),
        (series((-1) ** (k + 1) / k, k, 1, oo), mpmath.log(2)),
        (series((-1) ** k / (2 * k + 1), k, 0, oo), mpmath.pi / 4),
        (series(floor(k / 2) / k**3, k, 1, oo), mpmath.zeta(2) / 2 - 7 * mpmath.zeta(3) / 16),
        (product(4 * k**2 / (4 * k**2 - 1), k, 1, oo), mpmath.pi / 2),
        (product(1 - 1 / k**2, k, 2, oo), 0.5),
        (product(1 + 0**k, k, 1, oo), 1),
        (product(1 + (k + 1) * exp(-k), k, 1, oo), mpmath.fprod(1 + (i + 1) * mpmath.exp(-i) for i in range(1, 60))),
        (series(k * 0.97**k / 100, k, 1, oo), Fraction(97, 9)),
        (series(0.99**k / k, k, 1, oo), mpmath.log(100)),
        (series(log(k) * 0.97**k - log(k + 1) * 0.97 ** (k + 1), k, 1, oo), 0),
        (series(k ** -sqrt(2), k, 1, oo), mpmath.zeta(mpmath.sqrt(2))),
    ],
)
def test_a_narrow_ball_holds_the_known_value(endless, value):
    ball = arb(Point(BALLS, {})(endless.term).item())
    assert ball.overlaps(arb(float(value), 1e-14))
    assert ball.rad() < 0.01


@pytest.mark.parametrize("most_parts", [1, 6])
@pytest.mark.parametrize(
    "body",
    [
        k**2 * log(k) ** 3 * 0.99**k,
        log(k) ** 5 / sqrt(k),
        exp(-sqrt(k)) * k**0.5,
        exp(0.999**k + 1 / k),
        (2**k + k) / (2**k + 3**k),
        abs((-0.99) ** k * (k - 500)),
        a.where(k**2 > k + 1, 1 / k, k),
        product(1 - 0.5 / j, j, 1, k) * k**0.25,
        series(2 + 1 / j, j, 1, k) / k,
    ],
)
def test_an_expansion_and_its_range_hold_each_later_value(body, most_parts):
    term, *limits = series(body, k, 1, oo).term.args
    tail = Point(BALLS, {}).tail(0, 0, Span(*limits))
    with BALLS.context():
        expansions = Expansions(tail, most_parts)
        for index in (tail.start, 60, 250, 1500):
            value, at = arb(tail.at(term, index)), arb(index)
            summands = (
                size * arb(rate) ** (index - tail.start) * at**power * at.log() ** logs
                for (rate, power, logs), size, _ in expansions.of(term)
            )
            assert value.is_finite()
            assert value.overlaps(sum(summands))
            assert value.overlaps(arb(expansions.range(term)))


def test_a_slow_divergence_is_infinite_and_an_oscillation_has_no_value():
    assert Point(BALLS, {})(series(1 / (k * log(k)), k, 2, oo).term).item() > 1e300
    for body in ((-1) ** k * (1 + 1 / k), sqrt(1000 - k) / k**3, 1 / (k - 1000) ** 2):
        with pytest.raises(OutOfReach):
            Point(BALLS, {})(series(body, k, 1, oo).term)


EULER = series(series(1 / j, j, 1, k) / k**2, k, 1, oo)  # twice zeta(3), or 2.404


@pytest.mark.parametrize(
    ("holds", "is_broken"),
    [
        (EULER <= 2.2, True),
        (EULER == 2, True),
        (3 - 2 * EULER >= 0, True),
        (series(1 / (k * log(k) * log(log(k))), k, 3, oo) <= 4, True),
        (product(1 + exp(-sqrt(log(k))), k, 1, oo) <= 100, True),
        (x * EULER >= -2.2, True),
        (EULER >= 2.4, False),
        (x * EULER <= -2.4, False),
        (sqrt(2.39 - EULER) >= 1, False),  # it is undefined, though not at a partial sum
        (-EULER <= -2.4, False),
        (series(series(1 / j, j, 1, k) * (100 - k) / k**2, k, 1, oo) <= 0, False),
    ],
)
def test_partial_sums_decide_only_when_the_other_terms_cannot_undo_them(holds, is_broken):
    (problem,) = inequality("d.a", holds=holds).problems
    assert bool(examine_point(problem, PointCase({"x": Fraction(-1)})).violation) == is_broken


@pytest.mark.parametrize(
    ("premise", "listed", "is_met"),
    [
        (t**2 == 2, "1.41421356237", True),
        (t**2 == 2, "-1.41421356237", True),
        (t == sqrt(2), "1.41421356237", True),
        (t**2 == 2, "1.4142", False),
        (t == sqrt(2), "-1.41421356237", False),
        (1 / (t**2 - 2) == 0, "1.41421356237", False),
        (floor(t**2) == 1.5, "1.41421356237", False),
        (a.where(t**2 > 2, 1, -1) == 0, "1.41421356237", False),
    ],
)
def test_a_premise_is_met_only_by_a_true_root(premise, listed, is_met):
    (problem,) = inequality("d.a", given=premise, holds=t**2 <= 1).problems
    assert bool(examine_point(problem, PointCase({"t": Fraction(listed)})).violation) == is_met


def test_the_claim_is_judged_at_the_root_and_not_at_its_digits():
    listed = PointCase({"t": Fraction("1.41421356238")})
    for premise in (t**2 == 2, t == sqrt(2)):
        assert not examine_point(inequality("d.a", given=premise, holds=t**2 <= 2).problems[0], listed).violation

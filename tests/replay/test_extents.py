"""The bounds on a quantity in every run, against the values that sampled runs give it."""

import math
import random
from fractions import Fraction

import pytest
from flint import arb, fmpq

import auditor as a
from auditor.numbers.arithmetic import BALLS, FLOATS
from auditor.numbers.balls import float_below
from auditor.replay.extents import Extents, least_value
from auditor.replay.runner import Runner
from auditor.theory.history import History, Step
from auditor.theory.instance import Instance

EPISODES = 12
COIN = [[0, "1/2"], [1, "1/2"]]
ARMS = Instance(a.MDP.from_tables([[[1], [1]]], [["1/4", COIN]], 1), {"K": Fraction(EPISODES)})
PULLS = [(Step(0, arm, Fraction(paid), 0),) for arm, paid in ((0, "1/4"), (1, 1), (1, 0))]
PAID = a.total(a.along(a.reward))
MOST = a.largest(a.visits)


def sampled(quantity):
    """Its values in every episode of a few histories, among them those that repeat one pull."""
    draws = random.Random(0)
    histories = [[pull] * EPISODES for pull in PULLS] + [draws.choices(PULLS, k=EPISODES) for _ in range(10)]
    for episodes in histories:
        for batch in Runner(None, ARMS, History.of(episodes)).batches(FLOATS, [quantity.term]):
            yield from batch.series(quantity.term)


@pytest.mark.parametrize(
    "quantity",
    [
        PAID - a.episode / 3,
        (PAID - 2) * (5 - MOST),
        (PAID - 2) * a.sqrt(MOST) + a.exp(-PAID),
        1 / (1 + MOST) - 1 / (-a.episode),
        a.where(PAID > 2, -MOST, a.episode),
        a.Min(PAID, 3) - a.Max(MOST, 2),
        a.sum_over_cells(a.reward_total - a.visits / 2, "pair"),
        a.lowest_so_far(3 - MOST),
    ],
    ids=str,
)
def test_every_sampled_value_lies_within_the_bounds(quantity):
    with BALLS.context():
        low, high = Extents(ARMS).of(quantity.term)
    values = list(sampled(quantity))
    assert low.value <= min(values) <= max(values) <= high.value


def test_zero_times_an_unbounded_factor_is_zero():
    assert least_value((MOST * a.sqrt(a.episode)).term, ARMS) == 0
    assert least_value((-MOST * a.sqrt(a.episode)).term, ARMS) == -math.inf


def test_a_bound_is_rounded_outward():
    with BALLS.context():
        assert Fraction(float_below(fmpq(1, 10))) < Fraction(1, 10) < Fraction(0.1)
        assert float_below(fmpq(1, 4)) == 0.25
        assert float_below(arb(0, 1)) <= -1
        assert float_below(arb("nan")) == -math.inf

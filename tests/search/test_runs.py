"""The search of an agent's runs, on small MDPs where what a run does can be worked out on paper."""

from fractions import Fraction

import numpy as np
import pytest

import auditor as a
from auditor.judge.jobs import job_for
from auditor.mdp.draws import seeded
from auditor.search.evidence import Budget
from auditor.search.of_runs import search_runs
from auditor.search.spaces.runs.space import MeanSpace
from auditor.search.spaces.runs.steering import TILTS
from auditor.search.statistics.failure_rates import upper_limit

AGENT = a.Agent("a", bonus=a.per_visit)
SURE = a.MDP.from_tables([[[1]]], [[1]], 1)
NOISY = a.MDP.from_tables([[["1/2", "1/2"]]] * 2, [[1], [0]], 2)


def job_of(claim):
    return job_for(claim, claim.problems[0], Budget(controls=False))


def refutation(claim):
    return next((evidence for evidence in search_runs(job_of(claim)) if evidence.refutes), None)


def test_59_clean_runs_bound_the_rate_below_5_percent():
    assert upper_limit(0, 59) < 0.05 < upper_limit(0, 58)


@pytest.mark.parametrize("tilt", TILTS)
def test_each_lane_sees_a_distribution_and_is_tilted_half_as_far_as_the_one_before(tilt):
    chances = np.array([0.2, 0.3, 0.5])
    first, second = tilt(chances, 0), tilt(chances, 1)
    assert (first.sum(), first.min() >= 0) == (pytest.approx(1), True)
    assert first - chances == pytest.approx(2 * (second - chances))
    assert first != pytest.approx(chances)


def test_a_late_violation_is_reached_by_longer_runs():
    on = a.Domain([SURE], episodes=4000, ties=["first"])
    found = refutation(a.invariant("d.a", agent=AGENT, on=on, holds=a.visits <= 3000))
    assert found.case.history.length == 3002


def test_each_value_of_a_parameter_gets_the_longest_runs():
    """Early on, the larger values come nearer to failing. Only the least one ever fails."""
    pace = a.reals("pace")
    on = a.Domain([SURE], {pace: range(1, 13)}, episodes=4000, ties=["first"])
    holds = a.where(pace < 2, a.Max(a.visits - 3000, 0), pace / 100) <= 1
    found = refutation(a.high_probability("d.a", agent=AGENT, on=on, holds=holds, allowance=Fraction(1, 2)))
    assert found.case.instance.parameters["pace"] == 1


def test_a_violation_by_rounding_does_not_hide_a_clear_one():
    """49 * (1/49) is below 1 in floats, so the sure MDP seems to fail. Only the other has a violation."""
    holds = a.Abs(a.empirical_probability - a.probability) <= 0
    claim = a.invariant("d.a", agent=AGENT, on=a.Domain([SURE, NOISY], episodes=100), given=a.visits > 0, holds=holds)
    assert refutation(claim).case.instance.mdp == NOISY
    assert refutation(claim.variant("sure", on=a.Domain([SURE], episodes=100))) is None


def test_a_condition_that_fails_by_rounding_does_not_hide_another():
    """No slack mends the floor at N = 49, and the other condition fails only past the episodes followed exactly."""
    holds = [a.floor(a.visits * a.per_visit) >= 1, a.visits <= 5000]
    on = a.Domain([SURE], episodes=6000, ties=["first"])
    found = refutation(a.invariant("d.a", agent=AGENT, on=on, given=a.visits > 0, holds=holds))
    assert found.case.history.length == 5002


def test_a_mean_is_drawn_in_every_cell():
    claim = a.in_expectation("d.a", agent=AGENT, on=[NOISY], measured=a.value, at_most=2)
    space, draw = MeanSpace(job_of(claim)), seeded(0)
    drawn = [space.draw(draw).instance.parameters for _ in range(40)]
    assert {(cell["step"], cell["state"]) for cell in drawn} == {(0, 0), (0, 1), (1, 0), (1, 1)}


@pytest.mark.parametrize("seed", range(3))
def test_of_two_bounds_that_are_still_trivial_the_nearer_to_failing_goes_on(seed):
    """The bound is the same on all four MDPs, and is not trivial from episode 2,501. Only one MDP has any regret."""
    mdps = [a.MDP.from_tables([[[1], [1]]], [rewards], 1) for rewards in ([0, 0], [0, 1], [1, 1], ["1/2", "1/2"])]
    on = a.Domain(mdps, episodes=4000)
    claim = a.regret_at_most("d.a", AGENT, 50 * a.sqrt(a.episode), allowance=Fraction(1, 10), on=on)
    (evidence,) = search_runs(job_for(claim, claim.problems[0], Budget(seed, controls=False)))
    assert evidence.tightness > 0

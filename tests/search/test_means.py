"""Bounds on a mean over runs: enumeration against a plain recursion, and what the test of runs may reject."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import auditor as a
from auditor import Domain, audit, in_expectation
from auditor.agents.ucb1 import ucb1
from auditor.judge.examination import examine
from auditor.mdp import families, recipes
from auditor.mdp.draws import seeded
from auditor.mdp.model import Pair
from auditor.replay.extents import least_value
from auditor.replay.means import thresholds
from auditor.replay.witness import MdpCase, Tally
from auditor.search.evidence import Budget
from auditor.search.replaying import replay
from auditor.simulate.block import Block
from auditor.theory.instance import Instance

MEANS = (Fraction(1, 4), Fraction(2, 3))
COINS = families.stationary([[Pair.of([(0, 1, each), (0, 0, 1 - each)]) for each in MEANS]], 1)


def plain_regret(rounds, plays=(0, 0), paid=(0, 0)):
    t = sum(plays) + 1
    if t > rounds:
        return 0
    index = [w / n + math.sqrt(2 * math.log(t) / n) if n else math.inf for n, w in zip(plays, paid, strict=True)]
    arm = index.index(max(index))

    def after(reward):
        return plain_regret(
            rounds, *(tuple(v + by * (i == arm) for i, v in enumerate(t)) for t, by in ((plays, 1), (paid, reward)))
        )

    return max(MEANS) - MEANS[arm] + MEANS[arm] * after(1) + (1 - MEANS[arm]) * after(0)


def test_the_exact_mean_is_that_of_a_plain_recursion():
    case, mean = MdpCase(Instance(COINS, {"K": Fraction(6)})), plain_regret(6)
    below, tied = (
        in_expectation("d.a", agent=ucb1, measured=a.regret, at_most=each) for each in (mean - Fraction(1, 10**9), mean)
    )
    assert replay(below.problems[0], case).violation.left_value == str(mean)
    assert replay(tied.problems[0], case).status == "holds"


def test_one_history_is_a_mean_only_if_no_other_can_happen():
    (problem,) = in_expectation("d.a", agent=ucb1, measured=a.regret, at_most=0).problems
    instance = Instance(COINS, {"K": Fraction(3)})
    history = Block(problem.plan, instance.with_parameters(problem.constants), [], [0]).record(3)
    assert replay(problem, MdpCase(instance, history)).status == "outside"
    with pytest.raises(a.InputError, match="at most 1,024 histories"):
        replay(problem, MdpCase(Instance(COINS, {"K": Fraction(30)})))
    with pytest.raises(a.InputError, match="at random"):
        replay(problem, MdpCase(replace(instance, ties="random")))


def test_a_mean_is_rejected_and_its_runs_are_confirmed_one_by_one():
    late = {"given": a.episode >= 200, "on": Domain([COINS], episodes=300)}
    claim = in_expectation("d.a", agent=ucb1, measured=a.regret, at_most=3, **late)
    result = examine(claim, Budget())
    tally, (problem,) = result.witness.case, claim.problems
    assert (result.finding.verdict, type(tally)) == ("rejected", Tally)
    assert not replay(problem, replace(tally, failed=tally.failed[:5])).violation
    every_run = replace(tally, failed=tuple(range(tally.runs)))
    assert not replay(claim.variant("true", at_most=15).problems[0], every_run).violation


def test_a_true_bound_with_no_room_is_not_accused():
    noise = a.sum_over_cells(a.reward_total - a.visits * a.reward, "pair")
    finding = audit(in_expectation("d.a", agent=ucb1, measured=noise, at_most=0, on=Domain([COINS], episodes=500)))
    assert finding.verdict not in ("refuted", "rejected", "undecided")


def test_a_bound_for_each_pair_names_the_pair():
    finding = audit(
        in_expectation(
            "d.a", agent=ucb1, measured=a.visits, at_most=a.episode / 2 + 1, on=Domain([COINS], episodes=300)
        )
    )
    assert finding.is_false
    assert "action = 1" in finding.example.values


def test_thresholds_are_even_between_the_least_value_and_the_cut_off():
    tally = Tally(Instance(COINS, {"cut-off": Fraction(3)}), (0,), 4000, ())
    assert np.quantile(np.array(thresholds(tally, -1), dtype=float), [0, 0.25, 0.5, 1]) == pytest.approx(
        [-1, 0, 1, 3], abs=0.1
    )


@pytest.mark.parametrize(
    "measured",
    [
        a.regret,
        -a.regret,
        a.total(a.along(a.observed(a.optimal_value) - a.P(a.optimal_value))),
        a.sum_over_cells(a.reward_total - 2 * a.visits, "pair"),
        a.at_start(a.policy_value) * (1 - a.episode) + a.largest(a.mean_reward),
    ],
)
def test_no_run_goes_below_the_least_value(measured):
    agent, instance = a.Agent("a", bonus=a.per_visit), Instance(recipes.dense_mdp(seeded(1)), {"K": Fraction(20)})
    block, least = Block(agent.plan, instance, [measured.term], range(8)), least_value(measured.term, instance)
    for episode in range(1, 21):
        block.advance(episode)
        assert -math.inf < least <= block.read(measured.term).min() + 1e-12
    assert least_value(a.at_start(a.value).term, instance) == -math.inf


@pytest.mark.parametrize("keywords", [{"at_most": a.worst_regret}, {"at_most": 1, "given": a.largest(a.visits) > 1}])
def test_only_what_is_measured_may_read_the_run(keywords):
    with pytest.raises(a.DeclarationError, match="depends on the run"):
        in_expectation("d.a", agent=ucb1, measured=a.regret, **keywords)

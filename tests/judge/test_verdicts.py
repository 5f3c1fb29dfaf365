"""Small claims whose verdicts can be worked out on paper, traps included."""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest
from scipy import stats

import auditor as a
from auditor import Var, audit, delta, exp, inequality, log, sample_size, sample_sum, sqrt
from auditor.agents.eqo import fixed_lambda, lam
from auditor.agents.ucbvi import ucbvi
from auditor.judge.jobs import job_for
from auditor.judge.provers.boxes import bisect_boxes
from auditor.judge.provers.solver import ask_solver
from auditor.judge.strategies import refute
from auditor.judge.tightening import tighten
from auditor.mdp import recipes
from auditor.replay.crossings import examine_crossing
from auditor.replay.tallies import critical_count
from auditor.replay.witness import PointCase
from auditor.search.evidence import Budget
from auditor.search.replaying import replay

x, y, c = a.reals("x y c")
n, X = a.integers("n"), a.random_variable("X")


def job_of(claim):
    return job_for(claim, claim.problems[0], Budget())


@pytest.mark.parametrize(
    ("given", "holds", "label"),
    [
        ([x > 0], log(x) <= x - 1, "proved"),
        ([x > 0], log(x) < x - 1, "refuted"),
        ([], 2 * x * y <= x**2 + y**2, "proved"),
        ([x >= 0], x <= 10**8 + x**2 / 10**9, "refuted"),
        ([x > 0], sqrt(x) <= 10**5 * x, "refuted"),
        ([x > 1, x < 0], x <= 5, "vacuous (premise)"),
        ([x >= 0, x <= 1], 1 / x >= 1, "undecided"),
        ([x >= 0], x <= x**2, "refuted"),
        ([n >= 0], n <= n**2, "proved"),
        ([x > 0, y > 0], a.equal(log(x * y), log(x) + log(y)), "proved"),
        ([x >= 0, x <= 1], x <= 1 - Fraction(1, 10**30), "refuted"),
        ([X >= 0, X <= 1], Var(X) <= Fraction(1, 4), "proved"),
        ([X >= 0, X <= 1], Var(X) <= Fraction(24, 100), "refuted"),
    ],
)
def test_statements_about_numbers(given, holds, label):
    assert audit(inequality("test.claim", given=given, holds=holds)).label == label


@pytest.mark.parametrize(
    ("given", "holds"),
    [
        ([x >= 0], x <= 10**8 + x**2 / 10**9),
        ([x > 0], sqrt(x) <= 10**5 * x),
        ([x >= 0, a.equal(x * y, 7)], a.Abs(x - 1234) >= Fraction(1, 1000)),
        ([n >= 0, a.equal(3 * n, 1000 * x), x > 0], x >= Fraction(1, 100)),
    ],
)
def test_z3_offers_a_counterexample_that_is_hard_to_draw(given, holds):
    assert ask_solver(job_of(inequality("test.claim", given=given, holds=holds))).refutes


def test_a_point_that_z3_offers_for_a_true_claim_refutes_nothing():
    assert ask_solver(job_of(inequality("test.claim", given=[x > 0], holds=log(x) <= x - 1))) is None


def test_a_witness_is_shrunk():
    assert audit(inequality("test.claim", given=[x >= 0], holds=x**2 <= 3 * x)).example.values in ("x = 4", "x = 5")


def test_boxes_remark_only_on_what_is_true_and_prove_nothing():
    def boxed(bound):
        return bisect_boxes(job_of(inequality("test.claim", given=[x >= 1, x <= 3], holds=x * exp(-x / 2) <= bound)))

    remark = boxed(0.74)
    assert ([said.topic for said in remark.notes], remark.theorem) == (["holds-on-a-box"], None)
    assert boxed(0.7357) is None  # the maximum is 2/e = 0.73576


@pytest.mark.parametrize("weights", [(1, 2), (1, 2, 3), (1, 2, 3, 1)])
def test_a_crossing_probability_matches_enumeration(weights):
    law, values = [Fraction(w, sum(weights)) for w in weights], [Fraction(v) for v in (2, -1, 0, 1)[: len(weights)]]
    claim = a.concentration("test.claim", holds=sample_sum(X) <= 1 + sample_size / 4, allowance=0)
    expected = 0
    for path in product(range(len(law)), repeat=6):
        if any(sum(values[i] for i in path[:size]) > 1 + Fraction(size, 4) for size in range(1, 7)):
            expected += math.prod(law[i] for i in path)
    outcome = examine_crossing(claim.problems[0], PointCase({"X": tuple(values), "p": tuple(law)}, 6))
    assert outcome.violation.left_value == str(expected)


@pytest.mark.parametrize(("runs", "allowance"), [(64, 0.1), (256, 1 / 6), (64, 0.01)])
def test_the_binomial_test_matches_scipy(runs, allowance):
    count = critical_count(runs, allowance)
    assert stats.binom.sf(count - 1, runs, allowance) <= 1e-6 < stats.binom.sf(count - 2, runs, allowance)


short = a.Domain([recipes.gamble], episodes=20, values={lam: [1]})


@pytest.mark.parametrize(
    ("details", "label"),
    [
        ({"holds": a.regret <= 9 * a.episode, "trivial": a.worst_regret}, "vacuous (trivial)"),
        ({"holds": a.optimal_value <= a.value}, "vacuous (saturated)"),
        ({"holds": a.regret <= 0, "allowance": 1}, "vacuous (allowance)"),
        ({"holds": a.regret <= 0, "given": a.episode > 100}, "vacuous (premise)"),
        ({"holds": -5 * a.episode <= a.regret}, "vacuous (blind)"),
        ({"holds": a.regret <= a.episode / 100}, "refuted"),
    ],
)
def test_a_pass_that_could_not_have_failed_is_vacuous(details, label):
    claim = a.high_probability("test.claim", **{"agent": fixed_lambda, "on": short, "allowance": delta, **details})
    assert audit(claim).label == label


def test_one_unlucky_run_refutes_nothing():
    """A coin shows heads first with chance at most 4/5, which an allowance of 0.95 covers and one of 0.1 does not."""
    first_is_tails = a.when(a.equal(a.visits, 1), a.mean_reward <= 0)
    coins = a.Domain([recipes.coin], episodes=3, ties=["last"])
    claim = a.high_probability("test.claim", agent=fixed_lambda, on=coins, holds=first_is_tails, allowance=0.95)
    assert not audit(claim).is_false
    assert audit(claim.variant("strict", allowance=0.1)).is_false


def test_a_history_must_stay_inside_the_event():
    close = a.Abs(a.model_error(a.optimal_value)) <= 1 / sqrt(a.Max(a.visits, 1))
    wider = a.when(a.visits > 0, a.Abs(a.model_error(a.optimal_value)) <= 2 / sqrt(a.Max(a.visits, 1)))
    free = a.invariant("test.claim", agent=ucbvi, on=a.Domain([recipes.gamble], episodes=2000), holds=wider)
    inside = free.variant("inside", under=a.event("close", a.when(a.visits > 0, close)))
    case = refute(job_of(free)).case
    assert replay(inside.problems[0], case).status == "outside"
    assert refute(job_of(inside)) is None


def test_a_witness_is_recomputed_from_its_contents():
    claim = a.structural("test.claim", holds=a.optimal_value <= 1, on=[recipes.gamble])
    case = refute(job_of(claim)).case
    poorer = replace(case.instance, mdp=case.instance.mdp.with_rewards(Fraction(1, 10)))
    assert replay(claim.problems[0], replace(case, instance=poorer)).status == "holds"


def test_the_best_constant_is_bracketed():
    claim = inequality("test.claim", given=[x >= 0, y >= 0], holds=(x + y) ** 2 <= c * (x**2 + y**2), constants={c: 7})
    found = tighten(claim, "c", Budget())
    assert 1.8 <= Fraction(found.refuted) < 2 == Fraction(found.proved)


def test_rounding_in_a_regret_of_zero_is_no_growing_constant():
    """With one action every policy is optimal, so any order at all bounds the regret."""
    no_choice = a.Domain([a.MDP.load(f"dense:3,1,{seed}", 5) for seed in range(6)], episodes=5000)
    claim = a.asymptotic("d.none", agent=ucbvi, on=no_choice, measured=a.regret, order=1 / a.episode**6)
    finding = audit(claim)
    assert (finding.verdict, finding.notes[0].topic) == ("vacuous", "order.nothing-measured")

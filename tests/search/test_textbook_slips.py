"""Slips that show only near the end of a range, far out in a tail, at a huge size, or at an irrational number."""

import subprocess
import sys
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from scipy import stats

import auditor as a
from auditor import Abs, E, audit, every, exp, inequality, literal, log, oo, series, sqrt
from auditor.agents.ucb1 import ucb1
from auditor.judge.examination import examine
from auditor.project.stored.witness_file import read_witness, write_witness
from auditor.replay.witness import PointCase
from auditor.report.exports.script import to_script
from auditor.search.evidence import Budget
from auditor.search.replaying import replay

x, y, c, t, gamma, eps = a.reals("x y c t gamma eps")
n, m, j, k = a.integers("n m j k")
X = a.random_variable("X")
(M, N), p, f = a.mdps("M N", discount=gamma), a.policies("p"), a.free_table("f", "state")


def counterexample(claim):
    result = examine(claim, Budget())
    assert result.finding.verdict == "refuted"
    return result.witness


def table(values, name, *shape):
    return np.array([float(values[f"{name}[{','.join(map(str, at))}]"]) for at in np.ndindex(shape)]).reshape(shape)


def policy_value(values, model):
    """By a linear solve in numpy."""
    S, A = int(values["S"]), int(values["A"])
    policy = table(values, "p", S, A)
    chain = np.einsum("sa,say->sy", policy, table(values, f"{model}.probability", S, A, S))
    paid = (policy * table(values, f"{model}.reward", S, A)).sum(axis=1)
    return np.linalg.solve(np.eye(S) - float(values["gamma"]) * chain, paid)


def test_a_discount_is_followed_toward_one():
    close = [M.reward >= 0, M.reward <= 1, M.reward == N.reward, a.summed(Abs(M.probability - N.probability)) <= x]
    claim = a.structural("d.a", assuming=close, holds=Abs(M.V(p) - N.V(p)) <= 30 * x / (1 - gamma))
    values = counterexample(claim).case.values
    assert abs(policy_value(values, "M") - policy_value(values, "N")).max() > 30 * values["x"] / (1 - values["gamma"])


def test_a_greedy_policy_is_optimised_against():
    premises = [Abs(f - M.V_star) <= eps, p.is_greedy(M.backup(f))]
    claim = a.structural("d.a", assuming=premises, holds=M.V_star - M.V(p) <= 1.7 * gamma * eps / (1 - gamma))
    values = counterexample(claim).case.values
    lost = table(values, "M.V_star", int(values["S"])) - policy_value(values, "M")
    assert 1.7 < lost.max() * (1 - values["gamma"]) / (values["gamma"] * values["eps"]) <= 2 + 1e-9


def chernoff(divisor):
    holds, allowance = a.sample_sum(X) <= (1 + c) * m * E(X), exp(-(c**2) * m * E(X) / divisor)
    return a.concentration("d.a", given=[X >= 0, X <= 1, c > 0, c < 1, m >= 1], at=m, holds=holds, allowance=allowance)


def test_a_tail_is_followed_to_tiny_chances():
    claim = chernoff(2.2)
    case = counterexample(claim).case
    (low, _), (high, chance) = sorted(zip(case.values["X"], case.values["p"], strict=True))
    limit = ((1 + case.values["c"]) * (low + (high - low) * chance) - low) * case.samples / (high - low)
    tail = stats.binom.sf(int(limit), case.samples, float(chance))
    assert float(replay(claim.problems[0], case).violation.left_value) == pytest.approx(tail, rel=1e-6, abs=0)
    assert audit(chernoff(3)).verdict == "proved"


@pytest.mark.parametrize(
    "details",
    [
        {"holds": log(a.sample_sum(X)) <= log(a.sample_size), "allowance": 0.1},
        {"holds": a.sample_sum(X) / a.sample_size - E(X) <= 1 / a.Var(X), "allowance": 0.1, "at": 3},
        {"holds": a.sample_sum(X) <= a.sample_size, "allowance": x / x / 10},
    ],
)
def test_a_bound_on_samples_that_is_undefined_does_not_pass(details):
    assert audit(a.concentration("d.a", given=[X >= 0, X <= 1], **details)).verdict == "undecided"


@pytest.mark.parametrize(
    ("given", "false", "true"),
    [
        ([], every(log(k) <= 40, k, 1, oo), every(log(k) <= sqrt(k), k, 1, oo)),
        ([], every(series(1 / j, j, 1, k) <= 8, k, 1, oo), every(series(1 / j**2, j, 1, k) <= 2, k, 1, 60)),
        ([], series(1 / k - log(1 + 1 / k), k, 1, oo) <= 0.577, series(1 / k - log(1 + 1 / k), k, 1, oo) <= 0.578),
        ([x >= 3], x ** literal("1/12") <= 5 * log(x) ** 3, log(x) <= 12 * x ** literal("1/12")),
        ([x >= 1], log(x) ** 6 <= 1_700_000 * x**0.2, log(x) ** 6 <= 1_900_000 * x**0.2),
        ([m >= 2, t > 0, t**2 == log(m)], t + log(m) / t <= 1.9 * sqrt(log(m)), t + log(m) / t <= 2.1 * sqrt(log(m))),
        ([n >= 2, t + log(t) == n, y == exp(t)], y >= exp(n) / 2, y <= exp(n)),
    ],
)
def test_far_and_irrational_numbers(given, false, true):
    assert audit(inequality("d.a", given=given, holds=false)).verdict == "refuted"
    assert audit(inequality("d.a", given=given, holds=true)).stands


def test_an_index_outside_its_range_refutes_nothing():
    (problem,) = inequality("d.a", holds=every(k >= 5, k, 5, oo)).problems
    assert not replay(problem, PointCase({"k": Fraction(4)})).violation
    with pytest.raises(a.InputError):
        replay(problem, PointCase({"k": Fraction(11, 2)}))


def test_a_listed_root_is_the_root():
    values = counterexample(inequality("d.a", given=[n >= 2, t + log(t) == n], holds=t >= n - 1)).case.values
    assert float(values["t"]) == pytest.approx(float(mpmath.lambertw(mpmath.exp(int(values["n"]))).real), rel=1e-10)


@pytest.mark.parametrize(
    "declare",
    [
        lambda: inequality("d.a", given=[m >= 2, y == log(m), t + exp(t) == y], holds=t <= 1),
        lambda: inequality("d.a", given=x > 1, holds=every(log(k) <= 20 * x, k, 1, oo)),
        lambda: a.concentration(
            "d.a",
            given=[X >= 0, X <= 1, t > 0],
            at=400,
            holds=a.sample_sum(X) / 400 - E(X) <= t,
            allowance=exp(-880 * t**2),
        ),
    ],
)
def test_such_a_counterexample_is_stored_and_exported(declare, tmp_path):
    claim = declare()
    write_witness(path := tmp_path / "case.json", counterexample(claim))
    witness = read_witness(path)
    assert replay(claim.problems[0], witness.case).violation
    (script := tmp_path / "case.py").write_text(to_script(witness, claim.problems[0]))
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


def test_a_bandit_algorithm_can_pass_and_a_greedy_one_cannot():
    labels = [audit(a.sublinear_regret("d.a", agent, episodes=4000)).label for agent in (ucb1, ucb1.but(bonus=0))]
    assert labels == ["measured (bounded)", "measured (grows)"]

"""With no domain, only the premises bound the search. Each false claim has a true one beside it."""

from fractions import Fraction

import numpy as np
import pytest

import auditor as a
from auditor import E, Var, audit, exp, horizon, inequality, log, optimal_value, series, sqrt, structural
from auditor.judge.examination import examine
from auditor.replay.witness import PointCase, Witness
from auditor.search.evidence import Budget
from auditor.search.studies.tracks import Reading, Track

x, y, z = a.reals("x y z")
n, i = a.integers("n i")
X = a.random_variable("X")
UNIT = [a.least_reward >= 0, a.largest_reward <= 1]
AGENT = a.Agent("plain", bonus=a.per_visit, assumes=UNIT)


@pytest.mark.parametrize(
    ("given", "false", "true"),
    [
        ([n >= 1], series(1 / sqrt(i), i, 1, n) <= 100, series(1 / i**2, i, 1, n) <= 2),
        ([x > 0, x < 1], log(1 / x) <= 100, x * log(1 / x) <= 1),
        ([x >= 300], sqrt(1 + exp(-x)) <= 1, sqrt(1 + exp(-x)) <= 1 + exp(-x)),
        ([], a.summed(sqrt(a.law)) <= 5, a.summed(a.law**2) <= 1),
        ([7 * x + 3 * y == 11, x * z == 5 - y], log(1 + z**2) <= 3, x <= x + log(1 + z**2)),
        ([E(X) == "1/7", X >= 0, X <= 1], Var(X) <= 0.11, Var(X) <= "6/49"),
        ([E(X) <= 0.25, X >= 0, X <= 1], E(X**2) <= 0.2499, E(X**2) <= 0.25),
    ],
)
def test_numbers_and_laws(given, false, true):
    assert audit(inequality("d.a", given=given, holds=false)).verdict == "refuted"
    assert audit(inequality("d.a", given=given, holds=true)).stands


@pytest.mark.parametrize(
    ("details", "verdict"),
    [
        ({"holds": optimal_value <= 1000 * horizon}, "refuted"),
        ({"holds": a.reward >= -50}, "refuted"),
        ({"holds": a.n_actions <= 40}, "refuted"),
        ({"holds": optimal_value <= 100, "assuming": UNIT}, "refuted"),
        ({"holds": optimal_value <= 5, "assuming": [*UNIT, horizon >= 20]}, "refuted"),
        ({"holds": a.variance(optimal_value) <= horizon**2 / 4, "assuming": UNIT}, "proved"),
        ({"holds": a.n_actions <= 40, "on": [a.MDP.load("bandit")]}, "survived"),
    ],
)
def test_mdps(details, verdict):
    assert audit(structural("d.a", **details)).verdict == verdict


@pytest.mark.parametrize("holds", [a.value < horizon, a.value <= 20, a.mean_reward > 0])
def test_runs_tie_and_grow(holds):
    assert audit(a.invariant("d.a", agent=AGENT, holds=holds)).verdict == "refuted"


def test_rounding_does_not_hide_what_comes_after_it():
    """In floats, N * (1/N) is below 1 at N = 49."""
    whole = a.floor(a.visits * a.per_visit)
    claim = a.invariant(
        "d.a", agent=AGENT, given=a.visits > 0, holds=whole >= a.visits / 300, on=[a.MDP.load("bandit")]
    )
    assert audit(claim.variant("late", holds=whole + 1e-6 >= a.Max(a.visits / 300, 1))).verdict == "refuted"
    assert audit(claim.variant("true", holds=whole >= 1)).verdict in ("undecided", "proved")


@pytest.mark.parametrize(
    ("given", "holds", "cause"),
    [([x >= 10**5], log(1 + exp(x)) <= x, "too close to call"), ([x >= 0], 1 / x >= 0, "undefined")],
)
def test_giving_up_names_its_cause(given, holds, cause):
    finding = audit(inequality("d.a", given=given, holds=holds))
    said = " ".join(finding.scopes)
    assert (finding.verdict, [each for each in ("too close to call", "undefined") if each in said]) == (
        "undecided",
        [cause],
    )


def test_a_narrow_violation_is_found_by_optimising():
    bump = 1.001 * exp(-((x - 0.37) ** 2) - (y - 2.3) ** 2 - (z + 0.6) ** 2)
    assert audit(inequality("d.a", holds=bump <= 1)).verdict == "refuted"


def test_the_id_changes_nothing_and_a_pass_states_its_ranges(cli, draft):
    draft(
        'n = integers("n")\n'
        + "\n".join(f'inequality("d.{k}", given=[n >= 0], holds=(-1)**n <= 1 + n)' for k in "abcd")
    )
    findings = cli("check", "draft.py", "--json").json["findings"]
    assert len({str([each[key] for key in ("scopes", "ranges", "plots")]) for each in findings}) == 1
    assert findings[0]["ranges"]["n"][0] == 0
    assert cli("check", "draft.py").out.count("ranges: n 0 to ") == 4


def test_a_witness_has_small_numbers():
    claim = inequality("d.a", given=[X >= 0, X <= x], holds=Var(X**2) <= 4 * x * Var(X))
    values = examine(claim, Budget()).witness.case.values
    assert max(max(each.numerator, each.denominator) for each in (*values["X"], *values["p"], values["x"])) <= 10


def test_a_repair_meets_its_parents_witness():
    parent = inequality("d.a", holds=a.floor(exp(x) * 10**9) != 1131401353)
    repair = parent.repaired("Another premise.", one_symbol=False, given=[x > 0, exp(x) > 1])
    stored = Witness("d.a", None, None, PointCase({"x": Fraction(123457, 10**6)}))
    assert examine(repair, Budget(), [stored]).witness.case == stored.case


@pytest.mark.parametrize(
    ("measured", "order", "label"),
    [
        (a.episode * horizon, a.episode, "measured (grows)"),
        (a.n_actions, sqrt(a.n_actions), "measured (grows)"),
        (a.Min(horizon, 40), 1, "measured (bounded)"),
        (a.n_states, log(1000 * a.largest(a.reward) + 1e-6) * a.n_states, "measured (bounded)"),
        (0 * a.episode, 1, "vacuous (blind)"),
    ],
)
def test_big_o(measured, order, label):
    finding = audit(a.asymptotic("d.a", agent=AGENT, measured=measured, order=order))
    assert (finding.label, bool(finding.control)) == (label, "bounded" in label)


def test_a_slope_persists_only_if_it_is_steady_and_past_learning():
    def track(measure, order, *, learning=False):
        readings = [Reading(t, measure(t) / order(t), measure(t), None, {}) for t in (1, 4, 16, 64, 256)]
        return Track("a family", "K", learning, readings)

    assert track(lambda t: t, lambda t: t**0.5).grows
    assert not track(lambda t: t, lambda t: t**0.5, learning=True).grows
    assert track(lambda t: t**0.5, lambda t: 1, learning=True).grows
    assert not track(lambda t: t / (t + 100), lambda t: 1).grows


def test_an_identity_whose_sides_are_0_but_for_rounding_is_still_tested():
    holds = a.loss == a.expected_along(optimal_value - a.optimal_q)
    assert audit(a.invariant("d.a", agent=AGENT, holds=holds, on=a.Domain(episodes=300))).verdict == "survived"


def test_an_mdps_entries_are_tuned_to_a_narrow_peak():
    """r - r^3 peaks at 0.38490, and on quarters at 0.375."""
    false, true = (structural("d.a", assuming=UNIT, holds=a.reward - a.reward**3 <= c) for c in (0.384, 0.385))
    result = examine(false, Budget())
    assert result.finding.verdict == "refuted"
    assert max(paid.denominator for pair in result.witness.case.instance.mdp.flat for paid, _ in pair.rewards) <= 100
    assert audit(true).stands


def test_a_symbol_that_the_premises_bound_needs_no_values():
    f = a.free_table("f", "state")
    bounded = {"assuming": [x > 0, a.Abs(f) <= x]}
    assert audit(structural("d.a", holds=a.variance(f) <= x, **bounded)).verdict == "refuted"
    assert audit(structural("d.a", holds=a.variance(f) <= x**2, **bounded)).stands
    with pytest.raises(a.DeclarationError, match="y has no values"):
        structural("d.a", holds=optimal_value <= y)


def test_a_repair_is_searched_where_its_parent_was():
    parent = structural("d.a", assuming=UNIT, holds=horizon <= 1)
    repair = parent.repaired("More room.", one_symbol=False, holds=horizon <= 5, on=[a.MDP.load("bandit:2")])
    assert audit(repair).verdict == "refuted"


def test_growth_along_a_claims_own_family_must_pass_every_term():
    def member(t):
        return a.MDP.load("bandit:2"), {a.episodes: 2000, x: t}

    on = a.Domain(values={x: [1]}, episodes=3200, families=[a.Family("powers", (10, 20, 40, 80), member)])
    claim = a.asymptotic("d.a", agent=AGENT, on=on, measured=5 * x**2 * a.episode, order=(x + 10) * a.episode)
    assert "the claim's own family of powers" in audit(claim).scopes[0]
    # Against the whole sum this constant rises just as steadily, but it only catches up with the first term.
    finding = audit(claim.variant("true", order=(x**2 / 10**4 + x + 10) * a.episode))
    assert "own family of powers" not in finding.scopes[0]


@pytest.mark.parametrize("sizes", [(1, 2, 3), (0, 1, 2, 3), (1, 3, 2, 4)])
def test_a_family_needs_rising_sizes(sizes):
    with pytest.raises(a.DeclarationError, match="positive sizes that rise"):
        a.Family("f", sizes, print)


def test_a_finding_prints_as_in_the_terminal():
    assert str(audit(inequality("d.a", holds=x**2 >= 0))).startswith("d.a: proved\n  The premises can be met")


def test_a_distribution_with_one_likely_outcome_and_very_many_rare_ones_is_reached():
    """The variance of -log p is of the order log(n)^2, and passes log(n) at about a hundred outcomes."""
    p = a.distribution("q")
    spread = a.summed(p * log(p) ** 2) - a.summed(p * log(p)) ** 2
    weights = examine(inequality("d.a", given=p > 0, holds=spread <= log(a.n_atoms)), Budget()).witness.case.values["q"]
    surprises = np.log(np.array(weights, dtype=float))
    assert np.cov(surprises, aweights=np.exp(surprises), bias=True) > np.log(len(weights))

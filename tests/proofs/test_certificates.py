"""The rules follow a polynomial certificate, whichever parts of the translation it uses."""

import pytest

import auditor as a
from auditor.judge.examination import examine
from auditor.judge.provers import recorded_proofs
from auditor.judge.provers.certify import checked
from auditor.logic.sequents import NotDerived
from auditor.logic.theorem import by_rules
from auditor.proofs.certificates.ranges import derive_from_ranges
from auditor.search.evidence import Budget
from auditor.tactics.certificates import bellman, translation
from auditor.tactics.certificates.search import derive

H, h, V, Q, P = a.horizon, a.step, a.optimal_value, a.optimal_q, a.P
X, Y = a.random_variable("X"), a.random_variable("Y")
x, y, c = a.reals("x y c")
n, k = a.integers("n k")
f = a.free_table("f", "node")
UNIT = [a.least_reward >= 0, a.largest_reward <= 1]
ON = a.Domain(values={f: [1], x: ["1/2"]})
GREEDY = a.Agent("greedy", bonus=a.per_visit)


def of_numbers(holds, *given, **more):
    return a.inequality("test.claim", holds=holds, given=list(given), **more)


def of_mdps(holds, *assuming, **more):
    return a.structural("test.claim", holds=holds, assuming=[*UNIT, *assuming], on=ON, **more)


def of_runs(holds, agent=GREEDY):
    return a.invariant("test.claim", holds=holds, agent=agent, assuming=UNIT)


CLAIMS = {
    "variance": of_numbers(a.Var(X) <= a.E(X**2)),
    "covariance": of_numbers(2 * a.E(X * Y) <= a.E(X**2) + a.E(Y**2)),
    "each outcome": of_numbers(X**2 <= X, X >= 0, X <= 1),
    "equation": of_numbers(a.equal(a.E(X + c), a.E(X) + c)),
    "positive mean": of_numbers(a.E(X) / a.E(X) <= 1, X > 0),
    "divisors": of_numbers(x / (1 + x) + 1 / (2 + x) <= 2, x >= 0),
    "divisor by a premise": of_numbers(a.E(X) / (y - x + 1) >= 0, X >= 0, x <= y),
    "logarithm of a quotient": of_numbers(a.log(1 / (1 - x)) * a.E(X**2) >= 0, x >= 0, x <= a.literal("1/2")),
    "root": of_numbers(a.equal(a.sqrt(x) * a.sqrt(y) * a.sqrt(x), x * a.sqrt(y)), x >= 0, y >= 0),
    "powers": of_numbers(x**n * x**y * a.exp(y) * a.E(X) >= a.E(X) * 0, x >= 1, y >= 0, X >= 0),
    "floors": of_numbers(a.floor(x) * a.floor_log2(x) >= 0, x >= 1),
    "pi": of_numbers(a.pi * x <= 4 * x, x >= 0),
    "choices": of_numbers(a.Abs(a.Min(x, y) - x) <= a.Abs(x - y)),
    "mean of a maximum": of_numbers(a.E(X) <= a.E(a.Max(X, Y))),
    "constant": of_numbers(c * a.E(X) ** 2 <= 2 * a.E(X**2), constants={c: 2}),
    "each index": of_numbers(a.every(k * a.E(X) >= 0, k, 1, n), X >= 0),
    "range of V*": of_mdps([V >= 0, V <= H - h]),
    "layers": of_mdps(V <= H - h, layered=True),
    "range of a variance": of_mdps(a.variance(V) <= H * P(V)),
    "largest variance": of_mdps(a.variance(V) <= H**2 / 4),
    "variance of a sum": of_mdps(a.variance(V + f) <= 2 * a.variance(V) + 2 * a.variance(f)),
    "Bellman equation": of_mdps(a.equal(V, a.max_over_actions(a.reward + P(V)))),
    "gap": of_mdps([Q <= V, V - Q <= H]),
    "minimum": of_mdps([a.worst_value >= 0, a.worst_value <= V]),
    "last step": of_mdps(a.when(a.equal(h, H - 1), V <= 1)),
    "next state": of_mdps(a.at_successor(V) <= H),
    "free table": of_mdps(P(f) <= 1, f >= 0, f <= 1),
    "root one step on": of_mdps(P(a.sqrt(V)) >= 0),
    "divisor one step on": of_mdps(P(V / (H - h + 1)) <= 1),
    "steps": of_mdps(h / H <= 1),
    "agent's range": of_runs([a.value >= 0, a.value <= H, a.q_value <= H]),
    "greedy": of_runs(a.equal(a.played(a.q_value), a.value)),
    "policy": of_runs([a.policy_value >= 0, a.policy_value <= V]),
    "layered agent": of_runs(a.policy_value <= V, GREEDY.but(layered=True)),
    "estimates": of_runs([a.mean_reward >= 0, a.mean_reward <= 1, a.Phat(V) <= H]),
    "empirical variance": of_runs(a.empirical_variance(V) >= 0),
}


@pytest.mark.parametrize("name", CLAIMS)
def test_the_rules_follow_a_certificate(name):
    (problem,) = CLAIMS[name].problems
    theorem, _ = checked(problem, derive(problem))
    assert theorem.statement is problem
    assert set(theorem.oracles) <= {"z3", "Arb"}


@pytest.mark.parametrize(
    ("holds", "is_true"),
    [
        (a.largest(V) <= H, True),
        (a.largest(V) <= H - 1, False),
        (P(V) < H, True),
        (V < H, False),
        (a.probability <= 1, True),
        (P(f * V) ** 2 <= P(f**2) * P(V**2), True),
    ],
)
def test_the_automatic_prover_knows_the_model_and_the_ranges_of_values(holds, is_true):
    (problem,) = of_mdps(holds).problems
    assert derive(problem) is None
    if is_true:
        assert by_rules(problem, *derive_from_ranges(problem, effort=0.3)).statement is problem
    else:
        with pytest.raises(NotDerived):
            derive_from_ranges(problem, effort=0.05)


def test_an_audit_stores_the_proof_of_a_fact_that_has_no_certificate():
    claim = of_mdps(a.largest(V) <= H)
    result = examine(claim, Budget(share=0.3, controls=False))
    assert result.finding.verdict == "proved"
    assert recorded_proofs.checked(claim.problems[0], result.exhibit.derivations[None])


def test_the_rules_refuse_a_wrong_translation(monkeypatch):
    """With one step too many still to come, the sums of a false bound add up."""
    sound = bellman.BellmanStep._later_steps
    monkeypatch.setattr(bellman.BellmanStep, "_later_steps", lambda self: sound(self) + translation.UNIT)
    (problem,) = of_mdps(V <= H - h - 1).problems
    derivation = derive(problem)
    assert derivation
    with pytest.raises(NotDerived):
        checked(problem, derivation)


def test_a_recursion_must_be_defined_where_no_case_reads_it():
    """The sums read the table only at the last step, where its divisor is 1. It is 0 one step before."""
    table = a.backward(a.max_over_actions(a.reward + P(a.next_step)) + a.where(h < H - 1, 1 / (H - h - 2), 0))
    (problem,) = of_mdps(a.when(a.equal(h, H - 1), table <= 1)).problems
    derivation = derive(problem)
    assert derivation
    with pytest.raises(NotDerived, match="defined"):
        checked(problem, derivation)

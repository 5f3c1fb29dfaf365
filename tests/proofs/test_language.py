"""Proofs in a claim's own expressions: what each kind of line and block lets one prove, and what it must not."""

import pytest

import auditor as a
from auditor import Abs, E, every, log, sqrt
from auditor.logic.theorem import by_rules
from auditor.proofs import bellman, cite, greedy
from auditor.proofs.claims import derived
from auditor.proofs.language.failures import LinesFail

x, y, t, eps = a.reals("x y t eps")
n, m, i, k = a.integers("n m i k")
z, w = a.indexed("z"), a.indexed("w")
H, h = a.horizon, a.step
M, N = a.mdps("M N", horizon=H)
q = a.policies("q")
X, Y = a.random_variable("X"), a.random_variable("Y")


def lines_of(claim):
    """The record of a proof that the logic accepts."""
    (problem,) = claim.problems
    conclusion, defined, lines = derived(claim, problem)
    assert by_rules(problem, conclusion, defined)
    return lines


def failures_of(claim):
    with pytest.raises(LinesFail) as raised:
        derived(claim, claim.problems[0])
    return [(failure.line.role, failure.cause, failure.goal) for failure in raised.value.failures]


def test_a_chain_compares_its_ends_and_records_what_each_link_used():
    claim = a.inequality("d.a", given=[x <= y, y < t, eps > 0], holds=x < t + 9)

    @claim.proof
    def _(p):
        p.calc(x).le(y + 1).lt(t + 2).le(t + 3 + eps)

    assert [(line.text, sorted(line.by)) for line in lines_of(claim)][:4] == [
        ("x <= y + 1", ["x <= y"]),
        ("y + 1 < t + 2", ["y < t"]),
        ("t + 2 <= t + 3 + eps", ["eps > 0"]),
        ("x < t + 3 + eps", ["(1)", "(2)", "(3)"]),
    ]


def doubling(start):
    claim = a.inequality(
        "d.a", given=[n >= 0, z[0] == start, every(z[k + 1] >= z[k] + 2, k, 0, n - 1)], holds=z[n] >= 2 * n
    )

    @claim.proof
    def _(p):
        with p.induction(n, 0) as earlier:
            p.calc(z[n]).ge(z[n - 1] + 2).ge(2 * n, by=earlier)

    return claim


def test_an_induction_on_the_claims_own_index_needs_its_start():
    assert "the induction hypothesis" in lines_of(doubling(0))[3].by
    assert failures_of(doubling(-1)) == [("base", "unproved", "z[0] >= 2*0")]


def test_the_hypothesis_of_an_induction_is_not_its_conclusion():
    claim = a.inequality("d.a", given=[n >= 0, z[0] == 0], holds=z[n] <= 0)

    @claim.proof
    def _(p):
        with p.induction(n, 0):
            pass

    assert failures_of(claim) == [("step", "unproved", "z[n] <= 0")]


def test_an_induction_goes_down_a_range():
    claim = a.inequality("d.a", given=[n >= 1, z[n] == 0, every(z[k] <= z[k + 1] + 1, k, 1, n - 1)], holds=z[1] <= n)

    @claim.proof
    def _(p):
        with p.backward_induction(k, 1, n, shows=z[k] <= n - k):
            pass

    assert lines_of(claim)


def test_cases_must_cover_everything():
    def with_cases(second):
        claim = a.inequality("d.a", holds=x <= Abs(x))

        @claim.proof
        def _(p):
            with p.cases():
                with p.case(x > 0):
                    p.have(Abs(x) == x)
                with p.case(second):
                    p.have(x <= 0)

        return claim

    assert [line.word for line in lines_of(with_cases(None))].count("Suppose") == 2
    assert [role for role, _, _ in failures_of(with_cases(x < 0))] == ["coverage"]


def test_what_a_block_supposes_does_not_leak_out_of_it():
    claim = a.inequality("d.a", given=[every(z[i] >= i, i, 1, n), n >= 3], holds=z[2] >= 2)

    @claim.proof
    def _(p):
        with p.for_each(i, 1, n):
            positive = p.have(z[i] > 0)
            with p.suppose(z[i] <= 1):
                first = p.have(i == 1)
        p.have(z[3] > 0, by=cite(positive, i=3))
        p.have(z[0] > 0, by=cite(positive, i=0))
        p.have(n == 1, by=cite(first, i=n))

    assert [goal for _, _, goal in failures_of(claim)] == ["z[0] > 0", "n = 1"]


def test_a_line_must_be_defined_where_it_stands():
    claim = a.inequality("d.a", given=[x >= 0], holds=x >= -1)

    @claim.proof
    def _(p):
        with p.suppose(x > 0):
            p.have(1 / x - 1 / x == 0)
        p.have(1 / x - 1 / x == 0)

    assert failures_of(claim) == [("line", "undefined", "1/x - 1/x = 0")]


def test_a_supposition_about_one_cell_says_nothing_of_the_others():
    claim = a.structural("d.a", holds=a.reward <= a.largest_reward)

    @claim.proof
    def _(p):
        with p.suppose(a.reward > 0):
            p.have(log(a.reward) == log(a.reward))
            p.have(a.largest(log(a.reward)) == a.largest(log(a.reward)))

    assert [(cause, goal[:3]) for _, cause, goal in failures_of(claim)] == [("undefined", "max")]


def test_a_cited_claim_gets_its_values_by_matching():
    tangent = a.inequality("d.square", holds=2 * x * y <= x**2 + y**2)
    tangent.proof(lambda p: p.have((x - y) ** 2 >= 0))
    holds = 2 * a.exp(t) * (eps + 1) <= a.exp(t) ** 2 + (eps + 1) ** 2
    claim = a.inequality("d.a", holds=holds, uses=[tangent])
    claim.proof(lambda p: tangent)
    assert lines_of(claim)


def test_an_agent_is_greedy():
    agent = a.Agent("mine", bonus=a.per_visit)
    claim = a.invariant("d.a", agent=agent, holds=a.q_value <= a.played(a.q_value))
    claim.proof(lambda p: greedy)
    assert "the policy is greedy" in lines_of(claim)[-1].by


def test_the_chances_of_the_events_must_add_up():
    def with_allowance(allowance):
        sure = a.concentration("d.sure", given=[a.delta > 0], holds=a.sample_size > -1, allowance=a.delta)
        sure.proof(lambda p: None)
        claim = a.concentration("d.a", given=[a.delta > 0], holds=a.sample_size > 0, allowance=allowance, uses=[sure])

        @claim.proof
        def _(p):
            with p.with_probability(cite(sure, delta=a.delta / 2), sure) as good:
                p.have(2 * a.sample_size >= 2, by=good)

        return claim

    assert lines_of(with_allowance(2 * a.delta))
    assert [role for role, _, _ in failures_of(with_allowance(a.delta))] == ["allowance"]


def test_a_claim_about_a_distribution_applies_to_the_rows_of_an_mdp():
    mean = a.inequality("d.mean", given=[X <= t], holds=E(X) <= t)
    mean.proof(lambda p: None)
    V = a.free_table("V", "state")
    (D,) = a.mdps("D,", discount=x)
    claim = a.structural("d.a", assuming=V <= 3, holds=D.P(V) <= 3, uses=[mean])
    claim.proof(lambda p: mean)
    assert lines_of(claim)


def test_values_are_bounded_by_backward_induction():
    claim = a.structural("d.a", assuming=[M.reward <= 1], holds=M.V(q) <= H - h)

    @claim.proof
    def _(p):
        with p.backward_induction() as later:
            p.calc(M.Q(q)).le(1 + M.P(M.V(q))).le(H - h, by=later)

    assert lines_of(claim)


def test_the_built_in_mdp_has_its_bellman_equation():
    claim = a.structural("d.a", assuming=[a.largest_reward <= 1], holds=a.optimal_value <= H - h)

    @claim.proof
    def _(p):
        with p.backward_induction() as later:
            p.have(a.optimal_q <= H - h, by=later)
            p.have(a.optimal_value == a.max_over_actions(a.optimal_q), by=bellman)

    assert lines_of(claim)


def test_a_likely_event_is_proved_unaided_and_must_be_likely():
    def with_radius(factor):
        size, given = a.sample_size, [X >= 0, X <= 1, a.delta > 0, a.delta < 1]
        error, radius = a.sample_sum(X) / size - E(X), sqrt(log(4 * size**2 / a.delta) / (2 * size))
        claim = a.concentration("d.a", given=given, holds=error <= radius + 1, allowance=a.delta)

        @claim.proof
        def _(p):
            with p.with_probability(p.likely(Abs(error) <= factor * radius, a.delta)) as close:
                p.have(error <= factor * radius, by=close)

        return claim

    assert lines_of(with_radius(1))[1].by == ["(1)"]
    assert failures_of(with_radius(0))[0][:2] == ("event", "unproved")


def test_an_induction_over_the_episodes_has_no_hypothesis_in_the_first():
    def with_bound(bound):
        claim = a.sequence("d.a", holds=a.episode >= bound)

        @claim.proof
        def _(p):
            with p.induction(a.episode):
                pass

        return claim

    assert lines_of(with_bound(1))
    assert [role for role, _, _ in failures_of(with_bound(2))] == ["step"]

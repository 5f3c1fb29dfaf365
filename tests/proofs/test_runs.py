"""Lines about runs: a table of those that must close, each beside a false one that must not."""

import pytest

import auditor as a
from auditor import Max, P, Phat, Stop, along, at_start, at_successor, indicator, log, observed, total, visited, when
from auditor import optimal_value as V_star
from auditor import policy_value as V_pi
from auditor import visits as N
from auditor.logic.sequents import NotDerived
from auditor.logic.theorem import by_rules
from auditor.proofs import bellman, cite
from auditor.proofs.claims import derive
from auditor.proofs.library import noise, runs

H, S, A, k, r = a.horizon, a.n_states, a.n_actions, a.episode, a.reward
f, g, c = a.free_table("f", "node"), a.free_table("g", "pair"), a.reals("c")
AGENT = a.Agent("any", bonus=a.per_visit)
UNIT = [a.least_reward >= 0, a.largest_reward <= 1]


def closes(holds, by=(), assuming=()):
    claim = a.invariant("d.a", agent=AGENT, assuming=assuming, holds=holds)
    claim.proof(lambda p: by)
    return is_proved(claim)


def is_proved(claim):
    try:
        return bool(by_rules(claim.problems[0], *derive(claim, claim.problems[0])))
    except NotDerived:
        return False


# Each row has a line, a false one like it, the reasons and the premises.
LINES = {
    "the visited pair": (visited(g) <= c, visited(g) <= c - 1, (), g <= c),
    "over the steps and episodes": (total(along(g)) <= c * H * k, total(along(g)) <= c * k, (), g <= c),
    "with a weight": (along(g * a.per_visit) <= c * along(a.per_visit), along(g * r) <= c * along(r), (), g <= c),
    "the empirical mean": (when(N > 0, Phat(f) <= 1), Phat(f) >= 1, (), f <= 1),
    "the state reached": (along(observed(f)) <= H, along(observed(f)) <= H - 2, (), f <= 1),
    "the start": (total(at_start(f)) <= k, total(at_start(f)) <= 1, (), f <= 1),
    "the policy's action": (visited(V_pi) == visited(r + P(V_pi)), V_pi == r + P(V_pi), bellman, ()),
    "the best action": (a.optimal_q <= V_star, a.optimal_q >= V_star, bellman, ()),
    "a value's range": (total(at_start(V_star)) <= H * k, total(at_start(V_star)) <= k, runs.optimal_is_bounded, UNIT),
    "telescoping": (
        at_start(V_star) == along(V_star - observed(V_star)),
        at_start(V_star + 1) == along(V_star - observed(V_star)),
        [cite(runs.telescoping, f=V_star), cite(runs.telescoping, f=V_star + 1)],
        (),
    ),
    "pigeonhole": (
        total(Stop().along(a.per_visit)) <= 2 * S * A * log(1 + k * H / (S * A)),
        total(along(a.per_visit)) <= 2 * S * A * log(1 + k * H / (S * A)),
        runs.inverse_counts,
        (),
    ),
}


@pytest.fixture
def short_search(monkeypatch):
    """A line that is false uses up all the work that it is given."""
    monkeypatch.setattr("auditor.tactics.prover.WORK", 400)


@pytest.mark.parametrize("name", LINES)
def test_a_true_line_closes_and_a_false_one_does_not(short_search, name):
    true, false, by, assuming = LINES[name]
    assert closes(true, by, assuming)
    assert not closes(false, by, assuming)


def test_the_visited_pair_is_the_one_that_a_sum_along_the_episode_reads():
    """The search reads `visited` from real runs, and `along` by other code."""
    reached = along(visited(at_successor(V_star))) == along(observed(V_star))
    assert a.audit(a.sequence("d.a", holds=along(visited(r + N)) == along(r + N))).verdict != "refuted"
    assert a.audit(a.sequence("d.b", holds=reached)).verdict != "refuted"
    assert a.audit(a.sequence("d.c", holds=H * visited(r) <= along(r))).verdict == "refuted"


def martingale(table, top):
    agent = AGENT.but(assumes=[*UNIT, a.delta > 0])
    bound = total(along(a.variance(table))) + (top / 3 + "1/2") * log(1 / a.delta)
    holds = total(along(P(table) - observed(table))) <= bound
    claim = a.high_probability("d.a", agent=agent, allowance=a.delta, holds=holds)

    @claim.proof
    def _(p):
        small = cite(noise.freedman_along, f=table, C=top, weight=1, scale=top / 3 + "1/2", odds=1 / a.delta)
        with p.with_probability(small):
            p.have([V_pi >= 0, V_pi <= H], by=[runs.policy_is_no_better, runs.optimal_is_bounded])
            p.have(holds, by=small)

    return claim


def test_a_martingale_needs_its_table_within_the_range(short_search):
    assert is_proved(martingale(V_pi, H))
    assert not is_proved(martingale(V_pi, H / 9))


def test_a_table_that_peeks_at_the_episode_makes_no_martingale():
    peeking = V_pi * indicator(along(Max(r, 0)) > 1)
    with pytest.raises(a.DeclarationError, match="known before the episode"):
        is_proved(martingale(peeking, H))

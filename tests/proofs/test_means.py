"""Proofs of bounds on means: their lines are about one run, and they end by taking expectations."""

import pytest

import auditor as a
from auditor import episode, reward
from auditor.agents.ucb1 import ucb1
from auditor.mdp import recipes
from auditor.proofs import cite, left_open
from tests.proofs.test_language import failures_of, lines_of

x = a.reals("x")
SOME_X = a.Domain(values={x: [1]})


def mean(measured, at_most, id="d.a", **keywords):
    return a.in_expectation(id, agent=ucb1, measured=measured, at_most=at_most, **keywords)


def proved(claim, *reasons):
    claim.proof(lambda p: reasons)
    return claim


def in_each_cell():
    return proved(a.lemma("in_each_cell", "", agent=ucb1, given=x >= 0, measured=x * a.visits, at_most=x * episode))


def test_what_holds_in_every_run_holds_in_the_mean():
    lines = lines_of(proved(mean(a.visits, episode)))
    assert [(line.text, line.by) for line in lines[1:]] == [("N <= k", ["(1)"])]


def test_bounds_on_means_add_up_in_the_claims_own_cell():
    lemma = in_each_cell()
    claim = proved(mean(3 * a.visits + 1, 3 * episode + 1), cite(lemma, x=1), cite(lemma, x=2))
    assert "in_each_cell" in lines_of(claim)[-1].by


def test_a_cited_bound_is_used_only_where_it_is_stated():
    late = proved(mean(a.visits, episode, "d.late", given=episode >= 5))
    assert lines_of(proved(mean(a.visits, episode + 1, given=episode >= 6, uses=[late]), late))
    early = proved(mean(a.visits, episode + 1, given=episode >= 4, uses=[late]), late)
    assert [cause for _, cause, _ in failures_of(early)] == ["unproved"]


def test_a_premise_of_a_cited_bound_must_be_shown():
    claim = proved(mean(x * a.visits, x * episode, assuming=x >= -1, on=SOME_X), in_each_cell())
    assert [cause for _, cause, _ in failures_of(claim)] == ["unproved"]


def test_a_cited_bound_does_not_give_a_smaller_one():
    claim = proved(mean(a.visits, episode - 2), cite(in_each_cell(), x=1))
    assert [(role, cause) for role, cause, _ in failures_of(claim)] == [("claim", "unproved")]


def test_a_bound_that_is_not_proved_proves_nothing():
    wrong = mean(a.visits, 0, "d.wrong")
    wrong.proof(lambda p: p.have(a.visits <= 0, by=left_open))
    claim = proved(mean(a.visits, 1, uses=[wrong]), wrong)
    assert [cause for _, cause, _ in failures_of(claim)] == ["cited"]


@pytest.mark.parametrize(
    ("script", "said"),
    [
        (lambda p: p.have(a.visits <= episode, by=in_each_cell()), "says nothing of one run"),
        (lambda p: cite(in_each_cell(), x=a.regret), "depends on the run"),
        (lambda p: cite(in_each_cell(), x=1), "about each step, state or action"),
    ],
)
def test_a_bound_on_a_mean_is_refused_where_it_has_no_meaning(script, said):
    claim = mean(a.regret, episode)
    claim.proof(script)
    with pytest.raises(a.DeclarationError, match=said):
        lines_of(claim)


@pytest.mark.parametrize("keywords", [{}, {"measured": x}, {"holds": x <= 1, "measured": x, "at_most": 1}])
def test_a_lemma_is_a_relation_or_a_bound_on_a_mean(keywords):
    with pytest.raises(a.DeclarationError, match="`measured` and `at_most`"):
        a.lemma("mixed", "", **keywords)


def test_one_run_can_break_a_line_but_not_a_claim_that_holds_in_the_mean():
    """An arm's total reward is its count times its mean on average, but not in every run."""
    noise = a.reward_total - a.visits * reward
    claim = mean(noise, "1/4", on=a.Domain([recipes.coin], episodes=100))
    claim.proof(lambda p: p.have(noise <= "1/4", by=left_open))
    finding = a.audit(claim)
    assert (finding.verdict, [line.status for line in finding.failing_lines]) == ("undecided", ["false"])

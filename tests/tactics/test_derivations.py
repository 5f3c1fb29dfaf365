from dataclasses import replace
from fractions import Fraction

import pytest

import auditor as a
from auditor.agents import eqo
from auditor.judge.provers.certify import checked
from auditor.project.stored.certificate_file import read_certificate, write_certificate
from auditor.tactics.certificates.checker import Invalid, Split
from auditor.tactics.certificates.derivation import verify
from auditor.tactics.certificates.search import derive
from theorems.eqo.quasi_optimism import lemma_2_strong

H, V_star, X = a.horizon, a.optimal_value, a.random_variable("X")
UNIT_REWARDS = [a.least_reward >= 0, a.largest_reward <= 1]


def with_bonus(constant):
    return lemma_2_strong.problems[0].with_constants({"c_bonus": Fraction(constant)})


def test_a_bonus_of_4_needs_a_split_and_a_smaller_one_has_no_proof():
    _, cases = checked(with_bonus(4), derive(with_bonus(4)))
    assert any(isinstance(case.proof, Split) for case in cases)
    assert derive(with_bonus("3.9")) is None


@pytest.mark.parametrize("changes", [{"cap": H / 2}, {"unvisited": 0}, {"reward": 0}, {"bonus": a.per_visit}])
def test_an_edit_to_the_agent_changes_what_has_to_be_proved(changes):
    edited = replace(
        lemma_2_strong,
        agents=(eqo.fixed_lambda.but(constants={}, bonus=7 * H * eqo.l1_k / eqo.lam * a.per_visit).but(**changes),),
    )
    with pytest.raises(Invalid):
        verify(edited.problems[0], derive(with_bonus(7)))
    assert derive(edited.problems[0]) is None


@pytest.mark.parametrize(
    ("holds", "is_true"),
    [
        (V_star <= H - a.step, True),
        (V_star <= H - a.step - 1, False),
        (V_star <= 1, False),
        (a.P(V_star) <= V_star, True),
        (V_star <= a.optimal_q, False),
        (a.worst_value >= 0, True),
        (V_star <= a.worst_value, False),
        (a.when(a.equal(a.step, H - 1), V_star <= 1), True),
        (a.when(a.equal(a.step, 0), V_star <= 1), False),
        (a.when(a.at_successor(V_star) > 0, V_star <= 0), False),
        (a.P(a.free_table("f", "node")) <= 0, False),
    ],
)
def test_only_true_facts_about_mdps_are_derived(holds, is_true):
    on = a.Domain(values={a.free_table("f", "node"): [0]})
    claim = a.structural("test.claim", assuming=UNIT_REWARDS, holds=holds, on=on)
    assert (derive(claim.problems[0]) is not None) == is_true


def test_a_guard_on_the_atoms_is_not_taken_for_false():
    assert derive(a.inequality("test.claim", holds=a.when(X > 1, X <= 0)).problems[0]) is None


def test_a_certificate_survives_its_file(tmp_path):
    from auditor.tactics.stored import Certificate

    certificate = Certificate("test.claim", {"eqo-lambda": derive(with_bonus(4))})
    write_certificate(tmp_path / "c.json", certificate)
    assert read_certificate(tmp_path / "c.json") == certificate

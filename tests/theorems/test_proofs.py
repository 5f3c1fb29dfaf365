"""The written proofs hold, and fail when they should."""

from dataclasses import replace
from fractions import Fraction

import pytest

from auditor.judge.what_if.alterations import altered
from auditor.logic.sequents import NotDerived
from auditor.logic.theorem import by_rules
from auditor.project.packs.pack import Pack, installed_packs
from auditor.proofs.claims import derive
from auditor.proofs.language.failures import MistakenLine
from auditor.terms.operators import Declined

CLAIMS = {id: claim for pack in installed_packs() for id, claim in pack.claims.items()}
WRITTEN = [id for id, claim in CLAIMS.items() if claim.proofs]
MAIN = {
    "eqo.theorem-1": "c1", "eqo.theorem-1.sharp": "c1", "eqo.theorem-2": "c1", "eqo.theorem-3": "c",
    "eqo.theorem-4": "c", "shaping.thm-5.2.explicit": "c1", "ucbvi.theorem-1": "c1", "ucb1.theorem-1": "c",
}  # fmt: skip


def is_proved(claim):
    try:
        return all(by_rules(problem, *derive(claim, problem)) for problem in claim.problems)
    except NotDerived:
        return False


def scaled(id, factor):
    return altered(CLAIMS[id], {MAIN[id]: CLAIMS[id].problems[0].constants[MAIN[id]] * factor}, [])


@pytest.mark.parametrize("id", WRITTEN)
def test_a_script_proves_its_claim(id):
    assert is_proved(CLAIMS[id])


@pytest.mark.parametrize("id", MAIN)
def test_a_weaker_constant_stays_proved_and_a_far_smaller_one_does_not(id):
    assert is_proved(scaled(id, Fraction(11, 10)))
    assert not is_proved(scaled(id, Fraction(1, 1000)))


@pytest.mark.parametrize("id", [*MAIN, "shaping.lemma-5.1.repaired"])
def test_a_proof_needs_the_bonus(id):
    (agent,) = CLAIMS[id].agents
    assert not is_proved(replace(CLAIMS[id], agents=(agent.but(bonus=0, constants={}),)))


@pytest.mark.parametrize("id", MAIN)
def test_a_proof_needs_the_bound_on_the_rewards(id):
    (premise,) = (str(each) for each in CLAIMS[id].premises if str(each).startswith("largest reward"))
    assert not is_proved(altered(CLAIMS[id], {}, [premise]))


@pytest.mark.parametrize("id", ["eqo.lemma-14", "eqo.lemma-29", "shaping.lemma-5.1", "shaping.lemma-B.3"])
def test_the_proof_of_a_repair_does_not_prove_what_is_printed(id):
    assert not is_proved(replace(CLAIMS[id], proofs=CLAIMS[f"{id}.repaired"].proofs))


def test_a_refuted_lemma_cannot_stand_in_for_its_repair():
    repaired = CLAIMS["eqo.lemma-14.repaired"]
    assert not is_proved(replace(repaired, cited=(CLAIMS["eqo.lemma-14"],), proofs=[lambda p: CLAIMS["eqo.lemma-14"]]))


def test_a_claim_that_only_a_certificate_proves_can_be_cited():
    lemma = CLAIMS["eqo.lemma-2"]
    assert not lemma.proofs
    assert is_proved(replace(lemma, id="d.again", cited=(lemma,), proofs=[lambda p: lemma]))


SLIPS = Pack("slips", "theorems.slips").claims


@pytest.mark.parametrize("id", [id for id, claim in SLIPS.items() if claim.kind != "asymptotic"])
def test_no_slip_follows_by_the_proof_of_its_statement(id):
    parent = CLAIMS[id.partition(".slip-")[0]]
    slip = replace(SLIPS[id], proofs=parent.proofs)
    # The logic may have no meaning for a statement that has no proof.
    # A proof may speak of a value that the slip no longer has.
    with pytest.raises((NotDerived, MistakenLine) if parent.proofs else (NotDerived, Declined)):
        for problem in slip.problems:
            by_rules(problem, *derive(slip, problem))

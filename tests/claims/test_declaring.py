"""Which claims a draft has, and what a variant keeps."""

from fractions import Fraction

import pytest

import auditor
from auditor import (
    DeclarationError,
    asymptotic,
    episode,
    horizon,
    inequality,
    n_actions,
    optimal_q,
    optimal_value,
    reals,
    regret,
    reward,
    step,
    structural,
)
from auditor.agents.ucbvi import ucbvi

x, c = reals("x c")
TRUE = 'inequality("d.true", holds=2 * x <= 1 + x**2)'
FALSE = 'inequality("d.false", holds=x <= x**2)'


@pytest.mark.parametrize(
    "body",
    [
        f"{FALSE}\n{TRUE}",
        f"a = {FALSE}\na = {TRUE}",
        f"a = {FALSE}\ndel a\n_hidden = {TRUE}",
        f"def section():\n    {FALSE}\nsection()\nb = {TRUE}",
        f"class Section:\n    a = {FALSE}\nb = [[{TRUE}]]",
        f"a = {{{FALSE}, *(each for each in [{TRUE}])}}",
        f"a = {TRUE[:-1]}, uses=[{FALSE}])",
        f"from concurrent.futures import *\nThreadPoolExecutor().submit(lambda: {FALSE}).result()\n{TRUE}",
    ],
)
def test_every_claim_that_a_draft_creates_is_listed(cli, draft, body):
    draft(body)
    assert [each["id"] for each in cli("list", "draft.py", "--json").json["claims"]] == ["d.false", "d.true"]


def test_an_imported_file_lends_only_the_claims_that_the_draft_names(cli, draft):
    draft(f"a = {TRUE}\nb = {FALSE}", "lemmas_of_mine.py")
    draft("from lemmas_of_mine import a\nfrom theorems.eqo.technical import lemma_35\na.variant('v', given=x > 0)")
    assert [each["id"] for each in cli("list", "draft.py", "--json").json["claims"]] == ["d.true", "d.true.v"]


def test_two_claims_with_one_id_are_refused_with_both_lines(cli, draft):
    draft(f"{TRUE}\n{FALSE.replace('false', 'true')}")
    assert cli("check", "draft.py").refused("line 4", "line 3", "d.true")


BASE = {"holds": optimal_value <= c * horizon, "given": step >= 1, "assuming": reward <= 1, "constants": {c: 1}}


@pytest.mark.parametrize(
    "changes",
    [
        {"holds": optimal_q <= c * horizon},
        {"given": n_actions >= 2},
        {"given": []},
        {"assuming": reward <= 0},
        {"constants": {c: "1/2"}},
        {"layered": True},
    ],
    ids=lambda changes: next(iter(changes)),
)
def test_a_variant_or_a_repair_is_the_constructor_with_those_keywords_replaced(changes):
    base, direct = structural("d.a", **BASE), structural("d.b", **BASE | changes)
    repaired = base.repaired("a change", one_symbol=False, **changes)
    assert base.variant("v", **changes).fingerprint == repaired.fingerprint == direct.fingerprint != base.fingerprint


def test_a_variant_drops_a_constant_that_no_longer_occurs_and_the_title():
    variant = inequality("d.a", holds=x <= c, constants={c: 1}, title="One").variant("v", holds=x <= 2)
    assert (variant.constants, variant.title) == ({}, "")


def test_a_variant_takes_no_keyword_that_its_constructor_would_refuse():
    with pytest.raises(DeclarationError, match="go in `given`"):
        inequality("d.a", holds=x <= 1).variant("v", assuming=x <= 0)
    with pytest.raises(DeclarationError, match="`measured` with `order`"):
        asymptotic("d.a", agent=ucbvi, measured=regret, order=episode).variant("v", holds=regret <= 1)


def test_an_agents_default_for_the_gap_is_the_value_that_is_tried():
    agent = auditor.Agent("tuned", bonus=auditor.gap * auditor.per_visit, defaults={auditor.gap: "1/7"})
    claim = auditor.invariant("d.a", agent=agent, holds=auditor.value >= 0)
    assert claim.domain.named == {str(auditor.gap): [Fraction(1, 7)]}

"""Constants that a claim leaves for the audit to work out. Each sharp value here is known from calculus."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

import auditor as a
from auditor.errors import DeclarationError

x, y, c, d = a.reals("x y c d")
n = a.integers("n")
UNIT = [x >= 0, x <= 1]

DRAFT = """
    c = reals("c")
    bound = inequality("d.a", given=[x >= 0, x <= 1], holds=x * (3 - x) <= c, constants={c: None})
"""


def worked_out(claim):
    finding = a.audit(claim)
    assert finding.verdict == "proved"
    return {constant.name: Fraction(constant.proved) for constant in finding.constants if constant.worked_out}


@pytest.mark.parametrize(
    ("holds", "sharp"),
    [
        (x * (1 - x) <= c, "1/4"),
        (x <= 3 * c, "1/3"),
        (50_000 * x <= c, "50000"),
        (x <= 50_000 * c, "1/50000"),
        (c * x <= 7 * x, "7"),
        (x - 3 >= c, "-3"),
        (x - 3 <= c, "-2"),
        (x - 1 <= c, "0"),
    ],
)
def test_the_sharp_value_is_found_in_either_direction_and_far_from_1(holds, sharp):
    assert worked_out(a.inequality("d.a", given=UNIT, holds=holds, constants={c: ...})) == {"c": Fraction(sharp)}


def test_an_integer_constant_gets_an_integer():
    assert worked_out(a.inequality("d.a", given=UNIT, holds=5 * x <= 2 * n, constants={n: None})) == {"n": 3}


def test_several_constants_are_found_one_after_another():
    claim = a.inequality("d.a", given=UNIT, holds=[20 * x <= c, d <= x + Fraction(1, 2)], constants={c: None, d: None})
    assert worked_out(claim) == {"c": 20, "d": Fraction(1, 2)}


def test_a_variant_leaves_the_constant_open_too():
    claim = a.inequality("d.a", given=UNIT, holds=x <= c, constants={c: None})
    assert worked_out(claim.variant("twice", holds=2 * x <= c)) == {"c": 2}


def test_a_written_proof_gets_the_value_that_its_lines_allow():
    claim = a.inequality("d.a", given=UNIT, holds=x <= c, constants={c: None})

    @claim.proof
    def _(p):
        p.calc(x).le(x + 4).le(c)

    assert worked_out(claim) == {"c": 5}


def test_a_claim_that_is_false_with_every_value_is_undecided():
    finding = a.audit(a.inequality("d.a", holds=x <= c, constants={c: None}))
    assert (finding.verdict, finding.example, finding.constants) == ("undecided", None, [])
    assert [said.topic for said in finding.notes] == ["constant.not-found"]


def test_a_written_proof_that_fails_with_every_value_shows_its_failing_line():
    claim = a.inequality("d.a", given=UNIT, holds=x <= c, constants={c: None})

    @claim.proof
    def _(p):
        p.calc(x).le(x - 1).le(c)

    finding = a.audit(claim)
    assert finding.verdict == "undecided"
    assert [line.goal for line in finding.failing_lines] == ["x <= x - 1"]


def test_what_needs_a_value_refuses_an_open_constant():
    bound = a.inequality("d.a", given=UNIT, holds=x <= c, constants={c: None})
    citing = a.inequality("d.b", given=UNIT, holds=x <= 2, uses=[bound])
    citing.proof(lambda p: p.have(x <= 2, by=bound))
    with pytest.raises(DeclarationError, match=r"d\.a leaves c open"):
        a.audit(citing)
    with pytest.raises(DeclarationError, match="left open"):
        a.event("E", bound)
    with pytest.raises(DeclarationError, match="never proved"):
        a.unchecked("d.c", because="It is in words.", constants={c: None})


def test_a_fact_about_every_mdp():
    given = [a.least_reward >= 0, a.largest_reward <= 1]
    assert worked_out(a.structural("d.a", assuming=given, holds=3 * a.reward <= c, constants={c: None})) == {"c": 3}


def test_the_value_is_reported_pinned_and_replayed(cli, draft):
    draft(DRAFT)
    assert "c = 2 is the smallest" in cli("check", "draft.py").out
    assert "c = 2 is the smallest" in Path("reports/index.html").read_text()
    (finding,) = json.loads(Path("reports/findings.json").read_text())["findings"]
    assert [(found["proved"], found["worked_out"]) for found in finding["constants"]] == [("2", True)]
    assert "c is left open" in cli("show", "d.a", "--file", "draft.py").out
    assert cli("pin", "draft.py").code == cli("check", "draft.py").code == 0
    assert cli("replay", "certificates/d.a.json").code == 0
    replayed = cli("replay", "certificates/d.a.json", "--file", "draft.py")
    assert replayed.code == 0
    assert "c = 2" in replayed.out

    draft(DRAFT.replace("None", "2"))
    assert cli("check", "draft.py").code == 0
    draft(DRAFT.replace("3 - x", "4 - x"))
    assert cli("replay", "certificates/d.a.json", "--file", "draft.py").code == 1
    changed = cli("check", "draft.py")
    assert changed.code == 1
    assert "c = 3 is the smallest" in changed.out


def test_an_exploration_needs_a_value_and_does_not_accuse_the_open_claim(cli, draft):
    draft(DRAFT)
    assert cli("explore", "d.a", "--file", "draft.py").refused("leaves c open", "--set")
    (finding,) = cli("explore", "d.a", "--file", "draft.py", "--set", "c=1/2", "--json").json["findings"]
    assert (finding["id"], finding["verdict"], finding["reason"]) == ("d.a.altered", "refuted", None)
    assert finding["claim"]["altered"]["values"] == [["c", None, "0.5"]]

"""A witness as a script that shares no code with the auditor, and the other ways to look at a finding."""

import subprocess
import sys
from pathlib import Path

import pytest

import auditor as a
from auditor.project.lock.entries import entries_of
from auditor.project.packs.pack import installed_packs
from auditor.project.stored.exhibits import read_exhibits
from auditor.replay.witness import MdpCase
from auditor.report.exports.script import to_script

STORED = {
    id: (pack.claims[id], *read_exhibits(pack.folder, id))
    for pack in installed_packs()
    for id, entry in entries_of(pack).items()
    if entry.witness and ".step-" not in id
}
SHORT = [id for id, (_, w) in STORED.items() if not isinstance(w.case, MdpCase) or w.case.history.length < 1000]


def ran(path):
    return subprocess.run([sys.executable, "-I", path], capture_output=True, text=True, check=False)


@pytest.mark.parametrize("id", SHORT)
def test_a_stored_witness_fails_in_its_own_script(tmp_path, id):
    claim, witness = STORED[id]
    script = to_script(witness, claim.problems[0])
    (tmp_path / "check.py").write_text(script)
    result = ran(tmp_path / "check.py")
    assert (result.returncode, result.stderr) == (0, "")
    assert "auditor" not in script


@pytest.mark.parametrize("id", ["eqo.lemma-35", "eqo.lemma-29", "shaping.lemma-C.4"])
def test_the_script_finds_that_the_repair_holds(tmp_path, id):
    pack = next(pack for pack in installed_packs() if id in pack.claims)
    (tmp_path / "check.py").write_text(to_script(STORED[id][1], pack.claims[f"{id}.repaired"].problems[0]))
    assert ran(tmp_path / "check.py").stderr == "The statement holds here.\n"


def test_a_script_follows_random_ties_and_an_agent_with_memory(cli, draft):
    draft("""
    from auditor.agents.azar import ucbvi_bf
    from auditor.mdp import recipes
    claim = invariant("d.a", agent=ucbvi_bf, holds=regret <= 9, on=Domain([recipes.gamble], ties=["random"]))
    """)
    (finding,) = cli("explore", "d.a", "--file", "draft.py", "--json").json["findings"]
    assert f"in episode {finding['frames'][-1]['episode']}:" in ran("reports/explore/d.a.py").stdout


def test_explore_changes_a_constant_and_maps_the_region(cli):
    (finding,) = cli("explore", "eqo.lemma-2.step-a", "--set", "c=1.4", "--over", "c,x", "--json").json["findings"]
    region = finding["region"]
    statuses = dict(zip(region["xs"], region["cells"][region["ys"].index(region["centre"][1])], strict=True))
    assert (finding["verdict"], statuses["7/5"], statuses["21/10"]) == ("refuted", "violates", "proved")
    assert cli("replay", finding["witness"]).code == 0
    assert r"\paragraph" in Path("reports/explore/eqo.lemma-2.step-a.altered.tex").read_text()
    assert not Path("verdicts.lock").exists()


@pytest.mark.parametrize("premise", ["x <= H", "H>=x", "2"])
def test_explore_drops_a_premise(cli, premise):
    assert cli("explore", "eqo.lemma-3.step-a", "--drop", premise, "--json").json["findings"][0]["verdict"] == "refuted"


def test_explore_finds_that_a_premise_is_not_needed(cli):
    assert cli("explore", "eqo.lemma-7.step-a", "--drop", 2, "--json").json["findings"][0]["verdict"] == "proved"


def test_explore_tightens_eq_8(cli):
    (constant,) = cli("explore", "shaping.eq-8", "--tighten", "c", "--json").json["findings"][0]["constants"]
    assert 500 < float(constant["refuted"]) < float(constant["proved"]) < 8192 / 4


@pytest.mark.parametrize("option", ["--set z=1", "--drop zebra", "--tighten z", "--set c"])
def test_explore_names_what_there_is(cli, option):
    assert cli("explore", "eqo.lemma-35", *option.split()).refused()


def test_diff(cli, draft):
    for out, bound in (("old", "x - 1"), ("new", "x - 2")):
        draft(f'claim = inequality("d.a", given=[x > 0], holds=log(x) <= {bound})')
        cli("check", "draft.py", "--out", out)
    assert cli("diff", "old", "old/findings.json").code == 0
    assert cli("diff", "old", "new").out.splitlines()[0] == "d.a: was proved, is refuted"


def test_claims_findings_and_mdps_display_in_a_notebook():
    claim = a.inequality("d.a", holds=a.reals("x") <= 1, title="<b>")
    assert "<math>" in claim._repr_html_()
    assert "&lt;b&gt;" in claim._repr_html_()
    assert "Counterexample" in a.audit(claim)._repr_html_()
    assert "<svg" in a.MDP.load("riverswim:3")._repr_html_()
    assert "1000 states" in a.MDP.load("riverswim:1000")._repr_html_()

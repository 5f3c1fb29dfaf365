import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from auditor.judge import examination
from auditor.project.audit import check
from auditor.project.packs.targets import select
from auditor.project.settings import Settings

TRUE = 'a = inequality("d.a", given=[x > 0], holds=log(x) <= x - 1)\n'
FALSE = 'b = inequality("d.b", given=[x > 0], holds=x <= x**2)\n'
EMPTY = 'c = inequality("d.c", given=[x > 1, x < 0], holds=x <= 2)\n'


def complaints(**settings):
    return check(select(["draft.py"]), Settings(**settings), jobs=1).drift.complaints


@pytest.mark.parametrize(("body", "code"), [(TRUE, 0), (FALSE, 1), (EMPTY, 4), (FALSE + EMPTY, 1)])
def test_exit_codes_before_and_after_pinning(cli, draft, body, code):
    draft(body)
    assert cli("check", "draft.py").code == code
    assert cli("pin", "draft.py").code == 0
    assert cli("check", "draft.py").code == cli("check", "draft.py", "--fresh", "--seed", 5).code == 0


@pytest.mark.parametrize(
    ("edited", "id", "topic"),
    [
        (TRUE + FALSE.replace("x > 0", "x > 1"), "d.b", "lock.another-verdict-is-pinned"),
        (TRUE.replace("x - 1", "x - 2") + FALSE, "d.a", "lock.another-verdict-is-pinned"),
        (TRUE.replace("x - 1", "x") + FALSE, "d.a", "lock.declaration-changed"),
        (TRUE, "d.b", "lock.no-longer-declared"),
        (TRUE + FALSE + TRUE.replace("a = ", "z = ").replace("d.a", "d.z"), "d.z", "lock.no-entry"),
    ],
)
def test_drift_is_named_with_the_command_that_accepts_it(cli, draft, edited, id, topic):
    draft(TRUE + FALSE)
    cli("pin", "draft.py")
    draft(edited)
    ran = cli("check", "draft.py", "--junit", "junit.xml", "--markdown", "summary.md")
    assert ran.code == 1
    (complaint,) = complaints()
    assert (complaint.id, complaint.note.topic) == (id, topic)
    assert str(complaint) in ran.err
    assert ElementTree.parse("junit.xml").find("testsuite").get("failures") == "1"
    assert str(complaint) in Path("summary.md").read_text()
    assert cli(*ran.err.splitlines()[-1].split("auditor ")[1].split()).code == 0
    assert cli("check", "draft.py").code == 0


def test_a_verdict_is_never_read_from_the_lock(cli, draft):
    draft(FALSE)
    cli("pin", "draft.py")
    Path("verdicts.lock").write_text(Path("verdicts.lock").read_text().replace("refuted", "proved"))
    ran = cli("check", "draft.py", "--json")
    assert (ran.code, ran.json["findings"][0]["verdict"]) == (1, "refuted")


def test_a_witness_that_stops_replaying_is_drift(cli, draft):
    draft(FALSE)
    cli("pin", "draft.py")
    path = Path("witnesses/d.b.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"point": {"x": 3}}))
    assert cli("replay", path).code == 1
    assert [complaint.note.topic for complaint in complaints()] == ["lock.pinned-file-fails"]
    path.write_text(json.dumps(json.loads(path.read_text()) | {"point": {"x": "1/7"}}))
    assert [complaint.note.topic for complaint in complaints()] == ["lock.another-file-is-pinned"]


def test_another_seed_only_has_to_agree_on_what_is_false(cli, draft):
    draft(TRUE + FALSE)
    cli("pin", "draft.py")
    draft(EMPTY.replace("d.c", "d.a") + FALSE.replace("x > 0", "x > 1"))
    assert [complaint.id for complaint in complaints()] == ["d.a", "d.b"]
    assert [complaint.id for complaint in complaints(seed=5)] == ["d.b"]


def test_pinning_one_claim_keeps_the_others_and_their_notes(cli, draft):
    draft(TRUE + FALSE)
    cli("pin", "draft.py")
    Path("verdicts.lock").write_text(Path("verdicts.lock").read_text().replace('"note": ""', '"note": "mine"'))
    cli("pin", "draft.py", "d.a")
    assert Path("verdicts.lock").read_text().count("mine") == 2


def test_a_crash_is_an_error_and_the_others_finish(cli, draft, monkeypatch):
    draft((TRUE + FALSE).replace("d.", "crash."))
    sound = examination.examine

    def examine(claim, *arguments, **options):
        return sound(claim, *arguments, **options) if claim.id == "crash.b" else 1 / 0

    monkeypatch.setattr(examination, "examine", examine)
    ran = cli("check", "draft.py", "--json")
    assert (ran.code, [finding["verdict"] for finding in ran.json["findings"]]) == (3, ["error", "refuted"])
    assert cli("pin", "draft.py").code == 3
    assert not Path("verdicts.lock").exists()


def test_an_unchanged_claim_comes_from_the_cache_and_an_edited_one_does_not(cli, draft, monkeypatch):
    draft(TRUE)
    cli("check", "draft.py")
    monkeypatch.setattr(examination, "examine", None)
    assert cli("check", "draft.py").code == 0
    assert cli("check", "draft.py", "--fresh").code == 3
    draft(TRUE.replace("x > 0", "x > 7"))
    assert cli("check", "draft.py").code == 3


def test_workers_give_the_same_findings_as_one_process(cli):
    targets = ["eqo.lemma-5", "eqo.lemma-8", "eqo.lemma-35", "shaping.eq-3b", "--fresh", "--json"]
    assert cli("check", *targets, "--jobs", 1).json == cli("check", *targets, "--jobs", 2).json


def test_settings_come_from_pyproject(cli, draft):
    draft(TRUE)
    Path("pyproject.toml").write_text('[tool.auditor]\ntargets = ["draft.py"]\nout = "site"\nseed = 4\n')
    assert cli("check", "--json").json["seed"] == 4
    assert Path("site/index.html").exists()
    Path("pyproject.toml").write_text("[tool.auditor]\nsed = 4\n")
    assert cli("check").refused("sed")

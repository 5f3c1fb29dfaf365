"""Nothing of the user's is replaced, and nothing stale of ours is left."""

import json
import resource
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from auditor.report.pages import page

FALSE = 'inequality("lemma1", given=[x >= 0], holds=x <= x**2)\n'
TRUE = 'inequality("lemma1", holds=2 * x <= 1 + x**2)\n'
TUNABLE = 'c = reals("c")\ninequality("d.a", holds=4 * x <= c + x**2, constants={c: 4})'
EXPERIMENT = """
from auditor.agents.ucbvi import ucbvi
from auditor.experiments import Runs
@experiment("d.figure")
def figure(lab):
    lab.show("$\\beta$ </svg>", lab.run({"<b>\\x01": Runs(ucbvi, [MDP.load("bandit")], 50, 2)}))
"""


def everything(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_an_exploration_into_the_drafts_folder_leaves_the_users_files_alone(cli, draft):
    draft(FALSE, "lemma1.py")
    Path("lemma1.tex").write_text("mine")
    cli("pin", "lemma1.py")
    before = everything()
    assert cli("explore", "lemma1", "--file", "lemma1.py", "--out", ".").code == 0
    assert before.items() < everything().items()
    assert {"lemma1+2.py", "lemma1+2.tex", "lemma1+2.json"} <= {path.name for path in everything()}
    Path("lemma1+2.tex").write_text(edited := Path("lemma1+2.tex").read_text() + "And a word of mine.")
    draft(TRUE, "lemma1.py")
    cli("explore", "lemma1", "--file", "lemma1.py", "--out", ".")
    assert (Path("lemma1+2.py").exists(), Path("lemma1+2.tex").read_text()) == (False, edited)
    assert Path("witnesses/lemma1.json").read_bytes() == before[Path("witnesses/lemma1.json")]


@pytest.mark.parametrize("name", ["index.html", "findings.json"])
def test_the_users_own_page_or_data_stops_the_audit(cli, draft, name):
    draft(TRUE)
    Path("reports").mkdir()
    Path("reports", name).write_text('{"title": "mine"}')
    before = everything()
    assert cli("check", "draft.py").refused(name)
    assert everything() == before


def test_saved_findings_are_not_rendered_over_the_users_page(cli, draft):
    draft(TRUE)
    cli("check", "draft.py", "--out", "site")
    Path("site/index.html").write_text("mine")
    assert cli("report", "site/findings.json").refused("index.html")


@pytest.mark.parametrize("target", ["draft.py", "common.py", "link", "verdicts.lock", "witnesses/lemma1.json", "j.xml"])
def test_no_summary_is_written_over_an_input(cli, draft, target):
    draft("import common\n" + FALSE)
    Path("common.py").touch()
    Path("link").symlink_to("draft.py")
    cli("pin", "draft.py")
    before = everything()
    assert cli("check", "draft.py", "--junit", "j.xml", "--markdown", target).refused(target)
    assert everything() == before


def test_each_exploration_keeps_its_own_result(cli, draft):
    draft(TUNABLE)
    for value in (3, 5, 3):
        cli("explore", "d.a", "--file", "draft.py", "--set", f"c={value}")
    folders = {json.loads(p.read_text())["findings"][0]["verdict"]: p.parent for p in Path().rglob("findings.json")}
    assert folders["refuted"] == Path("reports/explore")
    assert [len(list(folders[verdict].glob("*.py"))) for verdict in ("refuted", "proved")] == [1, 0]


def test_a_reproduction_keeps_the_audit_and_draws_any_text(cli, draft):
    draft(TRUE + EXPERIMENT)
    cli("check", "draft.py", "lemma1")
    before = everything("reports")
    assert cli("reproduce", "draft.py", "--full").code == 0
    assert before.items() < everything("reports").items()
    assert "eta$ </svg>" in "".join(ElementTree.parse("reports/reproduce/figures/d.figure-1.svg").getroot().itertext())


def test_a_repair_leaves_no_witness_but_the_copy_that_the_user_kept(cli, draft):
    draft(FALSE)
    cli("check", "draft.py")
    Path("reports/witnesses/kept.json").write_text(Path("reports/witnesses/lemma1.json").read_text())
    draft(TRUE)
    cli("check", "draft.py")
    assert [path.name for path in Path("reports/witnesses").iterdir()] == ["kept.json"]


def test_a_fault_in_drawing_loses_no_finding_and_leaves_no_old_page(cli, draft, monkeypatch):
    draft(TRUE)
    cli("check", "draft.py")
    draft(FALSE)
    monkeypatch.setattr(page, "render", None)
    assert cli("check", "draft.py", "--markdown", "summary.md").code == 3
    assert json.loads(Path("reports/findings.json").read_text())["findings"][0]["verdict"] == "refuted"
    assert (Path("reports/index.html").exists(), Path("summary.md").exists()) == (False, True)


def test_two_drafts_in_a_folder_may_use_one_id(cli, draft):
    draft(FALSE, "a.py")
    draft(FALSE.replace("x <= x**2", "x**2 <= x"), "b.py")
    for command in ("pin", "check", "pin", "check"):
        assert [cli(command, name).code for name in ("a.py", "b.py")] == [0, 0]
    draft(TRUE, "a.py")
    assert [cli("pin", "a.py").code, cli("check", "b.py").code, len(list(Path("witnesses").iterdir()))] == [0, 0, 1]


def test_a_renamed_draft_keeps_its_lock_and_its_notes(cli, draft):
    draft(TRUE + FALSE.replace("lemma1", "lemma2"), "old.py")
    cli("pin", "old.py")
    lock = Path("verdicts.lock")
    lock.write_text(lock.read_text().replace('"note": ""', '"note": "déjà vu"'), encoding="utf-8")
    Path("old.py").rename("new.py")
    assert cli("check", "new.py").code == 0
    draft(TRUE, "new.py")
    assert "lemma2: is in the lock, but no longer declared" in cli("check", "new.py").err
    assert "lemma2 is no longer declared, so its entry was dropped. Its note was: déjà vu" in cli("pin", "new.py").err
    assert [lock.read_text(encoding="utf-8").count(text) for text in ("déjà vu", '"old"')] == [1, 0]


def test_it_runs_under_a_limit_on_address_space(tmp_path):
    def limited():
        resource.setrlimit(resource.RLIMIT_AS, (6 * 10**9, 6 * 10**9))

    for arguments in (["init"], ["check", "draft.py", "draft.tangent"], ["compare", "eqo", "--mdp", "bandit"]):
        command = [sys.executable, "-c", "from auditor.cli.main import main; main()", *arguments]
        subprocess.run(command, cwd=tmp_path, preexec_fn=limited, check=True)
    assert (tmp_path / "reports/index.html").exists()
    assert (tmp_path / "reports/compare/figures/compare-1.svg").exists()

"""Two commands at once lose nothing, and neither does output that cannot be written."""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from auditor.cli.auditing import save
from auditor.files import exclusively
from auditor.project.audit import check
from auditor.project.lock import entries as lock
from auditor.project.lock.pinning import pin
from auditor.project.packs.targets import select
from auditor.project.settings import Settings
from auditor.report.destination import Destination

AUDITOR = [sys.executable, "-c", "from auditor.cli.main import main; main()"]


def test_a_folder_is_held_by_one_at_a_time_and_nothing_is_left_in_it(tmp_path):
    (counter := tmp_path / "count").write_text("0")

    def add(_):
        with exclusively(tmp_path):
            count = int(counter.read_text())
            time.sleep(0.002)
            counter.write_text(str(count + 1))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(40)))
    assert (counter.read_text(), list(tmp_path.iterdir())) == ("40", [counter])


def test_two_pins_keep_both_entries(cli, draft, monkeypatch):
    selections = [select([str(draft(f'inequality("{name}", holds=x <= x**2)', f"{name}.py"))]) for name in "ab"]
    results = [check(selection, Settings()).results for selection in selections]
    write = lock.write_json
    monkeypatch.setattr(lock, "write_json", lambda *arguments: time.sleep(0.3) or write(*arguments))
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(pin, selections, results))
    assert [entry.id for entry in lock.read_lock(Path("verdicts.lock"))] == ["a", "b"]


@pytest.mark.parametrize(("id", "seed", "folders"), [("b", 0, 1), ("a", 0, 2), ("b", 1, 2)])
def test_a_check_keeps_what_another_wrote_while_it_ran(cli, draft, id, seed, folders):
    draft('inequality("a", holds=x <= x**2)', "a.py")
    draft(f'inequality("{id}", holds=x <= x**4)', "b.py")
    slow = Destination(Path("reports"))
    cli("check", "a.py")
    save(check(select(["b.py"]), Settings(seed=seed), 1), slow, json=False)
    saved = list(Path("reports").rglob("findings.json"))
    witnesses = {finding["witness"] for path in saved for finding in json.loads(path.read_text())["findings"]}
    assert (len(saved), [cli("replay", path).code for path in witnesses]) == (folders, [0, 0])
    assert all(path.with_name("index.html").exists() for path in saved)


def test_a_later_check_still_replaces_an_earlier_one(cli, draft):
    for name in "ab":
        cli("check", draft(f'inequality("{name}", holds=x <= x**2)', f"{name}.py"))
    assert [path.name for path in Path("reports/witnesses").iterdir()] == ["b.json"]


@pytest.mark.parametrize("environment", [{"PYTHONIOENCODING": "cp1252"}, {"LC_ALL": "C", "PYTHONUTF8": "0"}])
def test_a_symbol_that_the_terminal_lacks_is_escaped(cli, environment):
    text = 'from auditor import *\nd = reals("\N{GREEK SMALL LETTER DELTA}")\ninequality("a", holds=d <= d**2)'
    Path("draft.py").write_text(text, encoding="utf-8")
    ran = subprocess.run([*AUDITOR, "check", "draft.py"], env=os.environ | environment, capture_output=True)
    assert (ran.returncode, rb"\u03b4" in ran.stdout, Path("reports/index.html").exists()) == (1, True, True)


@pytest.mark.parametrize(("holds", "code"), [("x <= x**2", 1), ("0 <= x**2", 141)])
def test_a_closed_pipe_loses_neither_the_report_nor_a_failure(cli, draft, holds, code):
    draft(f'inequality("a", holds={holds})')
    reading, writing = os.pipe()
    os.close(reading)
    ran = subprocess.run([*AUDITOR, "check", "draft.py"], stdout=writing, stderr=writing)
    os.close(writing)
    assert (ran.returncode, Path("reports/index.html").exists()) == (code, True)


def test_a_path_that_the_system_refuses_is_an_error_in_one_line(cli, draft):
    draft('inequality("a", holds=0 <= x**2)')
    assert cli("check", "draft.py", "--markdown", "n" * 300).refused("too long")
    assert cli("check", "draft.py", "--junit", ".").refused("folder")

"""A claim travels one way, and what only shows a result has no part in making or keeping it."""

from pathlib import Path

import pytest

from auditor import caching, displayed
from auditor.errors import ExitCode
from auditor.judge import examination
from auditor.notes import verbatim
from auditor.project.audit import check
from auditor.project.lock.drift import Complaint, Drift
from auditor.project.packs.targets import select
from auditor.project.settings import Settings


@pytest.mark.parametrize(
    ("edited", "changes_results", "changes_pages"),
    [
        ("judge/verdicts.py", True, True),
        ("judge/report/inner.py", True, True),
        ("report/sentences/runs.py", False, True),
        ("report/templates/page.html", False, True),
        ("cli/main.py", False, False),
    ],
)
def test_each_digest_covers_the_code_that_it_stands_for(tmp_path, monkeypatch, edited, changes_results, changes_pages):
    monkeypatch.setattr(caching, "_HOME", tmp_path)
    monkeypatch.setattr(caching, "shipped_packages", lambda: {"auditor": tmp_path})
    for name in ("engine_digest", "report_digest"):
        monkeypatch.setattr(caching, name, getattr(caching, name).__wrapped__)
    path = tmp_path / edited
    path.parent.mkdir(parents=True)
    path.write_text("old")
    engine, report = caching.engine_digest(), caching.report_digest()
    path.write_text("new")
    assert (caching.engine_digest() != engine, caching.report_digest() != report) == (changes_results, changes_pages)


def test_no_sentence_is_made_before_a_result_is_cached(cli, draft, monkeypatch):
    draft("""
        inequality("words.proved", holds=2 * x <= 1 + x**2)
        inequality("words.refuted", holds=x <= x**2)
        inequality("words.vacuous", given=[x > 1, x < 0], holds=x <= 2)
        structural("words.mdp", holds=optimal_value <= optimal_q)
    """)
    with monkeypatch.context() as patch:
        patch.setattr(displayed, "_renderer", None)
        first = check(select(["draft.py"]), Settings(), jobs=1).results
    monkeypatch.setattr(examination, "examine", None)
    cached = check(select(["draft.py"]), Settings(), jobs=1).results
    assert [result.finding.verdict for result in first.values()] == ["refuted", "proved", "refuted", "vacuous"]
    assert [result.finding for result in cached.values()] == [result.finding for result in first.values()]


def test_the_worst_complaint_decides_the_exit_code():
    def code_of(*codes):
        return Drift([Complaint("d.a", ExitCode(code), verbatim("")) for code in codes]).exit_code

    assert [code_of(), code_of(4), code_of(4, 1), code_of(1, 3, 4), code_of(3, 2, 1)] == [0, 4, 1, 3, 2]


def test_exploring_an_unaltered_claim_describes_and_stores_it_as_a_check_does(cli, draft):
    draft('inequality("d.a", given=[x > 0], holds=x <= x**2)')
    (checked,) = cli("check", "draft.py", "--json").json["findings"]
    (explored,) = cli("explore", "d.a", "--file", "draft.py", "--json").json["findings"]
    assert explored["claim"] == checked["claim"]
    assert Path(explored["witness"]).read_text() == Path(checked["witness"]).read_text()

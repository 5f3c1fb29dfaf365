"""`auditor check` and `auditor pin` on a paper's source."""

import json
import shutil
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest

from auditor.limits import charge_z3
from auditor.project.papers import deciding
from auditor.tex.lines.deciding import Checker
from auditor.tex.lines.results import Decision
from auditor.tex.lines.survey import Survey

ROOT = Path(__file__).parents[2]
PAPER = r"""\newtheorem{lemma}{Lemma}
\begin{lemma}\label{square} Let $x \ge 1$. Then $(x+1)^2 \ge 4x$. \end{lemma}
\begin{proof} We have
\begin{align*} (x+1)^2 &= (x-1)^2 + 4x \\
  &\ge 4x. \end{align*}
\end{proof}
\begin{lemma} Let $y \ge 2$ and $z = y + 1$. Then $z \ge 3$. \end{lemma}
"""
SLIP = PAPER.replace("(x-1)^2 + 4x", "(x-1)^2 + 8x")


@pytest.fixture(autouse=True)
def own_surroundings(tmp_path, monkeypatch):
    monkeypatch.setenv("AUDITOR_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)


@pytest.fixture
def check(cli):
    def write_and_check(text, *options, command="check"):
        Path("main.tex").write_text(text)
        return cli(command, "main.tex", *options)

    return write_and_check


@pytest.fixture
def decided(monkeypatch):
    """The texts of the obligations that the checker is asked about."""
    texts, decide = [], Checker.decide

    def recording(checker, line):
        if line.role == "obligation":
            texts.append(line.tex)
        return decide(checker, line)

    monkeypatch.setattr(Checker, "decide", recording)
    return texts


def statuses(ran):
    return [(line["line"], line["status"]) for line in ran.json["lines"] if line["status"] != "given"]


def test_the_example_has_one_slip_on_which_both_its_statements_rest(cli):
    ran = cli("check", ROOT / "examples/paper/main.tex", "--json", "--jobs", 1)
    conclusion, slip = [line for line in ran.json["lines"] if line["status"] not in ("follows", "given")]
    assert ran.code == 1
    assert (slip["file"], slip["line"], slip["status"], slip["statement"]) == ("main.tex", 26, "suspect", "lem:arm")
    assert r"\sqrt{8" in slip["edit"]
    lemma, theorem = ran.json["statements"]
    assert (conclusion["line"], lemma["reached"], theorem["reached"]) == (20, False, True)
    assert [ran.json["lines"][gap["index"]] for gap in lemma["rests_on"]] == [slip]
    assert [ran.json["lines"][gap["index"]] for gap in theorem["rests_on"]] == [conclusion, slip]


def test_the_report_of_an_audit_is_kept(check, cli, draft):
    cli("check", draft('inequality("d.square", holds=x**2 >= 0)'))
    audit = Path("reports/index.html").read_text()
    assert "reports/paper/index.html" in check(PAPER).out
    assert Path("reports/index.html").read_text() == audit


def test_lines_are_in_the_order_of_the_source_across_files(check):
    Path("middle.tex").write_text(r"\begin{lemma}\label{b} $2 > 1$. \end{lemma}")
    first = r"\begin{lemma}\label{a} $3 > 1$. \end{lemma} \input{middle}"
    ran = check(first + "\n" + r"\begin{proof}[Proof of Lemma~\ref{a}] \[ 3 > 2 > 1 \] \end{proof}", "--json")
    keys = ("file", "line", "tex", "statement", "in_proof", "displayed")
    assert [tuple(line[key] for key in keys) for line in ran.json["lines"]] == [
        ("main.tex", 1, "3 > 1", "a", False, False),
        ("middle.tex", 1, "2 > 1", "b", False, False),
        ("main.tex", 2, "3 > 2", "a", True, True),
        ("main.tex", 2, "2 > 1", "a", True, True),
    ]


def test_a_flagged_line_fails_until_a_comment_accepts_it(check):
    ran = check(SLIP)
    assert ran.code == 1
    assert ran.out.startswith("main.tex:4: ")
    assert "(x+1)^2 &= (x-1)^2 + 8x" in ran.out
    assert check(SLIP, command="pin").code == 0
    assert check(SLIP).code == 1
    accepted = check(SLIP.replace(r"8x \\", r"8x \\ % auditor: accept"))
    assert (accepted.code, "main.tex:4" in accepted.out) == (0, False)


def test_github_gets_an_annotation_with_the_path_in_the_repository(cli, monkeypatch):
    Path("a,b").mkdir()
    Path("a,b/main.tex").write_text(SLIP)
    assert "::error" not in cli("check", "a,b/main.tex").out
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    (annotation,) = [text for text in cli("check", "a,b/main.tex").out.splitlines() if text.startswith("::")]
    assert annotation.startswith("::error file=a%2Cb/main.tex,line=4,")


def test_what_was_passed_over_is_listed_and_open_lines_are_quiet(check):
    ran = check(
        r"""\begin{proof} Of nothing. \end{proof}
        \[ 1 + 1 = 2 \] and $a$$b$
        \begin{lemma} $u \le w$. \end{lemma}
        \begin{proof} Consider $$ u + w $$ \end{proof}
        \begin{lemma} In words. \end{lemma}""",
        "--json",
    )
    assert (ran.code, statuses(ran)) == (4, [(3, "open")])
    assert [(part["kind"], part["line"]) for part in ran.json["passed_over"]] == [
        ("proof", 1),
        ("display", 2),
        ("proof", 4),
        ("display", 4),
        ("statement", 5),
    ]
    assert all(f"main.tex:{line}" in ran.err for line in (1, 2, 4, 5))
    assert "main.tex:3" not in ran.err
    assert [(own["has_proof"], own["reached"]) for own in ran.json["statements"]] == [(True, False), (False, False)]


def test_missing_source_is_an_error_until_it_is_there(check):
    text = SLIP + r"\input{appendix}"
    ran = check(text, "--json")
    assert (ran.code, len(ran.json["missing"])) == (2, 1)
    assert (5, "follows") in statuses(ran)
    assert check(text, command="pin").code == 2
    assert not Path("main.tex.lock").exists()
    Path("appendix.tex").write_text("")
    assert check(text).code == 1


def test_bad_usage_is_refused(check, cli):
    assert cli("check", "absent.tex").refused("absent.tex")
    assert check(PAPER, "--seed", 0).refused("--seed")
    assert check(PAPER, "eqo").refused("only target")
    assert check(PAPER, "--main", "main.tex").refused("--main")
    Path("index.html").write_text("mine")
    assert check(PAPER, "--out", ".").refused("index.html")


def test_only_lines_whose_key_changed_are_decided_again_and_places_move(check, decided):
    check(PAPER)
    decided.clear()
    edited = "\n\n" + PAPER.replace(r"z \ge 3", r"z \ge 2")
    ran = check(edited, "--json")
    assert decided == [r"z \ge 2"]
    assert {use["line"] for use in ran.json["lines"][-1]["uses"] if "line" in use} == {9}
    assert check(edited, "--json", "--fresh").json == ran.json
    assert len(decided) == 5


@pytest.mark.parametrize("lines_for_a_worker", [1, 8])
def test_a_fact_that_a_line_is_not_given_does_not_have_it_decided_again(
    check, monkeypatch, decided, lines_for_a_worker
):
    monkeypatch.setattr(deciding, "LINES_FOR_A_WORKER", lines_for_a_worker)
    check(PAPER, "--jobs", 1)
    decided.clear()
    key_of = Checker.key_of
    monkeypatch.setattr(Checker, "key_of", lambda checker, line: key_of(checker, line) + "with another offer")
    assert check(PAPER + "% edited", "--jobs", 2).code == 0
    assert decided == []


def test_progress_shows_before_any_formula_is_read(tmp_path, monkeypatch):
    (main := tmp_path / "main.tex").write_text(PAPER)
    events = []
    monkeypatch.setattr(Checker, "narrow_key_of", lambda _, line: events.append("key") or line.tex)
    deciding.decide_all(Survey(main), main, 1, lambda _: events.append("bar") or nullcontext(int), fresh=False)
    assert events[:2] == ["bar", "key"]


def test_a_file_that_appears_is_noticed(check):
    text = PAPER + r"\IfFileExists{more.tex}{\input{more}}{}"
    before = check(text, "--json").json["lines"]
    Path("more.tex").write_text(r"\begin{lemma} $2 > 1$. \end{lemma}")
    assert len(check(text, "--json").json["lines"]) == len(before) + 1


def test_a_damaged_cache_changes_nothing(check):
    before = check(PAPER, "--json").json
    for path in Path("cache").rglob("*.json"):
        path.write_text(path.read_text()[:40])
    assert check(PAPER, "--json").json == before


def test_an_unchanged_paper_imports_neither_the_reader_nor_the_prover(check):
    check(PAPER)
    code = "import sys, auditor.cli.main as cli; assert cli.run(['check', 'main.tex']) == 0; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "auditor.project.papers.checking" in modules
    assert {"z3", "numpy", "jinja2", "pylatexenc", "auditor.tactics.prover"}.isdisjoint(modules)


def test_workers_give_the_same_results(check, monkeypatch, decided):
    alone = check(SLIP, "--json", "--jobs", 1).json
    decided.clear()
    monkeypatch.setattr(deciding, "LINES_FOR_A_WORKER", 1)
    assert check(SLIP, "--json", "--jobs", 2, "--fresh").json == alone
    assert decided == []


@pytest.mark.parametrize(("failure", "code"), [(lambda: 1 / 0, 3), (lambda: charge_z3(0, was_stopped=True), 4)])
def test_a_crash_or_a_time_limit_is_neither_drift_nor_cached(check, monkeypatch, failure, code):
    check(PAPER, command="pin")
    shutil.rmtree("cache")
    decide = Checker.decide

    def failing(checker, line):
        if line.tex != r"z \ge 3":
            return decide(checker, line)
        failure()
        return Decision(status="open")

    with monkeypatch.context() as patch:
        patch.setattr(Checker, "decide", failing)
        ran = check(PAPER, "--json")
    assert (ran.code, statuses(ran)[:3]) == (code, [(2, "follows"), (4, "follows"), (5, "follows")])
    assert check(PAPER).code == 0


@pytest.mark.parametrize(
    ("old", "new", "drifts"),
    [
        (r"y \ge 2", r"y \ge w", True),
        (r"z \ge 3", r"z \ge w", True),
        (r"Then $z \ge 3$", r"Assume $z \ge 3$", True),
        (r"z \ge 3", r"z \ge 2", False),
        (r"Then $z \ge 3$.", r"Then $z \ge w$ and $z \ge 3$.", False),
        (r"Then $z \ge 3$.", "", False),
        (
            "{Lemma}\n",
            "{Lemma}\n\n" + r"\begin{lemma} $1 > 0$. \end{lemma} \begin{lemma} $z \ge 3$. \end{lemma}",
            False,
        ),
        (r"\label{square}", r"\label{renamed}", False),
    ],
    ids=["premise", "line", "assumed", "still-follows", "added", "deleted", "renumbered", "relabelled"],
)
def test_a_pinned_line_drifts_only_if_it_no_longer_follows(check, old, new, drifts):
    check(PAPER, command="pin")
    edited = PAPER.replace(old, new)
    ran = check(edited, "--json")
    assert (ran.code, [lost["was"] for lost in ran.json["drift"]]) == ((1, [r"z \ge 3"]) if drifts else (0, []))
    assert ("main.tex:7: drift" in ran.err) == drifts
    check(edited, command="pin")
    assert check(edited).code == 0


def test_the_released_lock_still_opens_and_a_later_one_is_kept(check):
    lock = Path(shutil.copy(ROOT / "tests/project/released/1/main.tex.lock", "."))
    assert check(PAPER).code == 0
    assert check(PAPER.replace(r"y \ge 2", r"y \ge w")).code == 1
    lock.write_text(later := json.dumps({"format": "lines/2"}))
    assert check(PAPER).refused("upgrade")
    assert check(PAPER, command="pin").refused("upgrade")
    assert lock.read_text() == later


def test_a_paper_may_be_the_configured_target(check, cli, monkeypatch):
    Path("main.tex").write_text(SLIP)
    Path("pyproject.toml").write_text('[tool.auditor]\ntargets = ["main.tex"]')
    Path("inner").mkdir()
    monkeypatch.chdir("inner")
    assert cli("check").code == 1

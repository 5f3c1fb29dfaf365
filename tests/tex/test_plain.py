"""Only plain sentences are trusted, and everything else waits for confirmation."""

import re
from pathlib import Path

import pytest

from auditor import Manuscript, assert_holds, audit
from auditor.judge.strategies import refute
from auditor.project.settings import Settings
from auditor.search.evidence import Job
from auditor.tex.claiming import Request, claims_of
from auditor.tex.statements.grammar import _vocabulary

ASSUMPTIONS = r"""\newtheorem{assumption}{Assumption}
\begin{assumption}\label{small} $0 \le x \le 1$. \end{assumption}
\begin{assumption}\label{large} We assume that $0 \le x \le 5$. \end{assumption}
\begin{assumption}\label{each} For all $t \in [T]$, $a_t \le 1$. \end{assumption}
\begin{assumption}\label{mean} On average $x \le 1$. \end{assumption}
"""
TWO_LEMMAS = r"""\begin{lemma}\label{a} Let $y \ge 0$. Then $y^2 \le y$. \end{lemma}
\begin{lemma}\label{b} Let $y \in [0,1]$. Then $y^3 \le 1$. \end{lemma}
"""
WORDY = r"For $x > 0$ we certainly have $x + 1/x \ge 2$."


def read(claim):
    """The reading, or None if it waits."""
    return None if claim.source.doubts else claim.source.unconfirmed


def steps(path):
    paper = Manuscript(path).read
    made = (claims_of(paper, each, Request(f"d.{each.labels[0]}")) for each in paper.outline.statements)
    return [claim for claims in made for claim in claims if ".step-" in claim.id]


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        (r"Under Assumption~\ref{small}, $x^2 \le x$.", "x**2 <= x; given 0 <= x, x <= 1"),
        (r"Under \cref{small}, $x^2 \le x$. Moreover, $x \le 1$.", "x**2 <= x; x <= 1; given 0 <= x, x <= 1"),
        (r"If \cref{small} holds, then $x^2 \le x$. Moreover, $x \le 1$.", "x**2 <= x if 0 <= x, x <= 1; x <= 1"),
        (
            r"Under \cref{small}, $x < 2$. Under \cref{large}, $x < 3$.",
            "x < 2 if x <= 1; x < 3 if x <= 5; given 0 <= x",
        ),
        (r"Under \cref{each}, $a_T \le 1$.", "a[T] <= 1; given every(a[t] <= 1 for t from 1 to T)"),
        (r"Under Assumption~\ref{mean}, $x \le 2$.", None),
        (r"Under Assumption~\ref{absent}, $x^2 \ge 0$.", None),
        (r"If $x > 0$, then Assumption~\ref{small} holds and $x^2 \le x$.", None),
    ],
)
def test_an_assumption_holds_only_where_it_is_cited_as_a_premise(tex, text, reading):
    paper = Manuscript(tex(rf"{ASSUMPTIONS}\begin{{lemma}}\label{{a}}{text}\end{{lemma}}"))
    assert read(paper.claim("d.a", "a")) == reading


@pytest.mark.parametrize(
    ("proof", "readings"),
    [
        (r"Since $x \ge 1$, \[ x^2 \ge x. \]", ["x**2 >= x; x >= 1; given x > 0"]),
        (r"Note that $x \ge 1$. Then \[ x^2 \ge x. \]", ["x**2 >= x; given x > 0"]),
        (r"Since $f(x) \ge 1$, \[ x^2 \ge 0. \]", [None]),
        (r"\[ z \ge x. \] Here $z = 2x$.", ["z >= x; given x > 0; where z = 2*x"]),
        (r"\[ x \ge 0 \quad \text{(by definition)} \] The rest is easy. \[ x \ge 0 \]", ["x >= 0; given x > 0", None]),
        (
            r"Suppose $x \ge 1$. Then \[ x \le x^2. \] Suppose $x < 1$. Then \[ x \le 1. \] Hence \[ x \le 2. \]",
            ["x <= x**2; given x > 0, x >= 1", "x <= 1; given x > 0, x < 1", None],
        ),
    ],
)
def test_a_step_rests_on_the_proof_so_far(tex, proof, readings):
    main = tex(
        rf"\begin{{lemma}}\label{{a}} For $x > 0$, $x \le x^2 + 1$. \end{{lemma}}\begin{{proof}}{proof}\end{{proof}}"
    )
    assert list(map(read, steps(main))) == readings


def test_the_steps_and_parts_of_a_statement_wait_with_it(tex):
    main = tex(
        rf"\begin{{lemma}}\label{{a}}{WORDY} Also, $f(x) > 0$.\end{{lemma}}\begin{{proof}}\[ x > 0 \]\end{{proof}}"
    )
    paper = Manuscript(main).read
    _, *inner = claims_of(paper, paper.outline.statements[0], Request("d.a"))
    assert {claim.id: read(claim) for claim in inner} == {"d.a.part-1": None, "d.a.step-1": None}


@pytest.mark.parametrize(
    ("before", "opening", "owner"),
    [
        ("", "", "b"),
        ("", "[Sketch]", "b"),
        ("", r"By Lemma~\ref{a},", "b"),
        ("", r"[Proof of Lemma~\ref{a}]", "a"),
        ("", "[Proof of Lemma 1]", "a"),
        ("", r"[of \cref{a}]", "a"),
        ("", r"We prove Lemma~\ref{a}.", "a"),
        ("", r"(of Lemma~\ref{a})", "a"),
        (r"\subsection{Lemma \ref{a}}", "", "a"),
        (r"\paragraph{Proof of Lemma 1}", "", "a"),
        (r"We now prove Lemma~\ref{a}.", "", "a"),
        ("", "[Proof of the first lemma]", None),
        ("", r"[Proof of Lemmas \ref{a} and \ref{b}]", None),
        ("", r"[Proof of Lemma~\ref{absent}]", None),
        (r"\section{Appendix}", "", None),
        ("The first one is next.", "", None),
    ],
)
def test_a_proof_belongs_to_the_statement_that_it_names(tex, before, opening, owner):
    (step,) = steps(tex(rf"{TWO_LEMMAS}{before}\begin{{proof}}{opening} \[ y^2 \le y. \]\end{{proof}}"))
    assert (step.part_of if read(step) else None) == (owner and f"d.{owner}")


def test_two_proofs_after_two_lemmas_are_not_guessed_at(tex):
    assert list(map(read, steps(tex(TWO_LEMMAS + r"\begin{proof}\[ y^2 \le y. \]\end{proof}" * 2)))) == [None]


def test_each_line_of_an_align_has_its_own_place(tex):
    rows = "\\begin{align}\nx &\\le x + 1 \\\\\n&\\le x \\\\\n&\\le x + 2\n\\end{align}"
    main = tex(rf"\begin{{lemma}}\label{{a}} $x \le x + 2$. \end{{lemma}}\begin{{proof}}{rows}\end{{proof}}")
    assert [step.source.excerpt.place for step in steps(main)] == [f"main.tex, line {line}" for line in (7, 8, 9)]


@pytest.mark.parametrize(("second", "stands"), [(r"x \le 0", True), ("x < 0", True), (r"x \le 1", False)])
def test_cases_that_overlap_must_agree(lemma, second, stands):
    cases = rf"\begin{{cases}} x & \text{{if }} x \ge 0, \\ -x & \text{{if }} {second}. \end{{cases}}"
    assert audit(lemma(rf"For real $x$, \[ |x| = {cases} \]").claim("d.a", "a")).stands == stands


def test_a_claim_that_waits_names_its_words_and_fails_an_assertion(lemma):
    claim = lemma(WORDY).claim("d.a", "a")
    with pytest.raises(AssertionError, match=r"(?s)undecided.*x \+ 1/x >= 2; given x > 0.*certainly.*confirmed"):
        assert_holds(claim)
    assert assert_holds(lemma(WORDY).claim("d.a", "a", confirmed=claim.source.unconfirmed)).verdict == "proved"


def test_a_confirmation_reaches_past_the_cache_and_lapses_with_the_words(cli, tex):
    def verdict():
        ran = cli("check", "draft.py", "--json")
        (finding,) = ran.json["findings"]
        return ran.code, finding["verdict"], bool(finding.get("certificate"))

    cli("init", "--from", main := tex(rf"\begin{{lemma}}\label{{a}}{WORDY}\end{{lemma}}"))
    waiting = Path("draft.py").read_text()
    assert verdict() == (4, "undecided", False)
    Path("draft.py").write_text(confirmed := waiting.replace("# confirmed", "confirmed"))
    assert verdict()[:2] == (0, "proved")
    Path("draft.py").write_text(waiting)
    assert verdict() == (4, "undecided", False)
    Path("draft.py").write_text(confirmed)
    main.write_text(main.read_text().replace("certainly", "hardly"))
    assert verdict() == (4, "undecided", False)


def test_a_claim_that_waits_does_not_pass_in_pytest_even_when_pinned(cli, tex, pytester):
    cli("init", "--from", tex(rf"\begin{{lemma}}\label{{a}}{WORDY}\end{{lemma}}"))
    test = Path("test_draft.py").absolute()
    pytester.runpytest_inprocess(test).assert_outcomes(failed=1)
    cli("pin", test.with_name("draft.py"))
    pytester.runpytest_inprocess(test).assert_outcomes(skipped=1)


@pytest.mark.parametrize("confirmed", [False, True])
@pytest.mark.parametrize("assertion", [r"x^2 \ge 0", r"x \ge 2"])
def test_the_terminal_names_a_premise_that_was_left_out(cli, tex, draft, confirmed, assertion):
    tex(rf"\begin{{lemma}}\label{{a}} For $x \ge 2\frac12$, ${assertion}$. \end{{lemma}}")
    draft(f'Manuscript("main.tex").claim("d.a", "a", confirmed={confirmed})')
    assert r"x\ge2\frac{1}{2}" in cli("check", "draft.py").out


def test_the_manual_lists_every_word_of_the_grammar():
    manual = Path(__file__).parents[2].joinpath("docs/latex.md").read_text(encoding="utf-8").lower()
    section = manual[manual.index("## plain sentences") : manual.index("## proofs")]
    words = set(re.findall(r"[\w']+", re.sub("[-.]", "", section)))
    assert {word for word in _vocabulary() if word[0].isalpha() and word.replace(".", "") not in words} == set()


@pytest.mark.parametrize(("title", "waits"), [("Tangent", False), ("For $x > 1$", True)])
def test_a_title_is_a_name_unless_it_has_a_relation(tex, title, waits):
    paper = Manuscript(tex(rf"\begin{{lemma}}[{title}]\label{{a}} $x^2 \ge 0$. \end{{lemma}}"))
    assert bool(paper.claim("d.a", "a").source.doubts) == waits


def test_a_family_whose_length_depends_on_a_number_is_searched_without_a_crash(lemma):
    text = r"Let $w_1, \dots, w_d \in (0,1)$, $d \le B$ and $g \le 0$. Then $\pi^2 g \le d \cdot B$."
    (problem,) = (claim := lemma(text).claim("d.a", "a")).problems
    assert not refute(Job(claim, problem, Settings().budget))

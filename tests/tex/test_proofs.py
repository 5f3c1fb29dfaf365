"""Which proofs are found, where they end, and whose they are."""

import re

import pytest

from auditor.tex.formulas.atoms import latex, signs_in
from auditor.tex.formulas.glossary import Glossary
from auditor.tex.formulas.syntax import LAYOUT, parse
from auditor.tex.source.outline import outline_of
from auditor.tex.source.tokens import Unread, spelled
from auditor.tex.statements.pieces import pieces_of

FIRST = r"\begin{lemma}[Tangent bound]\label{a} A. \end{lemma}" + "\n"
SECOND = r"\begin{lemma}\label{b} B. \end{lemma}" + "\n"
PROVED = SECOND + r"\begin{proof} Clear. \end{proof}" + "\n"


def proofs(main):
    """The words of the proofs of each statement that has one."""
    outline = outline_of(main)
    assert not outline.unread
    return {
        statement.labels[0]: " | ".join(words(proof.tokens) for proof in statement.proofs)
        for statement in outline.statements
        if statement.proofs
    }


def words(tokens):
    return " ".join(token.text for token in tokens if token.text.isalpha())


def rows(tex, body):
    (proof,) = outline_of(tex(rf"{FIRST}\begin{{proof}}{body}\end{{proof}}")).statements[0].proofs
    return [piece.row for piece in pieces_of(proof.tokens, Glossary({}, lambda _: ())) if piece.is_relation]


def relations(tex, body):
    return [latex([atom for atom in row if atom.kind not in LAYOUT]) for row in rows(tex, body)]


@pytest.mark.parametrize(
    ("declaration", "name"),
    [
        (r"\newtheorem{proof}{Proof}", "proof"),
        (r"\newtheorem*{demo}{Proof}", "demo"),
        (r"\newenvironment{prf}{\par\noindent\textbf{Proof.}}{\qed}", "prf"),
        (r"\newenvironment{prf}{\proof}{\endproof}", "prf"),
        (r"\newenvironment{prf}[1][Proof]{\begin{trivlist}\item[\hskip\labelsep{\bf #1}]}{\end{trivlist}}", "prf"),
        (r"\newenvironment{Proof}{\par\noindent{\bf Proof\ }}{}", "Proof"),
    ],
)
def test_a_proof_is_found_in_an_environment_of_the_authors_own(tex, declaration, name):
    main = tex(rf"{declaration}{FIRST}\begin{{{name}}} One." + "\n\n" + rf"Two. \end{{{name}}} Later.")
    assert proofs(main) == {"a": "One Two"}


def test_a_title_may_follow_the_word_that_the_environment_prints(tex):
    own = r"\newenvironment{Proof}{\par\noindent{\bf Proof\ }}{}"
    main = tex(own + FIRST + SECOND + r"\begin{Proof}[Proof of part (a) of Lemma \ref{a}] One. \end{Proof}")
    assert proofs(main) == {"a": "One"}


@pytest.mark.parametrize(
    "opening",
    [r"\textbf{Proof:}", r"\noindent{\it Proof.}", r"\emph{Proof}.", "Proof:", r"\paragraph{Proof.}", r"\proof"],
)
@pytest.mark.parametrize("end", [r"\qed", r"\hfill$\blacksquare$", r"\rule{2mm}{2mm}", r"\section{Next}", SECOND])
def test_a_proof_in_running_text_ends_at_its_mark_a_heading_or_a_statement(tex, opening, end):
    found = proofs(tex(f"{FIRST}\n{opening} One.\n\nTwo. {end}\n\nLater."))
    assert re.sub(" mm", "", found.pop("a")) == "One Two"
    assert not found


@pytest.mark.parametrize(
    "opening",
    [
        r"\textbf{Proof of Lemma~\ref{a}.}",
        r"{\bf Proof} (of Lemma 1):",
        r"\textit{Proof of \cref{a}}",
        r"Proof of Lemma 1.",
        r"\section{Proof to Lemma~\ref{a}}",
        r"\proof{Proof of Lemma~\ref{a}.}",
        r"\section{Proof of Lemma 1}",
        r"\section{The good event: proof of Lemma~\ref{a}}",
        r"\section{Its depth (proof of \cref{a})}",
        r"\section{Sketch of the proof of Lemma~\ref{a}}",
        r"\section{Proof of the tangent bound}",
    ],
)
def test_a_proof_with_no_environment_belongs_to_the_statement_that_it_names(tex, opening):
    assert proofs(tex(f"{FIRST}{PROVED}\\section{{Appendix}}\n\n{opening} One.")) == {"a": "One", "b": "Clear"}


@pytest.mark.parametrize(
    "text", [r"\textbf{Proof techniques.}", r"\section{Proof of concept}", "\n\n" + r"\emph{Proof of concept.}"]
)
def test_other_uses_of_the_word_stay_running_text(tex, text):
    main = tex(rf"{FIRST}\section{{More}} {text} Let $c = 1$. {SECOND}")
    outline = outline_of(main)
    assert (proofs(main), outline.problems) == ({}, [])
    assert "$c = 1$" in spelled(outline.statements[1].before)


def test_a_box_in_a_formula_does_not_end_a_proof(tex):
    assert proofs(tex(FIRST + "\\textbf{Proof.} $\\square f = g$ holds.\n\nTwo.")) == {"a": "f g holds Two"}


@pytest.mark.parametrize(
    "pointer", [r"The proof is in Appendix~\ref{far}.", r"\begin{proof} See \cref{far}. \end{proof}"]
)
@pytest.mark.parametrize(
    "section", [r"{Details}\label{far} \begin{proof} One. \end{proof}", r"{Proof of the bound}\label{far} One."]
)
def test_a_proof_belongs_to_the_statement_that_points_to_its_section(tex, pointer, section):
    assert proofs(tex(rf"{FIRST}{pointer}{PROVED}\section{section}"))["a"].endswith("One")


def test_the_sentence_before_a_proof_may_name_its_statement_but_leaves_a_doubt(tex):
    lead = r"We are ready to prove our main result, Lemma~\ref{a}."
    (proof,) = outline_of(tex(rf"{FIRST}{PROVED}{lead}\begin{{proof}} One. \end{{proof}}")).statements[0].proofs
    assert proof.doubt


def test_a_heading_above_a_lemma_and_its_proof_is_no_second_proof(tex):
    assert proofs(tex(r"\section{Proof of Lemma 1}\label{far}" + PROVED)) == {"b": "Clear"}


@pytest.mark.parametrize(
    ("again", "is_restated"),
    [
        (r"\begin{lemma}[Restatement of Lemma~\ref{a}] A. \end{lemma}", True),
        (r"\begin{lemma}[Lemma 1, restated] A. \end{lemma}", True),
        (r"\begin{replemma}{a} A. \end{replemma}", True),
        (r"\begin{lemma} For each real $x$ we have $x \le x^2 + 1 + 2 + 3$. \end{lemma}", True),
        (r"\begin{lemma}[Lemma 1] A. \end{lemma}", False),
        (r"\begin{lemma}[A sharper form of Lemma~\ref{a}] A. \end{lemma}", False),
    ],
)
def test_a_statement_rests_on_its_restatement(tex, again, is_restated):
    first = r"\begin{lemma}\label{a} For each real $x$ we have $x \le x^2 + 1 + 2 + 3$. \end{lemma}"
    outline = outline_of(tex(first + again + r"\begin{proof} One. \end{proof}"))
    original, later = outline.statements
    assert (outline.supports(original) == [later], original.has_a_proof) == (is_restated, is_restated)


@pytest.mark.parametrize("broken", ["$x < 1", r"\[ x < 1", r"\(x < 1"])
def test_a_formula_that_is_not_closed_costs_only_its_paragraph(tex, broken):
    first, _, last = relations(tex, f"$a < b$ and {broken} so.\n\nThen $$c < d$$")
    assert (first, last) == ("a<b", "c<d")


@pytest.mark.parametrize(
    ("display", "lines"),
    [
        (r"A &= \begin{pmatrix} 1 \\ -1 \end{pmatrix} \\ &= B", [r"A=\begin{pmatrix}1\\-1\end{pmatrix}=B"]),
        (r"a = {}& f(x) \\ & g(x) \\ \le {}& b", [r"a=f(x)g(x)\le b"]),
        (r"a &\le b \\ &\vdots \\ &= z", [r"a\le b", r"\vdots=z"]),
        (r"a &= b \\ &\xlongequal{(\ref{a})} c \overset{a}{\le} d", [r"a=b=c\le d"]),
        (r"a &\buildrel \text{def} \over = b \overset{d}{=} c", ["a:=b=^{d}c"]),
        (r"\text{total regret} &= b \\ &\le c", [r"\text{total regret}=b\le c"]),
    ],
)
def test_a_display_is_cut_only_between_its_lines(tex, display, lines):
    assert relations(tex, rf"\begin{{align}} {display} \end{{align}}") == lines


@pytest.mark.parametrize("side", ["(b + (c)", "(b) + c)"])
def test_a_stray_bracket_costs_only_its_side(tex, side):
    (row,) = rows(tex, rf"\begin{{align}} a &= {side} \\ &= P(x < 1) \\ &\le e \end{{align}}")
    assert latex(signs_in(row)) == r"==\le"
    with pytest.raises(Unread, match="out of place"):
        parse(row, row[0].at)


def test_an_array_after_a_brace_is_a_definition_by_cases(tex):
    cases = r"\left\{ \begin{array}{ll} 1 & x > 0 \\ 0 & \text{otherwise} \end{array} \right."
    (row,) = rows(tex, rf"\[ f = {cases} \le 1 \]")
    assert [atom.text for atom in row] == ["f", "=", r"\cases", r"\le", "1"]


def test_an_environment_that_only_tex_can_open_is_not_closed_either(tex):
    own = r"\makeatletter\newenvironment{steps}{\@setup\begin{list}{}{}}{\end{list}}\makeatother"
    assert proofs(tex(own + r"\begin{steps}\end{steps}" + PROVED)) == {"b": "Clear"}

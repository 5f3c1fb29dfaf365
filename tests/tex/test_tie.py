"""From main.tex to a green CI, and what turns it red again."""

from pathlib import Path

import pytest

TRUE = r"\begin{lemma}[Tangent]\label{tangent} For all $x > 0$, $\log x \le x - 1$. \end{lemma}" + "\n"
ROOT = r"\begin{lemma}\label{root} Let $x$ be real. Then $\sqrt{x^2} \le x$. \end{lemma}" + "\n"
WORDS = r"\begin{lemma}\label{words} Every bounded sequence has a limit point. \end{lemma}" + "\n"


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def findings(cli):
    ran = cli("check", "draft.py", "--json")
    return ran.code, {each["id"]: each for each in ran.json["findings"]}


@pytest.fixture
def pinned(cli, tex):
    cli("init", "--from", tex(TRUE + WORDS))
    assert cli("pin", "draft.py").code == 0
    return cli


def test_init_lists_the_statements(cli, tex):
    main = tex(TRUE + WORDS + r"\begin{proof} By \ref{tangent}. \end{proof}")
    statements = cli("init", "audit", "--from", main, "--json").json["statements"]
    assert [[each[key] for key in ("label", "id", "kind", "number", "uses", "read")] for each in statements] == [
        ["tangent", "draft.tangent", "lemma", "1", [], True],
        ["words", "draft.words", "lemma", "2", ["tangent"], False],
    ]
    assert "Every bounded sequence" in Path("audit/draft.py").read_text()
    assert cli("check", "audit/draft.py").code == 0


def test_a_counterexample_is_a_question_until_the_reading_is_confirmed(cli, tex):
    cli("init", "--from", main := tex(TRUE + ROOT + WORDS))
    code, found = findings(cli)
    assert (code, [found[id]["verdict"] for id in sorted(found)]) == (4, ["undecided", "proved", "unchecked"])
    assert [each["text"] for each in found["draft.root"]["question"]["premises"]] == ["x >= 0"]
    assert cli("replay", found["draft.root"]["witness"]).code == 0

    edit("draft.py", '# confirmed="sqrt', 'confirmed="sqrt')
    code, found = findings(cli)
    assert (code, found["draft.root"]["verdict"]) == (1, "refuted")

    edit(main, r"\le x$", r"\le 2x$")
    assert findings(cli)[1]["draft.root"]["verdict"] == "undecided"

    edit("draft.py", '"root",', '"root", given=r"x \\ge 0",')
    assert findings(cli)[1]["draft.root"]["verdict"] == "proved"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"$x > 0$, $\log x", "$x>0$,\n   $\\log  x"),
        (r"\begin{document}", r"\begin{document}\setcounter{lemma}{10}"),
        ("limit point.", "limit point. % or more\n"),
        (TRUE + WORDS, WORDS + "Some words.\n" + TRUE),
    ],
)
def test_rewrapping_renumbering_and_comments_keep_ci_green(pinned, old, new):
    edit("main.tex", old, new)
    assert pinned("check", "draft.py").code == 0


@pytest.mark.parametrize(
    ("old", "new", "code", "message"),
    [
        ("x - 1", "x", 1, "Lemma 1 has been edited"),
        ("bounded", "finite", 1, "Lemma 2 has been edited"),
        (WORDS, WORDS + ROOT, 1, "Lemma 3 is new in the paper"),
        (WORDS, "", 2, "no statement labelled words"),
    ],
)
def test_an_edited_added_or_removed_lemma_fails_ci(pinned, old, new, code, message):
    edit("main.tex", old, new)
    ran = pinned("check", "draft.py")
    assert (ran.code, message in ran.out + ran.err) == (code, True)


def test_a_second_init_adds_what_is_new_and_keeps_her_edits(pinned):
    edit("draft.py", '"draft.tangent",', '"draft.mine",  # my own name')
    before = Path("draft.py").read_text()
    edit("main.tex", TRUE, ROOT + TRUE)
    ids = [each["id"] for each in pinned("init", "--from", "main.tex", "--json").json["statements"]]
    assert ids == ["draft.root", "draft.mine", "draft.words"]
    assert (after := Path("draft.py").read_text()).startswith(before)
    pinned("init", "--from", "main.tex")
    assert Path("draft.py").read_text() == after


def test_a_statement_with_no_label_is_found_by_its_opening(cli, tex):
    cli("init", "--from", tex(TRUE.replace(r"\label{tangent}", "")))
    edit("main.tex", r"\begin{document}", "\\begin{document}\n" + WORDS)
    assert findings(cli)[1]["draft.lemma-tangent"]["claim"]["place"] == "Lemma 2"


def test_a_claim_in_python_is_tied_to_its_label(cli, tex, draft):
    tex(TRUE + WORDS)
    draft("""
        paper = Manuscript("main.tex")
        inequality("d.mine", holds=x * x >= 0, source=paper.at("words"))
        paper.claim("d.tangent", "tangent", confirmed=True)""")
    assert cli("pin", "draft.py").code == 0
    edit("main.tex", "bounded", "finite")
    assert cli("check", "draft.py").code == 1


def test_the_page_shows_her_statement_and_counts_those_declared(pinned):
    edit("main.tex", WORDS, WORDS + ROOT)
    pinned("check", "draft.py")
    page = Path("reports/index.html").read_text()
    assert "Every bounded sequence has a limit point." in page
    assert "2 of the paper's 3 statements" in page.replace("&#39;", "'")


def test_a_tex_file_in_place_of_a_claim_says_what_to_do(cli, tex):
    assert cli("show", tex(TRUE)).refused("auditor check")
    assert cli("init", "--from", "absent.tex").refused("absent.tex")
    assert cli("init", "--from", tex("No statement.")).refused("no theorem")


@pytest.mark.parametrize(
    ("fault", "cause"), [(r"\input{Appendix}", "Appendix"), (r"\def\loop{a\loop}\loop", r"\loop"), ("{", "{")]
)
def test_source_that_was_not_read_fails_the_check_even_when_pinned(pinned, fault, cause):
    edit("main.tex", WORDS, WORDS + fault)
    for command in (("check", "draft.py"), ("check", "draft.py", "draft.tangent"), ("pin", "draft.py")):
        ran = pinned(*command)
        assert (ran.code, "main.tex, line 8" in ran.err, cause in ran.err) == (2, True, True)

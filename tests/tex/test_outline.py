import re
import shutil
import subprocess
from pathlib import Path

import pytest

from auditor import InputError, Manuscript

NUMBERED = Path(__file__).with_name("numbered.tex")
LEMMA = r"\begin{lemma}\label{a} $1 \le 2$ \end{lemma}"
NUMBERS = {
    "first": "1.1.1", "second": "1.1.2", "assumed": "A1", "own": "1", "inner": "1.2.1", "jump": "1.2.8",
    "boxed": "2.1.1", "main": "I", "late": "A.1.1", "tail": "A2",
}  # fmt: skip


def outline(path):
    paper = Manuscript(path).read
    return {each.labels[0]: paper.excerpt_of(each) for each in paper.outline.statements if each.labels}


def problems(path):
    return [str(each) for each in Manuscript(path).read.outline.problems]


def test_statements_get_their_numbers_through_macros_counters_and_conditionals():
    assert {label: each.number for label, each in outline(NUMBERED).items()} == NUMBERS


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_those_are_the_numbers_that_pdflatex_prints(tmp_path):
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", shutil.copy(NUMBERED, tmp_path)]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert dict(re.findall(r"\\newlabel\{(\w+)\}\{\{([^{}]*)\}", (tmp_path / "numbered.aux").read_text())) == NUMBERS


def test_a_proof_gives_its_references_to_its_statement_wherever_it_stands():
    found = Manuscript(NUMBERED).read.outline
    uses = {each.labels[0]: [used.labels[0] for used in found.uses(each)] for each in found.statements if each.labels}
    assert {label: each for label, each in uses.items() if each} == {"second": ["first"], "main": ["second", "late"]}


@pytest.mark.parametrize("encode", [
    lambda text: text.replace("\n", "\r\n").encode(),
    lambda text: text.replace("\n", "\r").encode(),
    lambda text: text.encode("utf-8-sig"),
    lambda text: text.encode("latin-1"),
])  # fmt: skip
def test_line_ends_a_mark_and_accents_change_nothing(tmp_path, encode):
    (path := tmp_path / "numbered.tex").write_bytes(encode(NUMBERED.read_text(encoding="utf-8")))
    theirs, ours = ([(label, e.number, e.digest, e.place) for label, e in outline(p).items()] for p in (path, NUMBERED))
    assert theirs == ours


def test_included_files_are_followed_and_named(tex, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/one.tex").write_text(
        "\n\\begin{lemma}\\label{a} $x \\le \\twice{x}$ \\end{lemma}\\input parts/two\n"
    )
    (tmp_path / "parts/two.tex").write_text(r"\begin{lemma}\label{b} $1 < 2$ \end{lemma}")
    main = tex("\\def\\twice#1{2#1}\n% \\input{parts/two}\n\\include{parts/one}")
    assert [(each.number, each.place) for each in outline(main).values()] == [
        ("1", "parts/one.tex, line 2"),
        ("2", "parts/two.tex, line 1"),
    ]
    assert Manuscript(main).claim("d.a", "a").source.unconfirmed == "x <= 2*x"


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (r"\input{absent}", "names no file"),
        (r"\input{main}", "includes itself"),
        (r"\ifshort \else \input{appendix} \fi", "switch"),
        (r"\iftoggle{short}{}{\begin{lemma} $1 < 0$ \end{lemma}}", "switch"),
        (r"\newcommand{\loop}{a\loop}\loop", r"\loop"),
        (r"\def\twice{\twice\twice}\twice", r"\twice"),
        (r"\begin{lemma} $\frac{1}{2 \le 1$ \end{lemma}", "{"),
        (r"\begin{lemma} $1} \le 1$ \end{lemma}", "}"),
    ],
)
def test_a_fault_is_named_with_its_line_and_the_rest_is_read(tex, fault, cause):
    main = tex(fault + "\n\n" + r"\begin{lemma}\label{a} $1 \le 2$ \end{lemma}")
    assert any(each.startswith("main.tex, line 6") and cause in each for each in problems(main)), problems(main)
    assert Manuscript(main).claim("d.a", "a").source.unconfirmed == "1 <= 2"


def test_nothing_is_executed_and_no_private_file_is_read(tex, tmp_path, tmp_path_factory):
    (private := tmp_path_factory.mktemp("elsewhere") / "notes.txt").write_text("private")
    main = tex(
        rf"\immediate\write18{{touch {tmp_path}/made}}\begin{{lemma}}\label{{a}}\input{{{private}}}\end{{lemma}}"
    )
    assert "private" not in str(outline(main)["a"].runs)
    assert "outside the paper's folder" in problems(main)[0]
    assert not (tmp_path / "made").exists()


def test_a_paper_past_the_limit_is_refused(tmp_path):
    (path := tmp_path / "main.tex").write_text("a" * 20_000_001)
    with pytest.raises(InputError, match="limit of 20 MB"):
        Manuscript(path)


@pytest.mark.parametrize(
    "command",
    [
        r"\subfileinclude{parts/one}",
        r"\includestandalone[mode=tex]{parts/one}",
        *(rf"\{each}{{parts/}}{{one}}" for each in ("inputfrom", "includefrom", "subinputfrom", "subincludefrom*")),
    ],
)
def test_other_ways_to_include_a_file_are_followed(tex, tmp_path, command):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/one.tex").write_text(LEMMA)
    assert (list(outline(tex(command))), problems(tex(command))) == (["a"], [])


@pytest.mark.parametrize(
    ("command", "is_reported"),
    [
        (r"\load{parts/one}", True),
        (r"\loadfrom[x]{parts}{one.tex}", True),
        (r"\def\mine#1{\load{parts/#1}}\mine{one}", True),
        (r"\load{parts/one}\input{parts/one}", False),
        (r"\includegraphics{parts/one}", False),
        (r"\load{parts/two}", False),
    ],
)
def test_an_unknown_command_that_names_a_file_of_the_paper_is_reported(tex, tmp_path, command, is_reported):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/one.tex").write_text(LEMMA)
    assert any("parts/one.tex" in each for each in Manuscript(tex(command)).read.outline.unread) == is_reported


@pytest.mark.parametrize(
    ("declaration", "opening", "name"),
    [
        (r"\newtheoremrep{claim}{Lemma}", "[Title]", "claimrep"),
        ("", "[Title]", "lemmarep"),
        ("", "[Title][end, restate]", "lemmaE"),
        (r"\newEndThm[normal]{late}{lemma}", "[Title][end]", "late"),
        ("", "[end]{lemma}[Title]", "theoremEnd"),
        ("", "[Title]", "lem"),
        ("", "[Title]", "lemma*"),
    ],
)
def test_a_statement_is_found_in_an_environment_that_wraps_it(tex, declaration, opening, name):
    main = tex(rf"{declaration}\begin{{{name}}}{opening}\label{{a}} $1 \le 2$ \end{{{name}}}")
    assert (outline(main)["a"].heading, outline(main)["a"].title) == ("Lemma", "Title")
    source = Manuscript(main).claim("d.a", "a").source
    assert (source.unconfirmed, source.doubts) == ("1 <= 2", ())


@pytest.mark.parametrize(
    ("option", "title"),
    [("name=Tangent, label=a", "Tangent"), ("label={a}, note={Sums, too}", "Sums, too"), ("label=a", "")],
)
def test_the_keys_of_thmtools_give_the_title_and_the_label(tex, option, title):
    assert outline(tex(rf"\begin{{lemma}}[{option}] $1 \le 2$ \end{{lemma}}"))["a"].title == title


@pytest.mark.parametrize(("option", "codec"), [("latin1", "latin-1"), ("ansinew", "cp1252"), ("utf8", "utf-8")])
def test_a_paper_is_decoded_as_it_tells_inputenc(tex, tmp_path, option, codec):
    (tmp_path / "part.tex").write_bytes(LEMMA.replace(r"\label", r"[Hölder]\label").encode(codec))
    main = tex(rf"\usepackage[{option}]{{inputenc}}\input{{part}}")
    assert (outline(main)["a"].title, problems(main)) == ("Hölder", [])


@pytest.mark.parametrize(("text", "is_reported"), [("Hölder", True), ("% Hölder", False)])
def test_text_in_an_encoding_that_is_not_declared_is_reported(tex, tmp_path, text, is_reported):
    (tmp_path / "part.tex").write_bytes(f"\n{text}\n".encode("latin-1"))
    found = problems(tex(r"\input{part}"))
    assert any(each.startswith("part.tex, line 2") and "UTF-8" in each for each in found) == is_reported

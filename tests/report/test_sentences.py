"""Each sentence of a page is true of what was audited."""

import html
import re
import shlex
from pathlib import Path

import pytest

from auditor.project.stored.findings_file import read_findings


def text_of(path, section="-overview"):
    part = re.search(rf'id="{section}".*?</section>', Path(path).read_text(), re.DOTALL)[0]
    part = re.sub(
        r'<span class="formula" role="img" aria-label="(.*?)">.*?</math>(</span>)+(?!<span class="narrow)', r"\1", part
    )
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", part)).split())


def test_one_lemma_says_nothing_of_the_rest_of_its_paper(cli):
    cli("check", "eqo.lemma-27")
    said = text_of("reports/index.html")
    assert "1 of the 46 numbered statements declared for this paper was checked. This page says nothing" in said
    assert "false" not in said.lower()


def test_a_variant_alone_is_not_taken_for_its_lemma(cli):
    cli("check", "eqo.lemma-35.repaired")
    said = text_of("reports/index.html")
    assert "Lemma 35, repaired is proved. None of the 46" in said


def test_a_false_lemma_alone_does_not_vouch_for_its_repair(cli):
    assert "as printed in the audited text" in cli("check", "eqo.lemma-35").out
    said = text_of("reports/index.html")
    assert "The repair was not audited here." in said
    assert "The proofs that use it were not audited here." in said


def test_a_short_draft(cli, draft):
    draft("""
        inequality("d.a", holds=x * x >= 0)
        inequality("d.b", holds=x * x + 1 >= x)
        unchecked("d.c", because="It is in words.")""")
    cli("check", "draft.py")
    assert "Of 3 claims, 2 are proved and 1 was not checked." in text_of("reports/index.html")


def test_a_repair_that_nothing_uses(cli, draft):
    draft('inequality("d.a", holds=x >= 0).repaired("Square it.", one_symbol=True, holds=x * x >= 0)')
    cli("check", "draft.py")
    assert "d.a misprint Square it. The repair is proved.No declared proof uses it." in text_of("reports/index.html")


def test_the_first_screen_of_a_paper_counts_statements_apart_from_steps(report):
    said = text_of(report / "paper-eqo.html")
    assert re.search(r"Of 46 numbered statements, \d+ are proved, 4 are false", said)
    assert re.search(r"Of \d+ steps inside proofs", said)
    assert "2 misprints and 2 errors" in said
    assert "eqo." not in said


def test_a_remark_that_something_fails_is_not_shown_as_its_opposite(report):
    assert "this fails in some episode: V >= V*" in text_of(report / "paper-eqo.html", "eqo.text-not-optimistic")


def test_a_proof_shows_the_best_constants(shipped, report):
    found = {finding.id: finding for finding in shipped.findings}
    assert "c138 6.55 jointly" in text_of(report / "paper-eqo.html", "eqo.theorem-1")
    assert any("part 1 of the event" in why for worked in found["eqo.lemma-2"].sums for _, why in worked.terms)


SQUARE = """
    C, c, X = *reals("C c"), random_variable("X")
    inequality("d.square", given=[X >= 0, X <= C], holds=Var(X**2) <= c * C**2 * Var(X), constants={c: 4})
    inequality("d.range", given=[X >= 0, X <= C, C >= -5], holds=c * Var(X) <= C**2, constants={c: 2})"""


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("d.square --drop 1", "The premise X >= 0 is needed"),
        ("d.range --drop 3", "The premise C >= -5 is not needed"),
        ("d.range --tighten c", "largest proved 4,"),
        ("d.square --tighten c", "smallest proved 4,"),
        ("d.square --set c=5", "d.square is proved with c = 5 in place of 4."),
    ],
)
def test_an_exploration_opens_with_its_answer(cli, draft, question, answer):
    draft(SQUARE)
    assert answer in cli("explore", *question.split(), "--file", "draft.py").out.splitlines()[0]
    assert answer in text_of("reports/explore/index.html")


def test_a_map_tells_failing_from_proved_and_has_the_printed_value(cli, draft):
    draft(SQUARE)
    region = cli("explore", "d.square", "--file", "draft.py", "--set", "c=3", "--json").json["findings"][0]["region"]
    assert (region["x"], region["y"]) == ("c", "C")
    columns = {x: {row[place] for row in region["cells"]} for place, x in enumerate(region["xs"])}
    assert (columns["3"], columns["4"]) == ({"violates"}, {"proved"})


def test_an_altered_lemma_is_not_called_false_as_printed(cli):
    region = cli("explore", "eqo.lemma-2", "--set", "c_bonus=0.5", "--json").json["findings"][0]["region"]
    row = dict(zip(region["xs"], region["cells"][region["ys"].index(region["centre"][1])], strict=True))
    assert (region["x"], row["1/4"], row["1/2"], row["7"]) == ("c_bonus", "violates", "violates", "proved")
    paragraph = Path("reports/explore/eqo.lemma-2.altered.tex").read_text()
    assert all(words in paragraph for words in ("0.5$ in place of 7", "says nothing against Lemma 2", "The event"))
    assert 'href="eqo.lemma-2.altered.tex"' in Path("reports/explore/index.html").read_text()


def test_a_paragraph_about_a_probability_says_so(cli):
    cli("explore", "eqo.lemma-1")
    paragraph = Path("reports/explore/eqo.lemma-1.tex").read_text()
    assert "With probability at least" in paragraph
    assert "above the allowance" in paragraph


@pytest.mark.parametrize(
    ("command", "folder"),
    [
        ("explore d.a --file draft.py --set c=1 --mdp riverswim:2", "reports/explore"),
        ("check draft.py --mdp riverswim:2 --horizon 3", "reports"),
        ("compare eqo ucbvi --mdp riverswim:2 --episodes 50 --set delta=0.2", "reports/compare"),
    ],
)
def test_a_reproduce_line_gives_the_same_finding(cli, draft, command, folder):
    draft('c = reals("c")\nstructural("d.a", holds=optimal_value <= c, constants={c: 2})')
    cli(*command.split())
    before = read_findings(Path(folder, "findings.json"))
    (line,) = re.findall(r'class="command">(.*?)<', Path(folder, "index.html").read_text())
    Path(folder, "findings.json").unlink()
    assert cli(*shlex.split(html.unescape(line))[1:]).code in (0, 1)
    assert read_findings(Path(folder, "findings.json")) == before


def test_the_users_own_mdp_is_drawn(cli):
    cli("explore", "shaping.optimal-avoids-path", "--mdp", "fork:3")
    assert "Here they are on fork:3." in text_of("reports/explore/index.html", "-pruning")


def test_a_counterexample_about_the_sets_shows_its_own(cli, draft):
    draft('structural("d.a", assuming=[beta >= 1], holds=in_path <= 0)')
    cli("check", "draft.py")
    assert re.search(r'Its pruning sets.*?class="node path"', Path("reports/index.html").read_text(), re.DOTALL)


def test_the_pages_of_an_earlier_audit_are_removed(cli):
    cli("check", "eqo.lemma-35", "shaping.lemma-C.1")
    assert len(list(Path("reports").glob("*.html"))) == 3
    cli("check", "eqo.lemma-35")
    cli("sets", "fork:2", "--out", "reports")
    assert sorted(map(str, Path("reports").rglob("*.html"))) == ["reports/index.html", "reports/sets/index.html"]

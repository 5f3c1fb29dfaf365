"""What must be true of every shipped finding."""

import re
import shlex
import subprocess

import pytest

from auditor.project.packs.targets import select
from auditor.report.exports.paragraph import to_paragraph
from auditor.report.wording import summary_lines


def compiled(folder, program, text):
    """The complaints of pdflatex, a line that overruns the margin among them."""
    (folder / "review.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{amsmath,amssymb}}\begin{{document}}{text}\end{{document}}"
    )
    command = [program("pdflatex"), "-interaction=nonstopmode", "-no-shell-escape", "review.tex"]
    log = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False).stdout
    return re.findall(r"^(?:!|Overfull).*\n.*", log, re.MULTILINE)


def test_each_formula_is_typeset(report):
    for page in report.glob("*.html"):
        text = re.sub(r"<script.*?</script>", "", page.read_text(), flags=re.DOTALL)
        assert re.findall(r"<code>(?!auditor )(.*?)</code>", text) == []
        assert re.findall(r"<m[ion][^>]*>(\\\w+|[^<]*\*\*[^<]*)</", text) == []


def test_each_formula_of_a_statement_compiles(shipped, tmp_path, program):
    claims = [finding.claim for finding in shipped.findings]
    stated = (
        f for c in claims for part in (*c.statements, *c.assumptions, *c.event_parts) for f in (part.holds, *part.given)
    )
    formulas = {
        formula.latex for formula in (*stated, *(f for c in claims for f in (*c.definitions, *c.setting, *c.bonuses)))
    }
    assert (
        compiled(tmp_path, program, "\n".join(rf"\setbox0\hbox{{${latex}$}}" for latex in sorted(formulas)) + "x") == []
    )


def test_each_paragraph_compiles_within_the_margins(shipped, tmp_path, program):
    paragraphs = [to_paragraph(finding) for finding in shipped.findings if finding.example]
    assert len(paragraphs) > 30
    assert compiled(tmp_path, program, "\n".join(paragraphs)) == []


def test_a_paragraph_compiles_whatever_its_names_are(cli, draft, tmp_path, program):
    draft(r"""
        a, n, u = reals("\N{GREEK SMALL LETTER ALPHA} n#1 \N{CJK UNIFIED IDEOGRAPH-4E2D}_%")
        inequality("d.a", holds=a + n <= u, reading="50% of \\input{x} & caf\xe9 \u2264 $", title="a_b ^ ~")""")
    cli("explore", "d.a", "--file", "draft.py")
    assert compiled(tmp_path, program, (tmp_path / "reports/explore/d.a.tex").read_text()) == []


def test_the_terminal_the_page_and_the_paragraph_give_the_same_numbers(shipped, report):
    for finding in filter(lambda finding: finding.example, shipped.findings):
        told = [
            "\n".join(summary_lines(finding)),
            to_paragraph(finding),
            (report / f"paper-{finding.claim.pack}.html").read_text(),
        ]
        sides = finding.example.violation.left_value, finding.example.violation.right_value
        numbers = [term.value for term in finding.example.terms if term.depth]
        if finding.example.is_of_a_comparison:
            numbers += sides
        assert [(finding.id, n) for n in numbers for text in told if n not in text.replace(r"\allowbreak{}", "")] == []


def test_each_counterexample_has_its_terms_and_says_where_its_history_came_from(shipped):
    examples = {
        finding.id: finding.example
        for finding in shipped.findings
        if finding.example and finding.kind != "concentration"
    }
    assert [id for id, example in examples.items() if not (example.claimed and example.terms)] == []
    assert [id for id, example in examples.items() if example.history and example.is_sampled is None] == []
    assert not examples["eqo.lemma-29"].is_sampled
    assert {"f", "N", "Phat(s')"} <= {
        getattr(c, "text", c) for grid in examples["eqo.lemma-29"].tables for c in grid.head
    }


def test_each_plot_agrees_with_the_tightness_beside_it(shipped):
    compared = {}
    peaked = [(finding, plot) for finding in shipped.findings for plot in finding.plots if plot.peak]
    for finding, plot in peaked:
        measured, bound = (dict(series.points)[plot.peak] for series in plot.series[:2])
        share = measured / bound if bound > 0 else bound / measured if measured < 0 else 0
        compared[finding.id] = share == pytest.approx(finding.tightness, rel=0.02, abs=1e-9)
    assert len(compared) > 50
    assert [id for id, agrees in compared.items() if not agrees] == []


def test_each_reproduce_line_selects_its_claim(shipped, cli):
    commands = {finding.id: shlex.split(shipped.command(finding)) for finding in shipped.findings}
    for id, (_, verb, *targets) in commands.items():
        assert (verb in ("check", "reproduce"), [claim.id for _, claim in select(targets).claims]) == (True, [id])
    assert cli(*commands["eqo.lemma-26.step-e"][1:]).code == 0

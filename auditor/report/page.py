"""The report: one HTML file that needs nothing else."""

import re
import shlex
from fractions import Fraction
from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup

from auditor.files import write_text
from auditor.findings import wording
from auditor.findings.finding import Finding, Findings, write_findings
from auditor.numbers.exact import exact
from auditor.report import charts
from auditor.report.diagrams import dependencies, mdp_diagram
from auditor.report.figures import figure_files
from auditor.report.mathml import typeset
from auditor.report.overview import overviews
from auditor.report.pruning_figure import pruning_figure


def write_report(findings: Findings, folder: Path) -> Path:
    """The page is rendered before anything is replaced, so an interruption leaves the last report whole."""
    page = render(findings)
    figures = {path: text for finding in findings.findings for path, text in figure_files(finding).items()}
    for path, text in figures.items():
        write_text(folder / path, text)
    write_findings(folder / "findings.json", findings)
    write_text(folder / "index.html", page)
    return folder / "index.html"


def write_page(findings: Findings, folder: Path) -> Path:
    write_text(folder / "index.html", render(findings))
    return folder / "index.html"


def render(findings: Findings) -> str:
    papers = overviews(findings.findings)
    has_plots = any(finding.plots or finding.heat_maps for finding in findings.findings)
    prunes = any(finding.claim.mentions_pruning for finding in findings.findings)
    return (
        environment()
        .get_template("page.html")
        .render(
            audit=findings,
            papers=papers,
            known={finding.id: finding for finding in findings.findings},
            constants=[each for finding in findings.findings for each in finding.constants],
            vega=Markup(charts.script()) if has_plots else None,
            graphs={paper.pack: drawn for paper in papers if (drawn := dependencies(paper.findings))},
            pruning=pruning_figure() if prunes else None,
            command=lambda finding: _command(finding, findings),
        )
    )


def _command(finding: Finding, audit: Findings) -> str:
    words = [
        "auditor",
        "reproduce" if finding.kind == "experiment" else "check",
        *filter(None, [finding.claim.file]),
        finding.id,
    ]
    words += ["--profile", audit.profile] if audit.profile != "standard" else []
    return shlex.join(words + (["--seed", str(audit.seed)] if audit.seed else []))


def _with_decimal(value: str) -> str:
    """Two sides are hard to compare when one is a fraction."""
    return f"{value} ≈ {float(Fraction(value)):.6g}" if re.fullmatch(r"-?\d{1,200}/[1-9]\d{1,200}", value) else value


@cache
def environment() -> jinja2.Environment:
    made = jinja2.Environment(
        loader=jinja2.PackageLoader("auditor.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters |= {
        "math": typeset,
        "chart": charts.specification,
        "shell": shlex.quote,
        "in_report": lambda path: Path(*Path(path).parts[-2:]).as_posix(),
        "with_decimal": _with_decimal,
        "mdp_diagram": mdp_diagram,
        "short": lambda number: f"{float(exact(number)):.3g}",
        "decimal": wording.decimal,
    }
    made.globals |= {"meaning": wording.meaning, "measures": wording.measures, "meanings": wording.MEANINGS}
    return made

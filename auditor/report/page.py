"""The report: one HTML file that needs nothing else."""

import re
import shlex
from fractions import Fraction
from functools import cache
from pathlib import Path

import jinja2

from auditor.auditing.destination import PAGE, check_ours
from auditor.files import write_text
from auditor.findings import wording
from auditor.findings.finding import Finding, Findings, Typeset
from auditor.methods.figures import HeatMap, Plot
from auditor.numbers.exact import exact
from auditor.report import charts
from auditor.report.diagrams import dependencies, mdp_diagram
from auditor.report.figures import figure_files
from auditor.report.mathml import typeset
from auditor.report.overview import overviews
from auditor.report.pruning_figure import pruning_figure

_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def write_page(findings: Findings, folder: Path) -> Path:
    """The page, and the figures that it links to."""
    check_ours(folder / PAGE)
    files = {folder / path: text for each in findings.findings for path, text in figure_files(each, _svg).items()}
    write_text(folder / PAGE, render(findings))
    for path, text in files.items():
        check_ours(path)
        write_text(path, text)
    return folder / PAGE


def _svg(figure: Plot | HeatMap) -> str:
    return environment().get_template("figure.svg").render(figure=figure)


def render(findings: Findings) -> str:
    papers = overviews(findings.findings)
    prunes = any(finding.claim.mentions_pruning for finding in findings.findings)
    return (
        environment()
        .get_template("page.html")
        .render(
            audit=findings,
            papers=papers,
            known={finding.id: finding for finding in findings.findings},
            constants=[each for finding in findings.findings for each in finding.constants],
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


def _printable(value: object) -> object:
    """XML has no way to write most control characters, such as the one in "\\beta" typed without an r."""
    return _CONTROLS.sub("\N{REPLACEMENT CHARACTER}", value) if type(value) is str else value


@cache
def environment() -> jinja2.Environment:
    made = jinja2.Environment(
        loader=jinja2.PackageLoader("auditor.report"),
        autoescape=True,
        finalize=_printable,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters |= {
        "math": typeset,
        "latex": lambda text: typeset(Typeset(text=text, latex=text)),
        "chart": charts.laid_out,
        "shell": shlex.quote,
        "in_report": lambda path: Path(*Path(path).parts[-2:]).as_posix(),
        "with_decimal": _with_decimal,
        "mdp_diagram": mdp_diagram,
        "short": lambda number: f"{float(exact(number)):.3g}",
        "decimal": wording.decimal,
    }
    made.globals |= {"meaning": wording.meaning, "measures": wording.measures, "meanings": wording.MEANINGS}
    return made

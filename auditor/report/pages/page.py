"""The report: an HTML page for each paper, which needs nothing else, and an index if there are several."""

import os
import re
import shlex
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from auditor.caching import report_digest
from auditor.files import write_text
from auditor.judge.typeset import Grid
from auditor.numbers.exact import decimal, exact
from auditor.plurals import number_of
from auditor.project.cache.remembering import remembered
from auditor.project.stored.findings_file import Findings
from auditor.report import extensions, story, wording
from auditor.report.destination import Destination
from auditor.report.glossary import GLOSSARY
from auditor.report.own_files import PAGE, check_ours
from auditor.report.pages import charts, mathml
from auditor.report.pages.diagrams import mdp_diagram
from auditor.report.pages.fates import Link
from auditor.report.pages.faults import natures_of
from auditor.report.pages.figure_files import figure_files
from auditor.report.pages.floor_plans import floor_plan
from auditor.report.pages.overview import Overview
from auditor.report.pages.papers import is_experiment, paper_pages
from auditor.schema import Record
from auditor.search.figures import HeatMap, Plot

# A report on fewer claims than this is drawn quickly enough to do it every time.
FEW_CLAIMS = 20

_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def publish(findings: Findings, destination: Destination) -> Path:
    """Save findings that name no file still to be written, and draw them. Returns the path of the first page."""
    with destination.writing():
        return write_page(destination.save(findings), destination.folder)


def write_page(findings: Findings, folder: Path) -> Path:
    """Write the pages, and the figures that they link to. Returns the path of the first page."""
    check_ours(folder / PAGE)
    files = {Path(name): text for name, text in _rendered_once(findings).items()}
    for finding in findings.findings:
        files |= figure_files(finding, _svg)
    for path, text in files.items():
        check_ours(folder / path)
        write_text(folder / path, text)
    return folder / PAGE


def write_lone_page(template: str, folder: Path, command: str, **values: Any) -> Path:
    """Write the page of a ``command`` that makes no findings. The results of an audit in that folder are kept."""
    path = Destination(folder, command).folder / PAGE
    write_text(path, _rendered(template, **values))
    return path


class _Pages(Record):
    texts: dict[str, str]


def _rendered_once(findings: Findings) -> dict[str, str]:
    """Render the pages. A long report takes seconds to draw, so the last one about the same claims is kept."""
    if len(findings.findings) < FEW_CLAIMS and not extensions.is_illustrated(findings.findings):
        return render(findings)
    # The pages do not depend on the folder that they are in.
    data = findings.model_dump_json(exclude={"findings": {"__all__": {"witness", "certificate"}}})
    paths = (path for finding in findings.findings for path in (finding.witness, finding.certificate) if path)
    key = f"{report_digest()}{data}{list(map(_in_report, paths))}"
    name = f"pages of {[finding.id for finding in findings.findings]}"
    return remembered(name, key, _Pages, lambda: _Pages(texts=render(findings))).texts


def _in_report(path: str) -> str:
    """The path of a counterexample or a proof, from the report's folder."""
    return Path(*Path(path).parts[-2:]).as_posix()


def render(findings: Findings) -> dict[str, str]:
    """The HTML of each page, by the name of its file."""
    pages = paper_pages(findings.findings)
    known = {finding.id: (finding, page.file) for page in pages for finding in page.findings}
    shared = {"audit": findings, "known": known, "pages": pages}
    rendered = {
        page.file: _rendered(
            "page.html",
            page=page,
            overview=Overview(page),
            illustration=extensions.page_illustration(page.findings, findings),
            **shared,
        )
        for page in pages
    }
    if PAGE not in rendered:
        rendered[PAGE] = _rendered("index.html", page=None, overviews=list(map(Overview, pages)), **shared)
    return rendered


def _rendered(template: str, **values: Any) -> str:
    return environment().get_template(template).render(**values)


def _svg(figure: Plot | HeatMap) -> str:
    return _rendered("figure.svg", figure=figure)


def _printable(value: object) -> object:
    """Replace the control characters that XML cannot have, such as the one in "\\frac" typed without an r."""
    return _CONTROLS.sub("\N{REPLACEMENT CHARACTER}", value) if type(value) is str else value


def _compiled_templates() -> jinja2.BytecodeCache | None:
    """Where compiled templates are kept: beside Python's own bytecode, and not in a cache that others may write to."""
    folder = Path(__file__).with_name("__pycache__")
    with suppress(OSError):
        folder.mkdir(exist_ok=True)
    return jinja2.FileSystemBytecodeCache(str(folder)) if folder.is_dir() and os.access(folder, os.W_OK) else None


@cache
def environment() -> jinja2.Environment:
    """The templates, with all the functions that they may call."""
    made = jinja2.Environment(
        loader=jinja2.PackageLoader("auditor.report"),
        bytecode_cache=_compiled_templates(),
        autoescape=True,
        finalize=_printable,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters |= {
        "math": mathml.typeset,
        "punctuated": mathml.punctuated,
        "latex": mathml.from_latex,
        "chart": charts.laid_out,
        "shell": shlex.quote,
        "in_report": _in_report,
        "mdp_diagram": mdp_diagram,
        "floor_plan": floor_plan,
        "short": lambda number: f"{float(exact(number)):.3g}",
        "decimal": decimal,
        "natures": natures_of,
    }
    made.tests |= {
        "experiment": is_experiment,
        "unchecked": lambda finding: finding.quantifier.is_unchecked,
        "grid": lambda block: isinstance(block, Grid),
        "display": lambda block: isinstance(block, story.Display),
        "link": lambda word: isinstance(word, Link),
    }
    made.globals |= {
        "extensions": extensions,
        "story": story,
        "wording": wording,
        "count": number_of,
        "glossary": GLOSSARY,
    }
    return made

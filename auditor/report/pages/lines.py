"""The page of a paper that was checked line by line."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from auditor.caching import report_digest
from auditor.files import check_folder, exclusively, write_text
from auditor.project.cache.remembering import remembered
from auditor.project.lock.lines import Lost
from auditor.project.papers.records import STATUSES, CheckedPaper, Line
from auditor.report import lines as words
from auditor.report.own_files import FINDINGS, PAGE, check_ours
from auditor.schema import Record


class _Page(Record):
    text: str


def page_in(folder: Path) -> Path:
    """The path for the page, if it can be written. The report of an audit in that folder is kept."""
    check_folder(folder)
    path = folder / "paper" / PAGE if (folder / FINDINGS).exists() else folder / PAGE
    check_ours(path)
    return path


def write_page(paper: CheckedPaper, lost: Sequence[Lost], folder: Path) -> Path:
    """Write the page, and return its path. Typesetting takes seconds, so the last page of each paper is kept."""
    key = f"{report_digest()}{paper.model_dump()}{lost}"
    page = remembered(f"lines of {paper.main} {paper.title}", key, _Page, lambda: _Page(text=render(paper, lost)))
    with exclusively(folder):
        path = page_in(folder)
        write_text(path, page.text)
    return path


def render(paper: CheckedPaper, lost: Sequence[Lost]) -> str:
    from auditor.report.pages.page import environment  # a page that was kept does without the templates

    was = {paper.lines.index(line): text for line, text in lost}
    notable = [
        index
        for index, line in enumerate(paper.lines)
        if index in was or (line.status in ("false", "suspect", "needs") and not line.accepted)
    ]
    return (
        environment()
        .get_template("lines.html")
        .render(
            paper=paper,
            was=was,
            notable=sorted(notable, key=lambda index: STATUSES.index(paper.lines[index].status)),
            anchors={(line.file, line.line, line.read_as): index for index, line in enumerate(paper.lines)},
            worst=lambda indices: _worst(paper.lines[index] for index in indices),
            said=words,
        )
    )


def _worst(lines: Iterable[Line]) -> str:
    return min((line.status for line in lines), key=STATUSES.index)

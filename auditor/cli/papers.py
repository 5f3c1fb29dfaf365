"""`auditor check` and `auditor pin` for a paper. Each imports what it needs only when it runs."""

import os
import shlex
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from typer import Context

from auditor.cli.output import print_json, progress_bar, warn
from auditor.errors import ExitCode, InputError
from auditor.files import check_folder
from auditor.plurals import number_of
from auditor.project.papers.sources import TEX_SUFFIXES, is_a_paper, opened

if TYPE_CHECKING:
    from auditor.project.papers.records import CheckedPaper

_OPTIONS = ("targets", "main", "out", "jobs", "fresh", "json")
_HOW_TO_ACCEPT = "To accept a flagged line as it is, write `% auditor: accept` on it."


def paper_among(targets: Sequence[str], context: Context) -> Path | None:
    """The paper that a command is about, if any. Options that do not go with its targets are refused."""
    papers = [target for target in targets if is_a_paper(target)]
    if not papers:
        if context.params["main"]:
            raise InputError("--main names a file within a paper's archive; give that archive")
        return None
    if len(targets) > 1:
        raise InputError(f"{papers[0]} is a paper, and must be the only target; give its main file alone")
    for parameter in context.command.params:
        if parameter.name not in _OPTIONS and context.params[parameter.name or ""] != parameter.default:
            raise InputError(f"{parameter.opts[0]} is for claims, and does not apply to the lines of {papers[0]}")
    return Path(papers[0])


def check(target: Path, main: str | None, out: Path, jobs: int | None, *, fresh: bool, json: bool) -> int:
    """Check a paper's lines, compare them with its lock, and write its page."""
    from auditor.project.lock import lines as locks
    from auditor.report.lines import Listing, counts_of
    from auditor.report.pages.lines import page_in, write_page

    page_in(out)  # a folder that will not do is refused before the work
    pinned = locks.read_lock(locks.lock_of(target))
    paper = _checked(target, main, jobs, fresh=fresh)
    lost = locks.lost_lines(paper, pinned)
    listing = Listing(paper, lost, _folder_of(target))
    for text in listing.for_a_terminal():
        print(text)
    for text in listing.for_github() if os.environ.get("GITHUB_ACTIONS") == "true" else ():
        print(text)
    if json:
        drift = [{"index": paper.lines.index(line), "was": was} for line, was in lost]
        print_json(paper.to_data() | {"drift": drift})
    page = write_page(paper, lost, out)
    print(f"{counts_of(paper)}. Report: {page}", flush=True)
    for message in paper.missing:
        warn(f"error: part of the source was not read: {message}")
    if any(line.fails for line in paper.lines):
        warn(_HOW_TO_ACCEPT)
    if any(not line.fails and not line.stopped for line, _ in lost):
        warn(f"To accept the drift: {shlex.join(['auditor', 'pin', str(target), *(['--main', main] if main else [])])}")
    code = locks.exit_code(paper, lost)
    if code == ExitCode.OPEN and not lost:
        warn("No line was decided." if paper.statements else f"No theorem or lemma was found in {paper.main}.")
    return code


def pin(target: Path, main: str | None, jobs: int | None) -> int:
    """Write the status of a paper's lines into its lock."""
    from auditor.project.lock import lines as locks
    from auditor.report.lines import counts_of

    lock = locks.lock_of(target)
    check_folder(lock.parent)
    locks.read_lock(lock)  # a file of another kind or of a later release is not replaced
    paper = _checked(target, main, jobs, fresh=False)
    if paper.missing:
        raise InputError(f"nothing was pinned, because part of the source was not read: {'; '.join(paper.missing)}")
    if not paper.lines:
        raise InputError(f"nothing was pinned, because no line of a statement or a proof was found in {paper.main}")
    locks.write_lock(lock, paper)
    print(f"{counts_of(paper)}. Pinned in {lock}")
    if flagged := sum(line.fails for line in paper.lines):
        warn(f"The check still fails for {number_of(flagged, 'flagged line')}. {_HOW_TO_ACCEPT}")
    if stopped := sum(bool(line.stopped) for line in paper.lines):
        warn(f"A time limit or a crash stopped {number_of(stopped, 'line')}, which the lock does not guard.")
    return ExitCode.OPEN if stopped else ExitCode.AS_EXPECTED


def _checked(target: Path, main: str | None, jobs: int | None, *, fresh: bool) -> "CheckedPaper":
    from auditor.project.papers.checking import check_paper

    with opened(target, main) as source:
        if source.rivals:
            warn(f"The main file is ambiguous. Taking main.tex; --main names another: {', '.join(source.rivals)}")
        paper = check_paper(source, jobs, partial(progress_bar, "Checking lines"), fresh=fresh)
    for remark in paper.remarks:
        warn(f"warning: {remark}")
    return paper


def _folder_of(target: Path) -> str:
    """What goes before a name in the results, so that an editor or GitHub finds the file. An archive has nothing."""
    if not target.name.lower().endswith(TEX_SUFFIXES):
        return ""
    folder = target.parent
    return (folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder).as_posix()

"""The check of a whole paper. If no file has changed since the last one, its record is used and nothing is read."""

import hashlib
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from auditor.caching import cache_folder, engine_digest
from auditor.errors import InputError
from auditor.files import read_bytes, resolved, write_json
from auditor.progress import Progress
from auditor.project.papers.records import CheckedPaper
from auditor.project.papers.sources import Source
from auditor.schema import Record, read_record

# A paper whose folder has more folders than this is read every time, since looking through them would take longer.
MOST_FOLDERS = 1000

_SOURCE_SUFFIXES = (".tex", ".ltx", ".sty", ".cls")


class _Kept(Record):
    """The last record of a paper. ``key`` covers the code, and the ``files`` that were read."""

    key: str
    files: list[str]
    paper: CheckedPaper


def check_paper(source: Source, jobs: int | None, progress: Progress, *, fresh: bool = False) -> CheckedPaper:
    """Check each line of a paper. With ``fresh``, nothing is taken from the cache."""
    name = _digest([resolved(source.target), source.name_of(source.main.name)])
    path = cache_folder() / "papers" / f"{name}.json"
    with suppress(InputError):
        kept = read_record(path, _Kept, "paper", 1)
        if not fresh and kept.key == _key(source, kept.files):
            return kept.paper

    from auditor.project.papers.deciding import decide_all  # these import the reader and the prover
    from auditor.project.papers.recording import Recorder
    from auditor.tex.lines.survey import Survey

    began = time.time_ns()
    survey = Survey(source.main)
    _check_within_the_archive(source, survey.outline.paths)
    files = [os.path.relpath(file, source.root) for file in survey.outline.paths]
    key = _key(source, files)
    was_edited = any(began <= file.stat().st_mtime_ns <= time.time_ns() for file in survey.outline.paths)
    paper = Recorder(source, survey, decide_all(survey, source.main, jobs, progress, fresh=fresh)).record()
    if key and not (was_edited or paper.missing or any(line.stopped for line in paper.lines)):
        with suppress(InputError):
            data = _Kept(key=key, files=files, paper=paper).model_dump(exclude_defaults=True)
            write_json(path, {"format": "paper/1", **data}, depth=0)
    return paper


def _check_within_the_archive(source: Source, paths: Iterable[Path]) -> None:
    """Someone else's archive must not copy a file of the user's into a report."""
    for path in paths if source.is_an_archive else ():
        if not resolved(path).is_relative_to(source.root):
            raise InputError(f"{source.target} brings in {path.name}, which lies outside it")


def _key(source: Source, files: Iterable[str]) -> str | None:
    """Digest the code and these files. The names of all TeX files count too, since a new one may be brought in."""
    folders = list(islice(_folders(source.root), MOST_FOLDERS + 1))
    if len(folders) > MOST_FOLDERS:
        return None
    names = sorted(name for names in folders for name in names)
    contents = [hashlib.sha256(read_bytes(source.root / file)).hexdigest() for file in files]
    return _digest([engine_digest(), names, contents])


def _folders(root: Path) -> Iterable[list[str]]:
    """The names of the TeX files in each folder that is not hidden."""
    for folder, inner, names in os.walk(root):
        inner[:] = [name for name in inner if not name.startswith(".")]
        yield [os.path.relpath(Path(folder, name), root) for name in names if name.endswith(_SOURCE_SUFFIXES)]


def _digest(values: list[object]) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:32]

"""The folder that results go to. In it, only what the product wrote is ever replaced or removed."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from auditor.auditing.exhibits import Exhibit, digests, paths, stems, write_exhibit
from auditor.auditing.lock import pinned_files
from auditor.errors import InputError
from auditor.files import check_folder, write_text
from auditor.findings.finding import Findings, read_findings, write_findings
from auditor.theory.problem import digest

FINDINGS, PAGE, PAPER_PAGES, FIGURES = "findings.json", "index.html", "paper-", "figures"

# How our files begin, in every release.
_MARKS = {
    ".json": r'\A\s*\{\s*"format":\s*"(findings|witness|certificate)/',
    ".html": r'<link rel="icon" href="data:,">\s*(<title>Audit of |<meta name="generator" content="regret-auditor">)',
    ".svg": r'\A<svg [^>]*class="(marks|plot)"',
    ".csv": r"\A(row,column,visits|line,.*,half of the 95% interval)\n",
}
# These are for the user to edit, and a checksum shows whether she has.
_COMMENTS = {".py": "#", ".tex": "%"}


class Destination:
    """If the folder has the results of another ``request``, these go to one inside it.

    A file whose name is taken gets a number, from ``first_number`` on.
    """

    def __init__(self, folder: Path, request: str = "check", *, first_number: int = 1) -> None:
        check_folder(folder)
        if (earlier := _findings_in(folder)) and earlier.request != request:
            words = "-".join(re.findall(r"[\w.=]+", request))[:80]
            folder /= request if request.isalpha() else f"{words}-{digest(request)[:6]}"
            earlier = _findings_in(folder)
        check_ours(folder / PAGE)
        self.folder, self.request, self._pinned = folder, request, pinned_files(folder)
        self._stems = partial(stems, first=first_number)
        self._earlier_ids = {each.id for each in earlier.findings} if earlier else set()

    def exhibit(self, id: str, exhibit: Exhibit | None) -> dict[str, str]:
        """Returns the path that was written, by kind."""
        free = (
            s for s in self._stems(id) if all(self._is_free(paths(self.folder, s)[kind]) for kind in digests(exhibit))
        )
        return write_exhibit(self.folder, next(free), exhibit)

    def export(self, id: str, suffix: str, text: str) -> Path:
        path = next(filter(self._is_free, (self.folder / f"{stem}{suffix}" for stem in self._stems(id))))
        write_text(path, _signed(suffix, text))
        return path

    def save(self, findings: Findings, exported: Iterable[Path] = ()) -> None:
        """Writes the findings, and removes what belonged to the last ones: their page, figures and exhibits."""
        findings.request = self.request
        write_findings(self.folder / FINDINGS, findings)
        named = (path for each in findings.findings for path in (each.witness, each.certificate) if path)
        current = {path.resolve() for path in (*exported, *map(Path, named))}
        ids = self._earlier_ids | {each.id for each in findings.findings}
        for path in (self.folder / PAGE, *self.folder.glob(f"{PAPER_PAGES}*.html"), *self._files_of(ids)):
            if path.resolve() not in current and self._is_free(path):
                path.unlink(missing_ok=True)

    def _files_of(self, ids: set[str]) -> Iterator[Path]:
        patterns = ["witnesses/*.json", "certificates/*.json", *(f"*{suffix}" for suffix in _COMMENTS)]
        yield from (path for each in patterns for path in self.folder.glob(each) if path.stem.partition("+")[0] in ids)
        yield from (path for path in self.folder.glob(f"{FIGURES}/*") if path.stem.rpartition("-")[0] in ids)

    def _is_free(self, path: Path) -> bool:
        return path not in self._pinned and _is_replaceable(path)


def check_ours(path: Path) -> None:
    if not _is_replaceable(path):
        raise InputError(f"{path} is not a file that the auditor wrote; move it, or choose another folder with --out")


def _findings_in(folder: Path) -> Findings | None:
    """Damaged findings are of no use to anyone, and may be replaced."""
    check_ours(folder / FINDINGS)
    with suppress(InputError):
        return read_findings(folder / FINDINGS)
    return None


def _is_replaceable(path: Path) -> bool:
    try:
        with path.open(encoding="utf-8", errors="replace") as stream:
            text = stream.read(-1 if path.suffix in _COMMENTS else 1000)
    except OSError:
        return not path.exists()
    if path.suffix in _COMMENTS:
        return text == _signed(path.suffix, text.partition("\n")[2])
    return path.suffix in _MARKS and bool(re.search(_MARKS[path.suffix], text))


def _signed(suffix: str, text: str) -> str:
    return (
        f"{_COMMENTS[suffix]} Written by regret-auditor, which replaces it only if unedited ({digest(text)}).\n{text}"
    )

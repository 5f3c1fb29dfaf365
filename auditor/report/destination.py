"""The folder that results go to. In it, only what the product wrote is ever replaced or removed."""

import re
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path

from auditor.errors import InputError
from auditor.files import check_folder, exclusively, write_text
from auditor.judge.finding import Exhibit
from auditor.project.lock.entries import pinned_files
from auditor.project.stored.exhibits import digests, paths, stems, write_exhibit
from auditor.project.stored.findings_file import Findings, read_findings, write_findings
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

    A file whose name is taken gets a number, from ``first_number`` on. ``began`` is when the command began.
    """

    def __init__(
        self, folder: Path, request: str = "check", *, first_number: int = 1, began: float | None = None
    ) -> None:
        check_folder(folder)
        self.request, self._top, self._began = request, folder, began or time.time()
        self._stems = partial(stems, first=first_number)
        self._kept: Findings | None = None
        self._settle()

    @contextmanager
    def writing(self, claims: Mapping[str, str] | None = None, asked: Findings | None = None) -> Iterator[None]:
        """Within this, no other command writes to the folder, which may differ from the one before.

        ``claims`` has the fingerprint of each id, and ``asked`` the settings. If the same request was answered here
        while this command ran, its findings on other claims are kept too. If the two cannot be shown together, these
        go to a folder inside.
        """
        with exclusively(self._top):
            self._settle()
            if claims and asked and (other := self._written_meanwhile()):
                if _fit_together(other, claims, asked):
                    self._kept = other
                else:
                    self._move_to(self.folder / f"{self.request}-{digest(repr([claims, asked]))[:6]}")
            with exclusively(self.folder) if self.folder != self._top else nullcontext():
                yield

    def _settle(self) -> None:
        self._move_to(self._top)
        if self._earlier and self._earlier.request != self.request:
            words = "-".join(re.findall(r"[\w.=]+", self.request))[:80]
            name = self.request if self.request.isalpha() else f"{words}-{digest(self.request)[:6]}"
            self._move_to(self._top / name)
        check_ours(self.folder / PAGE)

    def _move_to(self, folder: Path) -> None:
        self.folder, self._earlier, self._pinned = folder, _findings_in(folder), pinned_files(folder)

    def _written_meanwhile(self) -> Findings | None:
        is_new = self._earlier and self._began <= (self.folder / FINDINGS).stat().st_mtime <= time.time()
        return self._earlier if is_new else None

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

    def save(self, findings: Findings, exported: Iterable[Path] = ()) -> Findings:
        """Writes the findings, and removes what belonged to the last ones: their page, figures and exhibits.

        Returns what the folder now holds.
        """
        findings.request = self.request
        if self._kept:
            findings = _joined(self._kept, findings)
        write_findings(self.folder / FINDINGS, findings)
        named = (path for each in findings.findings for path in (each.witness, each.certificate) if path)
        current = {path.resolve() for path in (*exported, *map(Path, named))}
        ids = {each.id for held in (self._earlier, findings) if held for each in held.findings}
        for path in (self.folder / PAGE, *self.folder.glob(f"{PAPER_PAGES}*.html"), *self._files_of(ids)):
            if path.resolve() not in current and self._is_free(path):
                path.unlink(missing_ok=True)
        return findings

    def _files_of(self, ids: set[str]) -> Iterator[Path]:
        patterns = ["witnesses/*.json", "certificates/*.json", *(f"*{suffix}" for suffix in _COMMENTS)]
        yield from (path for each in patterns for path in self.folder.glob(each) if path.stem.partition("+")[0] in ids)
        yield from (path for path in self.folder.glob(f"{FIGURES}/*") if path.stem.rpartition("-")[0] in ids)

    def _is_free(self, path: Path) -> bool:
        return path not in self._pinned and _is_replaceable(path)


def _fit_together(other: Findings, claims: Mapping[str, str], asked: Findings) -> bool:
    has_the_same_settings = (other.profile, other.seed, other.options) == (asked.profile, asked.seed, asked.options)
    return has_the_same_settings and all(
        claims.get(finding.id, finding.fingerprint) == finding.fingerprint for finding in other.findings
    )


def _joined(other: Findings, own: Findings) -> Findings:
    ids = {finding.id for finding in own.findings}
    return own.model_copy(
        update={
            "findings": [*(finding for finding in other.findings if finding.id not in ids), *own.findings],
            "drift": list(dict.fromkeys([*other.drift, *own.drift])),
            "scripts": other.scripts | own.scripts,
        }
    )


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

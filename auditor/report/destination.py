"""The folder that results go to. In it, only what the product wrote is ever replaced or removed."""

import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TypeAlias

from auditor.errors import InputError
from auditor.files import check_folder, exclusively, write_text
from auditor.judge.finding import Exhibit
from auditor.project.lock.entries import pinned_files
from auditor.project.stored.exhibits import digests, paths, stems, write_exhibit
from auditor.project.stored.findings_file import Findings, read_findings, write_findings
from auditor.report.own_files import COMMENTS, FINDINGS, PAGE, check_ours, is_replaceable, signed
from auditor.theory.problem import digest

PAPER_PAGES = "paper-"  # how the name of a paper's own page begins
FIGURES = "figures"

Asked: TypeAlias = tuple[str, int, list[str]]
"""The profile, the seed and the options of an audit."""


class Destination:
    """The folder for the results of one ``request``. If it has those of another, these go to a folder inside it.

    A file whose name is taken gets a number, from ``first_number`` on. ``began`` is when the command began.
    """

    def __init__(
        self, folder: Path, request: str = "check", *, first_number: int = 1, began: float | None = None
    ) -> None:
        check_folder(folder)
        self.request = request
        self._top = folder
        self._first_number = first_number
        self._began = began or time.time()
        self._kept: Findings | None = None
        self._settle()

    @contextmanager
    def writing(self, fingerprints: Mapping[str, str] | None = None, asked: Asked | None = None) -> Iterator[None]:
        """Within this, no other command writes to the folder, which may differ from the one before.

        If the same request was answered here while this command ran, its findings on other claims are kept too. That
        needs the same settings, and the same ``fingerprints`` for the same ids. Otherwise these go to a folder inside.
        """
        with exclusively(self._top):
            self._settle()
            other = self._written_meanwhile()
            if other and fingerprints and asked:
                if _fit_together(other, fingerprints, asked):
                    self._kept = other
                else:
                    self._move_to(self.folder / f"{self.request}-{digest(repr([fingerprints, asked]))[:6]}")
            with exclusively(self.folder) if self.folder != self._top else nullcontext():
                yield

    def write_exhibit(self, id: str, exhibit: Exhibit | None) -> dict[str, str]:
        """Write a counterexample or a proof under the first free name. Returns the path that was written, by kind."""
        kinds = digests(exhibit)
        names = stems(id, self._first_number)
        stem = next(stem for stem in names if all(self._is_free(paths(self.folder, stem)[kind]) for kind in kinds))
        return write_exhibit(self.folder, stem, exhibit)

    def write_export(self, id: str, suffix: str, text: str) -> Path:
        """Write a script or a paragraph under the first free name."""
        candidates = (self.folder / f"{stem}{suffix}" for stem in stems(id, self._first_number))
        path = next(filter(self._is_free, candidates))
        write_text(path, signed(suffix, text))
        return path

    def save(self, findings: Findings) -> Findings:
        """Write the findings, and remove the pages and files of the last ones. Returns what the folder now holds."""
        if self._kept:
            findings = _joined(self._kept, findings)
        write_findings(self.folder / FINDINGS, findings)
        needed = {path.resolve() for path in self._files_named_in(findings)}
        earlier = self._earlier.findings if self._earlier else []
        for path in self._files_about({finding.id for finding in (*earlier, *findings.findings)}):
            if path.resolve() not in needed and self._is_free(path):
                path.unlink(missing_ok=True)
        return findings

    def _settle(self) -> None:
        """Choose the folder, by what is in it now."""
        self._move_to(self._top)
        if self._earlier and self._earlier.request != self.request:
            words = "-".join(re.findall(r"[\w.=]+", self.request))[:80]
            name = self.request if self.request.isalpha() else f"{words}-{digest(self.request)[:6]}"
            self._move_to(self._top / name)
        check_ours(self.folder / PAGE)

    def _move_to(self, folder: Path) -> None:
        self.folder = folder
        self._earlier = _findings_in(folder)
        self._pinned = pinned_files(folder)

    def _written_meanwhile(self) -> Findings | None:
        is_new = self._earlier and self._began <= (self.folder / FINDINGS).stat().st_mtime <= time.time()
        return self._earlier if is_new else None

    def _files_named_in(self, findings: Findings) -> Iterator[Path]:
        yield from (self.folder / name for name in findings.exports)
        for finding in findings.findings:
            yield from (Path(path) for path in (finding.witness, finding.certificate) if path)

    def _files_about(self, ids: set[str]) -> list[Path]:
        """The pages, and whatever is named after one of these claims."""
        found = [self.folder / PAGE, *self.folder.glob(f"{PAPER_PAGES}*.html")]
        for pattern in ("witnesses/*.json", "certificates/*.json", *(f"*{suffix}" for suffix in COMMENTS)):
            found += (path for path in self.folder.glob(pattern) if path.stem.partition("+")[0] in ids)
        found += (path for path in self.folder.glob(f"{FIGURES}/*") if path.stem.rpartition("-")[0] in ids)
        return found

    def _is_free(self, path: Path) -> bool:
        return path not in self._pinned and is_replaceable(path)


def _fit_together(other: Findings, fingerprints: Mapping[str, str], asked: Asked) -> bool:
    if (other.profile, other.seed, other.options) != asked:
        return False
    return all(fingerprints.get(finding.id, finding.fingerprint) == finding.fingerprint for finding in other.findings)


def _joined(other: Findings, own: Findings) -> Findings:
    ids = {finding.id for finding in own.findings}
    return own.model_copy(
        update={
            "findings": [*(finding for finding in other.findings if finding.id not in ids), *own.findings],
            "drift": list(dict.fromkeys([*other.drift, *own.drift])),
        }
    )


def _findings_in(folder: Path) -> Findings | None:
    """Read the findings in a folder. Damaged ones are of no use to anyone, and count as none."""
    check_ours(folder / FINDINGS)
    with suppress(InputError):
        return read_findings(folder / FINDINGS)
    return None

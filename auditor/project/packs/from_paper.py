"""Writing a draft for a paper's LaTeX, or adding the paper's new statements to the draft that it has."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from auditor.claims.claim import Claim
from auditor.errors import InputError
from auditor.files import read_bytes, write_bytes
from auditor.project.packs.coverage import free_id
from auditor.project.packs.pack import Pack, draft
from auditor.tex.claiming import Request, claims_of
from auditor.tex.drafting import entry_of, opening_lines
from auditor.tex.manuscript import Manuscript
from auditor.tex.reading import ReadPaper
from auditor.tex.source.passages import Passage


@dataclass(frozen=True)
class Imported:
    """``claims`` has one for each statement, and ``orphans`` are the entries that no longer have a statement."""

    paper: ReadPaper
    claims: dict[Passage, Claim]
    added: int
    orphans: list[Claim]

    def statements(self) -> list[dict[str, Any]]:
        """Each statement, as `auditor init --json` lists it."""
        return [self._listed(passage, claim) for passage, claim in self.claims.items()]

    def _listed(self, passage: Passage, claim: Claim) -> dict[str, Any]:
        excerpt = self.paper.excerpt_of(passage)
        is_read = not claim.quantifier.is_unchecked
        return {
            "label": next(iter(passage.labels), None),
            "id": claim.id,
            "kind": passage.kind,
            "number": excerpt.number,
            "title": excerpt.title,
            "uses": [used.labels[0] for used in self.paper.outline.uses(passage) if used.labels],
            "read": is_read,
            "reason": None if is_read else claim.reading,
        }


def import_paper(main: Path, path: Path) -> Imported:
    """Give the draft at ``path`` an entry for each statement of the paper. What it has is kept byte for byte."""
    before = read_bytes(path) if path.exists() else b""
    pack = draft(path) if before.strip() else None
    variable, paper, text = _paper_in(pack, main, path)
    written = [claim for claim in pack.claims.values() if _standing(claim) != "undeclared"] if pack else []
    entries = [claim for claim in written if claim.source and claim.source.paper is paper.paper]
    declared = _by_statement(entries)
    taken = {claim.id.lower() for claim in written}
    beside = entries[0].id if entries else "draft"
    claims: dict[Passage, Claim] = {}
    added = 0
    for passage in paper.outline.statements:
        if claim := declared.get(paper.excerpt_of(passage).stem):
            claims[passage] = claim
            continue
        made = claims_of(paper, passage, Request(free_id(paper.id_of(passage, beside), taken)))
        claims[passage] = made[0]
        text += entry_of(paper, variable, passage, made)
        added += 1
    if text:
        write_bytes(path, _appended(before, text))
    return Imported(paper, claims, added, [claim for claim in entries if _standing(claim) == "missing"])


def _paper_in(pack: Pack | None, main: Path, path: Path) -> tuple[str, ReadPaper, str]:
    """The draft's variable for the paper, the paper, and the lines that must be added to define that variable."""
    names = pack.loaded.names if pack else {}
    for name, value in names.items():
        if isinstance(value, Manuscript) and value.read.path.resolve() == main.resolve():
            return name, _with_statements(value.read, main), ""
    paper = _with_statements(ReadPaper(main.absolute(), {}), main)
    if "paper" in names or "notation" in names:
        raise InputError(f"{path} is the draft of another paper; name another folder")
    relative = Path(os.path.relpath(main.absolute(), path.parent.resolve()))
    return "paper", paper, opening_lines(relative.as_posix(), is_new=pack is None)


def _with_statements(paper: ReadPaper, main: Path) -> ReadPaper:
    if not paper.outline.statements:
        problems = "".join(f"; {problem}" for problem in paper.outline.problems[:3])
        raise InputError(f"{main} has no theorem, lemma or other environment of \\newtheorem{problems}")
    return paper


def _standing(claim: Claim) -> str:
    return claim.source.standing if claim.source else "declared"


def _by_statement(entries: Iterable[Claim]) -> dict[str, Claim]:
    """The first entry for each statement that the paper still has, by the statement's stem."""
    found: dict[str, Claim] = {}
    for claim in entries:
        if claim.source and claim.source.excerpt and claim.source.excerpt.digest:
            found.setdefault(claim.source.excerpt.stem, claim)
    return found


def _appended(before: bytes, text: str) -> bytes:
    """Add text to a file's content, on a new line and with the file's own line endings."""
    if before and not before.endswith(b"\n"):
        text = "\n" + text
    if b"\r\n" in before:
        text = text.replace("\n", "\r\n")
    return before + text.encode(errors="replace")

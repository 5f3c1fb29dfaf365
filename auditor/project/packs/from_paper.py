"""Writing a draft for a paper's LaTeX, or adding the paper's new statements to the draft that it has."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from auditor.claims.claim import Claim
from auditor.errors import InputError
from auditor.files import read_bytes, write_bytes
from auditor.project.packs.pack import draft
from auditor.tex.claiming import Request, claims_of
from auditor.tex.drafting import entry_of, opening_lines
from auditor.tex.manuscript import Manuscript
from auditor.tex.reading import ReadPaper
from auditor.tex.source.outline import Passage
from auditor.theory.kinds import UNCHECKED


@dataclass(frozen=True)
class Imported:
    """``claims`` has one for each statement, and ``orphans`` are the entries that no longer have a statement."""

    paper: ReadPaper
    claims: dict[Passage, Claim]
    added: int
    orphans: list[Claim]

    def statements(self) -> list[dict[str, Any]]:
        uses = self.paper.outline.uses
        return [
            {
                "label": next(iter(passage.labels), None),
                "id": claim.id,
                "kind": passage.kind,
                "number": self.paper.excerpt_of(passage).number,
                "title": self.paper.excerpt_of(passage).title,
                "uses": [each.labels[0] for each in uses(passage) if each.labels],
                "read": claim.quantifier is not UNCHECKED,
                "reason": claim.reading if claim.quantifier is UNCHECKED else None,
            }
            for passage, claim in self.claims.items()
        ]


def import_paper(main: Path, path: Path) -> Imported:
    """What the draft has is kept byte for byte, and new entries go at its end."""
    before = read_bytes(path) if path.exists() else b""
    pack = draft(path) if before.strip() else None
    known = {name: each.read for name, each in (pack.names if pack else {}).items() if isinstance(each, Manuscript)}
    variable = next((name for name, each in known.items() if each.path.resolve() == main.resolve()), None)
    paper = known[variable] if variable else ReadPaper(main.absolute(), {})
    if not paper.outline.statements:
        problems = "".join(f"; {each}" for each in paper.outline.problems[:3])
        raise InputError(f"{main} has no theorem, lemma or other environment of \\newtheorem{problems}")
    text = ""
    if not variable:
        if pack and pack.names.keys() & {"paper", "notation"}:
            raise InputError(f"{path} is the draft of another paper; name another folder")
        text = opening_lines(Path(os.path.relpath(main.absolute(), path.parent.resolve())).as_posix(), is_new=not pack)
    sources = [(each, each.source) for each in (pack.claims.values() if pack else ()) if each.source]
    entries = [
        (claim, source) for claim, source in sources if source.paper is paper.paper and source.standing != "undeclared"
    ]
    declared = {
        source.excerpt.stem: claim for claim, source in entries[::-1] if source.excerpt and source.excerpt.digest
    }
    taken = (
        {
            claim.id.lower()
            for claim in pack.claims.values()
            if not claim.source or claim.source.standing != "undeclared"
        }
        if pack
        else set()
    )
    beside, claims = entries[0][0].id if entries else "draft", {}
    for passage in paper.outline.statements:
        if not (claim := declared.get(paper.excerpt_of(passage).stem)):
            id = paper.id_of(passage, beside)
            while id.lower() in taken:
                id += "-new"
            claim, *_ = made = claims_of(paper, passage, Request(id))
            text += entry_of(paper, variable or "paper", passage, made)
        claims[passage] = claim
    if text:
        ending = "\r\n" if b"\r\n" in before else "\n"
        start = "\n" * bool(before and not before.endswith(b"\n"))
        write_bytes(path, before + (start + text).replace("\n", ending).encode(errors="replace"))
    added = sum(paper.excerpt_of(each).stem not in declared for each in claims)
    return Imported(paper, claims, added, [claim for claim, source in entries if source.standing == "missing"])

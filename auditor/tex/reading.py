"""What is known of a paper once its LaTeX has been read: its outline, its notation and the ids of its statements."""

import re
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher, get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any

from auditor.claims.source import Excerpt, Paper, Source
from auditor.errors import DeclarationError
from auditor.terms.expressions import Expression
from auditor.tex.excerpts import as_text, digest_of, typeset
from auditor.tex.formulas.atoms import Row, atoms_of, split
from auditor.tex.formulas.glossary import Glossary
from auditor.tex.formulas.letters import Letters
from auditor.tex.formulas.meaning import Evaluator
from auditor.tex.source.outline import outline_of
from auditor.tex.source.passages import Passage
from auditor.tex.source.tokens import TexFile, Token, cleaned, spelled
from auditor.tex.statements.natures import declared_in
from auditor.tex.statements.pieces import pieces_of

_ALIKE = 0.75


class ReadPaper:
    def __init__(self, path: Path, notation: Mapping[str, Any]) -> None:
        self.path = path
        self.outline = outline_of(self.path)
        self.glossary = Glossary(notation, self._row)
        self.ids: dict[Passage, str] = {}

    def at(self, label: str) -> Source:
        if (passage := self.passage(label, None)) is None:
            raise DeclarationError(self.absence(label, None))
        return self.source_of(passage)

    def formula(self, label: str) -> Expression:
        if not (display := self.outline.displays.get(label)):
            raise DeclarationError(f"{self.path.name} has no equation labelled {label}")
        row = next((each.row for each in pieces_of(display.body, self.glossary) if each.row), ())
        (letters := Letters(self.glossary)).survey([right := split(row, "RELATION")[-1]])
        for _ in range(2):  # the first time shows which names are integers
            found: Expression = Evaluator(letters).of(right, display.start)
        return found

    @cached_property
    def paper(self) -> Paper:
        problems = "".join(f" {each}." for each in self.outline.problems[:5])
        title = as_text(self.outline.title, self.outline) or self.path.name
        excerpts = tuple(map(self.excerpt_of, self.outline.statements))
        text = f"Read from {self.path.name}.{problems}"
        return Paper(title, "", text, excerpts, tuple(self.outline.paths), tuple(self.outline.unread))

    def source_of(self, passage: Passage) -> Source:
        paper, excerpt = self.paper, self.excerpt_of(passage)
        return Source(excerpt.name, paper, excerpt=excerpt)

    def excerpt_of(self, passage: Passage) -> Excerpt:
        if passage not in self._excerpts:
            number, title = as_text(passage.number, self.outline), as_text(passage.title, self.outline)
            digest = digest_of(passage)
            stem = _slug(passage.labels[0] if passage.labels else f"{passage.kind} {title or digest[:6]}")
            taken = {each.stem for each in self._excerpts.values()}
            stem = next(each for each in _numbered(stem) if each not in taken)
            runs = typeset(passage.body, self.outline)
            self._excerpts[passage] = Excerpt(
                stem, passage.heading, number, title, passage.start.place, runs, digest, passage.asserts
            )
        return self._excerpts[passage]

    @cached_property
    def _excerpts(self) -> dict[Passage, Excerpt]:
        return {}

    def id_of(self, passage: Passage, beside: str) -> str:
        """That of its entry, or else the one that it would get beside another claim."""
        self.paper  # noqa: B018  names are given in the paper's order
        return self.ids.get(passage) or self.excerpt_of(passage).id_beside(beside)

    @cached_property
    def natures(self) -> dict[Passage, dict[str, str]]:
        """For each statement, the letters that its chapter has declared to be no numbers."""
        found, known = {}, dict[str, str]()
        for each in self.outline.statements:
            chapters = [place for place, token in enumerate(each.before) if token.text == r"\chapter"]
            known = ({} if chapters else known) | dict(declared_in(each.before[max(chapters, default=0) :]))
            found[each] = known
            known = known if each.asserts else known | dict(declared_in(each.body))
        return found

    def tokens(self, text: str) -> list[Token]:
        """LaTeX from the draft, with the paper's macros."""
        expander, known = self.outline.expander, len(self.outline.expander.problems)
        found = expander.expanded(TexFile(f"r{text!r}".replace("\\\\", "\\"), cleaned(text.strip(" $"))))
        expander.close_all()
        for problem in expander.problems[known:]:
            del expander.problems[known:]
            raise problem
        return found

    def _row(self, text: str) -> Row:
        return atoms_of(self.tokens(text))

    def passage(self, label: str | None, begins: str | None) -> Passage | None:
        if label:
            labelled = (each for each in self.outline.statements if label in each.labels)
            return next(labelled, None) or self.outline.displays.get(label) or self.outline.homes.get(label)
        wanted = _squeezed(begins or "")
        openings = {
            each: _squeezed(opening_of(each))[: len(wanted)] for each in self.outline.statements if each not in self.ids
        }
        likeness = {
            each: SequenceMatcher(None, wanted, text).ratio()
            for each, text in openings.items()
            if text == wanted or not each.labels
        }
        best = max(likeness, key=likeness.__getitem__, default=None)
        return best if best and likeness[best] >= _ALIKE else None

    def absence(self, label: str | None, begins: str | None) -> str:
        near = get_close_matches(label or "", [*self.outline.homes, *self.outline.displays], n=1)
        what = f"labelled {label}" if label else f'that begins "{begins}"'
        fix = f"did you mean {near[0]}?" if near else "mend this entry, or delete it."
        return f"{self.path.name} has no statement {what}; {fix}"


def opening_of(passage: Passage) -> str:
    """Its text, for an entry to find it by if it has no label."""
    return " ".join(
        spelled(each for each in passage.body if not each.inside(r"\label", r"\uses") and each.text != r"\par").split()
    )


def _squeezed(text: str) -> str:
    return re.sub(r"[^!-~]|[{}&]|\\[\\'`^\"~,;]", "", text)


def _slug(text: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", text.lower()))[:70].strip("-") or "statement"


def _numbered(stem: str) -> Iterator[str]:
    yield stem
    yield from (f"{stem}-{number}" for number in range(2, 10**6))

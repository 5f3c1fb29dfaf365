"""A paper's LaTeX source, from which claims take their statements. The parsers load only when one is opened."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from auditor.claims.claim import Claim
from auditor.claims.declaring import calling_folder
from auditor.claims.source import Source
from auditor.errors import DeclarationError
from auditor.terms.expressions import Expression


class Manuscript:
    """``path`` is the main file, from the folder of the file that calls this.

    ``notation`` says what the paper's own symbols stand for. A key is LaTeX as the paper writes it. Its value is a
    formula, a function that makes one, or else other LaTeX.
    """

    def __init__(self, path: str | Path, notation: Mapping[str, Any] | None = None) -> None:
        from auditor.tex.reading import ReadPaper

        self.read = ReadPaper(calling_folder() / path, notation or {})

    def __repr__(self) -> str:
        return f"<{self.read.path.name}, with {len(self.read.outline.statements)} statements>"

    def claim(
        self,
        id: str,
        label: str | None = None,
        *,
        begins: str | None = None,
        confirmed: bool | str | Sequence[str] = False,
        steps: bool = True,
        **keywords: Any,
    ) -> Claim:
        """The statement with this label, or else the one that ``begins`` so, and the ``steps`` of its proof.

        A counterexample is only a question until the reading is ``confirmed``, by its text or by True for any.
        The other keywords are those of the constructors: ``given`` adds premises, and ``holds`` replaces the reading.
        """
        from auditor.tex.claiming import Request, claim_of

        if not isinstance(id, str) or not isinstance(label or begins, str):
            raise DeclarationError('paper.claim takes an id and then a label, as in paper.claim("draft.a", "lem:a")')
        return claim_of(self.read, Request(id, confirmed, steps, keywords), label, begins)

    def at(self, label: str) -> Source:
        """For ``source=``: it ties a claim that you write yourself to the statement with this label."""
        return self.read.at(label)

    def formula(self, label: str) -> Expression:
        """The right side of the equation with this label, such as a bonus."""
        return self.read.formula(label)

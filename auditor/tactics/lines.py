"""The lines of a proof as a reader sees them. They are kept beside its derivation, and no verdict rests on them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pydantic import Field

from auditor.claims.claim import Claim
from auditor.claims.typesetting import typeset
from auditor.logic.sequents import Sequent
from auditor.schema import Record


class ProofLine(Record):
    """What one line states, as ``text`` and as ``latex``, and the facts ``by`` which it was derived.

    A ``word`` such as "Suppose" stands before it. The lines of a block follow its heading, at a greater ``depth``.
    Later lines cite it by its ``number`` in brackets.
    """

    text: str
    latex: str
    by: list[str] = Field(default_factory=list)
    word: str = ""
    number: int | None = None
    depth: int = Field(default=0, ge=0, le=100)


class Derived(NamedTuple):
    """That a claim holds, and that it is defined, with the ``lines`` that a reader is shown."""

    conclusion: Sequent
    defined: Sequent
    lines: Sequence[ProofLine] = ()


def with_the_claim(lines: Sequence[ProofLine], claim: Claim, reasons: Iterable[str] = ()) -> list[ProofLine]:
    """Some lines, and then the claim as it was typed, which follows from them and from any other reasons."""
    text, latex = typeset(claim, claim.statements)
    by = [*(f"({line.number})" for line in lines), *dict.fromkeys(reasons)] or ["arithmetic"]
    return [*lines, ProofLine(text=text, latex=latex, by=by, word="So", number=len(lines) + 1)]

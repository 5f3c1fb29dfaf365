"""The lines of a proof as a reader sees them. They are kept beside its derivation, and no verdict rests on them."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import Field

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

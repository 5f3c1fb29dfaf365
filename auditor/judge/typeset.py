"""Formulas and tables as a finding keeps them: ready to be shown, as text or as LaTeX."""

from typing import Annotated, TypeAlias

from pydantic import Field

from auditor.claims.claim import Claim
from auditor.claims.typesetting import as_printed
from auditor.notes import StoredNote
from auditor.schema import Record
from auditor.terms.expressions import Expr, Expression
from auditor.terms.names import latex_of_name
from auditor.terms.notation import to_latex, to_text


class Typeset(Record):
    """A formula in both notations."""

    text: str
    latex: str

    @classmethod
    def of(cls, formula: Expr) -> "Typeset":
        return cls(text=to_text(formula), latex=to_latex(formula))

    @classmethod
    def named(cls, name: str) -> "Typeset":
        return cls(text=name, latex=latex_of_name(name))


Part: TypeAlias = Annotated[str | Typeset | StoredNote, Field(union_mode="left_to_right")]
"""Plain text, a formula, or a note."""


class Grid(Record):
    """A table. Its first ``keys`` columns say which cell a row is about, and ``depths`` indent the next column."""

    caption: Part
    head: list[Part]
    rows: list[list[Part]]
    keys: int = 1
    depths: list[int] = Field(default_factory=list)


def typeset(claim: Claim, formula: Expression) -> Typeset:
    """Typeset one of a claim's formulas, with the claim's constants in place."""
    return Typeset.of(as_printed(claim, formula))


def spelled(claim: Claim, formula: Expression) -> str:
    """Give one of a claim's formulas as text, with the claim's constants in place."""
    return to_text(as_printed(claim, formula))

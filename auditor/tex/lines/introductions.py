"""The names that a statement brings in afresh. What an earlier example made of the same letter says nothing of them."""

from collections.abc import Sequence

from auditor.tex.formulas.atoms import split
from auditor.tex.lines.relations import head_of
from auditor.tex.statements.pieces import Piece

_ANY = {"a", "an", "any", "all", "every", "each", "arbitrary", "some"}
_BEING = {"be", "is", "are"}
_NO_ATTRIBUTES = {"the", "of", "as", "in", "with", "and", "that", "if", "then", ",", "."}
MOST_ATTRIBUTES = 3


def introduced_in(statement: Sequence[Piece]) -> frozenset[str]:
    """As f is in "let f be a convex function", in "for any f" and in "a smooth function f"."""
    found: set[str] = set()
    for place, piece in enumerate(statement):
        signs = [atom.text for atom in piece.row if atom.kind == "RELATION"]
        if piece.row and not piece.line and set(signs) <= {r"\in", r"\to", ">", r"\ge"}:
            after = [other.text for other in statement[place + 1 : place + 3]]
            is_described = len(after) == 2 and after[0] in _BEING and after[1] in _ANY
            if is_described or _follows_an_article(statement[:place]):
                names = split(piece.row, "RELATION", "COLON")[0]
                found |= {head_of(item[0]) for item in split(names, "COMMA") if len(item) == 1 and item[0].is_plain}
    return frozenset(found)


def _follows_an_article(before: Sequence[Piece]) -> bool:
    for piece in reversed(before[-MOST_ATTRIBUTES - 1 :]):
        if piece.text in _ANY or piece.text in _NO_ATTRIBUTES:
            return piece.text in _ANY
    return False

"""What a sentence says: by the grammar if it is plain, and otherwise by a guess."""

from auditor.tex.statements.clauses import Doubt, Saying
from auditor.tex.statements.guessing import guessed
from auditor.tex.statements.pieces import Piece
from auditor.tex.statements.plain import plain_sayings


def sayings_of(words: list[Piece], start: str, known: set[str]) -> list[Saying]:
    """``start`` is the rule of the grammar that it should follow. A guess carries the doubt that made it one."""
    found = plain_sayings(words, start, known)
    if not isinstance(found, Doubt):
        return found
    guess = guessed(words, start, known)
    guess.doubt = found
    return [guess]

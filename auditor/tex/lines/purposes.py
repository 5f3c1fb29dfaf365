"""What a formula is for in its sentence: an aim, a reason, or a part of an implication."""

import re
from collections.abc import Sequence
from itertools import takewhile

from auditor.tex.statements.pieces import Piece

MOST_WORDS_IN_A_MARGIN = 5
_GIVING_A_REASON = tuple("since because as using used uses use by from fact due applying applied".split())
_DRAWING_A_CONCLUSION = tuple("then hence thus therefore so implies get obtain gives yields conclude".split())
_AIMS = re.compile(
    r"\b(suffices|sufficient to|enough to|remains|want|wish|need to|aim|goal|would|must (show|prove|check|verify)|"
    r"(will|shall|now|first|next|us|to) (now |first )?(show|prove|verify|check|establish)|we claim|only if|iff)\b"
)
_ASSERTING = re.compile(r"\b(have|note|observe|recall|since|because|obtain|get|use|using)\b")


def is_an_aim(formula: Piece, sentence: Sequence[Piece]) -> bool:
    """Whether words such as "it suffices" or "we would have" come before it, with none that asserts in between."""
    before = " ".join(piece.text for piece in takewhile(lambda piece: piece is not formula, sentence))
    aims = list(_AIMS.finditer(before))
    return bool(aims) and not _ASSERTING.search(before[aims[-1].end() :].removeprefix(" have"))


def is_a_reason(formula: Piece, sentence: Sequence[Piece]) -> bool:
    """Whether it is inline or in the margin, and the last word that bears on it is one such as "since"."""
    before = list(takewhile(lambda piece: piece is not formula, sentence))
    words = list(takewhile(lambda piece: not (piece.line and piece.is_relation), reversed(before)))
    is_in_the_margin = any(piece.text == "(" for piece in words[:MOST_WORDS_IN_A_MARGIN])
    last = next((piece.text for piece in words if piece.text in (*_GIVING_A_REASON, *_DRAWING_A_CONCLUSION)), "")
    return last in _GIVING_A_REASON and (not formula.line or is_in_the_margin)


def is_in_an_implication(formula: Piece, sentence: Sequence[Piece]) -> bool:
    """Whether an arrow in a line of text joins it to another, so that neither is asserted."""
    place = next(place for place, piece in enumerate(sentence) if piece is formula)
    beside = sentence[max(place - 1, 0) : place + 2]
    is_an_arrow = (piece.text in ("implies", "iff") and piece.at.file.text[piece.at.offset] == "\\" for piece in beside)
    return not formula.line and any(is_an_arrow)

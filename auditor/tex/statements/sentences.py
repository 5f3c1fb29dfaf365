"""A passage as sentences."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from auditor.tex.statements.pieces import Piece

PART, PARAGRAPH, LIST, ITEM, END = "<part>", "<paragraph>", "<list>", "<item>", "<end>"

_ENDS = (".", ";", PARAGRAPH, LIST, ITEM, END, PART)
_NUMBERING = re.compile(r"[ivx]+|[a-h]|\d")
_BEFORE_A_PART = (*_ENDS, ":", ",", "and", "then", "that", "have", "hold", "holds")


def sentences_of(pieces: Sequence[Piece]) -> Iterator[tuple[list[Piece], str]]:
    """Each in small letters, with what ends it. Some have no words."""
    pieces, words = _with_parts(list(_lowered(pieces))), list[Piece]()
    bracketed = _bracketed(pieces)
    for place, piece in enumerate(pieces):
        following = next((each for each in pieces[place + 1 : place + 4] if each.text != PARAGRAPH), None)
        leads_on = bool(words) and following is not None and (following.text in (LIST, PART) or following.line > 0)
        if leads_on and (piece.text == PARAGRAPH or (piece.text == "." and _announces(words))):
            continue
        if piece.text in _ENDS and not (piece.text in ".;" and place in bracketed):
            yield _trimmed(words, piece.text), piece.text
            words = []
        else:
            words.append(piece)
    yield _trimmed(words, "."), "."


def _announces(words: list[Piece]) -> bool:
    """Whether it ends like "the following hold"."""
    return any(word.text == "following" for word in words[-4:])


def _trimmed(words: list[Piece], end: str) -> list[Piece]:
    """Without the comma or the "and" that joins it to the next item of a list."""
    loose = (",", "and") if end in (ITEM, PART) else (",",) if end in (END, LIST, ".") else ()
    while words and words[-1].text in loose:
        words = words[:-1]
    return words


def _lowered(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """A capital after a display starts a new sentence."""
    for earlier, piece in pairwise([None, *pieces]):
        assert piece
        if earlier and earlier.line and not piece.line and piece.text[:1].isupper():
            yield Piece(".", piece.at)
        yield piece if piece.text.startswith("\\") else piece._replace(text=piece.text.lower())


def _with_parts(pieces: list[Piece]) -> list[Piece]:
    """With each number such as (ii) that starts a part as one piece."""
    found: list[Piece] = []
    for piece in pieces:
        found.append(piece)
        before, opening, number, closing = ["."] * (4 - len(found)) + [each.text for each in found[-4:]]
        if (opening, closing) == ("(", ")") and _NUMBERING.fullmatch(number) and before in _BEFORE_A_PART:
            found[-3:] = [Piece(PART, piece.at)]
    return found


def _bracketed(pieces: Sequence[Piece]) -> set[int]:
    """The places of the pieces that stand between two brackets."""
    found, openings = set[int](), list[int]()
    for place, piece in enumerate(pieces):
        if piece.text == "(":
            openings.append(place)
        elif piece.text == ")" and openings:
            found.update(range(openings.pop(), place))
    return found

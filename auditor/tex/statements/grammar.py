"""The ways in which the grammar of plain sentences, beside this module, can parse a sentence."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby, islice, product
from typing import Any, NamedTuple

import lark
from lark.lexer import Lexer

from auditor.tex.statements.clauses import Doubt
from auditor.tex.statements.natures import named
from auditor.tex.statements.pieces import REFERENCE, Piece, wording_of

MOST_PIECES, MOST_PARSES = 100, 200
_MOST_QUOTED = 6


class Phrase(NamedTuple):
    """A rule of the grammar. Its ``parts`` are the phrases in it, and the places of its own pieces in the sentence."""

    rule: str
    parts: tuple["Phrase | int", ...]

    def all(self, *rules: str) -> list["Phrase"]:
        return [part for part in self.parts if isinstance(part, Phrase) and part.rule in rules]

    @property
    def places(self) -> list[int]:
        """Those of all its pieces, in order."""
        return [place for part in self.parts for place in (part.places if isinstance(part, Phrase) else [part])]


def parses_of(pieces: Sequence[Piece], start: str) -> list[Phrase] | Doubt:
    """Every parse from this rule of the grammar. If there is none, the doubt names the words that are in the way."""
    terminals = [_terminal(piece) for piece in pieces]
    if not all(terminals):
        runs = groupby(zip(pieces, terminals, strict=True), lambda pair: not pair[1])
        strange = [[piece for piece, _ in run] for is_strange, run in runs if is_strange]
        quoted = ", ".join(dict.fromkeys(f'"{wording_of(run)}"' for run in strange[:_MOST_QUOTED]))
        return Doubt(strange[0][0].at, f"the grammar of plain sentences lacks {quoted}", wording_of(pieces))
    found = _parsed(tuple(terminals), start) if len(pieces) <= MOST_PIECES else ()
    if isinstance(found, int):
        near = wording_of(pieces[max(found - 2, 0) : found + 3])
        return Doubt(pieces[found].at, f'the words are in no plain order at "{near}"', wording_of(pieces))
    if not 0 < len(found) <= MOST_PARSES:
        return Doubt(pieces[0].at, "this sentence is too long to be plain", wording_of(pieces))
    return list(found)


@lru_cache(maxsize=1024)
def _parsed(terminals: tuple[str, ...], start: str) -> tuple[Phrase, ...] | int:
    """The parses, or else the place at which the last of them breaks off."""
    try:
        forest = _parser().parse(terminals, start=start)
    except lark.UnexpectedInput as error:
        token = getattr(error, "token", None)
        return token.value if token is not None and isinstance(token.value, int) else len(terminals) - 1
    return tuple(each for each in islice(_phrases(forest), MOST_PARSES + 1) if isinstance(each, Phrase))


def _phrases(node: lark.Tree[lark.Token] | lark.Token) -> Iterator[Phrase | int]:
    if isinstance(node, lark.Token):
        yield node.value
    elif node.data == "_ambig":
        yield from dict.fromkeys(phrase for child in node.children for phrase in _phrases(child))
    else:
        choices = [list(islice(_phrases(child), MOST_PARSES + 1)) for child in node.children]
        yield from islice((Phrase(str(node.data), parts) for parts in product(*choices)), MOST_PARSES + 1)


def _terminal(piece: Piece) -> str:
    """Empty for a word that the grammar lacks."""
    if piece.row:
        return "RELATION" if piece.is_relation else "NAMES" if named(piece.row) else "TERM"
    return "REF" if piece.text == REFERENCE else _vocabulary().get(piece.text, "")


class _Terminals(Lexer):
    def __init__(self, _: Any) -> None:
        pass

    def lex(self, terminals: Sequence[str]) -> Iterator[lark.Token]:  # type: ignore[override]
        return (lark.Token(terminal, place) for place, terminal in enumerate(terminals))


@cache
def _parser() -> lark.Lark:
    starts = ["sentence", "heading", "assumption", "in_a_proof"]
    return lark.Lark.open(
        "plain.lark", __file__, start=starts, lexer=_Terminals, ambiguity="explicit", keep_all_tokens=True
    )


@cache
def _vocabulary() -> dict[str, str]:
    return {terminal.pattern.value: terminal.name for terminal in _parser().terminals}

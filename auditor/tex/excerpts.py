"""A statement as she typeset it, and a digest of it that its layout does not move."""

import hashlib
import re
from collections.abc import Iterator, Sequence

from auditor.claims.source import Run
from auditor.tex.formulas import symbols
from auditor.tex.source.passages import Outline, Passage
from auditor.tex.source.tokens import PAR, SPACE, Token, joined, stream_of, without
from auditor.tex.statements.segments import Segment, plain_text, segments

_LAYOUT = {SPACE, PAR, "&", r"\\", r"\quad", r"\qquad", r"\newline", r"\linebreak", *symbols.LAYOUT}
# A file that is not in UTF-8 loses its accented letters, so they never count.
_ACCENTED = re.compile(
    "[\N{LATIN CAPITAL LETTER A WITH GRAVE}-\N{LATIN SMALL LETTER Z WITH CARON}\N{REPLACEMENT CHARACTER}]"
)
_UNPRINTED = {
    r"\nonumber",
    r"\ensuremath",
    r"\mathop",
    r"\mathopen",
    r"\mathclose",
    r"\limits",
    r"\footnotemark",
    "&",
    PAR,
}
_SYNONYMS = {
    r"\mathbbm": r"\mathbb",
    r"\mathds": r"\mathbb",
    r"\bm": r"\boldsymbol",
    r"\coloneqq": ":=",
    r"\emph": r"\text",
    r"\gls": r"\text",
}


def digest_of(passage: Passage) -> str:
    """Macros are expanded, and a reference counts by its label. Comments, spaces and line breaks do not count."""
    parts = []
    for kind, _, tokens, _ in _segments([*passage.title, *passage.body]):
        if kind == "text":
            cited = [each.inside(r"\ref", r"\eqref", r"\cref") or "" for each in tokens]
            parts.append(_ACCENTED.sub("", plain_text(tokens)) + "".join(cited))
        else:
            kept = (each for each in without(tokens, [r"\tag"]) if each.text not in _LAYOUT)
            parts += (each.text for each in kept if not each.inside(r"\label", r"\begin", r"\end"))
    return hashlib.sha256("".join("".join(parts).split()).encode(errors="replace")).hexdigest()[:16]


def _segments(tokens: Sequence[Token]) -> list[Segment]:
    found = segments(tokens)
    return [Segment("text", tokens[0], tokens)] if any(segment.problem for segment in found) else found


def as_text(tokens: Sequence[Token], outline: Outline) -> str:
    """A title or a number, with any formula in it as it was typed."""
    runs = typeset(tokens, outline)
    return " ".join("".join(run.text if run.kind == "text" else f"${run.text}$" for run in runs if run.text).split())


def typeset(tokens: Sequence[Token], outline: Outline) -> tuple[Run, ...]:
    return tuple(run for run, _ in runs_of(tokens, outline))


def runs_of(tokens: Sequence[Token], outline: Outline) -> Iterator[tuple[Run, Sequence[Token]]]:
    """Cut a passage into text, formulas and rows of displays. Each comes with the tokens that it was made from."""
    for kind, _, inner, _ in _segments(list(_with_numbers(tokens, outline))):
        if kind == "text":
            yield Run("text", re.sub(r"\s+", " ", plain_text(inner))), inner
        elif kind == "inline":
            yield Run("inline", _latex(inner)), inner
        elif kind == "display":
            yield from ((Run("display", _latex(row)), row) for row in _rows(inner))
        elif kind != "list":
            yield Run("item" if kind == "item" else "break", ""), inner


def _with_numbers(tokens: Sequence[Token], outline: Outline, depth: int = 0) -> Iterator[Token]:
    for token in tokens:
        if (label := token.inside(r"\ref", r"\eqref", r"\cref")) is None:
            yield token
            continue
        known = outline.numbers.get(label) if depth < 5 else None
        number = plain_text(list(_with_numbers(known, outline, depth + 1))) if known else "??"
        home = outline.homes.get(label) if label not in outline.displays else None
        is_bracketed = token.inside(r"\eqref") or (token.inside(r"\cref") and label in outline.displays)
        yield token.but(
            f"({number})" if is_bracketed else f"{home.heading} {number}" if home and token.inside(r"\cref") else number
        )


def _rows(display: Sequence[Token]) -> Iterator[list[Token]]:
    row, level = list[Token](), 0
    stream = stream_of(
        [each for each in display if each.inside(r"\begin", r"\end") not in ("aligned", "split", "gathered")]
    )
    while token := stream.take():
        level += bool(token.text == "{" or token.inside(r"\begin")) - bool(token.text == "}" or token.inside(r"\end"))
        if token.text == r"\\" and not level:
            yield from [row] * any(each.text != SPACE for each in row)
            row = []
        else:
            row.append(token._replace(frozen=level > 0))
    yield from [row] * any(each.text != SPACE for each in row)


def _latex(tokens: Sequence[Token]) -> str:
    """Inside an environment of its own, marked as ``frozen``, an & parts the columns."""
    kept = (e for e in without(tokens, [r"\tag"]) if e.text not in _UNPRINTED or (e.text == "&" and e.frozen))
    return joined(_SYNONYMS.get(each.text, each.text) for each in kept if not each.inside(r"\label", r"\uses")).strip()

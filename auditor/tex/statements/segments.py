"""A passage as text, formulas and the items of lists."""

import unicodedata
from collections.abc import Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from pylatexenc.latex2text import LatexNodes2Text

from auditor.tex.source.expansion import DISPLAYS, HEADINGS
from auditor.tex.source.tokens import PAR, SPACE, Stream, Token, Unread, joined, stream_of

_LISTS = ("enumerate", "itemize", "description", "compactenum", "compactitem", "inparaenum", "enumerate*", "itemize*")
_LETTERS = {
    *(f"\\{each}" for each in "'`^\"~=.&%_#$"),
    *r"\c \v \u \H \r \k \o \O \l \L \ss \ae \AE \oe \OE \aa \AA \i \dots \S".split(),
}
_BLANKS = {"~", "\\ ", "\\\n", r"\\", r"\,", r"\;", r"\quad", r"\qquad", r"\newline", r"\hfill", PAR}
# These change only how text looks.
_LOOKS = {
    *r"\emph \textit \textbf \textrm \textup \textnormal \textsf \textsc \textsl \text \mbox \underline".split(),
    *r"\em \it \bf \rm \itshape \bfseries \upshape \normalfont \small \footnotesize \normalsize \large".split(),
    *r"\smallskip \medskip \bigskip \linebreak \nopagebreak \newpage \leavevmode \indent \centering".split(),
    *r"\allowdisplaybreaks \begingroup \endgroup \begin{subequations} \end{subequations} \/ \- \! \: \@".split(),
}
_TO_TEXT = LatexNodes2Text()


class Segment(NamedTuple):
    """A formula that is never closed has the ``problem``, and takes the rest of its paragraph."""

    kind: Literal["text", "inline", "display", "paragraph", "list", "item", "end"]
    at: Token
    tokens: Sequence[Token] = ()
    problem: Unread | None = None


def segments(tokens: Sequence[Token]) -> list[Segment]:
    stream, found, text = stream_of(tokens), list[Segment](), list[Token]()
    while token := stream.take():
        if text and token.text[0] not in "\\$":
            text.append(token)
            continue
        for segment in _segments_from(token, stream):
            if text and segment.kind == "text":
                text += segment.tokens
            else:
                text = list(segment.tokens) if segment.kind == "text" else []
                found.append(segment._replace(tokens=text) if text else segment)
    return found


def _segments_from(token: Token, stream: Stream) -> list[Segment]:
    try:
        return [_segment(stream, token)]
    except Unread as problem:
        rest = list(takewhile(lambda later: later.text != PAR, iter(stream.take, None)))
        return [Segment("inline", token, rest, problem), Segment("paragraph", token)]


def _segment(stream: Stream, token: Token) -> Segment:
    text, opened = token.text, token.inside(r"\begin") or ""
    if text == "$":
        return Segment("inline", token, _inline(stream, token))
    if text == r"\ensuremath":
        return Segment("inline", token, stream.argument())
    if text == r"\(" or opened == "math":
        return Segment("inline", token, stream.until(token, r"\end{math}" if opened else r"\)"))
    if text in ("$$", r"\[") or opened.rstrip("*") in DISPLAYS:
        if opened.startswith(("alignat", "IEEEeqnarray")):
            stream.argument()
        end = {"$$": "$$", r"\[": r"\]"}.get(text, rf"\end{{{opened}}}")
        return Segment("display", token, stream.until(token, end))
    if text == r"\item" or opened in _LISTS:
        label = stream.optional() or []
        return Segment("list", token) if opened else Segment("item", token, label)
    if token.inside(r"\end") in _LISTS:
        return Segment("end", token)
    if text == PAR or text in HEADINGS:
        return Segment("paragraph", token)
    if text.startswith(r"\cite"):
        stream.takes("*"), stream.optional(), stream.optional()
        return Segment("text", token, [token.but(f"[{stream.name()}]")])
    return Segment("text", token, [token])


def _inline(stream: Stream, opening: Token) -> list[Token]:
    found, level = list[Token](), 0
    while (token := stream.take()) and token.text != PAR:
        if token.text in ("$", "$$") and not level:
            stream.push([token.but("$")] * (token.text == "$$"))
            return found
        level += (token.text == "{") - (token.text == "}")
        found.append(token)
    stream.push([*found, token] if token else found)
    raise Unread(opening, "$ is not closed")


def is_meaningful(token: Token) -> bool:
    """Whether it is a command that may print something, or change what the text says."""
    is_known = token.text in _LETTERS or token.text in _BLANKS or token.text in _LOOKS
    return token.text[0] == "\\" and not (is_known or token.inside(r"\label", r"\uses", r"\proves"))


def plain_text(tokens: Sequence[Token]) -> str:
    """With accents on their letters, and no other command."""
    if len(tokens) == 1 and tokens[0].text.isascii() and tokens[0].text.isalpha():
        return tokens[0].text
    kept = (SPACE if each.text in _BLANKS else each.text for each in tokens)
    text = joined(each for each in kept if each in _LETTERS or each[0] not in "\\{}$")
    is_plain = not any(each in text for each in ("\\", "--", "``", "''"))
    return unicodedata.normalize("NFC", text if is_plain else _TO_TEXT.latex_to_text(text))

"""A passage as text, formulas and the items of lists."""

import unicodedata
from collections.abc import Iterator, Sequence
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
    kind: Literal["text", "inline", "display", "paragraph", "list", "item", "end"]
    at: Token
    tokens: Sequence[Token] = ()


def segments(tokens: Sequence[Token]) -> list[Segment]:
    found: list[Segment] = []
    for each in _segments(stream_of(tokens)):
        if each.kind == "text" and found and isinstance(earlier := found[-1].tokens, list) and found[-1].kind == "text":
            earlier += each.tokens
        else:
            found.append(each)
    return found


def _segments(stream: Stream) -> Iterator[Segment]:
    while token := stream.take():
        text, opened = token.text, token.inside(r"\begin") or ""
        if text == "$":
            yield Segment("inline", token, _inline(stream, token))
        elif text in (r"\(", r"\ensuremath") or opened == "math":
            end = r"\)" if text == r"\(" else r"\end{math}"
            yield Segment("inline", token, stream.argument() if text == r"\ensuremath" else stream.until(token, end))
        elif text in ("$$", r"\[") or opened.rstrip("*") in DISPLAYS:
            if opened.startswith(("alignat", "IEEEeqnarray")):
                stream.argument()
            yield Segment(
                "display", token, stream.until(token, {"$$": "$$", r"\[": r"\]"}.get(text, rf"\end{{{opened}}}"))
            )
        elif text == r"\item" or opened in _LISTS:
            label = stream.optional() or []
            yield Segment("list", token) if opened else Segment("item", token, label)
        elif token.inside(r"\end") in _LISTS:
            yield Segment("end", token)
        elif text == PAR or text in HEADINGS:
            yield Segment("paragraph", token)
        elif text.startswith(r"\cite"):
            stream.takes("*"), stream.optional(), stream.optional()
            yield Segment("text", token, [token.but(f"[{stream.name()}]")])
        else:
            yield Segment("text", token, [token])


def _inline(stream: Stream, opening: Token) -> list[Token]:
    found, level = list[Token](), 0
    while (token := stream.take()) and token.text != PAR:
        if token.text in ("$", "$$") and not level:
            stream.push([token.but("$")] * (token.text == "$$"))
            return found
        level += (token.text == "{") - (token.text == "}")
        found.append(token)
    raise Unread(opening, "$ is not closed")


def is_meaningful(token: Token) -> bool:
    """Whether it is a command that may print something, or change what the text says."""
    is_known = token.text in _LETTERS or token.text in _BLANKS or token.text in _LOOKS
    return token.text[0] == "\\" and not (is_known or token.inside(r"\label", r"\uses", r"\proves"))


def plain_text(tokens: Sequence[Token]) -> str:
    """With accents on their letters, and no other command."""
    kept = (SPACE if each.text in _BLANKS else each.text for each in tokens)
    text = joined(each for each in kept if each in _LETTERS or each[0] not in "\\{}$")
    is_plain = not any(each in text for each in ("\\", "--", "``", "''"))
    return unicodedata.normalize("NFC", text if is_plain else _TO_TEXT.latex_to_text(text))

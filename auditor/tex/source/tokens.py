"""TeX's tokens, each with its file and line."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from auditor.errors import DeclarationError

SPACE, PAR = " ", r"\par"

_INTERNAL_NAME = re.compile(r"\\[A-Za-z]*@[A-Za-z@]*")
_ENDS_WITH_A_COMMAND = re.compile(r"\\[A-Za-z]+$")
# A comment and a command's name swallow the blanks after them, but not an empty line.
_TOKEN = re.compile(
    r"""(?P<blank> (?: (?!\n\n) \s )*+ )
    (?: % [^\n]* (?: \n (?!\n) \s* )?
      | (?P<command> \\ [^\W\d_]+ ) (?: (?!\n\n) \s )*
      | (?P<other> [A-Za-z]+ | \n\n | \$\$ | \\. | [^\\] )
    )""",
    re.VERBOSE | re.DOTALL,
)


@dataclass(frozen=True, eq=False)
class TexFile:
    """Text that was typed in Python has no ``path``, and its ``name`` is its whole place."""

    name: str
    text: str = field(repr=False)
    path: Path | None = None

    @cached_property
    def is_style(self) -> bool:
        return self.name.endswith((".sty", ".cls"))

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def lines(self, first: int, last: int) -> list[str]:
        """Those from one offset to another."""
        starts = [*self._line_starts[self.line(last) : self.line(last) + 1], len(self.text) + 1]
        return self.text[self._line_starts[self.line(first) - 1] : starts[0] - 1].split("\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]


class Token(NamedTuple):
    r"""A command, a character, a space or a whole word. One that a macro gave has the place of the call.

    ``depth`` counts the macros that it came through. A ``frozen`` command keeps LaTeX's meaning, as after a \let.
    """

    text: str
    file: TexFile
    offset: int
    depth: int = 0
    frozen: bool = False

    @property
    def place(self) -> str:
        return f"{self.file.name}, line {self.file.line(self.offset)}" if self.file.path else self.file.name

    @property
    def place_in_file(self) -> tuple[TexFile, int]:
        return self.file, self.offset

    def but(self, text: str) -> "Token":
        return Token(text, self.file, self.offset, self.depth)

    def inside(self, *commands: str) -> str | None:
        r"""The name in a token such as \begin{name} or \ref{name}, which the expander keeps whole."""
        if "{" not in self.text:
            return None
        command, _, rest = self.text.partition("{")
        return rest[:-1] if command in commands else None


class Unread(DeclarationError):
    """A place in the source that has no reading, or more than one."""

    def __init__(self, at: Token, why: str) -> None:
        super().__init__(f"{at.place}: {why}")
        self.at, self.why = at, why


class Cursor:
    """Cuts a file's tokens one at a time, since a command may change how what follows is cut."""

    def __init__(self, file: TexFile) -> None:
        self.file, self.at_is_a_letter = file, file.is_style
        self._position = 0

    def cut(self) -> list[Token]:
        """The next token and the space before it, in reverse. None at the end."""
        file, before = self.file, self._position
        found = _TOKEN.match(file.text, before)
        if found is None:
            return []
        start, self._position = found.end("blank"), found.end()
        text = found["other"] or found["command"]
        if self.at_is_a_letter and (name := _INTERNAL_NAME.match(file.text, start)):
            text, self._position = name[0], name.end()
        if text is None:  # a comment
            return [Token(SPACE if start > before else "", file, before)]
        token = Token(PAR if text == "\n\n" else text, file, start)
        return [token, Token(SPACE, file, before)] if start > before else [token]

    def skip_past(self, end: str) -> bool:
        found = self.file.text.find(end, self._position)
        self._position = self._position if found < 0 else found + len(end)
        return found >= 0


def cleaned(text: str) -> str:
    """With one kind of line end, no blanks before it, and one way to write each accented letter."""
    return "\n".join(line.rstrip() for line in re.split("\r\n|\r|\n", unicodedata.normalize("NFC", text)))


class Stream:
    """The tokens still to come, from files that include each other. An argument ends with its file."""

    def __init__(self) -> None:
        self._frames: list[tuple[list[Token], Cursor | None]] = []

    @property
    def cursors(self) -> list[Cursor]:
        return [cursor for _, cursor in self._frames if cursor]

    @property
    def height(self) -> int:
        return len(self._frames)

    def enter(self, content: TexFile | Sequence[Token]) -> None:
        self._frames.append(([], Cursor(content)) if isinstance(content, TexFile) else (list(content[::-1]), None))

    def leave(self) -> None:
        self._frames.pop()

    def end_file(self) -> None:
        self._frames[-1] = ([], None)

    def push(self, tokens: Sequence[Token]) -> None:
        self._frames[-1][0].extend(tokens[::-1])

    def drop_expansions(self) -> None:
        pending = self._frames[-1][0]
        pending[:] = [each for each in pending if not each.depth]

    def take(self) -> Token | None:
        pending, cursor = self._frames[-1]
        while True:
            if not pending and cursor:
                pending += cursor.cut()
            if not pending:
                return None
            if (token := pending.pop()).text:
                return token

    def take_one(self) -> Token | None:
        """The next token that is no space. Of a word, that is its first letter."""
        while (token := self.take()) and token.text == SPACE:
            pass
        if token and len(token.text) > 1 and token.text[0].isalpha():
            self.push([token.but(token.text[1:])])
            return token.but(token.text[0])
        return token

    def peek(self, count: int) -> list[Token]:
        """The next tokens as they were typed, which stay in the stream."""
        self.push(seen := list(islice(iter(self.take, None), count)))
        return seen

    def takes(self, text: str) -> Token | None:
        """The next token, if it is this one but for spaces."""
        seen = []
        while (token := self.take()) and token.text == SPACE:
            seen.append(token)
        if token and token.text == text:
            return token
        self.push([*seen, token] if token else seen)
        return None

    def argument(self) -> list[Token]:
        if (token := self.take_one()) and token.text == "}":
            self.push([token])
        return [] if not token or token.text == "}" else self.until(token, "}") if token.text == "{" else [token]

    def optional(self) -> list[Token] | None:
        return self.until(opening, "]") if (opening := self.takes("[")) else None

    def name(self) -> str:
        return spelled(self.argument()).strip()

    def until(self, opening: Token, *end: str) -> list[Token]:
        """Up to these tokens, outside braces. If they never come, nothing is taken."""
        found: list[Token] = []
        level = 0
        while token := self.take():
            found.append(token)
            if not level and token.text == end[-1] and tuple(each.text for each in found[-len(end) :]) == end:
                return found[: -len(end)]
            if (level := level + (token.text == "{") - (token.text == "}")) < 0:
                break
        self.push(found)
        raise Unread(opening, f"{opening.text} is not closed by {''.join(end)}")

    def skip_past(self, end: str) -> bool:
        """Passes over text that is not TeX, if it stands in a file."""
        pending, cursor = self._frames[-1]
        return bool(cursor and not pending and cursor.skip_past(end))


def stream_of(content: TexFile | Sequence[Token]) -> Stream:
    (stream := Stream()).enter(content)
    return stream


def tokens_of(text: str, like: Token) -> list[Token]:
    return [like.but(each.text) for each in iter(stream_of(TexFile("ours.sty", text)).take, None)]


def without(tokens: Sequence[Token], commands: Iterable[str]) -> list[Token]:
    """Without these commands and their arguments."""
    stream, kept, unwanted = stream_of(tokens), [], set(commands)
    while token := stream.take():
        with suppress(Unread):
            if token.text in unwanted:
                stream.optional(), stream.argument()
                continue
        kept.append(token)
    return kept


def options_in(tokens: Sequence[Token]) -> dict[str, list[Token]]:
    """A list such as name={A, B}, label=a, without the braces around a value. An item with no = has no tokens."""
    items, level = [list[Token]()], 0
    for token in tokens:
        level += (token.text == "{") - (token.text == "}")
        if token.text == "," and not level:
            items.append([])
        else:
            items[-1].append(token)
    found = {}
    for item in items:
        sign = next((place for place, token in enumerate(item) if token.text == "="), len(item))
        value = stream_of(item[sign + 1 :])
        opening = value.takes("{")
        inner = value.until(opening, "}") if opening else []
        found[spelled(item[:sign]).strip()] = [*inner, *iter(value.take, None)]
    return found


def spelled(tokens: Iterable[Token]) -> str:
    return joined(each.text for each in tokens)


def joined(texts: Iterable[str]) -> str:
    r"""
    >>> joined([r"\log", "x", "+", r"\alpha", "_", "1"])
    '\\log x+\\alpha_1'
    """
    parts: list[str] = []
    for text in filter(None, texts):
        runs_on = parts and text[0].isalpha() and "\\" in parts[-1] and _ENDS_WITH_A_COMMAND.search(parts[-1])
        parts.append(SPACE + text if runs_on else text)
    return "".join(parts)

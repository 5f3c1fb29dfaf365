"""TeX files that a paper names with a command that is not known here, and that were therefore not read."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

from auditor.tex.source.tokens import SPACE, Token, Unread

_MOST_TOKENS = 80
_ARGUMENTS = re.compile(r"\*?(\[[^\[\]]*\]|\{[^{}]*\}){1,4}")
_FILE_NAME = re.compile(r"[\w./ -]{2,200}")
# These are known to bring in no TeX, even where their argument is also the name of a TeX file.
_HARMLESS = re.compile(
    r"\\(text[a-z]*|math[a-z]*|emph|underline|operatorname|frac|sqrt|[a-z]*cite[a-z]*|[a-z]*ref|footnote|caption|item"
    r"|(sub)*paragraph|part|gls[a-z]*|include(graphics|only|pdf|svg)|[a-z]*bib[a-z]*|external[a-z]*|graphicspath"
    r"|lstinputlisting|verbatiminput|inputminted|tikzsetnextfilename|[a-z]*pagestyle|addcontentsline)",
    re.IGNORECASE,
)


def unread_files(tokens: Sequence[Token], folder: Path, read: Sequence[Path]) -> Iterator[Unread]:
    """``tokens`` are the paper's once its macros are expanded, and ``read`` are the files that they came from."""
    known = {path.resolve() for path in read}

    @cache
    def is_unread(path: Path) -> bool:
        return os.path.isfile(path) and path.resolve() not in known  # noqa: PTH113  it raises on no name

    for place, token in enumerate(tokens):
        if token.text[0] != "\\" or not token.text[1:].isalpha() or _HARMLESS.fullmatch(token.text):
            continue
        bases = dict.fromkeys([folder, token.file.path.parent if token.file.path else folder])
        for name in _names(tokens[place + 1 : place + _MOST_TOKENS]):
            file = name if name.endswith((".tex", ".ltx")) else f"{name}.tex"
            if any(is_unread(base / file) for base in bases):
                yield Unread(token, rf"{token.text} names {file}, but is not known here; bring it in with \input")


def _names(following: Sequence[Token]) -> list[str]:
    """The arguments that could name a file: each alone, and each within the folder that the one before may name."""
    if not any(token.text in ("{", "[", "*") for token in following[:2]):
        return []
    text = "".join(token.text for token in following).lstrip(SPACE)
    found = _ARGUMENTS.match(re.sub(r"(?<=[\]}]) (?=[\[{])", "", text))
    arguments = [each.strip() for each in re.split(r"[\[\]{},]+", found[0])] if found else []
    names = [each for each in arguments if _FILE_NAME.fullmatch(each)]
    return [*names, *(f"{folder.rstrip('/')}/{name}" for folder, name in pairwise(names))]

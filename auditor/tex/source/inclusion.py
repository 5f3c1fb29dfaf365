"""The files of a paper, and the commands that bring one into another."""

import os
import re
from pathlib import Path

from auditor.errors import InputError
from auditor.files import read_bytes
from auditor.tex.source.expansion import Expander
from auditor.tex.source.prelude import of_class
from auditor.tex.source.tokens import TexFile, Token, Unread, cleaned, tokens_of

MAX_CHARACTERS = 20_000_000

_TEX_SUFFIXES = (".tex", ".ltx", ".sty", ".cls", ".tikz", ".pgf", ".def")
# These come with every TeX installation, and hold no statement.
_INSTALLED = ("glyphtounicode", "xy", "epsf", "pdfcolor")
_DECLARED_ENCODING = re.compile(
    rb"^[^%\r\n]*\\(?:usepackage|RequirePackage)\s*\[\s*(\w+)\s*\]\s*\{inputenc\}", re.MULTILINE
)
_CODECS = {
    **{name: name for name in "latin1 latin2 latin3 latin4 latin5 latin9 cp437 cp850 cp1250 cp1251 cp1252".split()},
    "ansinew": "cp1252",
    "applemac": "mac_roman",
}


class Inclusion:
    """As in LaTeX, a path is taken from the main file's folder."""

    def __init__(self, expander: Expander, main: Path) -> None:
        self._expander, self._stream, self._folder = expander, expander.stream, main.parent
        self.paths: list[Path] = []
        self._codec = "utf-8-sig"
        self._characters, self._bases = 0, dict[TexFile, Path]()
        expander.primitives |= {
            **dict.fromkeys((r"\input", r"\include", r"\subfile"), self._plain_input),
            **dict.fromkeys((r"\import", r"\subimport"), self._import),
            **dict.fromkeys((r"\usepackage", r"\RequirePackage"), self._packages),
            **dict.fromkeys((r"\documentclass", r"\LoadClass"), self._class),
            r"\IfFileExists": self._if_present,
            r"\endinput": lambda _: self._stream.end_file(),
        }

    def load(self, path: Path) -> TexFile:
        """In UTF-8, unless it or an earlier file gives inputenc another encoding."""
        content = read_bytes(path)
        self._characters += len(content) + 1000  # so that empty files count too
        if self._characters > MAX_CHARACTERS:
            raise InputError(f"{path}: the paper is past the limit of {MAX_CHARACTERS // 10**6} MB")
        if b"\0" in content:
            raise InputError(f"{path}: this is not UTF-8 text; save it as UTF-8")
        self.paths.append(path)
        name = Path(os.path.relpath(path, self._folder)).as_posix()
        if declared := _DECLARED_ENCODING.search(content):
            self._codec = _CODECS.get(declared[1].decode(), "utf-8-sig")
        return TexFile(name, cleaned(content.decode(self._codec, errors="replace")), path.resolve())

    def _file_name(self) -> str:
        if opening := self._stream.takes("{"):
            return self._expander.text(self._stream.until(opening, "}")).strip('"')
        parts, token = [], self._stream.take_one()
        while token and token.text[0] not in " \\}":
            parts.append(token.text)
            token = self._stream.take()
        self._stream.push([token] if token else [])
        return "".join(parts)

    def _find(self, at: Token, name: str, *suffixes: str) -> Path | None:
        folders = [self._bases.get(at.file, self._folder), self._folder]
        paths = (folder / f"{name}{suffix}" for folder in folders for suffix in suffixes)
        return next((each for each in paths if os.path.isfile(each)), None)  # noqa: PTH113  it raises on no name

    def _plain_input(self, at: Token) -> None:
        self._stream.takes("*")
        self._input(at, self._file_name())

    def _input(self, at: Token, name: str, base: Path | None = None) -> None:
        if not (path := self._find(at, name, ".tex", "")):
            if name.removesuffix(".tex") in _INSTALLED or name.endswith(".bbl"):  # BibTeX writes that one
                return
            raise Unread(at, f"{at.text}{{{name}}} names no file")
        real = path.resolve()
        # Someone else's paper must not be able to copy a private file into a report.
        if real.suffix not in _TEX_SUFFIXES and not real.is_relative_to(self._folder.resolve()):
            raise Unread(at, f"{name} lies outside the paper's folder, and is no .tex file")
        if any(cursor.file.path == real for cursor in self._stream.cursors):
            raise Unread(at, f"{name} includes itself")
        file = self._enter(at, path)
        self._bases[file] = base or (path.parent if at.text == r"\subfile" else self._bases.get(at.file, self._folder))

    def _import(self, at: Token) -> None:
        self._stream.takes("*")
        start = self._bases.get(at.file, self._folder) if at.text == r"\subimport" else self._folder
        folder = start / self._file_name()
        self._input(at, os.path.relpath(folder / self._file_name(), self._folder), folder)

    def _packages(self, at: Token) -> None:
        self._stream.optional()
        for name in self._file_name().split(",")[::-1]:
            self._style(at, name.strip(), ".sty", [])

    def _class(self, at: Token) -> None:
        options = self._expander.text(self._stream.optional() or [])
        self._style(at, self._file_name(), ".cls", [each.strip() for each in options.split(",")])

    def _style(self, at: Token, name: str, suffix: str, options: list[str]) -> None:
        """One that is not beside the paper is an installed one, and only some of those matter."""
        if known := of_class(Path(name).name, suffix, options):
            self._stream.push(tokens_of(known, at))
        elif (path := self._find(at, name, suffix)) and path not in self.paths:
            self._enter(at, path)

    def _enter(self, at: Token, path: Path) -> TexFile:
        try:
            file = self.load(path)
        except InputError as error:
            if self._characters > MAX_CHARACTERS:
                raise
            raise Unread(at, str(error)) from None
        self._stream.enter(file)
        return file

    def _if_present(self, at: Token) -> None:
        name, present, absent = self._file_name(), self._stream.argument(), self._stream.argument()
        self._stream.push(present if self._find(at, name, ".tex", "") else absent)

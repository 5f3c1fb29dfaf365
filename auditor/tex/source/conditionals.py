"""Text that a switch turns off. Where only TeX could tell, the first branch is read."""

import operator
import re
from collections.abc import Callable
from functools import partial

from auditor.tex.source.expansion import Expander
from auditor.tex.source.macros import NO_VALUE, TRUE, Macro
from auditor.tex.source.tokens import Token, Unread, spelled, tokens_of

# A formula that holds this is not read, since its other branch may be the one in print.
UNSURE = r"\@unsure"

_UNKNOWN = r"\ifdim \ifodd \ifcase \ifcat \ifvmode \ifhmode \ifinner \ifeof \ifvoid \ifhbox \ifvbox \ifcsname".split()
_KNOWN = {
    **dict.fromkeys(r"\iftrue \ifmmode \ifpdf \ifpdftex \ifPDFTeX".split(), True),
    **dict.fromkeys(r"\iffalse \ifxetex \ifluatex \ifXeTeX \ifLuaTeX".split(), False),
}
_WORTH_READING = re.compile(
    r"\\(input|include|subfile|(sub)?import)\b|\\begin\s*\{(theorem|lemma|proposition|corollary|claim|thm|lem|prop|cor)"
)
_ORDERS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}


class Conditionals:
    def __init__(self, expander: Expander) -> None:
        self._expander, self._stream, self._switches = expander, expander.stream, dict[str, bool]()
        self._are_sure: list[bool] = []  # for each conditional that is open
        self._plain: dict[str, Callable[[], bool | None]] = {
            **{name: partial(bool, value) for name, value in _KNOWN.items()},
            **dict.fromkeys(_UNKNOWN, lambda: None),
            r"\if": self._same_character,
            r"\ifx": self._same_meaning,
            r"\ifnum": self._ordered,
            r"\ifdefined": lambda: self._is_defined(self._stream.name()),
        }
        with_arguments: dict[str, Callable[[], bool | None]] = {
            r"\ifthenelse": self._test,
            r"\iftoggle": lambda: self._switches.get(self._stream.name()),
            r"\ifbool": lambda: self._switch(self._stream.name()),
            r"\ifstrempty": lambda: not self._stream.name(),
            r"\IfBooleanTF": lambda: self._stream.name() == TRUE,
            r"\IfNoValueTF": lambda: self._stream.name() == NO_VALUE,
            r"\@ifundefined": lambda: not self._is_defined("\\" + self._stream.name()),
        }
        expander.primitives |= {
            **dict.fromkeys(self._plain, self._branch),
            **{name: partial(self._choose, test) for name, test in with_arguments.items()},
            r"\@ifstar": self._choose_by_star,
            r"\else": self._skip_second_branch,
            r"\fi": lambda _: self._close(),
            r"\newif": self._new,
            r"\settoggle": lambda _: self._switches.update({self._stream.name(): self._stream.name() == "true"}),
        }

    def _new(self, at: Token) -> None:
        name = self._stream.name()
        self._expander.assign(name, at.but(r"\iffalse"))
        for value in ("true", "false"):
            setting = Macro((), (at.but(r"\let"), at.but(name), at.but(rf"\if{value}")))
            self._expander.assign(f"\\{name[3:]}{value}", setting)

    def _branch(self, at: Token) -> None:
        value = self._plain[at.text]()
        if value is None:
            self._stream.push([at.but(UNSURE)])
        elif not value and self._expander.resolved(self._skip(at, r"\else", r"\fi")[-1]) == r"\fi":
            return
        self._are_sure.append(value is not None)

    def _close(self) -> bool:
        """Whether the conditional that ends was decided. One that was never opened has a switch that is not known."""
        return self._are_sure.pop() if self._are_sure else False

    def _skip_second_branch(self, at: Token) -> None:
        passed = self._skip(at, r"\fi")
        if not self._close():
            self._report(at, passed)

    def _report(self, at: Token, passed: list[Token]) -> None:
        """Of a branch that may be the one in print, if it has a statement or a file."""
        if found := _WORTH_READING.search(spelled(passed)):
            why = rf"a switch that only TeX can decide hides {found[0]}; set it in the paper, with \newif"
            self._expander.complain(Unread(at, why))

    def _skip(self, at: Token, *ends: str) -> list[Token]:
        """The tokens that are passed over, up to and with the end."""
        passed, level = [], 0
        while token := self._stream.take():
            passed.append(token)
            command = self._expander.resolved(token)
            if not level and command in ends:
                return passed
            level += (command in self._plain or command.startswith(r"\if@")) - (command == r"\fi")
        self._stream.push(passed)
        raise Unread(at, rf"{at.text} has no \fi")

    def _choose(self, test: Callable[[], bool | None], at: Token) -> None:
        value, first, second = test(), self._stream.argument(), self._stream.argument()
        if value is None:
            self._report(at, second)
        self._stream.push([at.but(UNSURE), *first] if value is None else first if value else second)

    def _choose_by_star(self, _: Token) -> None:
        starred, plain = self._stream.argument(), self._stream.argument()
        self._stream.push(starred if self._stream.takes("*") else plain)

    def _is_defined(self, command: str) -> bool:
        return bool(self._expander.macros.get(command)) or command in self._expander.primitives

    def _switch(self, name: str) -> bool | None:
        meaning = self._expander.macros.get(rf"\if{name}")
        return _KNOWN.get(meaning.text) if isinstance(meaning, Token) else None

    def _one(self) -> str:
        return self._expander.text([token]) if (token := self._stream.take_one()) else ""

    def _same_character(self) -> bool | None:
        r"""\if0 is the usual way to hide text, whatever follows."""
        if (first := self._one()).isdecimal() and (second := self._stream.take_one()):
            self._stream.push([second] * (not second.text.isdecimal()))
            return first[0] == second.text
        return None

    def _same_meaning(self) -> bool:
        def meaning(token: Token | None) -> str | None:
            found = token and self._expander.macros.get(token.text)
            plain = token.text if token and token.text[0] != "\\" else None
            return spelled(found.body) if isinstance(found, Macro) else found.text if found else plain

        return meaning(self._stream.take_one()) == meaning(self._stream.take_one())

    def _ordered(self) -> bool | None:
        left, sign, right = self._number(), self._one(), self._number()
        return _ORDERS[sign](int(left), int(right)) if left and right and sign in _ORDERS else None

    def _number(self) -> str:
        digits = self._one()
        while (token := self._stream.take()) and token.text.isdecimal():
            digits += token.text
        self._stream.push([token] if token else [])
        return digits[:9] if digits.isdecimal() else ""

    def _test(self) -> bool | None:
        """The tests of the ifthen packages that a paper's switches use."""
        if not (tokens := self._stream.argument()):
            return None
        text = spelled(tokens).strip()
        if found := re.fullmatch(r"\\boolean\{(\w+)\}", text):
            return self._switch(found[1])
        if found := re.fullmatch(r"\\isempty\{(.*)\}", text):
            return not found[1]
        if found := re.fullmatch(r"\\equal\{([^{}]*)\}\{([^{}]*)\}", text):
            return len({self._expander.text(tokens_of(each, tokens[0])) for each in found.groups()}) == 1
        return None

"""Counters and theorem-like environments, which give a statement the number that LaTeX would print."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from auditor.tex.source.expansion import HEADINGS, Expander
from auditor.tex.source.macros import Macro
from auditor.tex.source.prelude import CHAPTERS
from auditor.tex.source.tokens import Token, options_in, spelled, tokens_of

_NUMERALS = list(
    zip((1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1), "M CM D CD C XC L XL X IX V IV I".split(), strict=True)
)


def _roman(number: int) -> str:
    return next((sign + _roman(number - value) for value, sign in _NUMERALS if value <= number < 5000), "")


def _letter(number: int) -> str:
    return chr(ord("A") + number - 1) if 1 <= number <= 26 else ""


_STYLES: dict[str, Callable[[int], str]] = {
    r"\arabic": str, r"\value": str, r"\Alph": _letter, r"\Roman": _roman,
    r"\alph": lambda number: _letter(number).lower(), r"\roman": lambda number: _roman(number).lower(),
}  # fmt: skip


class TheoremLike(NamedTuple):
    """``heading`` is its printed name. One that is ``boxed`` takes a title and a label, which gets this prefix."""

    heading: str
    counter: str | None
    boxed: str | None = None


class Counters:
    def __init__(self, expander: Expander) -> None:
        self._expander, self._stream = expander, expander.stream
        self.theorems: dict[str, TheoremLike] = {}
        self.deferred: dict[str, str] = {}  # environments whose proofs move to the end, each with the one it wraps
        self._values, self._aliases = Counter[str](), dict[str, str]()
        self._resets = defaultdict[str, set[str]](set)
        self._in_main_matter = True
        name = expander.stream.name
        expander.primitives |= {
            **dict.fromkeys(_STYLES, self._print),
            **dict.fromkeys((r"\newtheorem", r"\newmdtheoremenv", r"\spnewtheorem"), self._new_theorem),
            **dict.fromkeys((r"\numberwithin", r"\counterwithin", r"\counterwithout"), self._nest),
            **dict.fromkeys((r"\stepcounter", r"\refstepcounter"), lambda _: self._step(name())),
            **dict.fromkeys((r"\setcounter", r"\addtocounter"), self._set),
            **{rf"\{part}matter": partial(self._enter_matter, part) for part in ("front", "main", "back")},
            r"\newcounter": lambda at: self._declare(at, name(), spelled(self._stream.optional() or [])),
            r"\newaliascnt": self._alias,
            r"\@addtoreset": self._nest,
            r"\declaretheorem": self._declare_theorem,
            r"\newEndThm": self._new_end_theorem,
            r"\newtcbtheorem": self._new_boxed_theorem,
            r"\appendix": self.start_appendix,
            r"\appendices": self.start_appendix,
        }

    def next_number(self, at: Token, counter: str) -> list[Token]:
        """As tokens, since it may hold a reference to a later statement."""
        self._step(counter)
        return self._expander.expanded([at.but(rf"\the{counter}")])

    def heading_number(self, heading: Token) -> list[Token]:
        counter, level = heading.text[1:], HEADINGS.index(heading.text)
        if counter == "chapter" and counter not in self._values:
            self._expander.expanded(tokens_of(CHAPTERS, heading))
        is_numbered = level <= self._values["secnumdepth"] and (self._in_main_matter or counter != "chapter")
        return self.next_number(heading, counter) if is_numbered else []

    def start_appendix(self, at: Token) -> None:
        top, below = ("chapter", "section") if "chapter" in self._values else ("section", "subsection")
        self._values[top] = self._values[below] = 0
        self._format(at, top, rf"\Alph{{{top}}}")

    def _step(self, counter: str) -> None:
        waiting, seen = [counter := self._aliases.get(counter, counter)], {counter}
        self._values[counter] += 1
        while waiting:
            for inner in self._resets[waiting.pop()] - seen:
                self._values[inner] = 0
                seen.add(inner)
                waiting.append(inner)

    def _print(self, at: Token) -> None:
        counter = self._stream.name()
        self._stream.push(list(map(at.but, _STYLES[at.text](self._values[self._aliases.get(counter, counter)]))))

    def _set(self, at: Token) -> None:
        counter, value = self._stream.name(), self._expander.text(self._stream.argument())
        if re.fullmatch(r"[-+]?\d{1,9}", value) and (counter := self._aliases.get(counter, counter)) in self._values:
            self._values[counter] = int(value) + self._values[counter] * (at.text == r"\addtocounter")

    def _enter_matter(self, part: str, _: Token) -> None:
        self._in_main_matter = part == "main"

    def _format(self, at: Token, counter: str, text: str) -> None:
        self._expander.assign(rf"\the{counter}", Macro((), tuple(tokens_of(text, at))), everywhere=True)

    def _declare(self, at: Token, counter: str, within: str = "", *, shows_it: bool = False) -> None:
        self._values.setdefault(counter, 0)
        self._resets[within].add(counter)
        self._format(at, counter, rf"\the{within}." * bool(within and shows_it) + rf"\arabic{{{counter}}}")

    def _nest(self, at: Token) -> None:
        keeps_format = self._stream.takes("*") or at.text == r"\@addtoreset"
        self._stream.optional()
        counter, within = self._stream.name(), self._stream.name()
        if at.text == r"\counterwithout":
            self._resets[within].discard(counter)
            within = ""
        self._resets[within].add(counter)
        if not keeps_format:
            self._declare(at, counter, within, shows_it=True)

    def _alias(self, at: Token) -> None:
        counter, other = self._stream.name(), self._stream.name()
        self._aliases[counter] = self._aliases.get(other, other)
        self._format(at, counter, rf"\the{other}")

    def _new_theorem(self, at: Token) -> None:
        is_starred = self._stream.takes("*")
        self._stream.optional()
        name, shared, heading = self._stream.name(), self._stream.optional(), self._stream.argument()
        within = spelled(self._stream.optional() or []).strip()
        counter = None if is_starred else spelled(shared or []).strip() or name
        self._add(at, name, TheoremLike(self._expander.text(heading), counter), within)

    def _declare_theorem(self, at: Token) -> None:
        before, names, after = self._stream.optional(), self._stream.name(), self._stream.optional()
        keys = _keys([*(before or []), at.but(","), *(after or [])])

        def first(*synonyms: str) -> str:
            return next((keys[each] for each in synonyms if each in keys), "")

        for name in map(str.strip, names.split(",")):
            counter = None if first("numbered") == "no" else first("sibling", "numberlike", "sharenumber") or name
            theorem = TheoremLike(first("name", "title", "heading") or name.capitalize(), counter)
            self._add(at, name, theorem, first("numberwithin", "parent", "within"))

    def _new_end_theorem(self, _: Token) -> None:
        self._stream.optional()
        name, wrapped = self._stream.name(), self._stream.name()
        self.deferred[name] = wrapped

    def _new_boxed_theorem(self, at: Token) -> None:
        keys, name, heading = _keys(self._stream.optional() or []), self._stream.name(), self._stream.name()
        self._stream.argument()
        shared = self.theorems.get(keys.get("use counter from", ""))
        theorem = TheoremLike(heading, shared.counter if shared else name, self._stream.name())
        self._add(at, name, theorem, keys.get("number within", ""))

    def _add(self, at: Token, name: str, theorem: TheoremLike, within: str) -> None:
        self.theorems[name] = theorem
        if theorem.counter == name and name not in self._aliases:
            self._declare(at, name, within, shows_it=True)
        for command, end in ((f"\\{name}", "begin"), (rf"\end{name}", "end")):
            self._expander.assign(command, at.but(rf"\{end}{{{name}}}"), everywhere=True)
            self._expander.assign(rf"\{end}{{{name}}}", None, everywhere=True)


def _keys(options: list[Token]) -> dict[str, str]:
    return {key: spelled(value).strip(" {}") for key, value in options_in(options).items()}

"""The tokens of a document with its own macros replaced. Only the commands in the tables here have any effect."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from auditor.tex.source.macros import DEFINERS, Macro
from auditor.tex.source.tokens import SPACE, Stream, TexFile, Token, Unread, spelled, stream_of

MAX_DEPTH, MAX_EXPANSION, MAX_PROBLEMS = 200, 300_000, 200

REFERENCES = (r"\ref", r"\eqref", r"\cref", r"\uses", r"\proves")
HEADINGS = (r"\chapter", r"\section", r"\subsection", r"\subsubsection", r"\paragraph")
DISPLAYS = "equation displaymath align flalign alignat eqnarray gather multline IEEEeqnarray dmath".split()
# Classes redefine these to change how they look, in code that only TeX can follow.
_FIXED = {
    *HEADINGS, *REFERENCES, *r"\begin \end \label \item \left \right \appendix \todo \par \[ \] \( \)".split(),
    *r"\frontmatter \mainmatter \backmatter \footnote \cite \emph \proof \endproof \tag \nonumber \\".split(),
    *(rf"\{end}{{{name}{star}}}" for end in ("begin", "end") for name in (*DISPLAYS, "proof") for star in ("", "*")),
}  # fmt: skip
_NOT_TEX = {"verbatim", "verbatim*", "Verbatim", "lstlisting", "minted", "comment", "filecontents", "filecontents*"}
_GLOBAL = (r"\gdef", r"\xdef", r"\newglossaryentry")
_OPENING, _CLOSING = ("{", r"\begingroup"), ("}", r"\endgroup")

Meanings = dict[str, Macro | Token | None]


class Expander:
    r"""A command's entry in ``macros`` is a token if \let gave it the meaning of one of LaTeX's.

    ``primitives`` act on the stream, and leave no token of their own.
    """

    def __init__(self) -> None:
        self.stream, self.problems = Stream(), list[Unread]()
        self.macros: Meanings = {}
        self.skipped = set(_NOT_TEX)
        self.primitives: dict[str, Callable[[Token], object]] = {
            **dict.fromkeys(DEFINERS, self._define),
            **dict.fromkeys((*REFERENCES, r"\label"), self._refer),
            **dict.fromkeys((r"\begin", r"\end"), self._environment),
            **dict.fromkeys((r"\makeatletter", r"\makeatother"), self._set_letters),
            r"\let": self._let,
            r"\global": self._make_global,
            r"\csname": lambda at: self.stream.push([at.but("\\" + self.text(self.stream.until(at, r"\endcsname")))]),
            r"\expandafter": self._expand_second,
            r"\excludecomment": lambda _: self.skipped.add(self.stream.name()),
            r"\includecomment": lambda _: self.skipped.discard(self.stream.name()),
            r"\@skipto": lambda at: self._skip_environment(self.stream.name(), at, closes=True),
            r"\ExplSyntaxOn": lambda _: self.stream.skip_past(r"\ExplSyntaxOff"),
            **dict.fromkeys((r"\verb", r"\lstinline", r"\url", r"\href"), self._skip_inline),
        }
        self._groups: list[tuple[Token, Meanings]] = []
        self._is_global, self._is_in_an_entry, self._expanded = False, False, 0

    def tokens(self, content: TexFile | Sequence[Token]) -> Iterator[Token]:
        floor = self.stream.height
        self.stream.enter(content)
        while self.stream.height > floor:
            if (token := self.stream.take()) is None:
                self.stream.leave()
            elif token.text[0] not in "\\{}" or not self._replaced(token):
                yield token

    def expanded(self, tokens: TexFile | Sequence[Token]) -> list[Token]:
        if self.stream.height > MAX_DEPTH // 2 and tokens and not isinstance(tokens, TexFile):
            raise Unread(tokens[0], "commands are nested in each other without end")
        return list(self.tokens(tokens))

    def text(self, tokens: Sequence[Token]) -> str:
        return spelled(each for each in self.expanded(tokens) if each.text not in "{}").strip()

    def resolved(self, token: Token) -> str:
        r"""The command of LaTeX's that a \let made this one stand for, or else itself."""
        return meaning.text if isinstance(meaning := self.macros.get(token.text), Token) else token.text

    def assign(self, name: str, meaning: Macro | Token | None, *, everywhere: bool = False) -> None:
        if name in _FIXED or name in self.primitives:
            return
        for _, outer in self._groups if everywhere else ():
            outer.pop(name, None)
        if self._groups and not everywhere:
            self._groups[-1][1].setdefault(name, self.macros.get(name))
        self.macros[name] = meaning

    def complain(self, problem: Unread) -> None:
        """A class or a package is read only for its definitions, so nothing in it is her mistake."""
        if not problem.at.file.is_style and len(self.problems) < MAX_PROBLEMS:
            self.problems.append(problem)

    def close_all(self) -> None:
        self._close(0)

    def _replaced(self, token: Token) -> bool:
        meaning = None if token.frozen else self.macros.get(token.text)
        try:
            if isinstance(meaning, Token):
                self.stream.push([token.but(meaning.text)._replace(frozen=True)])
            elif meaning and self._can_follow(meaning) and not self._ends_what_was_not_followed(token):
                self._call(token, meaning)
            elif token.text in self.primitives:
                self.primitives[token.text](token)
            elif token.text == r"\gls" and not self._is_in_an_entry and (symbol := self._glossary_symbol(token)):
                self.stream.push(symbol)
            else:
                self._track(token)
                return False
        except Unread as problem:
            self.complain(problem)
            self.stream.push([token.but(r"\@unread")])
        return True

    def _can_follow(self, macro: Macro) -> bool:
        return all(self.macros.get(each) or each in self.primitives for each in macro.internals)

    def _ends_what_was_not_followed(self, token: Token) -> bool:
        """The end of such an environment would close things that were never opened."""
        name = token.inside(r"\end")
        opening = self.macros.get(rf"\begin{{{name}}}") if name else None
        return isinstance(opening, Macro) and any(
            group.text == rf"\begin{{{name}}}" and not group.frozen for group, _ in self._groups
        )

    def _call(self, call: Token, macro: Macro) -> None:
        result = macro.called(call, self.stream)
        self._expanded = len(result) + (self._expanded if call.depth else 0)
        if call.depth > MAX_DEPTH or self._expanded > MAX_EXPANSION:
            self.assign(call.text, None, everywhere=True)
            self.stream.drop_expansions()
            why = "calls itself without end" if call.depth > MAX_DEPTH else f"grows past {MAX_EXPANSION:,} tokens"
            raise Unread(call, f"the macro {call.text} {why}")
        frozen = [call._replace(frozen=True)]
        is_opening, is_closing = call.inside(r"\begin"), call.inside(r"\end")
        self.stream.push([*frozen, *result] if is_opening else [*result, *frozen] if is_closing else result)

    def _define(self, at: Token) -> None:
        everywhere, self._is_global = self._is_global or at.text in _GLOBAL, False
        for name, macro in DEFINERS[at.text](self.stream, at):
            if at.text in (r"\edef", r"\xdef") and not macro.parameters and self._can_follow(macro):
                macro = Macro((), tuple(self.expanded(macro.body)))
            if not (at.text.lower().startswith(r"\provide") and self.macros.get(name)):
                self.assign(name, macro, everywhere=everywhere)

    def _let(self, _: Token) -> None:
        everywhere, self._is_global = self._is_global, False
        name = self.stream.take_one()
        self.stream.takes("=")
        if name and (other := self.stream.take_one()):
            is_cleared = other.text in (r"\relax", r"\undefined", r"\@undefined")
            self.assign(name.text, None if is_cleared else self.macros.get(other.text) or other, everywhere=everywhere)

    def _glossary_symbol(self, at: Token) -> list[Token]:
        r"""The formula that an entry of the glossary prints, with what the last optional argument adds to it.

        Any other entry stays as \gls{key}, an unknown command, since its key need not be what it prints.
        """
        self.stream.takes("*"), self.stream.optional()
        key = self.stream.argument()
        self._is_in_an_entry = True  # an entry may name itself
        try:
            printed = self.expanded([at.but(rf"\gls@{spelled(key).strip()}")])
        finally:
            self._is_in_an_entry = False
        if all(token.text != r"\gls" for token in printed) and (symbol := _formula_in(printed)):
            return [at.but(r"\ensuremath"), at.but("{"), *symbol, *(self.stream.optional() or []), at.but("}")]
        self.stream.push([at.but("{"), *key, at.but("}")])
        return []

    def _make_global(self, _: Token) -> None:
        if following := self.stream.take_one():
            self._is_global = following.text == r"\let" or following.text in DEFINERS
            self.stream.push([following])

    def _expand_second(self, _: Token) -> None:
        first, second = self.stream.take(), self.stream.take()
        if second and (second.text[0] != "\\" or not self._replaced(second)):
            self.stream.push([second])
        self.stream.push([first] if first else [])

    def _refer(self, at: Token) -> None:
        self.stream.takes("*"), self.stream.optional()
        names = self.text(self.stream.argument())
        several = names.split(",") if at.text in (r"\cref", r"\uses") else [names]
        self.stream.push([at.but(f"{at.text}{{{name.strip()}}}") for name in several if name.strip()])

    def _environment(self, at: Token) -> None:
        name = self.text(self.stream.argument())
        if name not in self.skipped:
            self.stream.push([at.but(f"{at.text}{{{name}}}")])
        elif at.text == r"\begin":
            self._skip_environment(name, at)

    def _skip_environment(self, name: str, at: Token, *, closes: bool = False) -> None:
        if not self.stream.skip_past(rf"\end{{{name}}}"):
            self.stream.until(at.but(rf"\begin{{{name}}}"), r"\end", "{", name, "}")
        self.stream.push([at.but(rf"\end{{{name}}}")] * closes)

    def _skip_inline(self, at: Token) -> None:
        with suppress(Unread):
            self.stream.optional() if at.text == r"\lstinline" else self.stream.takes("*")
        if (mark := self.stream.take()) and not self.stream.skip_past("}" if mark.text == "{" else mark.text):
            self.stream.until(mark, "}" if mark.text == "{" else mark.text)
        self.stream.push([at.but(r"\@verbatim"), at.but(SPACE)])

    def _set_letters(self, at: Token) -> None:
        for cursor in self.stream.cursors[-1:]:
            cursor.at_is_a_letter = at.text == r"\makeatletter" or cursor.file.is_style

    def _track(self, token: Token) -> None:
        """A definition ends with its group. An environment's end closes whatever was left open in it."""
        if token.text in _OPENING or token.inside(r"\begin"):
            self._groups.append((token, {}))
        elif token.text in _CLOSING or token.inside(r"\end"):
            wanted = token.text.replace("end", "begin", 1) if token.text != "}" else "{"
            for level in range(len(self._groups) - 1, -1, -1):
                if self._groups[level][0].text == wanted:
                    self._close(level + 1)
                    self.macros.update(self._groups.pop()[1])
                    return
                if token.text in _CLOSING:
                    break
            self.complain(Unread(token, f"{token.text} closes no {wanted}"))

    def _close(self, level: int) -> None:
        while len(self._groups) > level:
            opening, outer = self._groups.pop()
            self.macros.update(outer)
            if opening.inside(r"\begin") != "document":
                self.complain(Unread(opening, f"{opening.text} is not closed"))


def _formula_in(text: Sequence[Token]) -> list[Token]:
    """The formula that is all of some text, if there is one. It is expanded already, and must not be again."""
    stream = stream_of([token._replace(frozen=True) for token in text if token.text != SPACE])
    formula = []
    if opening := stream.takes("$"):
        formula = stream.until(opening, "$")
    elif stream.takes(r"\ensuremath"):
        formula = stream.argument()
    return [] if stream.take() else formula

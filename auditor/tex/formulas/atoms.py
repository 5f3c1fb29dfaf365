"""A formula as a reader sees it: a row of symbols with their scripts, and nothing of how it was laid out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeAlias

from auditor.tex.formulas import symbols
from auditor.tex.formulas.numerals import with_plain_numbers
from auditor.tex.source.tokens import SPACE, Stream, Token, Unread, joined, spelled, stream_of

MAX_NESTING = 40

Row: TypeAlias = tuple["Atom", ...]

_SPLICED = ("aligned", "split", "gathered", "alignedat", "multlined", "array")
_ACCENTED = re.compile(r"\\(hat|bar|tilde|underline|check|breve)\{(.*)\}")
_MARKUP = re.compile(r"\\mathrm|\W")
# Over a sign, d and p say in what sense it holds. The other first letters of the alphabet point to a reason.
_POINTER = re.compile(r"\(|ref|\w\w\w|^(\d+|[abcefg]|i+|\*+)$")
_WORDLIKE = re.compile(r"[A-Z][a-z]*[aeiou][a-z]+|(?=.*[aeiou][^aeiou].*[aeiou]|gap$)[a-z]{3,}")


@dataclass(frozen=True)
class Atom:
    """``kind`` is a terminal of the grammar. ``mark`` is a superscript that belongs to a name, such as a star.

    ``parts`` are the arguments of a fraction or a root. Brackets that do not print have no ``text``.
    """

    kind: str
    text: str
    at: Token = field(compare=False)
    parts: tuple[Row, ...] = ()
    mark: Row = ()
    sub: Row = ()
    sup: Row = ()
    value: Any = field(default=None, compare=False)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """Rows are the keys of many caches, and would otherwise be walked for each look-up."""
        return hash((self.kind, self.text, self.parts, self.mark, self.sub, self.sup))

    @cached_property
    def head(self) -> str:
        return self.text + (f"^{{{latex(self.mark)}}}" if self.mark else "")

    @cached_property
    def latex(self) -> str:
        parts = [f"{{{latex(each)}}}" for each in self.parts]
        if self.text == r"\sqrt" and len(parts) == 2:
            parts = [f"[{latex(self.parts[1])}]", parts[0]]
        if self.text.startswith(r"\begin{") and parts:
            parts = [latex(self.parts[0]), self.text.replace("begin", "end", 1)]
        hidden = {"OPEN": "{", "CLOSE": "}"}.get(self.kind, "")
        base = (self.head or hidden) + "".join(parts) + (f"_{{{latex(self.sub)}}}" if self.sub else "")
        return base if not self.sup else (f"{{{base}}}" if self.mark else base) + f"^{{{latex(self.sup)}}}"

    @cached_property
    def inner_rows(self) -> tuple[Sequence["Atom"], ...]:
        """Its arguments and its scripts, and every row inside those."""
        return tuple(row for own in (*self.parts, self.mark, self.sub, self.sup) if own for row in rows_in(own))

    @property
    def unraised(self) -> "Atom":
        return replace(self, sup=()) if self.sup else self

    @property
    def letter(self) -> str:
        """What a name is made from, under its accents and scripts."""
        return _ACCENTED.sub(r"\2", self.text) if "{" in self.text else self.text

    @property
    def is_plain(self) -> bool:
        return self.kind == "NAME" and not (self.sub or self.sup)


def latex(row: Sequence[Atom]) -> str:
    return joined(each.latex for each in row)


def rows_in(row: Sequence[Atom]) -> Iterator[Sequence[Atom]]:
    """It, and every row inside it."""
    yield row
    for atom in row:
        if atom.sub or atom.sup or atom.parts or atom.mark:
            yield from atom.inner_rows


def names_in(*rows: Sequence[Atom]) -> set[str]:
    return {atom.unraised.latex for row in rows for each in rows_in(row) for atom in each if atom.kind == "NAME"}


def operands_in(row: Row) -> Iterator[Atom]:
    """The names that are computed with, and are not just an index, an argument or the member of a set."""
    for atom, before, after in zip(row, [None, *row], [*row[1:], None], strict=False):
        is_argument = before and before.text in ("(", "[", ",") and after and after.text in (")", "]", ",")
        is_member = after and after.text == r"\in"
        yield from [atom] if atom.kind == "NAME" and not (is_argument or is_member) else []
        is_listed = all(each.kind in ("NAME", "COMMA", "NUMBER") for each in atom.sub)
        for inner in (*atom.parts, atom.sup, () if is_listed else atom.sub):
            yield from operands_in(inner)


def outermost(row: Sequence[Atom]) -> Iterator[tuple[int, Atom]]:
    """Those outside all brackets, with their places."""
    level = 0
    for place, atom in enumerate(row):
        level -= atom.kind == "CLOSE"
        if level <= 0 and atom.kind not in ("OPEN", "CLOSE"):
            yield place, atom
        level += atom.kind == "OPEN"


def split(row: Sequence[Atom], *kinds: str) -> list[Row]:
    cuts = [-1, *(place for place, atom in outermost(row) if atom.kind in kinds), len(row)]
    return [tuple(row[start + 1 : stop]) for start, stop in pairwise(cuts)]


def signs_in(row: Sequence[Atom]) -> list[Atom]:
    """The signs of relation outside all brackets."""
    return [atom for _, atom in outermost(row) if atom.kind == "RELATION"]


def enclosed(row: Sequence[Atom], at: Token) -> list[Atom]:
    return [Atom("OPEN", "", at), *row, Atom("CLOSE", "", at)]


def atoms_of(tokens: Sequence[Token], nesting: int = 0) -> Row:
    if nesting > MAX_NESTING and tokens:
        raise Unread(tokens[0], f"the formula is nested past the limit of {MAX_NESTING}")
    return _Builder(stream_of(tokens if nesting else with_plain_numbers(tokens)), nesting + 1).whole()


class _Builder:
    def __init__(self, stream: Stream, nesting: int) -> None:
        self._stream, self._nesting, self._row = stream, nesting, list[Atom]()

    def whole(self) -> Row:
        while token := self._next():
            if token.text in (r"\over", r"\choose"):
                below = atoms_of(list(iter(self._stream.take, None)), self._nesting)
                return (
                    Atom("BUILT", r"\frac" if token.text == r"\over" else r"\binom", token, (tuple(self._row), below)),
                )
            self._add(token)
        return tuple(self._row)

    def _next(self) -> Token | None:
        """Letters that spell a word stay together. Any others are factors."""
        while (token := self._stream.take()) and token.text == SPACE:
            pass
        if not token or _WORDLIKE.fullmatch(token.text) or rf"\mathrm{{{token.text}}}" in _SPELT_OUT:
            return token
        self._stream.push([token])
        return self._stream.take_one()

    def _unit(self) -> Row:
        """An argument: a group, or one symbol with the arguments of its own."""
        if not (token := self._stream.take_one()):
            return ()
        if token.text == "{":
            return atoms_of(self._stream.until(token, "}"), self._nesting)
        if self._nesting > MAX_NESTING:
            raise Unread(token, f"the formula is nested past the limit of {MAX_NESTING}")
        (inner := _Builder(self._stream, self._nesting + 1))._add(token)
        return tuple(inner._row)

    def _last(self, *kinds: str) -> Atom | None:
        return self._row[-1] if self._row and self._row[-1].kind in kinds else None

    def _peek(self) -> str:
        token = self._stream.take_one()
        self._stream.push([token] if token else [])
        return token.text if token else ""

    def _add(self, token: Token) -> None:
        text = token.text
        if text in symbols.WIDE_SPACES and self._peek() in symbols.WIDE_SPACES:
            self._row.append(Atom("GAP", r"\quad", token))
        elif text in symbols.LAYOUT or token.inside(r"\label", r"\uses") or token.inside(r"\end") in _SPLICED:
            pass
        elif text in "_^'":
            self._script(token)
        elif text == "{":
            self._group(token, atoms_of(self._stream.until(token, "}"), self._nesting))
        elif text.isdecimal() or (text == "." and self._peek().isdecimal()):
            earlier = self._row.pop() if (last := self._last("NUMBER")) and last.latex[-1] not in "}y" else None
            self._row.append(Atom("NUMBER", (earlier.text if earlier else "") + text, token))
        elif text in symbols.SIZES:
            self._delimiter(symbols.SIZES[text])
        elif text in symbols.FONTS:
            self._font(token)
        elif text in symbols.CLASSIFIED:
            self._classified(token)
        elif name := symbols.letter(text):
            self._row.append(Atom("NAME", name, token))
        elif text.isalpha() and text.isascii():
            self._named(rf"\mathrm{{{text}}}" if rf"\mathrm{{{text}}}" in _SPELT_OUT else text, token)
        else:
            self._command(token)

    def _classified(self, token: Token, side: str = "") -> None:
        kind, text = symbols.CLASSIFIED[token.text]
        both = self._row[-1].latex + text if self._row else ""
        if kind == "BAR":
            side = token.text[1] if token.text[1:].lower() in ("lvert", "rvert") else side
            kind = {"l": "OPEN", "r": "CLOSE", "m": "COLON"}.get(side, kind)
        elif both in _TWO_SIGNS:
            self._row.pop()
            kind, text = _TWO_SIGNS[both]
        elif kind == "ROW":
            self._stream.takes("*")
            if opening := self._stream.takes("["):
                space = self._stream.until(opening, "]")
                is_length = re.fullmatch(r"[-+\d. ]*(pt|mm|cm|em|ex|in|\\\w+)\s*", spelled(space))
                self._stream.push([] if is_length else [opening, *space, opening.but("]")])
        self._row.append(Atom(kind, text, token))

    def _delimiter(self, side: str) -> None:
        if (token := self._stream.take_one()) and token.text != ".":
            if token.text in "<>" and side in "lr":
                token = token.but(r"\langle" if token.text == "<" else r"\rangle")
            self._classified(token, side) if token.text in symbols.CLASSIFIED else self._add(token)

    def _group(self, at: Token, inner: Row) -> None:
        """Braces do not print, so they hold things together only where a reader would too."""
        is_scripted, last = self._peek() in ("^", "_", "'"), self._last("FUNCTION", "TIMES", "NUMBER")
        is_one = len(inner) < 2 or (inner[0].kind == "OPEN" and inner[-1].kind == "CLOSE" and _is_one_bracket(inner))
        is_argument = last and last.kind != "NUMBER" and last.text not in (r"\cdot", r"\sum", r"\prod")
        is_sum = any(place and atom.kind == "SIGN" for place, atom in outermost(inner))
        if is_scripted and is_one and inner and inner[-1].sup:
            self._row += enclosed(inner, at)
        elif is_one or not (is_scripted or is_argument):
            self._row += inner
        elif is_sum or (is_scripted and inner[-1].kind != "BAR"):
            why = "its braces do not print, so it has two readings; write brackets"
            self._row.append(Atom("OTHER", f"{{{latex(inner)}}}", at, value=why))
        else:
            self._row += enclosed(inner, at) if not is_scripted else inner

    def _script(self, token: Token) -> None:
        script = (Atom("MARK", r"\prime", token),) if token.text == "'" else self._unit()
        base = self._row.pop() if self._row else Atom("OTHER", "{}", token)
        if token.text == "_":
            base = replace(base, sub=(*base.sub, *script))
        elif base.kind == "NAME":
            marks = (
                len(script) if _is_label(script) else next(p for p, each in enumerate(script) if each.kind != "MARK")
            )
            base = replace(base, mark=(*base.mark, *script[:marks]), sup=(*base.sup, *script[marks:]))
        else:
            base = replace(base, sup=(*base.sup, *script))
        self._row.append(base)

    def _font(self, token: Token) -> None:
        font = symbols.FONTS[token.text]
        self._stream.takes("*")
        content = list(iter(self._stream.take, None)) if token.text in symbols.SWITCHES else self._stream.argument()
        text = spelled(each for each in content if each.text not in ("{", "}", r"\,", r"\!"))
        is_name = re.fullmatch(r"[A-Za-z][\w-]*|\d", text.strip() if font != r"\text" else text)
        if token.text.endswith("intertext"):
            self._row.append(Atom("ROW", r"\\", token))
        elif text == "-" and (last := self._last("NAME")) and last.is_plain and self._peek() in symbols.FONTS:
            self._row[-1] = replace(last, text=rf"\mathrm{{{_MARKUP.sub('', last.text)}-{spelled(self._word())}}}")
        elif text.strip() in symbols.CONNECTING_WORDS or (font == r"\text" and not is_name):
            self._row += [Atom("WORDS", rf"\text{{{spelled(content)}}}", token, value=content)] * bool(text.strip())
        elif is_name or text.strip() in symbols.GREEK:
            font = r"\mathrm" if font == r"\text" else font
            self._named("e" if (font, text) == (r"\mathrm", "e") else f"{font}{{{text.strip()}}}", token)
        elif len(inner := atoms_of(content, self._nesting)) == 1 and inner[0].kind == "FUNCTION":
            self._row += inner
        else:
            self._row.append(Atom("OTHER", f"{font}{{{spelled(content)}}}", token))

    def _word(self) -> list[Token]:
        """The argument of the font command that comes next."""
        self._stream.take_one()
        return self._stream.argument()

    def _named(self, text: str, at: Token) -> None:
        last = self._last("NAME")
        if last and last.is_plain and all(re.fullmatch(r"\\mathrm\{\w\w+\}", each) for each in (last.head, text)):
            text = self._row.pop().text[:-1] + text.removeprefix(r"\mathrm{")
        kind = "FUNCTION" if text in symbols.NAMED_FUNCTIONS else "SET" if text in symbols.NUMBER_SETS else "NAME"
        self._row.append(Atom(kind, symbols.NAMED_FUNCTIONS.get(text, text), at))

    def _command(self, token: Token) -> None:
        text, environment = token.text, token.inside(r"\begin")
        if text in (r"\frac", r"\binom"):
            self._row.append(Atom("BUILT", text, token, (self._unit(), self._unit())))
        elif text == r"\sqrt":
            degree = atoms_of(self._stream.optional() or [], self._nesting)
            self._row.append(Atom("BUILT", text, token, (self._unit(), *filter(None, [degree]))))
        elif text in symbols.ACCENTS:
            inner, accent = self._unit(), symbols.ACCENTS[text]
            if len(inner) == 1 and inner[0].kind == "NAME" and not inner[0].sup:
                self._row.append(replace(inner[0], text=f"{accent}{{{inner[0].text}}}"))
            else:
                self._row.append(Atom("OTHER", accent, token, (inner,)))
        elif text in (r"\underbrace", r"\overbrace"):
            self._row += self._unit()
            if self._stream.takes("_" if text == r"\underbrace" else "^"):
                self._unit()
        elif text in (r"\overset", r"\underset", r"\stackrel"):
            self._stacked(token, self._unit(), self._unit())
        elif text == r"\mkern":
            while self._peek() and self._peek() in "+-.0123456789m":
                self._stream.take_one()
            self._stream.take_one()  # the u of its unit
        elif text == r"\gls":
            self._row.append(Atom("OTHER", rf"\gls{{{self._stream.name()}}}", token))
        elif text == r"\buildrel":
            self._stacked(token, atoms_of(self._stream.until(token, r"\over"), self._nesting), self._unit())
        elif text in symbols.STRETCHED:
            self._stream.optional()
            self._stacked(token, self._unit(), (Atom("RELATION", symbols.STRETCHED[text], token),))
        elif text == r"\substack":
            self._row += (replace(a, kind="COLON", text=":") if a.kind == "ROW" else a for a in self._unit())
        elif text in (r"\tag", r"\footnote"):
            self._stream.takes("*"), self._stream.argument()
        elif text in symbols.PHRASES:
            self._row.append(Atom("WORDS", text, token, value=[token.but(symbols.PHRASES[text])]))
        elif environment in _SPLICED:
            self._stream.optional(), environment in ("array", "alignedat") and self._stream.argument()
            if environment == "array" and (brace := self._last("OPEN")) and brace.text == r"\{":
                self._cases_in_an_array(token)
        elif environment in ("cases", "dcases"):
            inner = atoms_of(self._stream.until(token, rf"\end{{{environment}}}"), self._nesting)
            self._row.append(Atom("BUILT", r"\cases", token, (inner,)))
        elif environment and environment.rstrip("*").endswith("matrix"):
            self._table(token, environment)
        else:
            self._row.append(Atom("OTHER", text, token))

    def _cases_in_an_array(self, token: Token) -> None:
        r"""An array between \left\{ and \right. is a definition by cases, if a relation or an operator leads to it."""
        inner = self._stream.until(token, r"\end{array}")
        closing = [own.text for own in self._stream.peek(4) if own.text != SPACE]
        if closing[:2] == [r"\right", "."] and len(self._row) > 1 and self._row[-2].kind in ("RELATION", "SIGN"):
            self._row[-1] = Atom("BUILT", r"\cases", token, (atoms_of(inner, self._nesting),))
        else:
            self._stream.push(inner)

    def _table(self, token: Token, environment: str) -> None:
        """A matrix is one symbol, so that its rows are not taken for those of the display."""
        entries = atoms_of(self._stream.until(token, rf"\end{{{environment}}}"), self._nesting)
        self._row.append(Atom("OTHER", token.text, token, (entries,), value="a matrix is not read by its entries"))

    def _stacked(self, at: Token, note: Row, base: Row) -> None:
        """A note over a relation is a pointer to its reason, unless it changes the relation."""
        words = re.sub(r"\\(mathrm|text)|[{} ]", "", latex(note))
        if len(base) == 1 and base[0].kind == "FUNCTION" and at.text == r"\underset":
            self._row.append(replace(base[0], sub=note))
        elif latex(base) == "=" and words.lower() in ("def", "def.", ".", r"\delta", r"\triangle", r"\cdot"):
            self._row.append(replace(base[0], text=symbols.DEFINING))
        elif len(base) == 1 and base[0].kind == "RELATION":
            is_limit = any(each.kind == "RELATION" for each in note) or re.search("law|dist|calD", words)
            self._row.append(replace(base[0], sup=() if _POINTER.search(words) and not is_limit else note))
        else:
            self._row.append(Atom("OTHER", at.text, at, (note, base)))


_SPELT_OUT = {rf"\mathrm{{{name}}}" for name in ("log", "exp", "min", "max", "Var", "Cov", "KL")}
_TWO_SIGNS = {
    ":=": ("RELATION", ":="), "=:": ("RELATION", "=:"), "<=": ("RELATION", r"\le"), ">=": ("RELATION", r"\ge"),
    r"\not=": ("RELATION", r"\ne"), "..": ("DOTS", r"\dots"), r"\dots.": ("DOTS", r"\dots"),
}  # fmt: skip


def _is_one_bracket(row: Row) -> bool:
    levels = [0]
    for atom in row[:-1]:
        levels.append(levels[-1] + (atom.kind == "OPEN") - (atom.kind == "CLOSE"))
    return all(levels[1:])


def _is_label(script: Row) -> bool:
    """Whether a superscript names a variant, and is no exponent."""

    def names(atom: Atom) -> bool:
        is_word = atom.kind == "NAME" and re.match(r"\\(mathcal|mathrm\{\w\w)", atom.text)
        return bool(is_word) or atom.kind in ("MARK", "WORDS")

    is_policy = bool(script) and script[0].letter == r"\pi" and len(script) == 1
    return all(map(names, script)) or is_policy or latex(script) in (r"\min", r"\max")

"""A passage as one row of words, punctuation and formulas. A display is taken apart into the same."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, takewhile
from typing import NamedTuple

from auditor.tex.formulas.atoms import Atom, Row, atoms_of, latex, outermost, signs_in, split
from auditor.tex.formulas.glossary import Glossary
from auditor.tex.formulas.relations import has_relation
from auditor.tex.formulas.symbols import CONNECTING_WORDS, WIDE_SPACES
from auditor.tex.formulas.syntax import LAYOUT
from auditor.tex.source.tokens import SPACE, Token, Unread, spelled, stream_of
from auditor.tex.statements.segments import is_meaningful, plain_text, segments

REFERENCE = "<ref>"

_JOINING = "-\N{EN DASH}"
_WORDS = re.compile(rf"(?:\w\.){{2,}}|\b(?:resp|cf|Eq|eq|al|Thm|Sec)\.|[^\W_]+(?:[{_JOINING}'][^\W_]+)*|\S")
_HYPHEN = re.compile(rf"(?<=.)[{_JOINING}]")
# The text of these is left out of a reading, and the command stays behind as a word that is not plain.
_SET_ASIDE = (r"\footnote", r"\footnotetext", r"\sout", r"\xout", r"\st")
_NOTING = (r"\underbrace", r"\overbrace", r"\overset", r"\underset", r"\stackrel", r"\tag")
_APART = (*WIDE_SPACES, r"\quad", r"\qquad")
_WITH_A_RANGE = (r"\max", r"\min", r"\sup", r"\inf", r"\sum", r"\prod")
_LABEL = re.compile(
    r"\(?(\w|[ivx]+|[\w.]*\d|\*+|\\(star|ast|dagger|Delta|triangle|cdot)|def\.?|\.|\\\w*ref[\w:.-]*)?\)?"
)
_OPERATORS = ("RELATION", "SIGN", "TIMES", "CONNECTIVE")
_REASON = re.compile(r"\W*(\(|(by|using|from|since|because|as|see|cf)\b)", re.I)
_UPWARD = ("<", r"\le")


class Piece(NamedTuple):
    """A word, a sign of punctuation or of a list, or else a formula with no ``text``.

    A formula of a display has the number of its ``line``, which goes on over as many rows as it needs.
    """

    text: str
    at: Token
    row: Row = ()
    line: int = 0

    @property
    def is_relation(self) -> bool:
        return has_relation(self.row)


def pieces_of(tokens: Sequence[Token], glossary: Glossary, line: int = 0) -> list[Piece]:
    """``line`` is that of the display in which they stand."""
    found: list[Piece] = []
    for kind, at, inner, problem in segments(_with_texts_set_aside(tokens)):
        if problem:
            found.append(Piece("", at, unreadable(problem, spelled(inner).strip()), line))
        elif kind == "text":
            found += _words(inner, line)
        elif kind in ("inline", "display"):
            formula = [token for token in inner if token.text not in _SET_ASIDE]
            for place, (row, notes) in enumerate(_lines(_row(formula, at, glossary))):
                number = line or (len(found) + 1) * (kind == "display")
                follows_a_line = place or (kind == "display" and found and found[-1].line)
                if follows_a_line and found and found[-1].text in ("", ","):
                    found.append(Piece("and", at, line=number))
                found += _unfolded(row, glossary, number)
                for note in notes:
                    remark = list(_unfolded(note, glossary, number))
                    is_bracketed = bool(remark) and (remark[0].text, remark[-1].text) == ("(", ")")
                    found += remark if is_bracketed else [Piece("(", at), *remark, Piece(")", at)]
            found += (Piece(note.text, note) for note in _notes(inner))
        else:
            found.append(Piece(f"<{kind}>", at))
            if not _is_a_label(inner):
                found += [Piece("[", at), *pieces_of(inner, glossary), Piece("]", at)]
    return found


def wording_of(pieces: Sequence[Piece]) -> str:
    """As it can be quoted in a message."""
    texts = (
        f"${latex(each.row)}$" if each.row else each.at.text if each.text == REFERENCE else each.text for each in pieces
    )
    return re.sub(r" (?=[,.:;)])|(?<=\() ", "", " ".join(texts))


def _with_texts_set_aside(tokens: Sequence[Token]) -> list[Token]:
    stream, kept = stream_of(tokens), []
    while token := stream.take():
        kept.append(token)
        if token.text in _SET_ASIDE:
            with suppress(Unread):
                stream.optional(), stream.argument()
    return kept


def _words(text: Sequence[Token], line: int) -> Iterator[Piece]:
    """Nothing that prints is lost: a sign or a command with no meaning here is a word of its own."""

    def kind(token: Token) -> str:
        return "command" if is_meaningful(token) else "blank" if token.text == SPACE else "word"

    for run_kind, tokens in groupby(text, kind):
        run = list(tokens)
        if run_kind == "command":
            for token in run:
                yield Piece(REFERENCE if token.inside(r"\ref", r"\eqref", r"\cref") else token.text, token, line=line)
        elif run_kind == "word":
            for word in _WORDS.findall(plain_text(run).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")):
                yield Piece(_HYPHEN.sub("", word), run[0], line=line)


def _notes(formula: Sequence[Token]) -> Iterator[Token]:
    """The commands that write something beside a formula, unless that is a mere label such as (a)."""
    stream = stream_of(formula)
    while token := stream.take():
        if token.text in _SET_ASIDE:
            yield token
        elif token.text in _APART and (word := stream.takes(r"\text") or stream.takes(r"\mbox")):
            if _is_one_word(spelled(stream.argument())):  # it would be taken for a factor
                yield word
        elif token.text in _NOTING:
            with suppress(Unread):
                stream.takes("*")
                note = stream.argument()
                if token.text.endswith("brace"):
                    braced, note = note, stream.argument() if stream.takes("_") or stream.takes("^") else []
                    stream.push(braced)
                is_a_range = token.text == r"\underset" and spelled(stream.argument()).strip() in _WITH_A_RANGE
                if not (is_a_range or _is_a_label(note)):
                    yield token


def _is_one_word(text: str) -> bool:
    return text.isalpha() and text not in CONNECTING_WORDS


def _is_a_label(tokens: Sequence[Token]) -> bool:
    text = re.sub(r"\\(text\w*|math\w\w|rm|bf|it|emph)\b|[{}$ ]", "", spelled(tokens))
    return bool(_LABEL.fullmatch(text.rstrip(".:")))


def _row(tokens: Sequence[Token], at: Token, glossary: Glossary) -> Row:
    try:
        row = glossary.applied(atoms_of(tokens))
    except Unread as problem:
        return unreadable(problem, spelled(tokens).strip())
    bare = _stripped(row, "COMMA", "STOP")
    return bare[0].parts[0] if len(bare) == 1 and bare[0].text == r"\cases" else row


def unreadable(problem: Unread, text: str = "") -> Row:
    """In place of a formula that cannot be cut into symbols. It counts as a relation, so that it is not passed over."""
    return Atom("OTHER", text, problem.at, value=problem.why), Atom("RELATION", "", problem.at)


def _stripped(row: Sequence[Atom], *at_the_end: str) -> Row:
    start, stop = 0, len(row)
    while start < stop and row[start].kind in LAYOUT:
        start += 1
    while start < stop and row[stop - 1].kind in (*LAYOUT, *at_the_end):
        stop -= 1
    return tuple(row[start:stop])


def _lines(display: Row) -> list[tuple[Row, list[Row]]]:
    """Rows that go on with each other are one line. The remarks in their margins come after it."""
    lines: list[tuple[Row, list[Row]]] = []
    rows = _rows(display)
    for row, following in zip(rows, [*rows[1:], ()], strict=False):
        is_continued = bool(following) and _stripped(following)[0].kind in _OPERATORS
        body, note = _without_note(row, is_continued)
        earlier = _stripped(lines[-1][0], "COMMA", "STOP") if lines else ()
        if earlier and (rest := _continuation(earlier, body)) is not None:
            lines[-1] = ((*earlier, *rest), [*lines[-1][1], *filter(None, [note])])
        else:
            lines.append((body, [note] if note else []))
    return lines


def _rows(display: Row) -> list[Row]:
    """A row of vertical dots stands for steps that are left out. So it is the left side of the sign below it."""
    rows: list[Row] = []
    dots: Row = ()
    if any(atom.kind == "ROW" for atom in display):
        display = _with_stray_brackets_marked(display)
    for row in filter(_stripped, split(display, "ROW")):
        if latex(_stripped(row)) == r"\vdots":
            dots = _stripped(row)
        else:
            rows.append((*dots, *row) if _stripped(row)[0].kind == "RELATION" else _with_its_subject_named(row))
            dots = ()
    return rows


def _with_its_subject_named(row: Row) -> Row:
    r"""In "\text{total regret} = ...", the words are the left side, and no part of the sentence."""
    first, *rest = _stripped(row)
    following = _stripped(rest)
    if first.kind != "WORDS" or first.text[:5] != r"\text" or not following or following[0].kind != "RELATION":
        return row
    words = spelled(first.value).lower().split()
    if "$" in first.text or not words or words[0] in CONNECTING_WORDS or words[-1] in CONNECTING_WORDS:
        return row
    return replace(first, kind="OTHER", value=None), *rest


def _with_stray_brackets_marked(display: Row) -> Row:
    """A bracket with no partner would hide each later sign of its chain. Marked, it only leaves its side unread."""
    unclosed, unopened = list[int](), list[int]()
    for place, atom in enumerate(display):
        if atom.kind == "OPEN":
            unclosed.append(place)
        elif atom.kind == "CLOSE" and unclosed:
            unclosed.pop()
        elif atom.kind == "CLOSE":
            unopened.append(place)
    if len(unclosed) == len(unopened):  # as in ]0, 1[
        return display
    marked = list(display)
    for place in (*unclosed, *unopened):
        rest_of_the_row = tuple(takewhile(lambda atom: atom.kind != "ROW", display[place + 1 :]))
        if place in unopened or not has_relation(rest_of_the_row):
            marked[place] = replace(display[place], kind="STRAY")
    return tuple(marked)


def _continuation(earlier: Row, row: Row) -> Row | None:
    """What a row adds to the line before it. None if it starts a new one."""
    first, tabs = _stripped(row)[0], [place for place, atom in enumerate(row) if atom.kind == "TAB"]
    has_words = any(atom.kind == "WORDS" for _, atom in outermost((*earlier, *row)))
    if earlier[-1].kind in _OPERATORS or not (has_relation(earlier) or has_words):
        return row
    if first.kind in _OPERATORS and not (first.text == "-" and row[0] is first and has_relation(row)):
        return row
    if has_words or (has_relation(row) and (first.text != "-" or tabs)):
        return None
    if row[0].kind == "TAB" and _has_its_sign_before_the_tab(earlier):
        return _stripped(row)
    why = "this row may go on with the last, or start anew; begin it with &"
    return Atom("OTHER", r"\\", first.at, value=why), *row


def _has_its_sign_before_the_tab(line: Row) -> bool:
    """Whether it is set as "a = & b". What is then set under b can only go on with b."""
    kinds = [atom.kind for _, atom in outermost(line) if atom.kind in ("RELATION", "TAB")]
    return kinds[:2] == ["RELATION", "TAB"]


def _without_note(row: Row, is_continued: bool) -> tuple[Row, Row]:
    for place, atom in enumerate(row):
        if atom.kind not in (*LAYOUT, "WORDS"):
            continue
        before, tail = _stripped(row[:place]), _stripped(row[place:], "COMMA", "STOP")
        if not before or not tail or before[-1].kind in _OPERATORS:
            continue
        if sum((each.kind == "OPEN") - (each.kind == "CLOSE") for each in before) > 0:
            continue
        if tail[0].text == "(" and tail[-1].text == ")" and len(split(tail, *_OPERATORS)) == 1 and not tail[-1].sup:
            return row[:place], tail[1:-1]
        is_in_margin = [each.kind for each in row[place : place + 2]] == ["TAB", "TAB"] and not has_relation(tail)
        is_reason = tail[0].kind == "WORDS" and (is_continued or _REASON.match(spelled(tail[0].value)))
        if is_reason or (is_in_margin and tail[0].kind not in _OPERATORS):
            return row[:place], tail
    return row, ()


def _unfolded(row: Row, glossary: Glossary, line: int) -> Iterator[Piece]:
    start, is_quantified = 0, False
    for place, atom in outermost(row):
        ends_quantifier = is_quantified and atom.kind in ("COLON", "GAP", "TAB")
        if atom.kind in ("WORDS", "STOP") or (ends_quantifier and atom.kind == "COLON"):
            yield from _formulas(row[start:place], line)
            yield from pieces_of(atom.value, glossary, line) if atom.kind == "WORDS" else [Piece(atom.text, atom.at)]
            start, is_quantified = place + 1, atom.text == r"\forall"
        elif atom.kind in LAYOUT and (before := _stripped(row[start:place], "COMMA")):
            if before[-1].kind in _OPERATORS or not (ends_quantifier or has_relation(before)):
                continue
            after = _stripped(split(row[place + 1 :], "WORDS")[0])
            if has_relation(after) and after[0].kind not in _OPERATORS:
                yield from (*_formulas(before, line), Piece(",", atom.at))
                start, is_quantified = place + 1, False
    yield from _formulas(row[start:], line)


def _formulas(row: Row, line: int) -> Iterator[Piece]:
    """Commas part relations, but not the lists in them."""
    items = [_stripped(each) for each in split(row, "COMMA")]
    group: list[Atom] = []
    for place, item in enumerate(items):
        if group and item and _belongs(tuple(group), items[place:]):
            group += [Atom("COMMA", ",", item[0].at), *item]
            continue
        yield from [Piece("", group[0].at, tuple(group), line)] if group else []
        yield from [Piece(",", row[0].at)] if place else []
        group = list(item)
    yield from [Piece("", group[0].at, tuple(group), line)] if group else []


def _belongs(group: Row, items: list[Row]) -> bool:
    """Whether the first of these items goes on with the group before it."""
    sides, next_relation = (
        split(group, "RELATION"),
        next((p for p, each in enumerate(items) if has_relation(each)), None),
    )
    subject = split(items[next_relation], "RELATION")[0] if next_relation is not None else ()
    if len(sides) == 1:
        return next_relation != 0 or (len(subject) == 1 and subject[0].kind == "NAME" and subject[0] not in group)
    if next_relation is None or any(each and each[0].kind == "DOTS" for each in items[:next_relation]):
        return next_relation != 0
    if group[-1].kind == "DOTS":
        return True
    signs = [sign.text for row in (group, items[next_relation]) for sign in signs_in(row)]
    is_between = (
        len(signs) == 2 and (signs[0] in _UPWARD) == (signs[1] in _UPWARD) and "=" not in signs and r"\in" not in signs
    )
    is_list = (
        all(each.kind in ("NAME", "COMMA") for each in sides[1]) and len(subject) == 1 and subject[0].kind == "NAME"
    )
    return is_between and is_list and all(each.kind != "NAME" for each in sides[0]) and subject[0] not in group

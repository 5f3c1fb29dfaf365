"""The small edits that would undo a slip: to a constant, a sign, a power, a limit, a direction or a symbol."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Literal, NamedTuple

from auditor.tex.formulas.atoms import Atom, Row, latex, outermost, rows_in, split
from auditor.tex.lines.meaning.trees import OVER_A_RANGE

MOST_MISSING_LETTERS = 2

_OPPOSITE = {r"\le": r"\ge", r"\ge": r"\le", "<": ">", ">": "<"}
_OTHER_END = {r"\max": r"\min", r"\min": r"\max"}
_FACTORS = ("2", "4", "1/2", "1/4")

Kind = Literal["constant", "sign", "power", "limit", "direction", "factor", "symbol"]


class Edit(NamedTuple):
    kind: Kind
    row: Row


def edits_of(row: Row) -> Iterator[Edit]:
    """The smaller edits come first, and those on the right before those on the left."""
    (left, right), sign = split(row, "RELATION"), next(atom for _, atom in outermost(row) if atom.kind == "RELATION")
    if sign.text in ("<", ">"):
        yield Edit("constant", (*left, replace(sign, text=r"\le" if sign.text == "<" else r"\ge"), *right))
    for change in (_within, _scaled):
        yield from (Edit(kind, (*left, sign, *edited)) for kind, edited in change(right))
        yield from (Edit(kind, (*edited, sign, *right)) for kind, edited in change(left))
    if sign.text in _OPPOSITE:
        yield Edit("direction", (*left, replace(sign, text=_OPPOSITE[sign.text]), *right))
    if sign.text == "=":
        yield from (Edit(kind, (*left, sign, *edited)) for kind, edited in _restored(right, left))
        yield from (Edit(kind, (*edited, sign, *right)) for kind, edited in _restored(left, right))
    for missing in _missing_from(right, left):
        yield from (Edit("symbol", (*left, sign, *edited)) for edited in _with_one_symbol(right, missing))
    for missing in _missing_from(left, right):
        yield from (Edit("symbol", (*edited, sign, *right)) for edited in _with_one_symbol(left, missing))


def _missing_from(side: Row, other: Row) -> list[Atom]:
    """The plain letters that the other side has more often, the one that it has most often first."""
    own, others = (Counter(atom for row in rows_in(each) for atom in row if atom.is_plain) for each in (side, other))
    return [letter for letter, _ in (others - own).most_common(MOST_MISSING_LETTERS)]


def _with_one_symbol(row: Row, letter: Atom) -> Iterator[Row]:
    """A letter stands for one other letter or for one 1, at any depth."""
    for place, atom in enumerate(row):
        changed = [letter] if (atom.is_plain and atom != letter) or atom.latex == "1" else []
        if atom.kind == "NAME":
            changed += (replace(atom, sub=new) for new in _with_one_symbol(atom.sub, letter))
        for number, part in enumerate(atom.parts):
            before, after = atom.parts[:number], atom.parts[number + 1 :]
            changed += (replace(atom, parts=(*before, new, *after)) for new in _with_one_symbol(part, letter))
        yield from ((*row[:place], new, *row[place + 1 :]) for new in changed)


def _within(row: Row) -> Iterator[Edit]:
    """One atom is changed, at any depth. The index of a name is left alone, since it may be another name's."""
    for place, atom in enumerate(row):
        for kind, new in _of_an_atom(atom, is_first=place == 0 or row[place - 1].kind == "OPEN"):
            yield Edit(kind, (*row[:place], *new, *row[place + 1 :]))


def _of_an_atom(atom: Atom, *, is_first: bool) -> Iterator[Edit]:
    if atom.kind == "NUMBER" and atom.text.replace(".", "", 1).isdecimal():
        yield from (Edit("constant", _number(value, atom)) for value in _near(Fraction(atom.text)))
    elif atom.kind == "SIGN":
        yield Edit("sign", () if is_first and atom.text == "-" else (replace(atom, text="+-"[atom.text == "+"]),))
    elif atom.text in _OTHER_END and atom.kind == "FUNCTION":
        yield Edit("direction", (replace(atom, text=_OTHER_END[atom.text]),))
    elif latex(atom.sub) in _OTHER_END:
        yield Edit("direction", (replace(atom, sub=(replace(atom.sub[0], text=_OTHER_END[atom.sub[0].text]),)),))
    for number, part in enumerate(atom.parts):
        for kind, new in (*_within(part), *_scaled(part)):
            yield Edit(kind, (replace(atom, parts=(*atom.parts[:number], new, *atom.parts[number + 1 :])),))
    if atom.text == r"\sqrt":
        yield Edit("power", (Atom("OPEN", "(", atom.at), *atom.parts[0], Atom("CLOSE", ")", atom.at, sup=atom.sup)))
    if atom.text in OVER_A_RANGE:
        yield from _of_the_limits(atom)
    elif atom.sup and atom.kind != "FUNCTION":
        is_an_index = atom.sup[0].text == "(" or (atom.sub and any(inner.kind == "NAME" for inner in atom.sup))
        is_a_power = atom.kind != "NAME" or not is_an_index
        yield from (Edit("power", (replace(atom, sup=new),)) for new in _shifted(atom.sup) if is_a_power)
    elif atom.kind in ("NAME", "CLOSE") and atom.text:
        yield Edit("power", (replace(atom, sup=_number(Fraction(2), atom)[:1]),))


def _of_the_limits(binder: Atom) -> Iterator[Edit]:
    sides = split(binder.sub, "RELATION")
    if binder.sup and len(sides) == 2:
        yield from (Edit("limit", (replace(binder, sup=new),)) for new in _shifted(binder.sup) if new)
        start = binder.sub[: len(sides[0]) + 1]
        yield from (Edit("limit", (replace(binder, sub=(*start, *new)),)) for new in _shifted(sides[1], keeps_one=True))


def _shifted(script: Row, *, keeps_one: bool = False) -> Iterator[Row]:
    """An exponent or a limit that is larger or smaller by 1, or has one atom changed."""
    if latex(script).isdecimal():
        values = (
            value for value in (int(latex(script)) - 1, int(latex(script)) + 1) if value >= (0 if keeps_one else 1)
        )
        yield from (() if value == 1 and not keeps_one else _number(Fraction(value), script[0])[:1] for value in values)
    elif script:
        one = Atom("NUMBER", "1", script[0].at)
        if latex(script[-2:]) in ("+1", "-1") and script[:-2]:
            yield script[:-2]
        yield from ((*script, Atom("SIGN", sign, one.at), one) for sign in "+-")
        yield from (new for _, new in _within(script) if new)


def _near(value: Fraction) -> Iterator[Fraction]:
    others = (value * 2, value / 2, value + 1, value - 1, value * 4, value / 4, value**2)
    return (
        other
        for other in dict.fromkeys(others)
        if other > 0 and other != value and other.denominator <= value.denominator
    )


def _number(value: Fraction, like: Atom) -> Row:
    text = str(value) if value.denominator == 1 else str(float(value))
    return (Atom("NUMBER", text, like.at, sup=like.sup if like.kind == "NUMBER" else ()),)


def _scaled(side: Row) -> Iterator[Edit]:
    """A term gets a numerical factor, or the whole gets a root."""
    for start in _starts(side):
        if side[start].kind != "NUMBER":
            yield from (Edit("constant", (*side[:start], _factor(text, side[0]), *side[start:])) for text in _FACTORS)
    if side and side[0].kind != "SIGN":
        yield Edit("sign", (Atom("SIGN", "-", side[0].at), *side))


def _factor(text: str, like: Atom) -> Atom:
    parts = tuple((Atom("NUMBER", part, like.at),) for part in text.split("/"))
    return parts[0][0] if len(parts) == 1 else Atom("BUILT", r"\frac", like.at, parts)


def _starts(side: Row) -> list[int]:
    """Where each term begins."""
    after_signs = [place + 1 for place, atom in outermost(side) if atom.kind == "SIGN" and side[place + 1 :]]
    return after_signs if side and side[0].kind == "SIGN" else [0, *after_signs] if side else []


def _restored(side: Row, other: Row) -> Iterator[Edit]:
    """A term gets back a plain letter of the other side as a factor, if it still has much in common with that."""
    letters = dict.fromkeys(atom for _, atom in outermost(other) if atom.kind == "NAME" and not atom.sub)
    for start in _starts(side) if len(side) > 2 else ():
        yield from (
            Edit("factor", (*side[:start], letter, Atom("TIMES", r"\cdot", letter.at), *side[start:]))
            for letter in letters
        )

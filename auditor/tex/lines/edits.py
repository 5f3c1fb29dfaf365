"""The small edits that would undo a slip: to a constant, a sign, a power, a limit, a direction or a symbol."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain
from typing import Literal, NamedTuple

from auditor.tex.formulas.atoms import Atom, Row, latex, outermost, signs_in, split
from auditor.tex.lines.copies import with_a_lost_factor, with_a_lost_term, with_another_name, with_one_part_of
from auditor.tex.lines.meaning.terms import without_common_terms
from auditor.tex.lines.meaning.trees import OVER_A_RANGE
from auditor.tex.lines.relations import heads_in

_OPPOSITE = {r"\le": r"\ge", r"\ge": r"\le", "<": ">", ">": "<"}
_OTHER_END = {r"\max": r"\min", r"\min": r"\max"}
_FACTORS = ("2", "4", "1/2", "1/4")

Kind = Literal["constant", "sign", "power", "limit", "direction", "extreme", "symbol", "copy"]


class Edit(NamedTuple):
    kind: Kind
    row: Row


def edits_of(row: Row, models: Sequence[Row], *, only_copies: bool) -> Iterator[Edit]:
    """The likelier edits come first. None is inside a term that both sides have.

    A part may be copied from the other side, or from one of the ``models``, which are sides of other relations.
    """
    (left, right), (sign,) = split(row, "RELATION"), signs_in(row)
    changed = {atom.latex for atom in without_common_terms(row)}

    def on_each_side(change: Callable[[Row, Row], Iterable[Edit]]) -> Iterator[Edit]:
        yield from (Edit(kind, (*left, sign, *new)) for kind, new in change(right, left) if new)
        yield from (Edit(kind, (*new, sign, *right)) for kind, new in change(left, right) if new)

    if sign.text in ("<", ">"):
        yield Edit("constant", (*left, replace(sign, text=r"\le" if sign.text == "<" else r"\ge"), *right))
    if sign.text in _OPPOSITE:
        yield Edit("direction", (*left, replace(sign, text=_OPPOSITE[sign.text]), *right))
    edits = [on_each_side(lambda side, other: _copied(side, [other, *models]))]
    edits += [] if only_copies else [on_each_side(lambda side, _: _within(side))]
    edits += [on_each_side(_with_a_missing_name)]
    edits += [] if only_copies else [on_each_side(lambda side, _: _scaled(side))]
    for edit in chain(*edits):
        first = next((own for own, new in zip(row, edit.row, strict=False) if own is not new), sign)
        if len(edit.row) > len(row) or first.latex in changed or first.kind == "SIGN":
            yield edit


def _copied(side: Row, models: Sequence[Row]) -> Iterator[Edit]:
    """Only from a model that has at least half of the side's names."""
    names = heads_in(side)
    for model in models:
        if 2 * len(names & heads_in(model)) >= len(names):
            for new in (*with_one_part_of(model, side), *with_a_lost_term(model, side)):
                yield Edit("constant" if _without_numbers(new) == _without_numbers(side) else "copy", new)


def _without_numbers(row: Row) -> str:
    return re.sub(r"\^\{\d+\}|[\d.]+", "", latex(row))


def _with_a_missing_name(side: Row, other: Row) -> Iterator[Edit]:
    yield from (Edit("symbol", new) for new in chain(with_another_name(other, side), with_a_lost_factor(other, side)))


def _within(row: Row) -> Iterator[Edit]:
    """One atom is changed, at any depth. A number in a name's index is left alone, since that is another name."""
    for place, atom in enumerate(row):
        for kind, new in _of_an_atom(atom, is_first=place == 0 or row[place - 1].kind == "OPEN"):
            yield Edit(kind, (*row[:place], *new, *row[place + 1 :]))
        ends_a_term = not row[place + 2 :] or row[place + 2].kind in ("SIGN", "CLOSE")
        if place and ends_a_term and latex(row[place : place + 2]) in ("+1", "-1"):
            yield Edit("constant", (*row[:place], *row[place + 2 :]))


def _of_an_atom(atom: Atom, *, is_first: bool) -> Iterator[Edit]:
    if atom.kind == "NUMBER" and atom.text.replace(".", "", 1).isdecimal():
        yield from (Edit("constant", _number(value, atom)) for value in _near(Fraction(atom.text)))
    elif atom.kind == "SIGN":
        yield Edit("sign", () if is_first and atom.text == "-" else (replace(atom, text="+-"[atom.text == "+"]),))
    elif atom.text in _OPPOSITE:
        yield Edit("sign", (replace(atom, text=_OPPOSITE[atom.text]),))
    elif atom.kind == "NAME" and latex(atom.sub[-2:]) in ("+1", "-1") and atom.sub[:-2]:
        yield Edit("symbol", (replace(atom, sub=atom.sub[:-2]),))
    elif atom.text in _OTHER_END and atom.kind == "FUNCTION":
        yield Edit("extreme", (replace(atom, text=_OTHER_END[atom.text]),))
    elif latex(atom.sub) in _OTHER_END:
        yield Edit("extreme", (replace(atom, sub=(replace(atom.sub[0], text=_OTHER_END[atom.sub[0].text]),)),))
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

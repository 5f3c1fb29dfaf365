"""Relations and events: comparisons, memberships, and their unions, intersections and complements."""

import operator
from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from itertools import pairwise

from auditor.logic.formulas import TRUE, Formula, conjunction
from auditor.logic.notation import indicator
from auditor.tex.formulas.atoms import Atom, Row, latex, outermost, signs_in, split
from auditor.tex.formulas.relations import DEFINING, ORDERS, SIGNED_REALS, has_relation
from auditor.tex.lines.meaning.binders import is_a_member, over_a_range
from auditor.tex.lines.meaning.dots import general_item
from auditor.tex.lines.meaning.reader import MEMBER, At, Reader, is_one_of
from auditor.tex.lines.meaning.trees import INTERSECTIONS, UNIONS
from auditor.tex.source.tokens import Unread, spelled

COMPARISONS: dict[str, Callable[[Formula, Formula], Formula]] = {
    **ORDERS,
    r"\ne": lambda left, right: ~left.equals(right),
    **dict.fromkeys(("=", r"\equiv", *DEFINING), Formula.equals),
}

_OF_A_CHOICE = tuple("aijksx")
_COMPLEMENTS = ("c", "C", r"\mathrm{c}", r"\mathrm{C}", r"\complement", r"\mathcal{C}")


def event(reader: Reader, row: Row, at: At) -> Formula:
    """That an event happens. A comma means "and"."""
    if not row:
        raise ValueError("an empty row is no event")
    if row[0].text in (r"\exists", r"\forall"):
        return _quantified(reader, row, at)
    if len(parts := _cut_at(row, {"for some", "for all"})) == 2:
        binder = replace(row[len(parts[0])], text=r"\sum", sub=parts[1])
        return _at_some(reader, binder, parts[0], at, is_every=_words_of(binder) == "for all")
    for words, join in (({"or", r"\vee", r"\cup"}, operator.or_), ({"and", ",", r"\wedge", r"\cap"}, operator.and_)):
        if len(parts := _cut_at(row, words)) > 1 and (words.isdisjoint([","]) or not _is_a_list(parts)):
            return reduce(join, (event(reader, part, at) for part in parts))
    if any(_words_of(atom) for _, atom in outermost(row)):
        return _named(reader, row, at)
    if has_relation(row):
        return chain(reader, row, at)
    if row[0].text in (r"\neg", r"\lnot"):
        return ~event(reader, row[1:], at)
    if row[0].text in (*UNIONS, *INTERSECTIONS) and row[0].sub:
        return _at_some(reader, row[0], row[1:], at, is_every=row[0].text in INTERSECTIONS)
    if row[0].kind == "OPEN" and not any(outermost(row)) and latex(row[-1].sup) in ("", *_COMPLEMENTS):
        inner = event(reader, row[1:-1], at)
        return ~inner if row[-1].sup else inner
    return _named(reader, row, at)


def chain(reader: Reader, row: Row, at: At) -> Formula:
    """Each link of a chain. A side may be a list, as in a, b > 0."""
    sides, signs = split(row, "RELATION"), signs_in(row)
    if not all(sides):
        raise Unread(signs[0].at, "one side of the relation is missing")
    links = []
    for left, sign, right in zip(sides, signs, sides[1:], strict=False):
        for member in _listed(left):
            if sign.text in (r"\in", r"\notin"):
                links.append(
                    _is_in(reader, member, right, at) if sign.text == r"\in" else ~_is_in(reader, member, right, at)
                )
            elif sign.text in (r"\subset", r"\subseteq"):
                links.append(event(reader, member, at) >> event(reader, right, at))
            elif sign.text in COMPARISONS and not sign.sup:
                links += [_compared(reader, member, sign, other, at) for other in _listed(right)]
            else:
                raise Unread(sign.at, f"the relation `{sign.latex}` has no reading")
    return conjunction(links)


def _compared(reader: Reader, left: Row, sign: Atom, right: Row, at: At) -> Formula:
    if r"\infty" in (latex(left).lstrip("+-"), latex(right).lstrip("+-")):
        raise Unread(sign.at, "a comparison with infinity has no reading")
    items = [split(side[1:-1], "COMMA") for side in (left, right) if side[0].text == "(" and not any(outermost(side))]
    if sign.text == "=" and len(items) == 2 and len(items[0]) == len(items[1]) > 1:
        return conjunction(_compared(reader, one, sign, other, at) for one, other in zip(*items, strict=True))
    first, second = reader.of_row(left, at), reader.of_row(right, at)
    if sign.text == "=" and latex(right) in at.bound and right[0].text in _OF_A_CHOICE and first.op == "call":
        _note_a_member(reader, first, second, at)
    return COMPARISONS[sign.text](first, second)


def _note_a_member(reader: Reader, chosen: Formula, any_one: Formula, at: At) -> None:
    """A sum of the indicators that an arm or a state is i goes over all that it can be."""
    for index, size in at.ranges:
        if index in any_one.free - chosen.free and size.op == "variable" and size.value[0] not in ("T", "t", "n"):
            reader.understood[is_one_of(chosen, any_one, (index, size), at.ranges)] = MEMBER


def _listed(side: Row) -> list[Row]:
    items = split(side, "COMMA")
    if len(items) > 2 and all(items) and (item := general_item(items)):
        return [item]
    if not all(items) or (len(items) > 1 and any(atom.kind == "DOTS" for item in items for atom in item)):
        raise Unread(side[0].at, "a list with dots has no reading")
    return items


def _is_in(reader: Reader, member: Row, whole: Row, at: At) -> Formula:
    ends = split(whole[1:-1], "COMMA")
    is_an_interval = whole[0].text in "([]" and whole[-1].text in ")][" and len(ends) == 2 and all(ends)
    if is_an_interval and (at.arguments or not whole[-1].sup):
        value, bounds = reader.of_row(member, at), []
        if r"\infty" not in latex(ends[0]):
            bounds.append((operator.ge if whole[0].text == "[" else operator.gt)(value, reader.of_row(ends[0], at)))
        if r"\infty" not in latex(ends[1]):
            bounds.append((operator.le if whole[-1].text == "]" else operator.lt)(value, reader.of_row(ends[1], at)))
        return conjunction(bounds)
    if len(whole) == 1 and whole[0].kind == "SET":
        script = latex([*whole[0].sub, *whole[0].sup])
        if whole[0].text == r"\mathbb{N}" and script in ("", "0", *SIGNED_REALS, "*"):
            return reader.of_row(member, at) >= (0 if script in ("", "0") else 1)
        return SIGNED_REALS[script](reader.of_row(member, at), 0) if script in SIGNED_REALS else TRUE
    return is_a_member(reader, member, whole, at)


def _words_of(atom: Atom) -> str:
    """The text of an atom that is a piece of a sentence."""
    return " ".join(spelled(atom.value).split()) if isinstance(atom.value, list) else ""


def _cut_at(row: Row, words: set[str]) -> list[Row]:
    def is_a_cut(atom: Atom) -> bool:
        return (_words_of(atom) or atom.text) in words and not atom.sub

    cuts = [-1, *(place for place, atom in outermost(row) if is_a_cut(atom)), len(row)]
    parts = [row[start + 1 : stop] for start, stop in pairwise(cuts)]
    return [part for part in parts if part]


def _is_a_list(parts: list[Row]) -> bool:
    """Whether commas only list the names of one relation, as in "s, a in X"."""
    is_a_letter = len(parts[0]) == 1 and parts[0][0].is_plain and parts[0][0].text.islower()
    return is_a_letter and has_relation(parts[-1])


def _quantified(reader: Reader, row: Row, at: At) -> Formula:
    cuts = [place for place, atom in outermost(row) if place and (atom.kind == "COLON" or _words_of(atom))]
    cuts = cuts or [place for place, atom in outermost(row) if atom.kind == "COMMA"][-1:]
    if not cuts or not row[cuts[0] + 1 :]:
        raise Unread(row[0].at, "it is not clear where a quantifier's range ends")
    script = tuple(atom for atom in row[1 : cuts[0]])
    binder = replace(row[0], text=r"\sum", sub=script[:-1] if script[-1:] and script[-1].kind == "COMMA" else script)
    return _at_some(reader, binder, row[cuts[0] + 1 :], at, is_every=row[0].text == r"\forall")


def _at_some(reader: Reader, binder: Atom, inner: Row, at: At, *, is_every: bool) -> Formula:
    """By the number of values at which it holds, or fails."""

    def counts(here: At) -> Formula:
        holds = event(reader, inner, here)
        return indicator(~holds if is_every else holds)

    some = over_a_range(reader, replace(binder, text=r"\sum"), "add", counts, at) > 0
    return ~some if is_every else some


def _named(reader: Reader, row: Row, at: At) -> Formula:
    first = row[0]
    if first.kind == "NAME" and latex(first.sup) in _COMPLEMENTS:
        return ~_named(reader, (replace(first, sup=()), *row[1:]), at)
    if first.kind == "NAME" and latex(first.mark) in _COMPLEMENTS:
        return ~_named(reader, (replace(first, mark=()), *row[1:]), at)
    if first.text.startswith(r"\bar{"):
        return ~_named(reader, (replace(first, text=first.text[5:-1]), *row[1:]), at)
    text, arguments = reader.abstracted(row, at)
    reader.doubts.append(f"the event `{latex(row)}` is known only by its name")
    return reader.unknown(f"event {text}", [*arguments, at.outcome], at) > 0

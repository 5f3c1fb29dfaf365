"""A step mostly changes a few small parts. It is far easier to compare those first, and then to derive the line."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from auditor.tex.formulas import symbols
from auditor.tex.formulas.atoms import Atom, Row, outermost, split
from auditor.tex.lines.context import Fact
from auditor.tex.lines.meaning.readings import Reading
from auditor.tex.lines.meaning.terms import terms_of, without_common_terms
from auditor.tex.lines.meaning.trees import HOLE, OVER_A_RANGE
from auditor.tex.lines.question import Question
from auditor.tex.source.tokens import Unread

MOST_PAIRS = 5

_BINDERS = (*OVER_A_RANGE, symbols.EXPECTATION)


def derived_by_parts(question: Question, read: Callable[[Row], Reading]) -> list[Fact] | None:
    """The facts from which each part compares with its partner, if the line follows from that."""
    if question.line.sign.text not in ("=", r"\le", r"\ge") or not question.line.is_displayed:
        return None
    with suppress(Unread, ValueError):
        left, right = split(without_common_terms(question.line.row), "RELATION")
        for rows in _ways(left, question.line.sign, right):
            if (used := _derived_from_parts(question, list(map(read, rows)))) is not None:
                return used
    return None


def _derived_from_parts(question: Question, parts: Sequence[Reading]) -> list[Fact] | None:
    if any(part.formula is question.goal.formula or question.fails_in_the_form(part) for part in parts):
        return None
    used = question.derivation_given([part.formula for part in parts])
    for part in parts:
        if used is None or (facts := question.derivation(part)) is None:
            return None
        used += facts
    return used


def _ways(left: Row, sign: Atom, right: Row) -> Iterator[list[Row]]:
    """Term by term, and then as a whole. Each comparison is made inside the sums and means that its sides share."""
    own, others = terms_of(left), terms_of(right)
    if sign.text != "=" and 2 <= len(own) == len(others) <= MOST_PAIRS:
        yield [(*one, sign, *other) for one, other in zip(own, others, strict=True)]
    holed = _with_a_hole(left, sign, right)
    if holed and any(atom.text in _BINDERS for row in _outside_the_hole(holed) for atom in row):
        yield [(*holed, sign, Atom("NUMBER", "0", sign.at))]


def _with_a_hole(left: Row, sign: Atom, right: Row) -> Row:
    """What two rows share, around the smallest whole part in which they differ."""
    start = next((place for place, (one, other) in enumerate(zip(left, right, strict=False)) if one != other), None)
    if start is None:
        return ()
    one, other = left[start], right[start]
    if left[start + 1 :] == right[start + 1 :] and one.text == other.text == r"\sqrt" and one.sup == other.sup:
        inner = _with_a_hole(one.parts[0], sign, other.parts[0])
        return (*left[:start], replace(one, parts=(inner, *one.parts[1:])), *left[start + 1 :]) if inner else ()
    for opening in (place for place in reversed(range(start)) if left[place].kind == "OPEN"):
        own, others = (_inside(row, opening) for row in (left, right))
        after = left[opening + 1 + len(own) :]
        if opening + len(own) >= start - 1 and own != others and after == right[opening + 1 + len(others) :]:
            return (*left[: opening + 1], *_after_the_binders(own, sign, others), *after)
    return _after_the_binders(left, sign, right)


def _after_the_binders(left: Row, sign: Atom, right: Row) -> Row:
    is_one_term = all(atom.kind != "SIGN" or place == 0 for row in (left, right) for place, atom in outermost(row))
    ends = (place + 1 for place, atom in outermost(left) if atom.text in _BINDERS and is_one_term)
    shared = max((end for end in ends if left[:end] == right[:end]), default=0)
    return *left[:shared], Atom("OTHER", HOLE, sign.at, (left[shared:], (sign,), right[shared:]))


def _inside(row: Row, opening: int) -> Row:
    level = 0
    for place in range(opening, len(row)):
        level += (row[place].kind == "OPEN") - (row[place].kind == "CLOSE")
        if level == 0:
            return row[opening + 1 : place]
    return row[opening + 1 :]


def _outside_the_hole(row: Row) -> Iterator[Sequence[Atom]]:
    yield row
    for atom in row:
        for part in atom.parts if atom.text != HOLE else ():
            yield from _outside_the_hole(part)

"""A sum or a list with dots, such as x_1 + x_2 + ... + x_n, as one term with an index."""

from collections.abc import Iterator
from dataclasses import replace

from auditor.tex.formulas.atoms import Atom, Row, latex

_BETWEEN_TERMS = ("SIGN", "RELATION", "COMMA", "COLON")
INDEX = r"\jmath"
"""No formula has this letter, since it is always spelled j."""


def summed_up(row: Row) -> Iterator[Atom]:
    """Only where the terms on both sides of the dots differ in nothing but one number in their scripts."""
    place = next((place for place in range(len(row)) if latex(row[place : place + 3]) == r"+\dots+"), None)
    if place is None:
        yield from row
        return
    start, stop = _end_of_a_term(row, place - 1, -1) + 1, _end_of_a_term(row, place + 3, 1)
    ends: set[tuple[Row, Row]] = set()
    term = _general(row[start:place], row[place + 3 : stop], ends)
    is_added = start == 0 or row[start - 1].text != "-"
    has_limits = len(ends) == 1 and all(latex(first).isdecimal() and last for first, last in ends)
    if term is None or not (has_limits and is_added):
        yield from row
        return
    ((first, last),), at = ends, row[place].at
    script = (Atom("NAME", INDEX, at), Atom("RELATION", "=", at), *first)
    yield from (*row[:start], Atom("FUNCTION", r"\sum", at, sub=script, sup=last), *term)
    yield from summed_up(row[stop:])


def general_item(items: list[Row]) -> Row | None:
    """Any item of a list such as x_1, ..., x_n."""
    ends: set[tuple[Row, Row]] = set()
    item = _general(items[0], items[-1], ends) if latex(items[-2]) == r"\dots" else None
    return item if len(ends) == 1 else None


def _end_of_a_term(row: Row, place: int, direction: int) -> int:
    """The place of the first atom, in this direction, that no longer belongs to a term."""
    level = 0
    while 0 <= place < len(row):
        level += ((row[place].kind == "OPEN") - (row[place].kind == "CLOSE")) * direction
        if level < 0 or (level == 0 and row[place].kind in _BETWEEN_TERMS):
            break
        place += direction
    return place


def _general(first: Row, last: Row, ends: set[tuple[Row, Row]]) -> Row | None:
    """The term with the index wherever two differ. ``ends`` gets what stands there in each."""
    if len(first) != len(last) or not first:
        return None
    atoms = []
    for one, other in zip(first, last, strict=True):
        parts = [_general(*pair, ends) for pair in zip(one.parts, other.parts, strict=False)]
        if (one.text, one.mark, len(one.parts)) != (other.text, other.mark, len(other.parts)) or None in parts:
            return None
        sub, sup = (_script(*pair, ends) for pair in ((one.sub, other.sub), (one.sup, other.sup)))
        atoms.append(replace(one, parts=tuple(filter(None, parts)), sub=sub, sup=sup))
    return tuple(atoms)


def _script(first: Row, last: Row, ends: set[tuple[Row, Row]]) -> Row:
    if first == last:
        return first
    ends.add((first, last))
    return tuple(Atom("NAME", INDEX, atom.at) for atom in first[:1])

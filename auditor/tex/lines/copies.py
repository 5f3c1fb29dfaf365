"""The edits that copy one small part from another formula: a step carries most of its first side over unchanged."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate

from auditor.tex.formulas.atoms import Atom, Row, names_in, rows_in
from auditor.tex.lines.meaning.terms import terms_of
from auditor.tex.source.tokens import Unread

MOST_NAMES = 2
MOST_CHANGED = 3
"""A part that is replaced may have so many symbols, and so may its replacement. A missing one may be longer."""


def with_one_part_of(model: Row, row: Row) -> Iterator[Row]:
    """A row with one of the places at which it differs from a model taken from that, at any depth."""
    matcher = SequenceMatcher(None, [_shape(atom) for atom in row], [_shape(atom) for atom in model], autojunk=False)
    for change, start, stop, first, last in matcher.get_opcodes():
        old, new = row[start:stop], model[first:last]
        if change == "equal" or len(old) == len(new):
            for place, (own, other) in enumerate(zip(old, new, strict=True), start):
                yield from ((*row[:place], edited, *row[place + 1 :]) for edited in _with_a_part_of(other, own))
        if change == "insert" or (change == "replace" and max(_size(old), _size(new)) <= MOST_CHANGED):
            is_alike = not old or bool(names_in(old)) == bool(names_in(new))
            if is_alike and _level(old) == _level(new) and _letters(old) != _letters(new):
                yield (*row[:start], *new, *row[stop:])


def with_a_lost_term(model: Row, side: Row) -> Iterator[Row]:
    """A side with one more of a model's terms."""
    with suppress(Unread, ValueError):
        own, others = terms_of(side), terms_of(model)
        yield from ((*side, *term) for term in others if others[1:] and term not in own)


def with_another_name(other: Row, side: Row) -> Iterator[Row]:
    """A name that a side has more often than the other is replaced by one that it has less often, or as often."""
    own, others = _names_in(side), _names_in(other)
    surplus = [name for name, _ in (own - others).most_common(MOST_NAMES)]
    missing = [name for name, _ in (others - own).most_common(MOST_NAMES)] or list(own)[: 2 * MOST_NAMES]

    def changes(row: Row) -> Iterator[Row]:
        for place, atom in enumerate(row):
            if atom in surplus or (not surplus and (atom.is_plain or atom.latex == "1")):
                names = (name for name in missing if name.letter.lower() != atom.letter.lower())
                yield from ((*row[:place], name, *row[place + 1 :]) for name in names)

    return _at_any_depth(side, changes)


def with_a_lost_factor(other: Row, side: Row) -> Iterator[Row]:
    """One term of a side gets a name that the other side has more often, or else has most often."""
    others = _names_in(other)
    missing = [name for name, _ in (others - _names_in(side) or others).most_common(MOST_NAMES)]

    def changes(row: Row) -> Iterator[Row]:
        starts = [0, *(place + 1 for place, atom in enumerate(row[:-1]) if atom.kind == "SIGN" or atom.text == r"\sum")]
        for start in (start for start in starts if row and row[start].kind != "SIGN"):
            yield from ((*row[:start], name, Atom("TIMES", r"\cdot", name.at), *row[start:]) for name in missing)

    return _at_any_depth(side, changes) if len(side) > 1 or side[0].kind != "NAME" else iter(())


def _at_any_depth(row: Row, changes: Callable[[Row], Iterator[Row]]) -> Iterator[Row]:
    """A row that is changed itself, or inside one of its fractions and roots."""
    yield from changes(row)
    for place, atom in enumerate(row):
        for number, part in enumerate(atom.parts):
            for new in _at_any_depth(part, changes):
                edited = replace(atom, parts=(*atom.parts[:number], new, *atom.parts[number + 1 :]))
                yield (*row[:place], edited, *row[place + 1 :])


def _names_in(row: Row) -> Counter[Atom]:
    """With their scripts, and without the names inside those."""
    inner = (_names_in(part) for atom in row for part in atom.parts)
    return sum(inner, Counter(atom for atom in row if atom.kind == "NAME"))


def _shape(atom: Atom) -> tuple[str, str]:
    return atom.kind, atom.text


def _with_a_part_of(model: Atom, atom: Atom) -> Iterator[Atom]:
    if model == atom:
        return
    if _shape(model) != _shape(atom):
        if model.kind == atom.kind and not (model.parts or atom.parts) and model.letter.lower() != atom.letter.lower():
            yield replace(atom, text=model.text)
        return
    for script in ("sub", "sup"):
        rows = with_one_part_of(getattr(model, script), getattr(atom, script))
        shorter = _shortened(getattr(model, script), getattr(atom, script))
        yield from (replace(atom, **{script: new}) for new in (*rows, *shorter))  # type: ignore[arg-type]
    for number, (other, part) in enumerate(zip(model.parts, atom.parts, strict=False)):
        before, after = atom.parts[:number], atom.parts[number + 1 :]
        yield from (replace(atom, parts=(*before, new, *after)) for new in with_one_part_of(other, part))


def _shortened(model: Row, script: Row) -> list[Row]:
    """A script may also have too much, as t + 1 has beside t."""
    return [model] if 0 < len(script) - len(model) < MOST_CHANGED and set(model) <= set(script) else []


def _letters(row: Row) -> list[str]:
    """A name with another accent or case is mostly a related quantity, and no slip."""
    return [atom.letter.lower() for atom in row]


def _size(row: Row) -> int:
    return sum(map(len, rows_in(row))) - sum(len(atom.sub) for atom in row)


def _level(row: Row) -> tuple[int, int]:
    """How far its brackets go below the level at its start, and where they end."""
    levels = list(accumulate(((atom.kind == "OPEN") - (atom.kind == "CLOSE") for atom in row), initial=0))
    return min(levels), levels[-1]

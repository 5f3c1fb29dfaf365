"""The edits that copy one small part from another formula: a step carries most of its first side over unchanged."""

from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate

from auditor.tex.formulas.atoms import Atom, Row, rows_in

MOST_CHANGED = 3
"""A part that is replaced may have so many symbols, and so may what replaces it. A part that is missing may be longer."""


def with_one_part_of(model: Row, row: Row) -> Iterator[Row]:
    """A row with one of the places at which it differs from a model taken from that, at any depth."""
    matcher = SequenceMatcher(None, [_shape(atom) for atom in row], [_shape(atom) for atom in model], autojunk=False)
    for change, start, stop, first, last in matcher.get_opcodes():
        old, new = row[start:stop], model[first:last]
        if change == "equal" or len(old) == len(new):
            for place, (own, other) in enumerate(zip(old, new, strict=True), start):
                yield from ((*row[:place], edited, *row[place + 1 :]) for edited in _with_a_part_of(other, own))
        if change == "insert" or (change == "replace" and max(_size(old), _size(new)) <= MOST_CHANGED):
            if _level(old) == _level(new):
                yield (*row[:start], *new, *row[stop:])


def _shape(atom: Atom) -> tuple[str, str]:
    return atom.kind, atom.text


def _with_a_part_of(model: Atom, atom: Atom) -> Iterator[Atom]:
    if model == atom:
        return
    if _shape(model) != _shape(atom):
        if model.kind == atom.kind and not (model.parts or atom.parts) and model.letter != atom.letter:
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


def _size(row: Row) -> int:
    return sum(map(len, rows_in(row))) - sum(len(atom.sub) for atom in row)


def _level(row: Row) -> tuple[int, int]:
    """How far its brackets go below the level at its start, and where they end."""
    levels = list(accumulate(((atom.kind == "OPEN") - (atom.kind == "CLOSE") for atom in row), initial=0))
    return min(levels), levels[-1]

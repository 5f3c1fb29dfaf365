"""What the script of a sum or an extreme spells: its names and their limits. Lines and claims read it alike."""

import re
from collections.abc import Sequence
from itertools import pairwise

from auditor.tex.formulas.atoms import Atom, Row, latex, names_in, outermost, rows_in, split

REDUCERS = {r"\sum": "add", r"\prod": "mul", r"\max": "max", r"\sup": "max", r"\min": "min", r"\inf": "min"}

_SHIFTED = re.compile(r"(?P<base>.*?)(?P<shift>(?:^|[-+])\d{1,9})?")
_OPERATORS = ("SIGN", "TIMES", "RELATION", "COLON")


def is_binder(atom: Atom) -> bool:
    return atom.kind == "FUNCTION" and atom.text in REDUCERS and (bool(atom.sub) or atom.text in (r"\sum", r"\prod"))


def indices_of(binder: Atom) -> list[str]:
    return subjects_of(split(binder.sub, "COLON")[0])


def free_names(row: Row) -> set[str]:
    return names_in(row) - {
        name for each in rows_in(row) for atom in each if is_binder(atom) for name in indices_of(atom)
    }


def subjects_of(row: Row) -> list[str]:
    """The names that a range is about: the inner ones of a chain, or else the first, or all of a list."""
    sides = split(row, "RELATION")
    has_dots = any(each.kind == "DOTS" for each in row)
    about = (
        sides[1:-1]
        if len(sides) > 2
        else sides[1:]
        if sides[0] and sides[0][0].kind == "NUMBER" and not has_dots
        else sides[:1]
    )
    return [
        each[0].latex for side in about for each in split(side, "COMMA") if len(each) == 1 and each[0].kind == "NAME"
    ]


def ends_of_set(whole: Row) -> tuple[Row, Row] | None:
    """The first and the last member of [n] or of {m, ..., n}."""
    if len(whole) < 3 or any(outermost(whole)) or whole[-1].sub or whole[-1].sup:
        return None
    inner = whole[1:-1]
    if ends := ends_of_list(inner):
        return ends
    is_a_count = (whole[0].text, whole[-1].text) == ("[", "]") and not split(inner, "COMMA", "COLON", "DOTS")[1:]
    return ((Atom("NUMBER", "1", whole[0].at),), inner) if is_a_count else None


def ends_of_list(listed: Row) -> tuple[Row, Row] | None:
    """The ends of 1, ..., n or of 1, 2, ..., n. A list with another step, as 1, 3, ..., n has, is no range."""
    halves = split(listed, "DOTS")
    if len(halves) != 2 or not all(halves) or halves[0][-1].kind in _OPERATORS or halves[1][0].kind in _OPERATORS:
        return None
    firsts, lasts = ([item for item in split(half, "COMMA") if item] for half in halves)
    has_commas = bool(split(listed, "COMMA")[1:])
    if not (firsts and lasts and (has_commas or latex(firsts[0]).isdecimal())):
        return None
    return (firsts[0], lasts[-1]) if _are_consecutive(firsts) and _are_consecutive(lasts) else None


def _are_consecutive(items: Sequence[Row]) -> bool:
    return all(later == (base, shift + 1) for (base, shift), later in pairwise(map(_base_and_shift, items)))


def _base_and_shift(item: Row) -> tuple[str, int]:
    """An item as some text plus a whole number."""
    found = _SHIFTED.fullmatch(latex(item))
    return (found["base"], int(found["shift"] or 0)) if found else (latex(item), 0)

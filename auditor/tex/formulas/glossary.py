"""A paper's notation: what its own names and phrases stand for."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from auditor.errors import DeclarationError
from auditor.terms.expressions import Compound, expression
from auditor.tex.formulas.atoms import Atom, Row, enclosed, latex, outermost
from auditor.tex.formulas.syntax import LAYOUT


class Glossary:
    """``names`` has the entries for one name. Any other is a phrase, which is replaced where it stands as written."""

    def __init__(self, entries: Mapping[str, Any], read: Callable[[str], Row]) -> None:
        self.names: dict[str, Any] = {}
        phrases: dict[Row, Row] = {}
        for text, meaning in entries.items():
            if not isinstance(text, str) or not (key := _tight(read(text))):
                raise DeclarationError(f'{text!r} is no key of the notation; write LaTeX, as in r"V^\\star_h(s)"')
            if key in phrases or latex(key) in self.names:
                raise DeclarationError(f"the notation has two entries for {latex(key)}")
            if isinstance(meaning, str):
                phrases[key] = _as_one(_tight(read(meaning)))
                continue
            meaning = meaning if callable(meaning) or isinstance(meaning, Compound) else expression(meaning)
            if len(key) == 1 and key[0].kind == "NAME" and not key[0].sup:
                self.names[latex(key)] = meaning
            else:
                phrases[key] = (Atom("VALUE", "", key[0].at, (key,), value=meaning),)
        self._phrases = sorted(phrases.items(), key=lambda each: -len(each[0]))

    def applied(self, row: Row) -> Row:
        return tuple(self._replaced(row)) if self._phrases else row

    def _replaced(self, row: Row) -> Iterator[Atom]:
        place = 0
        while place < len(row):
            found = ((len(key), new) for key, meaning in self._phrases if (new := _match(row, place, key, meaning)))
            length, atoms = next(found, (0, row[place : place + 1]))
            for atom in atoms:
                inner = atom.parts if length else tuple(map(self.applied, atom.parts))
                yield replace(
                    atom, at=row[place].at, parts=inner, sup=self.applied(atom.sup) if atom is atoms[-1] else atom.sup
                )
            place += length or 1


def _match(row: Row, place: int, key: Row, meaning: Row) -> Row:
    """A phrase may be raised to a power, which then applies to all that it stands for."""
    found = row[place : place + len(key)]
    if found == key:
        return meaning
    if found[:-1] == key[:-1] and found[-1].unraised == key[-1] and not meaning[-1].sup:
        is_one_thing = not any(atom.kind in ("TIMES", "SIGN", "FUNCTION") for _, atom in outermost(key[:-1]))
        return (*meaning[:-1], replace(meaning[-1], sup=found[-1].sup)) if is_one_thing else ()
    return ()


def _tight(row: Sequence[Atom]) -> Row:
    return tuple(each for each in row if each.kind not in LAYOUT)


def _as_one(row: Row) -> Row:
    if not row:
        raise DeclarationError("an entry of the notation is empty")
    is_term = len(row) > 1 or (row[0].sup and row[0].kind != "FUNCTION")
    is_clause = any(atom.kind in ("RELATION", "WORDS") for _, atom in outermost(row))
    return tuple(enclosed(row, row[0].at)) if is_term and not is_clause else row

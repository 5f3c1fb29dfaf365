"""An equation whose left side is a name, perhaps with parameters, and which defines that name."""

from collections.abc import Mapping
from typing import NamedTuple

from auditor.terms.expressions import Expression
from auditor.tex.formulas.atoms import Atom, Row, latex, names_in, rows_in, signs_in, split
from auditor.tex.source.tokens import Token


class Definition(NamedTuple):
    """``indices`` and ``arguments`` are the names in its scripts and in its brackets, and ``domain`` their ranges."""

    name: Atom
    indices: tuple[str, ...]
    arguments: tuple[str, ...]
    body: Row
    domain: tuple[Row, ...] = ()

    @property
    def parameters(self) -> tuple[str, ...]:
        return *self.indices, *self.arguments

    @property
    def key(self) -> str:
        return _keys(self.name)[1 if names_in(self.name.sup) else 0] if self.indices else self.name.latex

    def fits(self, atom: Atom) -> bool:
        return atom.kind == "NAME" and self.key in (_keys(atom) if self.indices else [atom.unraised.latex])


class Use(NamedTuple):
    """What a definition ``needs`` of its values at one place, inside sums whose ``indices`` are ``within`` ranges."""

    name: str
    at: Token
    needs: list[Expression]
    indices: list[Expression]
    within: list[Expression]


def _keys(atom: Atom) -> list[str]:
    r"""\alpha_t, \alpha_t^0 and \alpha_t^i may each have a definition. The most special comes first."""
    raised = [f"{atom.head}_^{latex(atom.sup)}", f"{atom.head}_^"] if atom.sup else []
    return [*raised, f"{atom.head}_"] if atom.sub else []


def definition_of(atom: Atom, definitions: Mapping[str, Definition]) -> Definition | None:
    return next((definitions[key] for key in (atom.unraised.latex, *_keys(atom)) if key in definitions), None)


def definition_in(row: Row) -> Definition | None:
    """A recurrence is none."""
    sides, signs = split(row, "RELATION"), [sign.text for sign in signs_in(row)]
    if signs not in (["="], [":="], ["=:"]) or not all(sides):
        return None
    (name, *bracket), body = sides[:: -1 if signs == ["=:"] else 1]
    arguments = split(bracket[1:-1], "COMMA") if bracket else []
    is_call = not bracket or (bracket[0].text + bracket[-1].latex == "()" and all(map(_is_a_name, arguments)))
    if name.kind != "NAME" or not is_call or len(split(body, "COMMA")) > 1:
        return None
    scripts = [*split(name.sub, "COMMA"), *([name.sup] if names_in(name.sup) else [])]
    is_general = all(_is_a_name(each) and each[0].latex in names_in(body) for each in scripts)
    indices = tuple(each[0].latex for each in scripts) if is_general else ()
    found = Definition(name, indices, tuple(each[0].latex for each in arguments), body)
    if name.sup and not is_general:
        return None
    for atom in (each for inner in rows_in(body) for each in inner if each.head == name.head):
        is_another_form = name.sup and not atom.sup
        if not is_another_form and (found.fits(atom) or (names_in(name.sub) and atom.sub)):
            return None
    return found


def _is_a_name(row: Row) -> bool:
    return len(row) == 1 and row[0].is_plain

"""One spelling for what authors write in several ways: a transpose, a gradient, an argmax or a probability."""

import re
from collections.abc import Iterator
from dataclasses import replace

from auditor.tex.formulas import symbols
from auditor.tex.formulas.atoms import Atom, Row, atoms_of, latex, split
from auditor.tex.source.tokens import Token, tokens_of

TRANSPOSE, GRADIENT = r"\top", r"\nabla"

_UPRIGHT_T = re.compile(r"\\intercal|\\scriptscriptstyle\\top|\\mathrm\{(\\\w+ ?)?T\}")
_RAISED_TO_T = re.compile(r"\\(gamma|lambda|beta|alpha|rho|delta|eta|pi)$|[eNn]$")
"""The letters on which a plain T is a power or a time."""
_ARGUMENT_OF = re.compile(r"\\mathrm\{(?:\\\w+\{?)?arg ?(max|min)\}+$|\\arg(max|min)$")
_INDICATORS = ("1", "I", r"\mathbf{I}", r"\mathrm{I}", r"\mathcal{I}", r"\chi")
_PROBABILITIES = ("P", r"\mathbf{P}", r"\mathrm{P}", r"\mathcal{P}")
_OTHER_MEASURES = (r"\Pi", r"\mathbb{Q}")
_ABBREVIATIONS = ("UCB", "LCB", "OPT", "ALG", "TV", "KL", "kl")


def row_from(source: str, like: Token) -> Row:
    """The row of some LaTeX that has no macros."""
    return respelled(atoms_of(tokens_of(source, like)))


def respelled(row: Row) -> Row:
    row = tuple(map(_with_its_insides_respelled, row))
    for rule in (
        _abbreviations,
        _arguments_of_extremes,
        _stacked_limits,
        _gradients,
        _transposes,
        _of_chance,
        _negations,
        _stars,
    ):
        row = tuple(rule(row))
    return row


def _with_its_insides_respelled(atom: Atom) -> Atom:
    if not (atom.parts or atom.sub or atom.sup):
        return atom
    return replace(atom, parts=tuple(map(respelled, atom.parts)), sub=respelled(atom.sub), sup=respelled(atom.sup))


def _abbreviations(row: Row) -> Iterator[Atom]:
    """The short ones could be products, unless a bracket or a script follows."""
    place = 0
    while place < len(row):
        word = next((word for word in _ABBREVIATIONS if _spells(row[place : place + len(word) + 1], word)), None)
        length = len(word) if word else 1
        yield replace(row[place + length - 1], text=rf"\mathrm{{{word}}}") if word else row[place]
        place += length


def _spells(atoms: Row, word: str) -> bool:
    letters, following = atoms[: len(word)], atoms[len(word) :]
    if [atom.text for atom in letters] != list(word) or not all(atom.is_plain for atom in letters[:-1]):
        return False
    return len(word) > 2 or latex(following) == "("


def _arguments_of_extremes(row: Row) -> Iterator[Atom]:
    for before, atom, after in zip([None, *row], row, [*row[1:], None], strict=False):
        if named := _ARGUMENT_OF.match(atom.text):
            yield replace(atom, kind="FUNCTION", text=rf"\arg{named[1] or named[2]}")
        elif before and before.latex == r"\arg" and atom.text in (r"\max", r"\min"):
            yield replace(atom, text=rf"\arg{atom.text[1:]}")
        elif not (atom.latex == r"\arg" and after and after.text in (r"\max", r"\min")):
            yield atom


def _stacked_limits(row: Row) -> Iterator[Atom]:
    """Limits that are set over or under an operator by hand are its scripts."""
    for atom in row:
        note, base = atom.parts if atom.text in (r"\overset", r"\underset") else ((), ())
        if len(base) == 1 and base[0].kind == "FUNCTION":
            yield replace(base[0], sup=note) if atom.text == r"\overset" else replace(base[0], sub=note)
        else:
            yield atom


def _gradients(row: Row) -> Iterator[Atom]:
    """The gradient of a name is a name. So is a nabla with an index and no function after it."""
    rest = list(row)
    while rest:
        atom = rest.pop(0)
        if atom.text != GRADIENT or atom.kind == "NAME":
            yield atom
        elif rest and rest[0].kind == "NAME" and (not atom.sub or latex(rest[1:2]) == "("):
            name = rest.pop(0)
            yield replace(name, text=f"{atom.latex} {name.text}")
        else:
            is_an_operator = rest and rest[0].kind in ("OPEN", "FUNCTION", "BUILT")
            yield atom if is_an_operator else replace(atom, kind="NAME")


def _transposes(row: Row) -> Iterator[Atom]:
    for place, atom in enumerate(row):
        if atom.sup and (_UPRIGHT_T.fullmatch(latex(atom.sup)) or _has_a_plain_transpose(row, place)):
            yield replace(atom, sup=(Atom("OTHER", TRANSPOSE, atom.at),))
        else:
            yield atom


def _has_a_plain_transpose(row: Row, place: int) -> bool:
    """A plain T is one if a factor follows, or if it ends a product such as x x^T."""
    atom = row[place]
    if latex(atom.sup) != "T" or atom.kind not in ("NAME", "CLOSE") or _RAISED_TO_T.match(atom.letter):
        return False
    if atom.kind == "CLOSE" and _opens_with_a_number(row[: place + 1]):
        return False
    is_repeated = place > 0 and row[place - 1] == atom.unraised
    return is_repeated or any(following.kind in ("NAME", "OPEN") for following in row[place + 1 : place + 2])


def _of_chance(row: Row) -> Iterator[Atom]:
    """A plain letter is a probability or an indicator before a bracketed relation, and a mean before a square one."""
    for place, atom in enumerate(row):
        following = first_bracket(row[place + 1 :]) if atom.kind in ("NAME", "NUMBER") else ()
        is_an_event = any(inner.kind == "RELATION" for inner in split(following[1:-1], "BAR", "COLON")[0])
        is_an_event = is_an_event or latex(following[1:2]) in (r"\exists", r"\forall")
        if is_an_event and atom.text in _INDICATORS:
            yield Atom("FUNCTION", symbols.INDICATOR, atom.at)
        elif is_an_event and atom.text in _PROBABILITIES:
            yield replace(atom, kind="FUNCTION", text=symbols.PROBABILITY)
        elif is_an_event and atom.text in _OTHER_MEASURES and not atom.sup:
            yield Atom("FUNCTION", symbols.PROBABILITY, atom.at, sub=(atom,))
        elif (atom.text == "E" and (latex(following[:1]) == "[" or r"\sim" in latex(atom.sub))) or atom.text == r"\E":
            yield replace(atom, kind="FUNCTION", text=symbols.EXPECTATION)
        else:
            yield atom


def first_bracket(row: Row) -> Row:
    """The bracket with which a row begins, if it does."""
    level = 0
    for place, atom in enumerate(row):
        level += (atom.kind == "OPEN") - (atom.kind == "CLOSE")
        if level <= 0:
            return row[: place + 1] if place else ()
    return ()


def _negations(row: Row) -> Iterator[Atom]:
    for before, atom, after in zip([None, *row], row, [*row[1:], None], strict=False):
        if before and (before.text, atom.text) == (r"\not", r"\in"):
            yield replace(atom, text=r"\notin")
        elif not (after and (atom.text, after.text) == (r"\not", r"\in")):
            yield atom


def _stars(row: Row) -> Iterator[Atom]:
    """A star after a number is a product sign, also in an exponent."""
    for before, atom in zip([None, *row], row, strict=False):
        is_a_product = atom.text == "*" and before is not None and before.kind in ("NUMBER", "BUILT")
        yield replace(atom, kind="TIMES", text=r"\cdot") if is_a_product else atom


def _opens_with_a_number(row: Row) -> bool:
    """Whether the bracket that ends a row does, as (1 - p) does."""
    level = 0
    for place in reversed(range(len(row))):
        level += (row[place].kind == "CLOSE") - (row[place].kind == "OPEN")
        if level == 0:
            return row[place + 1].kind in ("NUMBER", "BUILT")
    return False

"""A row as a tree, also if it has commands that mean nothing here."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from auditor.tex.formulas.atoms import Atom, Row
from auditor.tex.formulas.syntax import LAYOUT, Node, parse
from auditor.tex.source.tokens import Unread

PLACEHOLDER = r"\cdot"
HOLE = "<hole>"
"""It stands for a comparison of two parts, inside all that the sides of a line share."""
UNIONS, INTERSECTIONS = (r"\bigcup", r"\cup"), (r"\bigcap", r"\cap")
OVER_A_RANGE = (r"\sum", r"\prod", r"\max", r"\min", r"\sup", r"\inf", r"\int", r"\bigcup", r"\bigcap")
UNKNOWN_OPERATORS = (r"\nabla", r"\partial", r"\lim", r"\limsup", r"\liminf", r"\arg", r"\argmax", r"\argmin")
OF_ONE_NUMBER = tuple(r"\log \exp \sin \cos \tan \arcsin \arccos \arctan \sinh \cosh \tanh".split())

_FUNCTIONS = {*OVER_A_RANGE, *UNKNOWN_OPERATORS, *OF_ONE_NUMBER, r"\neg", r"\lnot", r"\exists", r"\forall"}
_BINARY = set(r"\cup \cap \setminus \backslash \circ \otimes \odot \oplus \pm \mp \bullet \div \bmod \triangle".split())
_BEFORE_AN_OPERAND = ("OPEN", "COMMA", "COLON", "RELATION", "SIGN", "TIMES")


@lru_cache(1 << 15)
def tree_of(row: Row) -> Node:
    """The list of what stands between its commas. Raises `Unread`."""
    if not row:
        raise ValueError("an empty row has no tree")
    return parse(list(_classified([atom for atom in row if atom.kind not in LAYOUT])), row[0].at)


def one_tree(row: Row) -> Node:
    first, *others = tree_of(row).operands
    if others:
        raise Unread(row[0].at, "a list stands where one number is needed")
    return first


def inside(bracket: Node) -> Row:
    return bracket.row[1:-1]


def _classified(row: Sequence[Atom]) -> Iterator[Atom]:
    """Each unknown command as an operator or as a name, and a lone dot as the place of an argument."""
    for before, atom, after in zip([None, *row], row, [*row[1:], None], strict=False):
        lacks_an_operand = before is None or before.kind in _BEFORE_AN_OPERAND
        if atom.text in _FUNCTIONS:
            yield replace(atom, kind="FUNCTION")
        elif atom.text in _BINARY and not lacks_an_operand:
            yield replace(atom, kind="TIMES")
        elif atom.text == PLACEHOLDER and (lacks_an_operand or after is None or after.kind in ("CLOSE", "BAR")):
            yield replace(atom, kind="NAME")
        elif atom.kind == "MARK":
            yield replace(atom, kind="NAME") if lacks_an_operand else replace(atom, kind="TIMES", text=r"\cdot")
        elif atom.kind in ("OTHER", "WORDS"):
            yield replace(atom, kind="VALUE")
        elif atom.kind != "STOP":
            yield atom

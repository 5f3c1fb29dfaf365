"""From a row of atoms to a tree, by the grammar beside this module."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, TypeAlias

import lark
from lark.lexer import Lexer

from auditor.tex.formulas.atoms import MAX_NESTING, Atom, Row, latex
from auditor.tex.source.conditionals import UNSURE
from auditor.tex.source.tokens import Token, Unread

MAX_ATOMS = 2000

OPERANDS = ("NUMBER", "NAME", "FUNCTION", "SET", "BUILT", "VALUE", "DOTS")
LAYOUT = ("ROW", "TAB", "GAP")
GROUPING = ("()", "[]", r"\{\}", "")


@dataclass(frozen=True, eq=False)
class Node:
    """``kind`` is a rule of the grammar, and ``children`` has its signs too."""

    kind: str
    children: tuple["Node | Atom", ...]

    @cached_property
    def row(self) -> Row:
        return row_of(*self.children)

    @property
    def at(self) -> Token:
        return self.row[0].at

    @property
    def operands(self) -> list["Node"]:
        return [each for each in self.children if isinstance(each, Node)]

    @property
    def signs(self) -> list[Atom]:
        return [each for each in self.children if isinstance(each, Atom)]

    @property
    def atom(self) -> Atom | None:
        """The one that it consists of."""
        return self.row[0] if len(self.row) == 1 else None

    @property
    def bracket(self) -> "Node | None":
        """The one that it consists of."""
        if self.kind == "bracket":
            return self
        return self.operands[0].bracket if len(self.children) == len(self.operands) == 1 else None

    @property
    def pair(self) -> str:
        """A bracket's two ends."""
        return self.signs[0].text + self.signs[1].text

    @property
    def members(self) -> list["Node"]:
        """What a bracket lists."""
        return self.operands[0].operands


Factors: TypeAlias = list[Node | Atom]


def row_of(*pieces: Node | Atom) -> Row:
    return tuple(atom for each in pieces for atom in (each.row if isinstance(each, Node) else [each]))


def parse(row: Sequence[Atom], at: Token) -> Node:
    """The list of what stands between its commas."""
    row = [each for each in row if each.kind not in LAYOUT]
    if not row:
        raise Unread(at, "a part of the formula is empty")
    if (
        len(row) > MAX_ATOMS
        or sum((a.kind == "OPEN") - (a.kind == "CLOSE") for a in row[: 4 * MAX_NESTING]) > MAX_NESTING
    ):
        raise Unread(at, f"the formula is past the limit of {MAX_ATOMS:,} symbols, nested {MAX_NESTING} deep")
    for atom in (each for each in row if each.kind == "OTHER"):
        raise unknown(atom)
    try:
        return _parser().parse(_paired(row))  # type: ignore[return-value]
    except lark.UnexpectedToken as error:
        if error.token.type == "$END":
            raise Unread(row[-1].at, f"`{short(row)}` breaks off, or a bracket in it is not closed") from None
        atom = error.token.value
        raise Unread(atom.at, f"`{atom.latex}` is out of place in `{short(row)}`") from None


def only(row: Sequence[Atom], at: Token) -> Node:
    first, *others = parse(row, at).operands
    if others:
        raise Unread(at, f"`{short(row)}` is a list, where one number is needed")
    return first


def short(row: Sequence[Atom]) -> str:
    return whole if len(whole := latex(row)) <= 70 else whole[:66] + " ..."


def two_readings(written: Sequence[Node | Atom], *readings: str) -> Unread:
    row = row_of(*written)
    entries = " or ".join(f'r"{latex(row)}": r"{each}"' for each in readings)
    return Unread(row[0].at, f"`{short(row)}` has two readings; write brackets, or add {entries} to the notation")


def needs_entry(written: Sequence[Node | Atom], why: str) -> Unread:
    row = row_of(*written)
    return Unread(row[0].at, f'`{short(row)}` {why}; say what it is with r"{latex(row)}": ... in the notation')


def unknown(atom: Atom) -> Unread:
    if atom.text == UNSURE:
        return Unread(atom.at, "the formula depends on a switch that only TeX can read")
    return Unread(atom.at, f"`{short([atom])}`" + (f": {atom.value}" if atom.value else " has no reading"))


class _Atoms(Lexer):
    def __init__(self, _: Any) -> None:
        pass

    def lex(self, row: Sequence[Atom]) -> Iterator[lark.Token]:  # type: ignore[override]
        return (lark.Token("OPERAND" if atom.kind in OPERANDS else atom.kind, atom) for atom in row)


class _Nodes(lark.Transformer[lark.Token, Node]):
    def __default__(self, data: str, children: list[Any], meta: Any) -> Any:
        if data.startswith("_"):
            return lark.Tree(data, children)
        return Node(str(data), tuple(each.value if isinstance(each, lark.Token) else each for each in children))


@cache
def _parser() -> lark.Lark:
    return lark.Lark.open("formula.lark", __file__, start="items", parser="lalr", lexer=_Atoms, transformer=_Nodes())


def _paired(row: list[Atom]) -> list[Atom]:
    """With each plain bar as an opening or a closing one. Where both would do, it closes, as in |a| b |c|."""
    bars = [place for place, atom in enumerate(row) if atom.kind == "BAR" and atom.text == "|"]
    if bars and len(bars) % 4 == 0 and all(b == a + 1 for a, b in zip(bars[::2], bars[1::2], strict=True)):
        row = [replace(a, text=r"\|") if p in bars else a for p, a in enumerate(row) if p not in bars[::2]]
    waiting: list[tuple[list[Atom], tuple[str, ...]]] = [([], ())]
    for _ in range(20 * len(row)):
        if not waiting:
            break
        done, unclosed = waiting.pop()
        if len(done) < len(row):
            waiting += [([*done, atom], after) for atom, after in _roles(row, done, unclosed)][::-1]
        elif not any(unclosed):
            return done
    return [replace(each, kind="COLON") if each.kind == "BAR" else each for each in row]


def _roles(row: list[Atom], done: list[Atom], unclosed: tuple[str, ...]) -> Iterator[tuple[Atom, tuple[str, ...]]]:
    """What the next atom can be, and which bars are then open. An ordinary bracket counts as an empty one."""
    atom, following = row[len(done)], row[len(done) + 1 : len(done) + 2]
    if atom.kind == "BAR":
        after_operand = bool(done) and done[-1].kind in (*OPERANDS, "CLOSE", "BANG") and done[-1].kind != "FUNCTION"
        if after_operand and unclosed[-1:] == (atom.text,):
            yield replace(atom, kind="CLOSE"), unclosed[:-1]
        starts = (*OPERANDS, "OPEN", "BAR", *["SIGN"] * (not after_operand))
        if following and following[0].kind in starts and not (atom.sub or atom.sup):
            yield replace(atom, kind="OPEN"), (*unclosed, atom.text)
        if after_operand and unclosed[-1:] == ("",):  # it may part an event from its condition
            yield replace(atom, kind="COLON"), unclosed
    elif atom.kind == "OPEN":
        yield atom, (*unclosed, "")
    elif atom.kind != "CLOSE" or not any(unclosed[-1:]):
        yield atom, unclosed[: len(unclosed) - (atom.kind == "CLOSE")]

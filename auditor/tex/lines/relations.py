"""One relation of a paper, with the part that it plays and the place where it stands."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

from auditor.tex.formulas.atoms import Atom, Row, latex, outermost, rows_in, split
from auditor.tex.source.passages import Passage
from auditor.tex.source.tokens import Token

Role: TypeAlias = Literal["assumption", "definition", "obligation"]


@dataclass(eq=False)
class Relation:
    """Two sides and a sign. Each link of a chain is a relation of its own.

    Attributes
    ----------
    passage
        The statement that it stands in, or whose proof it does. In running text there is none.
    suppositions
        What the words around it suppose, for its sentence or for a case of the proof.
    ranges
        The bounds on its variables, as in "for all t <= T".
    quantified
        The letters of which its sentence says "for all".
    cited
        The labels that stand in it, in its sentence, or in a sentence that explains it.
    reasons
        The relations that the words just after its display give as reasons, as in "where we used x <= 1".
    chain
        All the links of its chain, itself among them.
    is_local
        Whether it is itself one of the suppositions or ranges, and so holds only where it is named as one.
    is_likely
        Whether it is said to hold only with some probability, or on an event.
    is_hedged
        Whether words such as "large enough" or "without loss" add something to it that no formula says.
    is_in_an_indirect_proof
        Whether its proof speaks of a contradiction or of a converse, where a bound may well point the other way.
    is_an_aim
        Whether its sentence only says that it is to be shown, or what it would imply.
    is_a_caption
        Whether it stands for a name or a bound under a brace. It is then a fact, but no line of the paper.
    added, is_accepted
        The facts that the author gives it in a comment, and whether she accepts it there.
    convention
        Its name, if the field takes it for granted and the paper does not say it.
    """

    row: Row
    role: Role
    is_displayed: bool
    passage: Passage | None = None
    in_proof: bool = False
    suppositions: list["Relation"] = field(default_factory=list)
    ranges: list["Relation"] = field(default_factory=list)
    quantified: set[str] = field(default_factory=set)
    cited: list[str] = field(default_factory=list)
    reasons: list["Relation"] = field(default_factory=list)
    chain: list["Relation"] = field(default_factory=list)
    is_local: bool = False
    is_likely: bool = False
    is_hedged: bool = False
    is_in_an_indirect_proof: bool = False
    is_an_aim: bool = False
    is_a_caption: bool = False
    added: list["Relation"] = field(default_factory=list)
    is_accepted: bool = False
    convention: str | None = None
    order: int = 0

    def replace_row(self, row: Row) -> None:
        self.row = row
        for name in ("sign", "sides", "tex", "heads"):
            vars(self).pop(name, None)

    @cached_property
    def sign(self) -> Atom:
        return next(atom for _, atom in outermost(self.row) if atom.kind == "RELATION")

    @property
    def at(self) -> Token:
        return self.sign.at

    @property
    def line(self) -> int:
        return self.at.file.line(self.at.offset)

    @cached_property
    def sides(self) -> tuple[Row, Row]:
        left, *_, right = split(self.row, "RELATION")
        return left, right

    @cached_property
    def tex(self) -> str:
        return f"{latex(self.sides[0])} {self.sign.text} {latex(self.sides[1])}".strip()

    @cached_property
    def heads(self) -> frozenset[str]:
        return heads_in(self.row)


def heads_in(row: Row) -> frozenset[str]:
    """The names in a row, without their indices."""
    return frozenset(head_of(atom) for inner in rows_in(row) for atom in inner if atom.kind == "NAME")


def head_of(atom: Atom) -> str:
    """A name with its star or its prime. A policy in its superscript is an index, and so is left out."""
    return atom.text if has_a_policy(atom) else atom.head


def has_a_policy(atom: Atom) -> bool:
    return any(mark.kind == "NAME" and mark.letter == r"\pi" for mark in atom.mark)

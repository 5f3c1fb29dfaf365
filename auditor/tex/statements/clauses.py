"""What a sentence comes to: the formulas that it assumes, those that it asserts, and any doubt about that."""

from dataclasses import dataclass, field
from typing import NamedTuple

from auditor.tex.formulas.atoms import Row, names_in, signs_in, split
from auditor.tex.formulas.definitions import definition_in
from auditor.tex.formulas.ranges import subjects_of
from auditor.tex.source.tokens import Token, Unread
from auditor.tex.statements.pieces import Piece


class Doubt(NamedTuple):
    """Why a reading may not be all that its source means. ``wording`` is the text that was not understood."""

    at: Token
    why: str
    wording: str = ""

    def __str__(self) -> str:
        return f"{self.at.place}: {self.why}"


@dataclass(eq=False)
class Clause:
    """A premise. Its ``cue`` is "let", "suppose", "for", "if", "where" or "such_that".

    ``words`` say what its names are, as "positive integers" does. It is assumed at each value that ``over`` allows.
    It ``has_own_cue`` if it is the first after that word. One that ``is_hedged`` is not assumed, but only listed.
    One that ``may_turn`` comes after an assertion, so it may start another case and not narrow the earlier one.
    One that ``is_cited`` comes from a numbered assumption.
    """

    piece: Piece
    cue: str = ""
    words: list[str] = field(default_factory=list)
    over: list["Clause"] = field(default_factory=list)
    has_own_cue: bool = False
    is_hedged: bool = False
    may_turn: bool = False
    is_cited: bool = False

    @property
    def row(self) -> Row:
        return self.piece.row

    @property
    def signs(self) -> list[str]:
        return [sign.text for sign in signs_in(self.row)]

    @property
    def subjects(self) -> set[str]:
        """The names that it is about. The x^2 of x^2 > 1 is none."""
        return set(subjects_of(self.row)) & names_in(self.row) if self.row else set()

    @property
    def introduces(self) -> set[str]:
        """Its subjects, and the letter of a function or a family that it defines."""
        definition = definition_in(self.row) if self.row else None
        return self.subjects | ({definition.name.head} if definition and definition.parameters else set())

    @property
    def is_equation(self) -> bool:
        return self.signs[:1] in (["="], [":="])

    @property
    def restricts(self) -> bool:
        """Whether it says where some names lie, or what one stands for."""
        sides = [side for side in split(self.row, "RELATION") if not names_in(side) & self.subjects]
        is_equation = any(atom.text in ("=", ":=") for atom in self.row)
        return len(sides) + 1 == len(split(self.row, "RELATION")) and (bool(self.subjects) or is_equation)


@dataclass(eq=False)
class Conclusion:
    """A formula that is asserted. It may hold only with a ``chance``, or just where the ``equivalent`` ones do.

    One that ``is_aside`` is a bound that was chained on to a definition. A step of a proof has its own ``doubts``,
    and is checked together with the ``reasons`` that its sentence gives for it.
    """

    row: Row
    premises: list[Clause]
    chance: Row = ()
    equivalent: list[Row] = field(default_factory=list)
    of_equality: bool = False
    is_displayed: bool = False
    is_aside: bool = False
    reasons: list["Conclusion"] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)

    @property
    def at(self) -> Token:
        """Where its first relation sign stands."""
        return (signs_in(self.row) or self.row)[0].at


@dataclass
class Saying:
    """One main clause of a sentence. Its ``conclusions`` have only the premises that it gives them itself.

    ``lasting`` premises stand from here on. If it ``reaches_back``, as "where" does, the assertions just before get
    them too. ``leading`` premises cover a list that follows. Those among them that "for" brought in also cover the
    next saying if that ``goes_on``, as one that opens with "moreover" does. It ``adds`` if it says "further".
    """

    conclusions: list[Conclusion] = field(default_factory=list)
    lasting: list[Clause] = field(default_factory=list)
    leading: list[Clause] = field(default_factory=list)
    chance: Row = ()
    goes_on: bool = False
    adds: bool = False
    reaches_back: bool = False
    supposes_a_list: bool = False
    doubt: Doubt | None = None
    gap: Unread | None = None

    @property
    def premises(self) -> list[Clause]:
        given = (premise for conclusion in self.conclusions for premise in conclusion.premises)
        return list(dict.fromkeys((*self.lasting, *self.leading, *given)))

"""What exact arithmetic says about one case."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, TypeAlias, final

import numpy as np

from auditor.numbers.arithmetic import NO, UNKNOWN, YES, Arithmetic, Array, show
from auditor.replay.pointwise import pick
from auditor.replay.tables import Tables
from auditor.schema import Record
from auditor.terms.canonical import Term
from auditor.theory.conditions import Condition
from auditor.theory.history import History

Status: TypeAlias = Literal["violates", "holds", "outside", "undecided"]
Position: TypeAlias = tuple[int, ...]


class Violation(Record):
    """Both sides of a comparison that fails. ``chance`` says why that counts against a 1 - delta claim."""

    left: str
    comparison: str
    right: str
    left_value: str
    right_value: str
    place: str = ""
    chance: str = ""


@dataclass(frozen=True)
class Sheet:
    """One condition over an array of cells, with a way to evaluate terms there, and a way to name a cell.

    In a statement about an MDP, the cells are those of one ``step`` of the ``tables``.
    """

    condition: Condition
    values: Callable[[Term], Array]
    place: Callable[[Position], str]
    tables: Tables | None = None
    step: int = 0

    def located(self, text: str, position: Position) -> str:
        """The text, followed by the name of a cell if it has one."""
        place = self.place(position)
        return f"{text} at {place}" if place else text


@dataclass(frozen=True)
class FailingCell:
    """Where a condition fails, so that its terms can be worked out for a reader."""

    sheet: Sheet
    index: Position
    history: History | None = None

    @property
    def position(self) -> tuple[int, int, int]:
        """The state, action and edge, in a statement about an MDP."""
        assert self.sheet.tables
        return self.sheet.tables.layout.cell(self.sheet.condition.violated.axes, self.sheet.step, self.index[1:])

    def value(self, term: Term) -> Any:
        return pick(self.sheet.values(term), self.index)


@final
@dataclass(frozen=True)
class Outcome:
    """The result of replaying a case. Only the ``violation`` counts against a claim; the rest guides a search.

    Attributes
    ----------
    status
        A case is "outside" if it misses a premise, and "undecided" if exact arithmetic cannot tell.
    detail
        Why it is no counterexample.
    closeness
        The largest excess of the smaller side, as a share of the summands' size. It is above 0 where a side fails.
    tightness
        The largest share of its room that the smaller side takes, where the bound is not trivial.
    asserted, informative
        Whether the statement says anything in some cell, and whether it says more than the trivial bound.
    tied
        The conditions whose sides somewhere agree to every bit of the balls, and are not known to be equal.
    """

    status: Status
    detail: str = ""
    violation: Violation | None = None
    closeness: float = -1.0
    tightness: float | None = None
    asserted: bool = False
    informative: bool = False
    tied: frozenset[Condition] = frozenset()
    cell: FailingCell | None = field(default=None, compare=False, repr=False)

    def annotated(self, **remarks: str) -> "Outcome":
        """The same outcome, with another ``place`` or ``chance`` in its violation."""
        assert self.violation
        return replace(self, violation=self.violation.model_copy(update=remarks))


def unmet(sheets: Iterable[Sheet], role: str) -> Outcome | None:
    """Why these premises are not all known to hold, or None if they are. ``role`` is what a message calls one."""
    for sheet in sheets:
        broken = sheet.values(sheet.condition.violated)
        worst = broken.max()
        if worst == YES:
            return Outcome("outside", sheet.located(f"{role} {sheet.condition} fails", _first(broken == YES)))
        if worst != NO:
            text = f"{role} {sheet.condition} cannot be decided"
            return Outcome("undecided", sheet.located(text, _first(broken == UNKNOWN)))
    return None


def survey(arithmetic: Arithmetic, sheets: Iterable[Sheet]) -> Outcome:
    """Look for a cell in which a condition surely fails. If there is none, measure how near the cells come."""
    closeness, tightness = -1.0, -math.inf
    asserted, doubt, tied = False, "", set[Condition]()
    for sheet in sheets:
        cells = _read(arithmetic, sheet)
        if (cells.broken == YES).any():
            return _violated(sheet, cells, _first(cells.broken == YES))
        if (cells.broken == UNKNOWN).any():
            tied.add(sheet.condition)
            doubt = _doubt(sheet, cells) or doubt
        asserted |= bool((cells.guard == YES).any())
        closeness = max(closeness, cells.closeness())
        tightness = max(tightness, cells.tightness())
    informative = tightness > -math.inf
    return Outcome(
        "undecided" if doubt else "holds",
        doubt,
        closeness=closeness,
        tightness=tightness if informative else None,
        asserted=asserted,
        informative=informative,
        tied=frozenset(tied),
    )


class _Cells(NamedTuple):
    """A condition's terms in each cell of a sheet. The first three are truth values, and the others are floats."""

    broken: Array
    guard: Array
    informative: Array
    excess: Array
    size: Array
    ratio: Array

    def closeness(self) -> float:
        with np.errstate(all="ignore"):
            shares = self.excess / self.size
        return float(shares.max(where=np.isfinite(shares) & (self.guard == YES), initial=-1.0))

    def tightness(self) -> float:
        ratios = np.where(np.isfinite(self.ratio), self.ratio, 0.0)
        return float(ratios.max(where=self.informative == YES, initial=-math.inf))


def _read(arithmetic: Arithmetic, sheet: Sheet) -> _Cells:
    condition = sheet.condition
    truths = [sheet.values(term) for term in (condition.violated, condition.guard, condition.informative)]
    measures = [arithmetic.floats(sheet.values(term)) for term in (condition.excess, condition.size, condition.ratio)]
    return _Cells(*np.broadcast_arrays(*truths, *measures))


def _violated(sheet: Sheet, cells: _Cells, position: Position) -> Outcome:
    condition, cell = sheet.condition, FailingCell(sheet, position)
    left, right = condition.as_typed(*condition.names)
    left_value, right_value = condition.as_typed(cell.value(condition.left), cell.value(condition.right))
    violation = Violation(
        left=left,
        comparison=condition.sign,
        right=right,
        left_value=show(left_value),
        right_value=show(right_value),
        place=sheet.place(position),
    )
    ratio = float(cells.ratio[position])
    return Outcome(
        "violates",
        violation=violation,
        closeness=1.0,
        tightness=ratio if math.isfinite(ratio) else None,
        asserted=True,
        informative=True,
        cell=cell,
    )


def _doubt(sheet: Sheet, cells: _Cells) -> str:
    """Why a cell that is not decided might fail. Sides that agree to every bit count only if they have to differ."""
    is_undefined, is_strict = np.isnan(cells.excess), sheet.condition.comparison == "lt"
    unclear = (cells.broken == UNKNOWN) & ((cells.guard == UNKNOWN) | is_undefined | is_strict)
    if not unclear.any():
        return ""
    position = _first(unclear)
    cause = "a side is undefined" if is_undefined[position] else "a comparison is too close to call"
    return sheet.located(cause, position)


def _first(cells: Array) -> Position:
    """The position of the first cell that is true."""
    return tuple(map(int, np.unravel_index(cells.argmax(), cells.shape)))

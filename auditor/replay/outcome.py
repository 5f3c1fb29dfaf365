"""What exact arithmetic says about one case."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, final

import numpy as np

from auditor.numbers.arithmetic import NO, UNKNOWN, YES, Arithmetic, Array, show
from auditor.replay.tables import Tables
from auditor.schema import Record
from auditor.terms.canonical import Term
from auditor.theory.conditions import Condition
from auditor.theory.history import History

Status: TypeAlias = Literal["violates", "holds", "outside", "undecided"]


class Violation(Record):
    """Both sides of a comparison that fails. ``chance`` says why that counts against a 1 - delta claim."""

    left: str
    comparison: str
    right: str
    left_value: str
    right_value: str
    place: str = ""
    chance: str = ""


@final
@dataclass(frozen=True)
class Outcome:
    """A case is "outside" if it misses a premise. ``closeness`` is in [-1, 1], and above 0 where a side fails.

    ``tied`` holds the conditions whose sides somewhere agree to every bit of the balls, and are not known to be equal.
    """

    status: Status
    detail: str = ""
    violation: Violation | None = None
    closeness: float = -1.0
    tightness: float | None = None
    asserted: bool = False
    informative: bool = False
    tied: frozenset[Condition] = frozenset()
    cell: "FailingCell | None" = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Sheet:
    """One condition, a way to evaluate it over some cells, and a way to name a cell from its index."""

    condition: Condition
    values: Callable[[Term], Array]
    place: Callable[[tuple[int, ...]], str]
    tables: Tables | None = None
    step: int = 0


@dataclass(frozen=True)
class FailingCell:
    """Where a condition fails, so that its terms can be worked out for a reader."""

    sheet: Sheet
    index: tuple[int, ...]
    history: History | None = None

    @property
    def position(self) -> tuple[int, int, int]:
        """The state, action and edge, in a statement about an MDP."""
        assert self.sheet.tables
        return self.sheet.tables.layout.cell(self.sheet.condition.violated.axes, self.sheet.step, self.index[1:])

    def value(self, term: Term) -> Any:
        values = self.sheet.values(term)
        return values[tuple(place * (size > 1) for place, size in zip(self.index, values.shape, strict=True))]


def unmet(sheets: Iterable[Sheet], role: str) -> Outcome | None:
    """Why these premises are not all known to hold, if they are not."""
    for sheet in sheets:
        broken = sheet.values(sheet.condition.violated)
        if (broken != NO).any():
            index = np.unravel_index(broken.argmax(), broken.shape)
            where = sheet.place(tuple(map(int, index)))
            text = f"{role} {sheet.condition}"
            if broken.max() == YES:
                return Outcome("outside", f"{text} fails{where and ' at ' + where}")
            return Outcome("undecided", f"{text} cannot be decided{where and ' at ' + where}")
    return None


def survey(arithmetic: Arithmetic, sheets: Iterable[Sheet]) -> Outcome:
    """Look for a cell in which a condition surely fails, and measure how near the others come."""
    closeness, tightness, asserted, doubt, tied = -1.0, -math.inf, False, "", set[Condition]()
    for sheet in sheets:
        condition = sheet.condition
        exact = map(sheet.values, (condition.violated, condition.guard, condition.informative))
        sides = map(sheet.values, (condition.left, condition.right))
        rounded = (arithmetic.floats(sheet.values(t)) for t in (condition.excess, condition.size, condition.ratio))
        broken, guard, informative, left, right, excess, size, ratio = np.broadcast_arrays(*exact, *sides, *rounded)
        for index in map(tuple, np.argwhere(broken == YES)):
            names, values = condition.as_typed(*condition.names), condition.as_typed(left[index], right[index])
            violation = Violation(
                left=names[0],
                comparison=condition.sign,
                right=names[1],
                left_value=show(values[0]),
                right_value=show(values[1]),
                place=sheet.place(index),
            )
            share = float(ratio[index]) if math.isfinite(ratio[index]) else None
            return Outcome("violates", "", violation, 1.0, share, True, True, cell=FailingCell(sheet, index))
        # Sides that agree to every bit of the balls are no candidate, unless they have to differ.
        unclear = (broken == UNKNOWN) & ((guard == UNKNOWN) | np.isnan(excess) | (condition.comparison == "lt"))
        for index in map(tuple, np.argwhere(unclear)[:1]):
            cause = "a side is undefined" if np.isnan(excess[index]) else "a comparison is too close to call"
            doubt = f"{cause}{sheet.place(index) and ' at ' + sheet.place(index)}"
        tied |= {condition} if (broken == UNKNOWN).any() else set()
        with np.errstate(all="ignore"):
            near = np.nan_to_num(excess / size, nan=-1.0, posinf=-1.0, neginf=-1.0)
        asserted |= bool((guard == YES).any())
        closeness = max(closeness, near.max(where=guard == YES, initial=-1))
        ratios = np.nan_to_num(ratio, nan=0.0, posinf=0.0, neginf=0.0)
        tightness = max(tightness, ratios.max(where=informative == YES, initial=-math.inf))
    found = float(tightness) if tightness > -math.inf else None
    status: Status = "undecided" if doubt else "holds"
    return Outcome(status, doubt, None, float(closeness), found, asserted, found is not None, frozenset(tied))

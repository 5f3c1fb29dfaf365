"""A cell: the episode, step, state, action and next state at which a term is read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from auditor.logic import runs
from auditor.logic.formulas import Formula
from auditor.logic.notation import prefix
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.canonical import Term

Index: TypeAlias = Any
"""A formula, or None where no term that is read at the cell depends on it."""


@dataclass(frozen=True, eq=False)
class Cell:
    """A formula for each index that a term may depend on.

    Attributes
    ----------
    episodes_before
        How many episodes came before this one. In a claim about a distribution, the number of samples.
    successor
        The next state. In a claim about a distribution, one of its outcomes.
    history
        The outcomes of the episodes before this one.
    run
        The history from which earlier episodes are read. It is the whole run `W`, except inside a recursion or the
        update of a table, which can see only the past.
    bound
        The formulas that some terms stand for here, such as the index of a sum.
    recursion
        Inside a recursion over the steps, its own value at a cell of the neighbouring step.
    """

    episodes_before: Index = None
    step: Index = None
    state: Index = None
    action: Index = None
    successor: Index = None
    history: Index = None
    run: Index = runs.W
    bound: Mapping[Term, Formula] = field(default_factory=dict)
    recursion: Callable[["Cell"], Formula] | None = None

    @classmethod
    def of(cls, axes: Sequence[Axis], values: Sequence[Formula]) -> "Cell":
        """The cell with one value for each of these axes."""
        value = dict(zip(axes, values, strict=True))
        return cls(
            episodes_before=value.get(Axis.EPISODE),
            step=value.get(Axis.STEP),
            state=value.get(Axis.STATE),
            action=value.get(Axis.ACTION),
            successor=value.get(Axis.SUCCESSOR),
        )

    def along(self, axes: Sequence[Axis]) -> list[Formula]:
        """Its value for each of these axes."""
        value = {
            Axis.EPISODE: self.episodes_before,
            Axis.STEP: self.step,
            Axis.STATE: self.state,
            Axis.ACTION: self.action,
            Axis.SUCCESSOR: self.successor,
        }
        return [value[axis] for axis in axes]

    def binding(self, values: Mapping[Term, Formula]) -> "Cell":
        """The same cell, where these terms stand for these formulas."""
        return replace(self, bound={**self.bound, **values})

    def in_episode(self, episodes_before: Formula) -> "Cell":
        """The same step, state and action in the episode that follows so many others."""
        return replace(self, episodes_before=episodes_before, history=prefix(self.run, runs.H * episodes_before))

    def visiting(self, before: Formula, outcome: Formula) -> "Cell":
        """With the state, action, next state and reward of the move that has this outcome after the history before."""
        state, action = runs.state_of(before), runs.action_of(before)
        moved = replace(self, state=state, action=action, successor=runs.to(state, action, outcome))
        return moved.binding({canonical.RECEIVED: runs.paid(state, action, outcome)})


NOWHERE = Cell()
"""The cell with no indices, at which a term that depends on none is read."""

"""A fact in hand, and the steps that open it at a cell and close it again."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from auditor.logic.formulas import TRUE, Formula, conjuncts
from auditor.logic.sequents import Sequent, discharge, generalise, modus_ponens, specialise
from auditor.theory.conditions import Condition

THE_SETTING = "the setting"
"""The name of what holds in every MDP or run."""


@dataclass(frozen=True, eq=False)
class Known:
    """A ``sequent`` about all values of some ``variables``, with the ``name`` by which a proof's record cites it.

    All lines call the step, the state and the other indices by the same variables. So a fact at its own variables is
    that fact in the cell of the line that uses it. ``condition`` is what it was translated from, if anything.
    """

    name: str
    sequent: Sequent
    variables: tuple[Formula, ...] = ()
    condition: Condition | None = None

    def at(self, values: Mapping[Formula, Formula]) -> Sequent:
        """The fact at these values of its variables. The others stand for themselves."""
        if not self.variables:
            return self.sequent
        return specialise(self.sequent, [values.get(variable, variable) for variable in self.variables])

    def specialised(self, values: Mapping[Formula, Formula]) -> "Known":
        """The fact at these values, and still about all values of its other variables."""
        others = tuple(variable for variable in self.variables if variable not in values)
        return replace(self, sequent=for_all(self.at(values), others), variables=others, condition=None)

    def outside(self, variables: Sequence[Formula], hypotheses: Sequence[Formula]) -> "Known":
        """What remains of it after a block that fixed these variables and supposed these hypotheses."""
        every = tuple(dict.fromkeys([*variables, *self.variables]))
        return replace(self, sequent=for_all(discharge(self.at({}), hypotheses), every), variables=every)


def for_all(sequent: Sequent, variables: Sequence[Formula]) -> Sequent:
    return generalise(sequent, variables) if variables else sequent


def peeled(statement: Formula) -> tuple[list[Formula], Formula]:
    """The premises of nested implications, and the last conclusion."""
    premises: list[Formula] = []
    while statement.op == "implies":
        premises += conjuncts(statement.args[0])
        statement = statement.args[1]
    return premises, statement


def under_its_premises(statement: Formula, show: Callable[[Formula], Sequent]) -> Sequent:
    """Derive nested implications, by a function that derives the last conclusion and may assume the premises."""
    if statement.op != "implies":
        return show(statement)
    premise, conclusion = statement.args
    return discharge(under_its_premises(conclusion, show), conjuncts(premise))


def without_hypothesis(sequent: Sequent, shown: Sequent) -> Sequent:
    """A sequent that no longer assumes what another one concludes."""
    implication = discharge(sequent, [shown.conclusion])
    return implication if shown.conclusion is TRUE else modus_ponens(implication, [shown])

"""A lemma of the tactics: its premise and its conclusion, and a proof that is run at its first use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

from auditor.logic import sequents
from auditor.logic.formulas import TRUE, Formula, function, lift, substitution
from auditor.logic.sequents import NotDerived, Sequent
from auditor.tactics.base.known import Known, assumed, derived, discharged, follows

Reasons: TypeAlias = Callable[[], Sequence[Known]]


@dataclass(frozen=True, eq=False)
class Lemma:
    """Values for its variables are given by their names. That of a table is a function."""

    premise: Formula
    conclusion: Formula
    reasons: Reasons

    def __call__(self, **values: Any) -> Known:
        """That the premise implies the conclusion, at these values."""
        chosen = self._chosen(values)
        statement = substitution(chosen)(self.premise >> self.conclusion)
        return Known(statement, lambda: sequents.instantiate(self._sequent, chosen))

    def given(self, *reasons: Known, **values: Any) -> Known:
        """The conclusion at these values, where the premise follows from the reasons by linear arithmetic."""
        chosen = self._chosen(values)
        conclusion = substitution(chosen)(self.conclusion)

        def derive() -> Sequent:
            return follows(conclusion, derived(sequents.instantiate(self._sequent, chosen)), *reasons).sequent

        return Known(conclusion, derive, reasons)

    def _chosen(self, values: dict[str, Any]) -> dict[Formula, Formula]:
        chosen = {}
        for name, value in values.items():
            sort = self._variables[name].sort
            chosen[self._variables[name]] = function(sort[:-1], value) if isinstance(sort, tuple) else lift(value)
        return chosen

    @cached_property
    def _variables(self) -> dict[str, Formula]:
        return {unknown.value[0]: unknown for unknown in self.premise.free | self.conclusion.free}

    @cached_property
    def _sequent(self) -> Sequent:
        reasons = [assumed(self.premise), *self.reasons()]
        try:
            return discharged(follows(self.conclusion, *reasons), self.premise).sequent
        except NotDerived:
            return discharged(follows(self.conclusion, *reasons, multiplying=True), self.premise).sequent


def lemma(conclusion: Formula, given: Formula = TRUE) -> Callable[[Reasons], Lemma]:
    """A decorator for a function that lists the facts from which arithmetic gives the conclusion."""
    return lambda reasons: Lemma(given, conclusion, reasons)


def axiom(name: str) -> Lemma:
    known = derived(sequents.axiom(name))
    return Lemma(TRUE, known.statement, lambda: [known])

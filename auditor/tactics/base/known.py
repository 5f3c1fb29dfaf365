"""A statement that a tactic has found to follow. It is derived by the rules only if the finished proof uses it.

A search looks at far more statements than it keeps, so this saves most of the work. If a tactic is wrong about one,
its derivation raises `NotDerived`, and there is no proof.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from auditor.logic import axioms, sequents
from auditor.logic.formulas import TRUE, Formula, Like, abstracted, conjuncts, lift, universal
from auditor.logic.sequents import NotDerived, Sequent


@dataclass(frozen=True, eq=False)
class Known:
    """``reasons`` are what it follows from. One with a ``method`` is a main step, which a reader is shown."""

    statement: Formula
    derive: Callable[[], Sequent]
    reasons: Sequence["Known"] = ()
    method: str = ""

    @cached_property
    def sequent(self) -> Sequent:
        derived = self.derive()
        if derived.conclusion is not self.statement:
            raise NotDerived("a tactic derived another statement than it announced")
        return derived

    def by(self, method: str) -> "Known":
        """The same statement, as a main step that this method found."""
        return Known(self.statement, lambda: self.sequent, [self], method)


def derived(sequent: Sequent) -> Known:
    return Known(sequent.conclusion, lambda: sequent)


def assumed(statement: Formula) -> Known:
    """A statement whose parts are hypotheses."""
    parts = [derived(sequents.assume(part)) for part in conjuncts(statement)]
    return follows(statement, *parts)


def follows(statement: Formula, *reasons: Known, multiplying: bool = False) -> Known:
    """A statement that arithmetic gives from the reasons. It is linear arithmetic, unless ``multiplying``."""
    needed = [reason for reason in dict.fromkeys(reasons) if reason.statement is not TRUE]
    for reason in needed:
        if reason.statement is statement:
            return reason
    if statement is TRUE:
        needed = []

    def derive() -> Sequent:
        return sequents.arithmetic(statement, [reason.sequent for reason in needed], multiplying)

    return Known(statement, derive, needed)


def discharged(known: Known, premise: Formula) -> Known:
    """That an `assumed` premise implies what was shown with it."""
    return Known(premise >> known.statement, lambda: sequents.discharge(known.sequent, conjuncts(premise)), [known])


def generalised(known: Known, variables: Sequence[Formula]) -> Known:
    statement = universal(abstracted(variables, known.statement))
    return Known(statement, lambda: sequents.generalise(known.sequent, variables), [known])


def specialised(known: Known, *values: Like) -> Known:
    (predicate,) = known.statement.args
    lifted = list(map(lift, values))
    return Known(predicate(*lifted), lambda: sequents.specialise(known.sequent, lifted), [known])


def inducted(count: Formula, holds: Formula, base: Known, step: Known, last: Formula) -> Known:
    """That a statement about the variable ``count`` holds at ``last``, if that is at least 0.

    ``base`` is the statement at 0, and ``step`` says that where it holds at a count >= 0, it holds at the next.
    """
    predicate = abstracted([count], holds)
    inherited = generalised(follows(((count >= 0) & holds) >> predicate(count + 1), step), [count])
    principle = sequents.instantiate(sequents.axiom("induction"), {axioms.holds: predicate, axioms.n: last})
    return follows((last >= 0) >> predicate(last), derived(principle), base, inherited)

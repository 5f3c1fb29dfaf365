"""What a lemma about MDPs or runs means. Its tables are wider than a claim's, so that any expression can fill them.

None of this is trusted. A lemma's sequent is only a step on the way to a claim's own formula.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

from auditor.claims.claim import Claim
from auditor.claims.lemma import Lemma
from auditor.logic import runs
from auditor.logic.cells import NOWHERE, Cell
from auditor.logic.formulas import TRUE, Formula, abstracted, conjunction, variable
from auditor.logic.goals import IS_PLAYED, Goal, goal_of, meaning_of
from auditor.logic.meaning import Meaning
from auditor.logic.notation import forall
from auditor.logic.sorts import HISTORY
from auditor.terms import canonical
from auditor.terms.axes import Axis, cell_axes
from auditor.terms.canonical import Term
from auditor.theory.kinds import ALWAYS, WITH_HIGH_PROBABILITY
from auditor.theory.problem import Problem


@dataclass(frozen=True, eq=False)
class LemmaMeaning(Meaning):
    """It differs from a claim's in two ways.

    A free table with an entry for each episode also reads the history before that episode, as an agent's values do.
    And one over the steps need not be 0 after the last: at the next step it is read from a table of its own.
    """

    def __call__(self, term: Term, cell: Cell = NOWHERE) -> Formula:
        if is_free(term) and term.axes & Axis.EPISODE and term not in cell.bound:
            return self.unknown(term)(*self._arguments(term, cell))
        return super().__call__(term, cell)

    def unknown(self, table: Term) -> Formula:
        plain = super().unknown(table)
        if is_free(table) and table.axes & Axis.EPISODE:
            return variable(plain.value[0], (HISTORY, *plain.sort), plain.value[1])
        return plain

    def onward(self, table: Term) -> Formula | None:
        """The variable for a free table at the next step, if it goes over the steps."""
        if not (is_free(table) and cell_axes(table.axes, self.layered) & Axis.STEP):
            return None
        own = self.unknown(table)
        return variable(f"next {own.value[0]}", own.sort, own.value[1])

    def ending(self, term: Term, cell: Cell) -> Formula:
        onward = {part: table for part in canonical.in_the_same_cell(term) if (table := self.onward(part)) is not None}
        names = {part: canonical.variable(f"next {part}", sort=part.value.sort) for part in onward}
        values = {names[part]: table(*self._arguments(part, cell)) for part, table in onward.items()}
        return super().ending(canonical.substitute(term, names), cell.binding(values))

    def goes_on(self, table: Term) -> Formula:
        """That until the last step, a table is the same whether it is read at this step or from the one before."""
        own, onward = self.unknown(table), self.onward(table)
        if onward is None or Axis.STEP not in self.indices(table.axes):
            return TRUE
        at = 2 * bool(table.axes & Axis.EPISODE)
        return forall(*own.sort[:-1], lambda *cell: (cell[at] < runs.H) >> onward(*cell).equals(own(*cell)))

    def _arguments(self, table: Term, cell: Cell) -> list[Formula]:
        indices = cell.along(self.indices(table.axes))
        return [cell.history, *indices] if table.axes & Axis.EPISODE else indices


def is_free(term: Term) -> bool:
    """Whether it is a symbol or a table of the user's."""
    return bool(term.op == "input" and term.value.own and not term.rule)


@lru_cache(256)
def goal_for(claim: Claim, problem: Problem) -> Goal:
    """The goal of a claim or a lemma. Raises `Declined` if the logic cannot state it.

    A lemma need not be defined, since the claim that cites it must be. If it may fail, then its statement is that
    the premises about the run imply the rest.
    """
    if not isinstance(claim, Lemma) or not problem.space.has_mdp:
        return goal_of(problem)
    if problem.quantifier.bounds_a_mean:
        return _of_a_mean(problem)
    plain = meaning_of(problem)
    meaning = LemmaMeaning(plain.known, plain.layered)
    goal = goal_of(replace(problem, quantifier=ALWAYS), meaning)
    links = [link for table in problem.inputs if (link := meaning.goes_on(table)) is not TRUE]
    goal = replace(goal, hypotheses=[*goal.hypotheses, *links], defined=TRUE)
    if problem.quantifier is not WITH_HIGH_PROBABILITY:
        return goal
    assert problem.allowance is not None
    premises = [premise for premise in goal.of_the_run if premise is not IS_PLAYED]
    fails = abstracted([runs.W], ~(conjunction(premises) >> goal.statement))
    chance = runs.Prob(fails, runs.next_chance, runs.E * runs.H)
    return replace(goal, of_the_run=premises, conclusion=chance <= meaning(problem.allowance))


def _of_a_mean(problem: Problem) -> Goal:
    """A lemma that bounds a mean has a claim's tables, which do not read the run. So no premise should read it."""
    goal = goal_of(problem)
    return replace(goal, hypotheses=[*goal.hypotheses, *goal.of_the_run], of_the_run=[], defined=TRUE)

"""The cell at which a goal is shown, and what is known there before any case is chosen."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from auditor.logic import runs
from auditor.logic.cells import Cell
from auditor.logic.formulas import Formula, abstracted, conjunction, function, universal, variable
from auditor.logic.goals import Goal
from auditor.logic.meaning import Meaning
from auditor.logic.notation import between
from auditor.logic.runs import A, E, H, O, P, S
from auditor.logic.sequents import Sequent, discharge
from auditor.logic.sorts import INTEGER
from auditor.logic.statements import greedy, stated
from auditor.proofs.certificates import lemmas
from auditor.proofs.certificates.steps import Support, assumed, at, for_all, shown
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.canonical import Term
from auditor.theory import quantities as q
from auditor.theory.conditions import Condition

EPISODE, STEP, STATE, ACTION, SUCCESSOR = (variable(name, INTEGER, "cell") for name in "jhsay")
_OTHER_ACTION = variable("b", INTEGER, "cell")
_POLICY_IS_AN_ACTION = runs.MDP[-1]


@dataclass(frozen=True, eq=False)
class Place:
    """Any cell of a problem, at which a ``relation`` is to be shown wherever its ``guard`` holds.

    ``proved`` has the goals that were shown before. The action makes ``maximised`` largest, if there is such a term.
    If ``is_played``, it is that of the policy.
    """

    goal: Goal
    proved: Mapping[Condition, Sequent]
    guard: Term
    relation: Term
    maximised: Term | None = None
    is_played: bool = False

    @property
    def axes(self) -> Axis:
        return self.guard.axes | self.relation.axes

    @cached_property
    def target(self) -> Formula:
        """What is to be shown at this cell."""
        premises = [self._has_a_successor] if self.axes & Axis.SUCCESSOR else []
        return conjunction([*premises, self(self.guard)]) >> self(self.relation)

    @property
    def meaning(self) -> Meaning:
        return self.goal.meaning

    @cached_property
    def cell(self) -> Cell:
        if self.meaning.of_a_law:
            return Cell(EPISODE + 1, successor=SUCCESSOR)
        cell = Cell(None, STEP, STATE, ACTION, SUCCESSOR).in_episode(EPISODE)
        return replace(cell, action=self.meaning(q.policy.term, cell)) if self.is_played else cell

    @property
    def n_successors(self) -> Formula:
        return O if self.meaning.of_a_law else S

    @property
    def _has_a_successor(self) -> Formula:
        """That the successor is an outcome of the distribution, or a next state that is possible."""
        if self.meaning.of_a_law:
            return between(SUCCESSOR, O)
        return between(SUCCESSOR, S) & (P(STATE, self.cell.action, SUCCESSOR) > 0)

    def __call__(self, term: Term) -> Formula:
        """The formula of a term here."""
        return self.meaning(term, self.cell)

    def over_actions(self, term: Term) -> Formula:
        """The formula of a term, as a function of the action."""
        return function([INTEGER], lambda action: self.meaning(term, replace(self.cell, action=action)))

    @cached_property
    def ranges(self) -> list[Formula]:
        """The hypotheses that the indices are in their ranges."""
        ranges = [between(EPISODE, E)] if (E >= 1) in self.goal.hypotheses else []
        if not self.meaning.of_a_law:
            ranges += [between(STEP, H), between(STATE, S), between(ACTION, A)]
        if self.meaning.layered and self.axes & Axis.STATE:
            ranges.append(self.meaning.is_at(STEP, STATE))
        return ranges

    @cached_property
    def basics(self) -> list[Sequent]:
        """The ranges of the indices, and the problem's plain bounds on the sizes."""
        sizes = [S >= 1, A >= 1, H >= 1, E >= 1, E <= self.meaning.unknown(q.episodes.term)]
        known = [assumed(said) for said in (*self.ranges, *(size for size in sizes if size in self.goal.hypotheses))]
        if self.is_played:
            known.append(at(assumed(_POLICY_IS_AN_ACTION), self.cell.history, EPISODE, STEP, STATE))
        return known

    @cached_property
    def is_best(self) -> Sequent:
        """That no action makes ``maximised`` larger. It is a hypothesis, unless the action is the policy's."""
        assert self.maximised is not None
        values = self.over_actions(self.maximised)
        best = lemmas.is_best(A, values, self.cell.action)
        if not self.is_played:
            return assumed(best)
        chosen = at(assumed(greedy(self.meaning)), self.cell.history, EPISODE, STEP, STATE, _OTHER_ACTION)
        return for_all(shown(best.args[0](_OTHER_ACTION), [chosen, *self.basics]), _OTHER_ACTION)

    def indices(self, guard: Term, relation: Term, *, is_onward: bool = False) -> list[Formula]:
        """The values here of the indices over which `everywhere` asserts a relation, or those one step on."""
        axes = guard.axes | relation.axes
        if self.meaning.layered and axes & Axis.STATE:
            axes |= Axis.STEP
        cell = replace(self.cell, episodes_before=EPISODE)
        if is_onward:
            cell = replace(cell, step=STEP + 1, state=SUCCESSOR)
        ranging = map(self, filter(canonical.is_ranging, canonical.walk(guard, relation)))
        return [*ranging, *cell.along(self.meaning.indices(axes))]

    def instance(self, condition: Condition, *, is_onward: bool = False) -> Sequent:
        """An earlier goal or a premise of the problem, here or one step on."""
        known = self.proved.get(condition) or assumed(stated(self.meaning, condition))
        return at(known, *self.indices(condition.guard, condition.holds, is_onward=is_onward))

    @cached_property
    def at_every_state(self) -> Formula:
        """That the target holds at every state, as a function of the step."""
        exists = between(STATE, S) & self.meaning.is_at(STEP, STATE)
        return abstracted([STEP], universal(abstracted([STATE], exists >> self.target)))

    @property
    def induction_hypothesis(self) -> Formula:
        return (STEP + 1 < H) >> self.at_every_state(STEP + 1)

    @cached_property
    def one_step_on(self) -> Support:
        """That the target holds at the next step and state, by the hypothesis of the induction."""
        later = self.at_every_state(STEP + 1)
        return [assumed(self.induction_hypothesis), discharge(at(assumed(later), SUCCESSOR), [later])]

    def layers(self) -> Support:
        """In a layered MDP, that a possible move goes to the next layer."""
        if self.meaning.layered:
            yield at(assumed(runs.LAYERS[1]), STATE, self.cell.action, SUCCESSOR)

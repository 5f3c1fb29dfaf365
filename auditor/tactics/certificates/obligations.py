"""What has to be shown for a problem, derived from its declaration alone."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from auditor.tactics.certificates.atoms import Untranslatable
from auditor.tactics.certificates.bellman import IS_PLAYED, BellmanStep, at_next_state
from auditor.tactics.certificates.translation import Known, Translation, cases
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.canonical import TRUE, Term
from auditor.terms.expressions import lower
from auditor.theory import definitions
from auditor.theory import quantities as q
from auditor.theory.agent import Plan
from auditor.theory.conditions import Condition
from auditor.theory.kinds import ALWAYS, TRAJECTORIES
from auditor.theory.problem import Problem
from auditor.theory.run_state import Q_VALUE, VALUE, VISITS

LEAST, LARGEST = lower(q.least_reward), lower(q.largest_reward)


@dataclass(frozen=True)
class Setting:
    """A problem with its constants in place, and with V and Q replaced by the agent's own formulas."""

    problem: Problem

    @cached_property
    def plan(self) -> Plan | None:
        return self.problem.plan and Plan._make(
            canonical.substitute(each, self.problem.numbers) for each in self.problem.plan
        )

    @property
    def is_inductive(self) -> bool:
        return self.problem.space.has_mdp

    def expand(self, condition: Condition) -> Condition:
        tables = {VALUE: self.plan.value, Q_VALUE: self.plan.q_value} if self.plan else {}
        return replace(condition, trivial=None).substitute(self.problem.numbers | tables)

    def goals(self, conditions: Sequence[Condition]) -> list[Condition]:
        """An equation is two inequalities, and so is a bound on an absolute value."""
        if self.problem.quantifier is not ALWAYS or self.problem.space is TRAJECTORIES:
            raise Untranslatable("a certificate says nothing of probabilities or of sums over episodes")
        goals = []
        for condition in map(self.expand, conditions):
            if condition.comparison == "lt":
                raise Untranslatable("a certificate shows only weak inequalities")
            left = condition.left
            sides = [left.args[0], -left.args[0]] if left.op == "abs" else [left]
            goals += [replace(condition, left=side, comparison="le") for side in sides]
            if condition.comparison == "eq":
                goals.append(Condition(condition.right, "le", condition.left, condition.guard))
        return goals

    def actions_for(self, goal: Condition) -> list[Term | None]:
        """The actions at which a goal may be shown: its own, or one that maximises something in it."""
        if not self.is_inductive or canonical.axes_of(goal.parts) & (Axis.ACTION | Axis.SUCCESSOR):
            return [None]
        found: dict[Term, None] = {}

        def visit(term: Term) -> None:
            if term.op == "over_actions" and term.value != "add":
                found[term.args[0] if term.value == "max" else -term.args[0]] = None
            elif term is IS_PLAYED and self.plan:
                found[self.plan.q_value] = None
            elif term.op != "next":
                for arg in [canonical.unfold(term)] if term.op == "backward" else term.args:
                    visit(arg)

        for side in (goal.left, goal.right, goal.guard):
            visit(side)
        return [*found] or [None]

    def cases(self, goal: Condition, earlier: Sequence[Condition], action: Term | None) -> Iterator[Translation]:
        """Translate each case of a goal. The ``earlier`` ones hold, and so does this one at the next step."""
        if not self.is_inductive:
            return cases(Translation, lambda case: case.derive(goal, self._facts))
        known = [*self._facts, *(Known("an earlier lemma", lemma, lemma) for lemma in earlier)]
        onward = list(filter(None, map(at_next_state, [*known, Known("the induction hypothesis", goal, goal)])))

        def derive(case: BellmanStep) -> None:
            case.derive(goal, known if case.is_last else [*onward, *known])

        return cases(lambda choices: BellmanStep(choices, self.plan, action), derive)

    def translates(self, goal: Condition, earlier: Sequence[Condition]) -> bool:
        """Whether every case of a goal can be translated, at some action."""
        for action in self.actions_for(goal):
            with suppress(Untranslatable):
                list(self.cases(goal, earlier, action))
                return True
        return False

    @cached_property
    def _facts(self) -> list[Known]:
        facts = []
        for stated in self.problem.assumptions:
            facts += [Known("an assumption", condition, stated) for condition in _about_means(self.expand(stated))]
        for place, stated in enumerate(self.problem.event, 1):
            facts.append(Known(f"part {place} of the event", self.expand(stated), stated))
        return facts


def _about_means(fact: Condition) -> list[Condition]:
    """A bound on every reward is a bound on their mean, and on the mean of those that were seen."""
    bounded = LEAST if fact.right is LEAST else LARGEST if fact.left is LARGEST else None
    if bounded is None or fact.guard is not TRUE or fact.comparison == "eq":
        return [fact]
    if not {LEAST, LARGEST}.isdisjoint(canonical.inputs_of(fact.left if bounded is LEAST else fact.right)):
        return [fact]
    seen = replace(fact.substitute({bounded: lower(definitions.mean_reward)}), guard=VISITS > 0)
    return [fact.substitute({bounded: lower(q.reward)}), seen]

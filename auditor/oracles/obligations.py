"""What has to be shown for a problem, derived from its declaration alone."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from auditor.oracles.atoms import Untranslatable
from auditor.oracles.bellman import IS_PLAYED, BellmanStep, at_next_state
from auditor.oracles.translation import Translation, cases
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.canonical import TRUE, Term
from auditor.terms.expressions import lower
from auditor.terms.operators import PARTIAL
from auditor.theory import definitions
from auditor.theory import quantities as q
from auditor.theory.agent import Plan
from auditor.theory.conditions import Condition, parts_of
from auditor.theory.kinds import ALWAYS, TRAJECTORIES
from auditor.theory.problem import Problem
from auditor.theory.run_state import Q_VALUE, VALUE, VISITS

_LEAST, _LARGEST = lower(q.least_reward), lower(q.largest_reward)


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

    def cases(self, goals: Sequence[Condition], place: int, action: Term | None) -> Iterator[Translation]:
        """Earlier goals hold already. This one holds at the next step, by the induction hypothesis."""
        known = [*self._facts, *(("an earlier lemma", each) for each in goals[:place])]
        if not self.is_inductive:
            return cases(Translation, lambda case: case.derive(goals[place], self._facts))

        def derive(case: BellmanStep) -> None:
            inherited = [] if case.is_last else [*known, ("the induction hypothesis", goals[place])]
            onward = [(f"{source}, one step on", moved) for source, fact in inherited if (moved := at_next_state(fact))]
            case.derive(goals[place], [*onward, *known])

        return cases(lambda choices: BellmanStep(choices, self.plan, action), derive)

    def check_defined(self, goals: Sequence[Condition]) -> None:
        """A translation sees one action and one step. What it does not see must be defined too, at every other one."""
        seen = list(canonical.walk(*parts_of(goals)))
        unfolded = [canonical.unfold(each) for each in seen if each.op == "backward" and not each.axes & Axis.OPEN]
        choices = (
            each for each in canonical.walk(*seen, *unfolded) if each.op == "over_actions" and each.value != "add"
        )
        for hidden in (*unfolded, *(each.args[0] for each in choices if not each.axes & Axis.OPEN)):
            is_partial = any(each.op in PARTIAL for each in canonical.walk(hidden))
            if is_partial and not self.translates([*goals, Condition(hidden, "le", hidden)]):
                raise Untranslatable("a recursion or a maximum is not plainly defined everywhere")

    def translates(self, goals: Sequence[Condition]) -> bool:
        """Whether the last goal does, in every case."""
        for action in self.actions_for(goals[-1]):
            with suppress(Untranslatable):
                list(self.cases(goals, len(goals) - 1, action))
                return True
        return False

    @cached_property
    def _facts(self) -> list[tuple[str, Condition]]:
        assumed = [each for condition in self.problem.assumptions for each in _about_means(self.expand(condition))]
        event = ((f"part {place} of the event", self.expand(c)) for place, c in enumerate(self.problem.event, 1))
        return [*(("an assumption", c) for c in assumed), *event]


def _about_means(fact: Condition) -> list[Condition]:
    """A bound on every reward is a bound on their mean, and on the mean of those that were seen."""
    bounded = _LEAST if fact.right is _LEAST else _LARGEST if fact.left is _LARGEST else None
    if bounded is None or fact.guard is not TRUE or fact.comparison == "eq":
        return [fact]
    if not {_LEAST, _LARGEST}.isdisjoint(canonical.inputs_of(fact.left if bounded is _LEAST else fact.right)):
        return [fact]
    seen = replace(fact.substitute({bounded: lower(definitions.mean_reward)}), guard=VISITS > 0)
    return [fact.substitute({bounded: lower(q.reward)}), seen]

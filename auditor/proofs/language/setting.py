"""What a proof knows before its first line, and what the principles add."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from auditor.logic import runs
from auditor.logic.formulas import Formula, conjunction, conjuncts, variable
from auditor.logic.goals import Goal
from auditor.logic.sequents import Sequent, arithmetic, assume, unfold
from auditor.logic.sorts import INTEGER
from auditor.logic.statements import greedy, stated
from auditor.proofs.foundations.planning import greedy_equations
from auditor.proofs.language.known import THE_SETTING, Known, for_all, peeled
from auditor.proofs.language.places import indices_of
from auditor.proofs.language.translation import Frame, Translation
from auditor.tactics.matching import parts
from auditor.terms import canonical
from auditor.terms.canonical import ENDLESS, ZERO
from auditor.theory.conditions import Condition
from auditor.theory.matrices import ANY_ENTRY
from auditor.theory.problem import Problem


class Setting:
    """The ``premises`` that every line may use, and the ``equations`` of named values, which a line must ask for.

    ``background`` has what the library derives of every MDP or run.
    """

    def __init__(self, problem: Problem, goal: Goal, translation: Translation, background: Iterable[Sequent]) -> None:
        self._problem, self._meaning = problem, goal.meaning
        self.premises: list[Known] = []
        self.equations: list[Known] = []
        others = dict.fromkeys([*goal.hypotheses, *goal.of_the_run])
        for condition in (*problem.assumptions, *problem.event):
            if ENDLESS not in canonical.walk(*condition.parts):
                formula = stated(goal.meaning, condition)
                others.pop(formula, None)
                known = _premise(condition, formula, translation)
                if not condition.is_a_definition:
                    self.premises.append(known)
                elif condition.right is ZERO:
                    self.premises.append(_after_the_last_step(known))
                else:
                    self.equations.append(known)
        if problem.space.has_mdp:  # the background says what matters of its other hypotheses
            hidden = [*runs.MDP, greedy(goal.meaning)] if problem.plan else runs.MDP
            others = dict.fromkeys(formula for formula in others if formula.op != "all" or formula not in hidden)
        for sequent in (*map(assume, others), *background):
            self.premises.append(Known(THE_SETTING, sequent, indices_of(sequent.conclusion)))

    def unfolded(self, statement: Formula) -> list[Known]:
        """The equations of the named values, and one step of each recursion over the steps that a formula reads."""
        calls = [part for part in parts(statement) if part.op == "call" and part.args[0] in self._tables]
        return [*self.equations, *(Known("the Bellman equation", unfold(call)) for call in calls)]

    def ends(self) -> Iterator[Known]:
        """That each recursion over the steps has its first value, as a value is 0 after the last step."""
        for table in self._tables:
            arguments = [variable(str(place), sort, "end") for place, sort in enumerate(table.sort[:-1])]
            equations = unfold(table(*arguments))
            first = arithmetic(conjuncts(equations.conclusion)[0], [equations], False)
            yield Known(THE_SETTING, for_all(first, arguments))

    @cached_property
    def greedy(self) -> list[Known]:
        """That the policy's action has the largest Q, and that V is built on that Q."""
        facts = greedy_equations(self._meaning) if self._problem.plan else []
        return [Known("the policy is greedy", fact, indices_of(fact.conclusion)) for fact in facts]

    @property
    def _tables(self) -> list[Formula]:
        return self._meaning.recursions_over_steps


def _premise(condition: Condition, formula: Formula, translation: Translation) -> Known:
    variables = translation.sentence(condition, Frame(), formula).variables
    name = f"the equation of {condition.names[0]}" if condition.is_a_definition else as_text(condition)
    return Known(name, assume(formula), variables, condition)


def as_text(condition: Condition) -> str:
    """A premise as it was typed. One that is no comparison is kept as a bound on an indicator, which is left out."""
    inside = condition.names[0].removeprefix("1{not (")
    return str(condition).replace(ANY_ENTRY, "") if inside == condition.names[0] else inside.removesuffix(")}")


def _after_the_last_step(known: Known) -> Known:
    """That a value is 0 at the step H, in a form that applies to any step that turns out to be H."""
    step = variable("step", INTEGER, "end")
    premises, equation = peeled(known.at({}).conclusion)
    value = equation.args[0]
    if value.op != "call" or runs.H not in value.args[1:]:
        return known
    moved = value.args[0](*(step if index is runs.H else index for index in value.args[1:]))
    statement = conjunction([step.equals(runs.H), *premises]) >> moved.equals(0)
    return Known(known.name, for_all(arithmetic(statement, [known.at({})], False), [step, *known.variables]))

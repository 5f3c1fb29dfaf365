"""The two sequents that prove a problem, from the checked goals of its certificate."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from auditor.logic.definedness import Need, is_met, needs_of
from auditor.logic.formulas import ONE, TRUE, lift
from auditor.logic.goals import IS_PLAYED, Goal, goal_of
from auditor.logic.notation import indicator
from auditor.logic.runs import H
from auditor.logic.sequents import NotDerived, Sequent, unfold
from auditor.logic.statements import stated
from auditor.proofs.certificates.induction import derive_everywhere, in_every_cell
from auditor.proofs.certificates.places import STEP, Place
from auditor.proofs.certificates.steps import assumed, at, for_all, rewritten, shown
from auditor.proofs.certificates.sums import Sums
from auditor.proofs.certificates.values import Values
from auditor.tactics.certificates.atoms import Untranslatable
from auditor.tactics.certificates.bellman import BellmanStep
from auditor.tactics.certificates.derivation import CheckedGoal
from auditor.tactics.certificates.obligations import Setting
from auditor.tactics.certificates.translation import Translation
from auditor.tactics.matching import parts
from auditor.terms import canonical
from auditor.terms.canonical import Term
from auditor.theory.conditions import Condition
from auditor.theory.problem import Problem


def follow(problem: Problem, checked: Sequence[CheckedGoal]) -> tuple[Sequent, Sequent]:
    """Derive the conclusion of a problem, and that it is defined. Raises `NotDerived` or `Declined`."""
    goal, setting = goal_of(problem), Setting(problem)
    proved = derive_goals(goal, checked)
    conditions = [_condition(goal, proved, condition, setting.goals([condition])) for condition in problem.conditions]
    return shown(goal.conclusion, conditions), _defined(problem, goal, proved)


def derive_goals(goal: Goal, checked: Sequence[CheckedGoal]) -> dict[Condition, Sequent]:
    """Derive each goal of a certificate in turn, from the hypotheses of the problem's own goal."""
    proved: dict[Condition, Sequent] = {}
    for part in checked:
        if part.goal not in proved:
            proved[part.goal] = _goal(goal, proved, part)
    return proved


def _place(goal: Goal, proved: Mapping[Condition, Sequent], guard: Term, relation: Term, case: Translation) -> Place:
    if isinstance(case, BellmanStep):
        return Place(goal, proved, guard, relation, case.maximised, case.is_played)
    return Place(goal, proved, guard, relation)


def _goal(goal: Goal, proved: Mapping[Condition, Sequent], checked: CheckedGoal) -> Sequent:
    """Derive one goal of the certificate by its sums."""
    condition = checked.goal
    place = _place(goal, proved, condition.guard, condition.holds, checked.translations[0])

    def by_its_sum(values: Values) -> Sequent:
        support = [*values.basics(), *values.difference(condition.left, condition.right)]
        return Sums(values).show(place.target, support, checked.proofs[values.case.name])

    return derive_everywhere(place, condition, checked.translations, by_its_sum)


def _condition(
    goal: Goal, proved: Mapping[Condition, Sequent], condition: Condition, halves: Sequence[Condition]
) -> Sequent:
    """Derive a condition of the problem from the goals into which it was split."""
    statement = stated(goal.meaning, condition)
    if proved[halves[0]].conclusion is statement:
        return proved[halves[0]]
    place = Place(goal, proved, condition.guard, condition.holds)
    return in_every_cell(place, shown(place.target, [*map(place.instance, halves), *place.basics]))


# Definedness


def _defined(problem: Problem, goal: Goal, proved: Mapping[Condition, Sequent]) -> Sequent:
    """Derive that the problem is defined, from the premises and the goals that do not rest on the run."""
    allowed = {*goal.hypotheses, IS_PLAYED}
    lemmas = {condition: known for condition, known in proved.items() if known.hypotheses <= allowed}
    static = tuple(premise for premise in problem.assumptions if premise.violated.is_static)
    setting = Setting(replace(problem, assumptions=static, event=()))
    met = []
    for need in needs_of(problem):
        if is_met(goal.meaning, need) is not TRUE:
            before_the_end = _need(setting, goal, lemmas, need)
            met.append(_past_the_end(goal, need, before_the_end) if need.past_the_last_step else before_the_end)
    return shown(goal.defined, met)


def _need(setting: Setting, goal: Goal, lemmas: Mapping[Condition, Sequent], need: Need) -> Sequent:
    """Derive that a need is met at every step, since the ranges give one of its comparisons a sign."""
    for guard in dict.fromkeys([canonical.TRUE, need.guard]):
        for smaller, larger in _comparisons(need.relation):
            condition = setting.expand(Condition(smaller, "le", larger, guard))
            for action in setting.actions_for(condition):
                with suppress(Untranslatable, NotDerived):
                    cases = list(setting.cases(condition, list(lemmas), action))
                    place = _place(goal, lemmas, need.guard, need.relation, cases[0])
                    return derive_everywhere(place, condition, cases, partial(_by_signs, condition))
    raise NotDerived("the claim is not plainly defined")


def _comparisons(relation: Term) -> Iterator[tuple[Term, Term]]:
    """The pairs of terms that a relation compares. Either side of an equation may be the smaller one."""
    if relation.op in ("and", "or", "not"):
        for part in relation.args:
            yield from _comparisons(part)
    else:
        left, right = relation.args
        yield left, right
        if relation.op == "eq":
            yield right, left


def _by_signs(condition: Condition, values: Values) -> Sequent:
    case = values.case
    assert case.goal
    support = [*values.basics(), *values.sign(condition.left, condition.right)]
    if divisor := case.as_divisor(case.goal.top):
        support += values.is_positive(divisor)
    return shown(values.place.target, support)


def _past_the_end(goal: Goal, need: Need, before_the_end: Sequent) -> Sequent:
    """Derive that a need is met after the last step too, where every table is 0."""
    statement = is_met(goal.meaning, need)
    if statement is before_the_end.conclusion:
        return before_the_end
    indices = Place(goal, {}, need.guard, need.relation).indices(need.guard, need.relation)
    body = statement.args[0](*indices)
    support = [at(before_the_end, *indices), *(assumed(said) for said in goal.hypotheses if said.op != "all")]
    for part in parts(body):
        if part.op == "call" and part.args[0].op == "recursion":
            support.append(unfold(part))
    for part in parts(body):
        if part.op in ("nonnegative", "positive", "zero"):
            support += [rewritten(part.args[0], indicator(STEP < H), value) for value in (ONE, lift(0))]
    return for_all(shown(body, support), *indices)

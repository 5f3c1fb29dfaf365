"""From the cases of a goal to its statement: join the cases, choose the action, and go back over the steps."""

from collections.abc import Callable, Sequence

from auditor.logic.formulas import lift
from auditor.logic.notation import between
from auditor.logic.runs import A, E, H, S
from auditor.logic.sequents import Sequent
from auditor.logic.statements import everywhere
from auditor.proofs.certificates import lemmas
from auditor.proofs.certificates.places import ACTION, EPISODE, STATE, STEP, Place
from auditor.proofs.certificates.steps import assumed, at, for_all, provided, put, shown
from auditor.proofs.certificates.values import Values
from auditor.tactics.certificates.translation import Translation
from auditor.terms.axes import Axis
from auditor.theory.conditions import Condition


def derive_everywhere(
    place: Place, goal: Condition, cases: Sequence[Translation], show: Callable[[Values], Sequent]
) -> Sequent:
    """Derive that the relation of a place holds in every cell, from the cases into which a goal was translated.

    ``show`` derives the target of the place in one case that is inside the guard.
    """
    by_case = []
    for case in cases:
        values = Values(case, place, goal)
        reached = show(values) if case.goal else shown(place.target, [*values.truth(goal.guard), *values.basics()])
        by_case.append(provided(reached, [values.chosen(relation).conclusion for relation in case.made]))
    here = shown(place.target, by_case)
    if not place.meaning.of_a_law and not place.axes & (Axis.ACTION | Axis.SUCCESSOR):
        here = _at_some_action(place, here)
        if place.induction_hypothesis in here.hypotheses:
            here = _by_induction(place, here)
    return in_every_cell(place, here)


def _at_some_action(place: Place, known: Sequent) -> Sequent:
    """Drop the hypotheses about an action that the target does not mention, since there is such an action."""
    hypotheses, action, support = [between(ACTION, A)], lift(0), [assumed(A >= 1)]
    if place.maximised is not None and not place.is_played:
        action, is_best = lemmas.best_index(A, place.over_actions(place.maximised))
        hypotheses.append(place.is_best.conclusion)
        support.append(is_best)
    return shown(place.target, [put(provided(known, hypotheses), (ACTION, action)), *support])


def _by_induction(place: Place, known: Sequent) -> Sequent:
    """Drop the hypothesis of the induction."""
    statement = place.at_every_state
    of_the_state = [said for said in place.ranges if STATE in said.free]
    at_each_state = for_all(shown(statement(STEP).args[0](STATE), [provided(known, of_the_state)]), STATE)
    step = provided(at_each_state, [between(STEP, H), place.induction_hypothesis])
    inherited = for_all(shown(lemmas.is_inherited(statement, STEP), [step]), STEP)
    at_this_step = shown(
        statement(STEP), [inherited, lemmas.backward_induction(statement, STEP), assumed(between(STEP, H))]
    )
    return shown(place.target, [at(at_this_step, STATE), *map(assumed, of_the_state)])


def in_every_cell(place: Place, known: Sequent) -> Sequent:
    """Drop the ranges of the indices. One on which the relation does not depend is taken to be 0."""
    statement = everywhere(place.meaning, place.guard, place.relation)
    indices = place.indices(place.guard, place.relation)
    unused = [(index, lift(0)) for index in (EPISODE, STEP, STATE, ACTION) if index not in indices]
    sizes = [assumed(size >= 1) for size in (S, A, H, E) if (size >= 1) in place.goal.hypotheses]
    body = statement.args[0](*indices) if indices else statement
    return for_all(shown(body, [put(provided(known, place.ranges), *unused), *sizes]), *indices)

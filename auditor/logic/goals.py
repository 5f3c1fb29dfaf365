"""A claim as a goal: the hypotheses that a proof may use, and the two conclusions that it must reach.

The claim's space gives the hypotheses of its setting, and its quantifier gives the conclusion. Each is a table here.
Stored proofs are of these very formulas, so none of them may change.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from auditor.logic import runs
from auditor.logic.built_ins import OTHER_POWER, POWERS_OF_ZERO
from auditor.logic.definedness import is_defined
from auditor.logic.formulas import Formula, abstracted, conjunction
from auditor.logic.matrices import is_the_best_bound
from auditor.logic.meaning import Meaning
from auditor.logic.notation import forall, length, series
from auditor.logic.runs import E, H, O, W
from auditor.logic.statements import concluded, greedy, in_the_mean, stated
from auditor.terms import canonical
from auditor.terms.canonical import ENDLESS, LAW, Term
from auditor.terms.operators import Declined
from auditor.theory import kinds
from auditor.theory import quantities as q
from auditor.theory.kinds import Quantifier, Space
from auditor.theory.problem import Problem
from auditor.theory.run_state import Q_VALUE, VALUE

IS_PLAYED = length(W).equals(E * H)
"""The run has an outcome for each step of each of its episodes."""


@dataclass(frozen=True)
class Goal:
    """What a proof of a claim must derive, and from what.

    Attributes
    ----------
    hypotheses
        What is known before the run: the setting, and the premises that never change.
    of_the_run
        What is known of the run itself: the other premises, and the event.
    statement
        That the claim's conditions hold in every episode and cell.
    conclusion
        The statement under the claim's quantifier. Its proof may use both lists of hypotheses.
    defined
        That the claim is defined. Its proof may use only ``hypotheses`` and `IS_PLAYED`.
    """

    meaning: Meaning
    hypotheses: list[Formula]
    of_the_run: list[Formula]
    statement: Formula
    conclusion: Formula
    defined: Formula


def goal_of(problem: Problem, meaning: Meaning | None = None) -> Goal:
    """The goal of a problem. Raises `Declined` if the logic cannot state it.

    A theorem is always checked against the problem's own meaning. Only a lemma on the way to one has another.
    """
    if problem.space not in _SETTINGS or problem.quantifier not in _QUANTIFIERS or problem.runs_python:
        raise Declined("a claim of this kind")
    meaning = meaning or meaning_of(problem)
    hypotheses = _SETTINGS[problem.space](problem, meaning)
    if problem.plan:
        hypotheses.append(greedy(meaning))
    of_the_run = []
    for premise in (*problem.assumptions, *problem.event):
        if ENDLESS in canonical.walk(*premise.parts):  # it has no formula, and doing without a premise is sound
            continue
        if premise.violated.is_static and premise in problem.assumptions:
            hypotheses.append(stated(meaning, premise))
        else:
            of_the_run.append(stated(meaning, premise))
    statement = conjunction(concluded(meaning, condition) for condition in problem.conditions)
    if any(OTHER_POWER in formula.free for formula in (statement, *hypotheses, *of_the_run)):
        hypotheses.append(POWERS_OF_ZERO)
    defined = is_defined(meaning, problem)
    hypotheses += _of_eigenvalues(meaning, [statement, defined, *hypotheses, *of_the_run])
    unquantified = Goal(meaning, hypotheses, of_the_run, statement, statement, defined)
    return _QUANTIFIERS[problem.quantifier](problem, unquantified)


def meaning_of(problem: Problem) -> Meaning:
    """The translation that puts in the problem's constants, and its agent's formulas for V and Q."""
    known = dict(problem.numbers)
    if problem.plan:
        if problem.plan.feeding_back:
            raise Declined("a table that is updated from the agent's own plan")
        known |= {VALUE: problem.plan.value, Q_VALUE: problem.plan.q_value}
    return Meaning(known, problem.layered, of_a_law=problem.space.has_numbers)


def _of_eigenvalues(meaning: Meaning, formulas: list[Formula]) -> list[Formula]:
    """The definition of each eigenvalue that these formulas mention."""
    mentioned = frozenset[Formula]().union(*(formula.free for formula in formulas))
    return [is_the_best_bound(*square, least) for least, square in meaning.eigenvalues.items() if least in mentioned]


# What each space assumes


def _of_points(problem: Problem, meaning: Meaning) -> list[Formula]:
    """Each distribution that the claim mentions is one."""
    return _are_distributions(meaning, _distributions_in(problem))


def _of_samples(problem: Problem, meaning: Meaning) -> list[Formula]:
    """So is the one from which the samples are drawn, and there is at least one sample."""
    return [*_are_distributions(meaning, [*_distributions_in(problem), LAW]), E >= 1]


def _of_mdps(problem: Problem, meaning: Meaning) -> list[Formula]:
    """The variables of `runs` are an MDP, which has layers if the claim says so."""
    return [*runs.MDP, *runs.LAYERS] if problem.layered else [*runs.MDP]


def _of_runs(problem: Problem, meaning: Meaning) -> list[Formula]:
    """There is an MDP, and at least one episode. If the claim mentions K, there are at most K episodes."""
    hypotheses = [*_of_mdps(problem, meaning), E >= 1]
    if q.episodes.term in problem.inputs:
        hypotheses.append(E <= meaning.unknown(q.episodes.term))
    return hypotheses


def _distributions_in(problem: Problem) -> list[Term]:
    return [table for table in problem.inputs if table.value.sort == "probability"]


def _are_distributions(meaning: Meaning, tables: list[Term]) -> list[Formula]:
    """That no weight of these is negative, that those of each add up to 1, and that there is an outcome."""

    def is_a_distribution(weight: Formula) -> list[Formula]:
        return [forall(O, lambda outcome: weight(outcome) >= 0), series(O, weight).equals(1)]

    hypotheses = []
    for table in dict.fromkeys(tables):
        hypotheses += is_a_distribution(meaning.unknown(table))
    return [*hypotheses, O >= 1]


_SETTINGS: dict[Space, Callable[[Problem, Meaning], list[Formula]]] = {
    kinds.POINTS: _of_points,
    kinds.SAMPLES: _of_samples,
    kinds.MDPS: _of_mdps,
    kinds.TRAJECTORIES: _of_runs,
    kinds.RUNS: _of_runs,
}


# What each quantifier concludes


def _always(problem: Problem, goal: Goal) -> Goal:
    """The statement itself. If there are episodes, it is about any run in which all of them were played."""
    if problem.space.has_episodes:
        return replace(goal, of_the_run=[*goal.of_the_run, IS_PLAYED])
    return goal


def _with_high_probability(problem: Problem, goal: Goal) -> Goal:
    """The chance of the runs, or of the lists of samples, on which the statement fails is at most the allowance."""
    assert problem.allowance is not None
    if goal.of_the_run or not problem.allowance.is_static:
        raise Declined("a premise or an allowance that changes in a 1 - delta claim")
    fails = abstracted([W], ~goal.statement)
    if goal.meaning.of_a_law:
        weight = goal.meaning.unknown(LAW)
        chance = runs.Prob(fails, lambda _history, outcome: weight(outcome), E)
    else:
        chance = runs.Prob(fails, runs.next_chance, E * H)
    return replace(goal, conclusion=chance <= goal.meaning(problem.allowance))


def _in_the_mean(problem: Problem, goal: Goal) -> Goal:
    """Each condition holds with the mean of its left side in the place of that side."""
    bounds = [in_the_mean(goal.meaning, condition) for condition in problem.conditions]
    return replace(goal, conclusion=conjunction(bounds))


_QUANTIFIERS: dict[Quantifier, Callable[[Problem, Goal], Goal]] = {
    kinds.ALWAYS: _always,
    kinds.WITH_HIGH_PROBABILITY: _with_high_probability,
    kinds.IN_THE_MEAN: _in_the_mean,
}

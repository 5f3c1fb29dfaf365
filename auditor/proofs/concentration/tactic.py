"""The tactic from end to end: read the statement, choose an argument for each side, and add up the chances.

All comparisons of numbers are made before any inequality of the library is derived, so a claim that does not fit
costs little.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from auditor.logic.formulas import Formula, abstracted, conjunction, conjuncts, lift, substitution, variable
from auditor.logic.goals import IS_PLAYED, Goal, goal_of
from auditor.logic.notation import between
from auditor.logic.runs import W
from auditor.logic.sequents import NotDerived, Sequent, assume, discharge, generalise, modus_ponens, specialise
from auditor.proofs.concentration import inequalities
from auditor.proofs.concentration.comparison import follows_in_full
from auditor.proofs.concentration.deviation import Deviation, Shape, before_any_draw, cancelled, shape_of
from auditor.proofs.concentration.inequalities import Argument
from auditor.proofs.concentration.knowledge import Knowledge, linear
from auditor.proofs.concentration.lemmas import cited, events
from auditor.proofs.concentration.lemmas.runs import counts_are_bounded, is_a_process
from auditor.proofs.concentration.reduction import Place, Reduced, reduced
from auditor.proofs.concentration.sources import OUTCOME
from auditor.proofs.concentration.trials import Trials
from auditor.proofs.foundations import models, probability
from auditor.proofs.foundations.probability import Process, is_possible, read_chance
from auditor.terms.operators import Declined
from auditor.theory import kinds
from auditor.theory.problem import Problem

MOST_TRIED = 2
"""For one side, the prover is asked about at most so many of the arguments that hold at the trial points."""


class _Chosen(NamedTuple):
    """An argument, with the proofs of its conditions."""

    argument: Argument
    conditions: Sequence[Sequent]


class Concentrated(NamedTuple):
    """That a claim holds and that it is defined, with the ``methods`` that a reader is told of."""

    conclusion: Sequent
    defined: Sequent
    methods: list[str]


def by_concentration(problem: Problem) -> Concentrated:
    """Derives a 1 - delta claim's conclusion, and that it is defined. Raises `NotDerived`."""
    if problem.quantifier is not kinds.WITH_HIGH_PROBABILITY:
        raise NotDerived("the claim is not about a probability")
    try:
        return _derived(goal_of(problem))
    except Declined as error:
        raise NotDerived(f"the logic cannot state {error}") from None


def _derived(goal: Goal) -> Concentrated:
    process, _, allowance = read_chance(goal.conclusion)
    weight = lift(process.law(W, OUTCOME)) if goal.meaning.of_a_law else None
    premises, possible = Knowledge().assuming(*goal.hypotheses), is_possible(W, process.steps)
    whole = reduced(goal.statement, Place(premises.assuming(possible), weight))
    shapes = {leaf: shape_of(leaf) for leaf in whole.leaves()}
    if not any(shapes.values()):
        raise NotDerived("the statement has no sum of draws")

    setting = _setting(goal, premises)
    sides = list(_with_draws(shapes, setting))
    trials = cache(partial(_trials, allowance=allowance))
    proofs = {side.leaf: proof for side in sides if (proof := inequalities.surely(side, trials(side).favour))}
    chosen = _arguments([side for side in sides if side.leaf not in proofs], process, allowance, trials)
    for leaf, shape in shapes.items():
        if all(side.leaf is not leaf for side in sides):
            around = leaf.place.known.adding(*setting)
            proofs[leaf] = before_any_draw(leaf, shape, around) if shape else around.show(leaf.goal)
    learned = [*setting, *(fact for side in sides for fact in side.moments)]
    defined = _defined(goal, premises, weight, learned)

    known, likely = premises.adding_what_holds(learned), {}
    for side, (argument, conditions) in chosen.items():
        everywhere, here = _in_every_cell(side, argument.likely(), process, known)
        likely[read_chance(everywhere.conclusion)[1]] = everywhere
        instance = specialise(here, argument.at) if argument.at else here
        proofs[side.leaf] = side.concluded(instance, *conditions, *argument.links())
    statement = discharge(whole.proved(proofs.__getitem__), list(likely))
    follows = generalise(discharge(statement, conjuncts(possible)), [W])
    methods = [method for argument, _ in chosen.values() for method in argument.methods]
    if len(likely) > 1 or any(side.sizes for side in chosen):
        methods.append("a union bound over the sides and cells")
    return Concentrated(_added_up(list(likely.values()), follows, goal, known), defined, methods)


def _with_draws(shapes: Mapping[Reduced, Shape | None], setting: Sequence[Sequent]) -> Iterator[Deviation]:
    """The deviations of those comparisons that are about at least one draw."""
    for leaf, shape in shapes.items():
        if shape and (has_draws := leaf.place.known.plainly(shape.source.count >= 1)):
            yield Deviation(leaf, shape, leaf.place.known.adding(*setting, has_draws))


def _setting(goal: Goal, premises: Knowledge) -> list[Sequent]:
    """What the library knows of every run, and of V* if the claim mentions it and has rewards from 0 to 1."""
    if goal.meaning.of_a_law:
        return []
    facts = [cited(is_a_process, {}), cited(counts_are_bounded, {})]
    optimal = models.V_star(0, 0).args[0]
    if substitution({optimal: variable("other", optimal.sort)})(goal.statement) is not goal.statement:
        with suppress(NotDerived):
            facts.append(premises.use(cited(models.unit_values, {})))
    return facts


# Choosing the arguments


def _arguments(
    deviations: Sequence[Deviation], process: Process, allowance: Formula, trials: Callable[[Deviation], Trials]
) -> dict[Deviation, _Chosen]:
    """Each side has an equal share of the allowance, which it shares equally among its cells."""
    if not deviations:
        raise NotDerived("nothing in the statement is left to chance")

    def by_an_exponential(side: Deviation) -> _Chosen:
        share = _of_a_cell(side, allowance / len(deviations))
        return _first_that_holds(inequalities.exponential(side, process, share, trials(side).allow), side, trials(side))

    def by_a_moment(side: Deviation) -> _Chosen:
        share = _of_a_cell(side, allowance / len({inequalities.unsigned(other.value) for other in deviations}))
        return _first_that_holds(inequalities.polynomial(side, process, share), side, trials(side))

    with suppress(NotDerived):
        return {side: by_an_exponential(side) for side in deviations}
    return {side: by_a_moment(side) for side in deviations}


def _of_a_cell(deviation: Deviation, share: Formula) -> Formula:
    for size in deviation.sizes.values():
        share /= size
    return share


def _trials(deviation: Deviation, allowance: Formula) -> Trials:
    mentioned = [deviation.radius, deviation.source.count, allowance, *deviation.sizes.values()]
    return Trials([fact.conclusion for fact in deviation.known.plain], mentioned)


def _first_that_holds(arguments: Iterable[Argument], deviation: Deviation, trials: Trials) -> _Chosen:
    plausible = (argument for argument in arguments if trials.favour(*argument.conditions))
    for argument in islice(plausible, MOST_TRIED):
        with suppress(NotDerived):
            conditions = [deviation.known.show(condition) for condition in argument.conditions]
            return _Chosen(argument, conditions)
    raise NotDerived("none of the library's inequalities gives a radius that is small enough")


# Adding up the chances


def _in_every_cell(
    deviation: Deviation, likely: Sequent, process: Process, known: Knowledge
) -> tuple[Sequent, Sequent]:
    """The union bound over the cells, and the statement at the deviation's own cell, which assumes that of all."""
    _, event, share = read_chance(likely.conclusion)
    known = known.adding_what_holds(deviation.beforehand.facts)
    guards = sorted(likely.hypotheses - known.assumed, key=lambda guard: guard.key)
    values = {events.condition: conjunction(guards), events.first: abstracted([W], event), events.share: share}
    likely = known.use(cited(events.if_so, {**process.variables, **values}), discharge(likely, guards))
    for index, size in reversed(deviation.sizes.items()):
        _, statement, share = read_chance(likely.conclusion)
        each = generalise(discharge(likely, conjuncts(between(index, size))), [index])
        values = {probability.m: size, probability.part: abstracted([index, W], statement)}
        values[events.share] = cancelled(share * size)
        likely = known.use(cited(events.each_of, {**process.variables, **values}), each)
    here = assume(read_chance(likely.conclusion)[1])
    for index, size in deviation.sizes.items():
        here = modus_ponens(specialise(here, [index]), [deviation.around.show(between(index, size))])
    return likely, linear(event, here, *map(assume, guards))


def _added_up(likely: Sequence[Sequent], follows: Sequent, goal: Goal, known: Knowledge) -> Sequent:
    """Derives the conclusion from likely statements, and the fact that the claim's own follows from them."""
    process, _, allowance = read_chance(goal.conclusion)

    def joined(first: Sequent, statement: Formula, share: Formula) -> dict[Formula, Formula]:
        _, own_statement, own_share = read_chance(first.conclusion)
        statements = {events.first: abstracted([W], own_statement), events.second: abstracted([W], statement)}
        return {**process.variables, **statements, events.share: own_share, events.other_share: share}

    together, *others = likely
    for other in others:
        _, statement, share = read_chance(other.conclusion)
        together = known.use(cited(events.both, joined(together, statement, share)), together, other)
    return known.use(cited(events.weaker, joined(together, goal.statement, allowance)), together, follows)


def _defined(goal: Goal, premises: Knowledge, weight: Formula | None, facts: Sequence[Sequent]) -> Sequent:
    """Derives that the claim is defined, with those of the facts that hold where each need stands."""

    def of_leaf(leaf: Reduced) -> Sequent:
        known = leaf.place.known.adding_what_holds(facts)
        with suppress(NotDerived):
            return known.show(leaf.goal)
        return follows_in_full(leaf.goal, known.about(leaf.goal).facts)

    return reduced(
        goal.defined, Place(premises if goal.meaning.of_a_law else premises.assuming(IS_PLAYED), weight)
    ).proved(of_leaf)

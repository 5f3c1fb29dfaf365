"""Deciding a statement about an MDP, or about the last episodes of a history."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np

from auditor.errors import InputError
from auditor.numbers.arithmetic import BALLS, NO, SYMBOLS, YES, Arithmetic, Array, finer, show
from auditor.replay.outcome import Outcome, Sheet, survey, unmet
from auditor.replay.runner import NotPlayed, Runner, Undecided
from auditor.replay.tables import Tables
from auditor.replay.witness import MdpCase
from auditor.terms.axes import Axis
from auditor.terms.canonical import Term
from auditor.theory.conditions import Condition, parts_of
from auditor.theory.history import MOST_EPISODES, History
from auditor.theory.instance import EPISODES, Instance
from auditor.theory.problem import Problem
from auditor.theory.run_state import EPISODE

LONGEST_SYMBOLIC_HISTORY = 100


def examine_run(problem: Problem, case: MdpCase) -> Outcome:
    """Every episode must be the agent's own and lie inside the event. Only the last batch is surveyed."""
    outcome = _examine(BALLS, problem, case)
    is_short = not case.history or case.history.length <= LONGEST_SYMBOLIC_HISTORY
    if outcome.tied and is_short:
        with finer():
            outcome = _examine(BALLS, problem, case)
    if outcome.status == "undecided" and is_short:
        outcome = _examine(SYMBOLS, problem, case)
    if outcome.cell:
        outcome = replace(outcome, cell=replace(outcome.cell, history=case.history))
    if outcome.violation and case.history and problem.allowance is not None:
        return _weigh(problem, case, case.history, outcome)
    return outcome


def confirms_failure(problem: Problem, case: MdpCase) -> Outcome:
    """Whether one run fails, however unlikely it is."""
    return examine_run(replace(problem, allowance=None), case)


def unmet_assumption(problem: Problem, instance: Instance) -> Outcome | None:
    known = [tables_of(each, problem, instance) for each in (BALLS, SYMBOLS)]

    def missed(condition: Condition) -> Outcome | None:
        outcome = unmet(_sheets(known[0], [condition]), "the assumption")
        return (
            unmet(_sheets(known[1], [condition]), "the assumption")
            if outcome and outcome.status != "outside"
            else outcome
        )

    static = (each for each in problem.assumptions if each.violated.is_static)
    outcomes = (known[0].instance.kept(str(each), [each.violated], partial(missed, each)) for each in static)
    return next(filter(None, outcomes), None)


def tables_of(arithmetic: Arithmetic, problem: Problem, instance: Instance) -> Tables:
    return Tables(arithmetic, instance.with_parameters(problem.constants))


def allowance_on(problem: Problem, instance: Instance) -> float:
    if problem.allowance is None:
        return 0.0
    return float(BALLS.floats(tables_of(BALLS, problem, instance).series(problem.allowance))[0])


def check_instance(problem: Problem, instance: Instance, history: History | None) -> None:
    """Refuse an instance that the problem does not speak of."""
    if problem.layered and not instance.mdp.is_layered:
        raise InputError("the claim is about layered MDPs")
    if problem.space.has_episodes:
        episodes = instance.parameters.get(EPISODES, Fraction(0))
        if episodes.denominator != 1 or not (history.length if history else 1) <= episodes <= MOST_EPISODES:
            raise InputError(f"{EPISODES} must be a whole number, and at least the length of the history")
    for each in problem.free_inputs:
        if each.value.sort == "integer" and any(entry.denominator != 1 for entry in instance.entries(each)):
            raise InputError(f"{each} must be a whole number")
    for name in instance.tables.keys() - {each.value.name for each in problem.free_inputs}:
        raise InputError(f"the claim has no free table {name}")


def _examine(arithmetic: Arithmetic, problem: Problem, case: MdpCase) -> Outcome:
    if missed := unmet_assumption(problem, case.instance):
        return missed
    tables: Tables = tables_of(arithmetic, problem, case.instance)
    if case.history:
        premises = [*problem.event, *(each for each in problem.assumptions if not each.violated.is_static)]

        def missed_in(tables: Tables) -> Outcome | None:
            return unmet(_sheets(tables, premises), "the event's inequality")

        try:
            runner = Runner(problem.plan, tables.instance, case.history, case.tie_seed)
            needed = parts_of([*problem.conditions, *premises])
            for tables in runner.batches(arithmetic, needed, may_pass=lambda leap: not missed_in(leap)):
                if missed := missed_in(tables):
                    return missed
        except (NotPlayed, Undecided) as error:
            return Outcome("outside" if isinstance(error, NotPlayed) else "undecided", str(error))
    outcome = survey(arithmetic, _sheets(tables, problem.conditions))
    if not outcome.violation:
        return outcome
    reached = survey(arithmetic, _sheets(tables, problem.conditions, case.instance.mdp.reachable()))
    place = f"{outcome.violation.place} (unreachable; on this MDP it fails at no reachable state)"
    marked = replace(outcome, violation=outcome.violation.model_copy(update={"place": place}))
    return reached if reached.violation else marked


def _weigh(problem: Problem, case: MdpCase, history: History, outcome: Outcome) -> Outcome:
    """One history refutes a 1 - delta claim only if it alone is likelier than the allowance."""
    assert problem.allowance is not None
    assert outcome.violation
    with BALLS.context():
        chances = BALLS.lift(history.chances(case.instance.mdp))
        counts = history.counts()
        chance = np.prod(BALLS.apply("pow", chances, BALLS.lift(counts)), keepdims=True)
        allowance = tables_of(BALLS, problem, case.instance).series(problem.allowance)
        likelier = BALLS.apply("lt", allowance, chance)[0] == YES
    weighed = f"this history has probability {show(chance[0])}, against an allowance of {show(allowance[0])}"
    if likelier and not problem.is_randomised(case.instance):
        return replace(outcome, violation=outcome.violation.model_copy(update={"chance": weighed}))
    return Outcome("holds", f"the run fails, but {weighed}" if not likelier else "the agent may be random")


def _sheets(tables: Tables, conditions: Iterable[Condition], states: list[list[int]] | None = None) -> Iterator[Sheet]:
    """With ``states`` for each step, a condition counts as broken only at those."""
    for condition in conditions:
        axes = tables.layout.axes(condition.violated.axes)
        for step in tables.layout.steps(condition.violated.axes):
            values = partial(tables.among, axes, step=step)
            if states and axes & Axis.STATE:
                kept = states[step] if axes & Axis.STEP else list(set().union(*states))
                counted = np.isin(_states(tables, axes, step), kept)
                values = partial(_broken_only_at, values, condition.violated, counted)
            yield Sheet(condition, values, partial(_place, tables, condition.violated, step), tables, step)


def _states(tables: Tables, axes: Axis, step: int) -> Array:
    if axes & Axis.SUCCESSOR:
        return tables.layout.edges(step).states
    return np.arange(tables.instance.mdp.layer_size(step))[:, None, None]


def _broken_only_at(values: Callable[[Term], Array], violated: Term, counted: Array, term: Term) -> Array:
    return np.where(counted, values(term), NO) if term is violated else values(term)


def _place(tables: Tables, term: Term, step: int, index: tuple[int, ...]) -> str:
    axes, episode = tables.layout.axes(term.axes), index[0]
    state, action, edge = tables.layout.cell(axes, step, index[1:])
    parts = [f"episode {tables.series(EPISODE)[episode]}"] if term.axes & Axis.EPISODE else []
    named = {Axis.STEP: f"step {step}", Axis.STATE: f"state {state}", Axis.ACTION: f"action {action}"}
    parts += [text for axis, text in named.items() if axes & axis]
    if axes & Axis.SUCCESSOR:
        parts.append(f"successor {tables.layout.edges(step).successors[edge]}")
    return ", ".join(parts)

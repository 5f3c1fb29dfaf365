"""Deciding a statement about an MDP, or about the last episodes of a history."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np

from auditor.errors import InputError
from auditor.numbers.arithmetic import BALLS, NO, SYMBOLS, Arithmetic, Array, finer, show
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
    """Whether the statement fails on this MDP, or in the last batch of this history's episodes.

    Every episode must be the agent's own and lie inside the event. For a short history, what balls leave open is
    tried with more digits, and then in symbols.
    """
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
    """Why the instance is not known to meet every assumption that needs no run, or None if it meets them."""
    instance = instance.with_parameters(problem.constants)
    in_balls, in_symbols = Tables(BALLS, instance), Tables(SYMBOLS, instance)

    def check(assumption: Condition) -> Outcome | None:
        outcome = unmet(_sheets(in_balls, [assumption]), "the assumption")
        if outcome and outcome.status == "undecided":
            return unmet(_sheets(in_symbols, [assumption]), "the assumption")
        return outcome

    for assumption in problem.assumptions:
        if assumption.violated.is_static:
            missed: Outcome | None = instance.kept(str(assumption), [assumption.violated], partial(check, assumption))
            if missed:
                return missed
    return None


def not_replayed(error: NotPlayed | Undecided) -> Outcome:
    """The outcome of a history at which the runner has stopped."""
    return Outcome("outside" if isinstance(error, NotPlayed) else "undecided", str(error))


def tables_of(arithmetic: Arithmetic, problem: Problem, instance: Instance) -> Tables:
    """The evaluator of the problem's terms on this instance, before any run."""
    return Tables(arithmetic, instance.with_parameters(problem.constants))


def allowance_on(problem: Problem, instance: Instance) -> float:
    """The failure probability that the claim allows on this instance."""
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
    for table in problem.free_inputs:
        if table.value.sort == "integer" and any(entry.denominator != 1 for entry in instance.entries(table)):
            raise InputError(f"{table} must be a whole number")
    unknown = instance.tables.keys() - {table.value.name for table in problem.free_inputs}
    if unknown:
        raise InputError(f"the claim has no free table {min(unknown)}")


def _examine(arithmetic: Arithmetic, problem: Problem, case: MdpCase) -> Outcome:
    if missed := unmet_assumption(problem, case.instance):
        return missed
    tables = tables_of(arithmetic, problem, case.instance)
    if not case.history:
        return _survey(problem, tables)
    premises = [*problem.event, *(premise for premise in problem.assumptions if not premise.violated.is_static)]

    def missed_in(batch: Tables) -> Outcome | None:
        return unmet(_sheets(batch, premises), "the event's inequality")

    try:
        runner = Runner(problem.plan, tables.instance, case.history, case.tie_seed)
        needed = parts_of([*problem.conditions, *premises])
        for batch in runner.batches(arithmetic, needed, may_pass=lambda leap: not missed_in(leap)):
            if missed := missed_in(batch):
                return missed
    except (NotPlayed, Undecided) as error:
        return not_replayed(error)
    return _survey(problem, batch)


def _survey(problem: Problem, tables: Tables) -> Outcome:
    """Look for a violation, and prefer one at a state that can be reached."""
    outcome = survey(tables.arithmetic, _sheets(tables, problem.conditions))
    if not outcome.violation:
        return outcome
    reachable = tables.instance.mdp.reachable()
    reached = survey(tables.arithmetic, _sheets(tables, problem.conditions, reachable))
    if reached.violation:
        return reached
    return outcome.annotated(
        place=f"{outcome.violation.place} (unreachable; on this MDP it fails at no reachable state)"
    )


def _weigh(problem: Problem, case: MdpCase, history: History, outcome: Outcome) -> Outcome:
    """One history refutes a 1 - delta claim only if it alone is likelier than the allowance."""
    assert problem.allowance is not None
    with BALLS.context():
        chances = BALLS.lift(history.chances(case.instance.mdp))
        chance = BALLS.apply("pow", chances, BALLS.lift(history.counts())).prod()
        allowance = tables_of(BALLS, problem, case.instance).series(problem.allowance)[0]
        is_likelier = chance > allowance
    weighed = f"this history has probability {show(chance)}, against an allowance of {show(allowance)}"
    if not is_likelier:
        return Outcome("holds", f"the run fails, but {weighed}")
    if problem.is_randomised(case.instance):
        return Outcome("holds", "the agent may be random")
    return outcome.annotated(chance=weighed)


def _sheets(tables: Tables, conditions: Iterable[Condition], states: list[list[int]] | None = None) -> Iterator[Sheet]:
    """A sheet for each condition and step. Given ``states`` for each step, a condition can break only at those."""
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
    """The state of each cell."""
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

"""What an episode computes before it is played, and what after."""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import TypeAlias

from auditor.simulate.accelerate import watch
from auditor.simulate.compile.phase import Phase
from auditor.simulate.compile.rewriting import cheapest, is_about_one_pair
from auditor.simulate.compile.shape import LANES, Shape
from auditor.simulate.compile.target import width_for
from auditor.terms import canonical
from auditor.terms.axes import CELL, Axis
from auditor.terms.canonical import PREVIOUS, RECEIVED, Term
from auditor.terms.expressions import lower
from auditor.terms.operators import ROUNDING
from auditor.theory import quantities as q
from auditor.theory import run_state as run
from auditor.theory.layout import Layout

Assignments: TypeAlias = Mapping[Term, Term]
Phases: TypeAlias = tuple[Phase, ...]

WIDE_ROW = 5

_DEAR = frozenset({"inv", "sqrt", "log", "exp", "pow"})
_UP_TO_DATE_IN = canonical.variable("up to date in", Axis.EPISODE)

_ARRIVED = canonical.over("over_successors", "add", run.ARRIVALS)
_FROM_ARRIVALS = {run.VISITS: _ARRIVED, run.REWARD_TOTAL: _ARRIVED * lower(q.reward)}
_ALWAYS_KEPT = (run.ARRIVALS, run.VISITS, run.REWARD_TOTAL)


def updating(roots: Iterable[Term], layout: Layout) -> tuple[Phases, Assignments]:
    """The routine that brings the tables of a run up to date, and the further monitors that it needs.

    An update that reads more of the run than its own entry is worked out beside the monitors, and then copied in.
    """
    tables = dict.fromkeys([*_ALWAYS_KEPT, *(each for each in canonical.inputs_of(*roots) if each.rule)])
    updates = {table: canonical.written(table).args[1] for table in tables}
    copied = {
        table: canonical.written(table)
        for table, update in updates.items()
        if not run.changes_only_with(update, {PREVIOUS, RECEIVED})
    }
    monitors = {
        canonical.variable(f"worked out {table.digest}", Axis.EPISODE): canonical.over("over_visits", "max", entries)
        for table, entries in copied.items()
    }
    mdp, entries = layout.mdp, _cheapened(copied, layout.mdp.is_layered)
    # With sure rewards and few edges, summing the arrivals of all pairs at once is quicker than counting one by one.
    is_derived = all(len(pair.rewards) == 1 for pair in mdp.flat) and len(layout.successors) <= 2 * mdp.horizon
    derived = _FROM_ARRIVALS if is_derived else {}
    stepped = tuple((table, update) for table, update in {**updates, **entries}.items() if table not in derived)
    return (Phase(updates=stepped, given=frozenset(entries.values())), Phase(tuple(derived.items()))), monitors


def apart(planned: Assignments, monitors: Assignments, shape: Shape) -> tuple[Phases, Phases]:
    """The plan and then the monitors. This compiles fastest, as every claim about an agent shares the first."""
    planned, monitors = (_cheapened(each, shape.layered) for each in (planned, monitors))
    return _in_turn(planned, monitors, [])


def _in_turn(planned: Assignments, monitors: Assignments, before: Sequence[Phase]) -> tuple[Phases, Phases]:
    read, given = {run.VALUE, run.POLICY, *canonical.inputs_of(*monitors.values())}, _given_by(before)
    return (*before, Phase(_those(planned, read), given=given)), (Phase(tuple(monitors.items()), given=given),)


def tuned(planned: Assignments, monitors: Assignments, shape: Shape) -> tuple[Phases, Phases]:
    """The same bits as `apart`, for a long run.

    Monitors share the planner's pass unless they need the trajectory, and what changes seldom is computed seldom.
    """
    layered = shape.layered
    # In a layered MDP, keeping watch over every pair would cost as much as looking.
    relations = {} if layered else watch.relations_in(monitors.values())
    watched = {cheapest(first, layered): truth for first, truth in relations.items()}
    planned, monitors = _cheapened(planned, layered), _cheapened(monitors, layered)
    roots = [*planned.values(), *monitors.values()]
    before = _by_epoch(roots)
    if layered:
        before += _by_visit(roots)
    elif watched:
        before += watch.phases(watched, _given_by(before))
    # Wide rows keep a whole layer of values in registers, and without AVX-512 there is room for one layer.
    if shape.rows and width_for(shape) < LANES and len(shape.chances) > WIDE_ROW * len(shape.rows):
        return _in_turn(planned, monitors, before)
    given = _given_by(before)
    early = {table: term for table, term in monitors.items() if _is_known_before_playing(term)}
    late = {table: term for table, term in monitors.items() if table not in early}
    handed = [term for term in canonical.outermost(late.values(), _is_known_before_playing) if term not in given]
    outputs = _those(planned, {run.POLICY, *handed}) + _own_tables(term for term in handed if term.op != "input")
    before.append(Phase((*outputs, *early.items()), meanings=tuple(planned.items()), given=given))
    return tuple(before), (Phase(tuple(late.items()), given=_given_by(before)),)


def _by_epoch(roots: Sequence[Term]) -> list[Phase]:
    """A schedule that reads the episode only after rounding it is computed anew when the rounded number changes."""
    everything = canonical.walk(*roots)
    epochs = {t for t in everything if t.op in ROUNDING and _is_number(t) and run.changes_only_with(t, {run.EPISODE})}
    slow = canonical.outermost(roots, lambda term: _is_number(term) and run.changes_only_with(term, epochs))
    if not (slow := [term for term in slow if _is_dear(term)]):
        return []
    seen = {canonical.variable(f"seen {t.digest}", Axis.EPISODE): t for t in canonical.walk(*slow) if t in epochs}
    changed = reduce(Term.__or__, (~last.equals(now) for last, now in seen.items()), run.EPISODE <= 1)
    return [Phase((*_own_tables(slow), *seen.items()), only_if=changed)]


def _by_visit(roots: Sequence[Term]) -> list[Phase]:
    """An episode changes the counts of only H pairs of a layered MDP, and with them what is derived from these."""
    if not (derived := _own_tables(filter(_is_dear, canonical.outermost(roots, is_about_one_pair)))):
        return []
    return [
        Phase(derived, only_if=~_UP_TO_DATE_IN.equals(run.EPISODE)),  # at the start, and after skipping ahead
        Phase((*derived, (_UP_TO_DATE_IN, run.EPISODE + 1)), visited_only=True),
    ]


def _is_number(term: Term) -> bool:
    return not term.is_static and not term.axes & CELL


def _is_dear(term: Term) -> bool:
    return any(each.op in _DEAR and not each.is_static for each in canonical.walk(term))


def _is_known_before_playing(term: Term) -> bool:
    """Of the terms with cells, only those count that have to be kept in a table anyway."""
    if term.is_static or term.axes & Axis.OPEN:
        return False
    if term.axes & CELL and term.op not in ("backward", "running") and term not in run.PLAN:
        return False
    return not run.reads_trajectory(term)


def _cheapened(assignments: Assignments, layered: bool) -> Assignments:
    return {table: cheapest(term, layered) for table, term in assignments.items()}


def _those(planned: Assignments, tables: set[Term]) -> tuple[tuple[Term, Term], ...]:
    return tuple((table, term) for table, term in planned.items() if table in tables)


def _own_tables(each: Iterable[Term]) -> tuple[tuple[Term, Term], ...]:
    return tuple((term, term) for term in each)


def _given_by(phases: Iterable[Phase]) -> frozenset[Term]:
    return frozenset(term for phase in phases for table, term in phase.outputs if table is term)

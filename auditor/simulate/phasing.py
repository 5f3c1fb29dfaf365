"""What an episode computes before it is played, and what after."""

from collections.abc import Iterable, Sequence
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

Assignments: TypeAlias = dict[Term, Term]
"""Tables, each with the term that is written into it."""
Phases: TypeAlias = tuple[Phase, ...]

# Rows are wide if the pairs have more successors than this on average.
WIDE_ROW = 5

_COSTLY = frozenset({"inv", "sqrt", "log", "exp", "pow"})
_UP_TO_DATE_IN = canonical.variable("up to date in", Axis.EPISODE)

_ARRIVED = canonical.over("over_successors", "add", run.ARRIVALS)
_FROM_ARRIVALS = {run.VISITS: _ARRIVED, run.REWARD_TOTAL: _ARRIVED * lower(q.reward)}
_ALWAYS_KEPT = (run.ARRIVALS, run.VISITS, run.REWARD_TOTAL)


def updating(roots: Iterable[Term], layout: Layout, shape: Shape) -> tuple[Phases, Assignments]:
    """The routine that brings the tables of a run up to date, and the further monitors that it needs.

    An update that reads more of the run than its own entry is worked out beside the monitors, and then copied in.
    """
    tables = dict.fromkeys([*_ALWAYS_KEPT, *(table for table in canonical.inputs_of(*roots) if table.rule)])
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
    mdp, entries = layout.mdp, _cheapened(copied, shape)
    # With sure rewards and few edges, summing the arrivals of all pairs at once is quicker than counting one by one.
    is_derived = all(len(pair.rewards) == 1 for pair in mdp.flat) and len(layout.successors) <= 2 * mdp.horizon
    derived = _FROM_ARRIVALS if is_derived else {}
    stepped = tuple((table, update) for table, update in {**updates, **entries}.items() if table not in derived)
    return (Phase(updates=stepped, given=frozenset(entries.values())), Phase(tuple(derived.items()))), monitors


def apart(planned: Assignments, monitors: Assignments, shape: Shape) -> tuple[Phases, Phases]:
    """The plan and then the monitors. This compiles fastest, as every claim about an agent shares the first."""
    return _in_turn(_cheapened(planned, shape), _cheapened(monitors, shape), [])


def _in_turn(planned: Assignments, monitors: Assignments, before: Sequence[Phase]) -> tuple[Phases, Phases]:
    read, given = {run.VALUE, run.POLICY, *canonical.inputs_of(*monitors.values())}, _given_by(before)
    planning, monitoring = Phase(_those(planned, read), given=given), Phase(tuple(monitors.items()), given=given)
    return (*before, planning), (monitoring,)


def tuned(planned: Assignments, monitors: Assignments, shape: Shape) -> tuple[Phases, Phases]:
    """The same bits as `apart`, for a long run.

    Monitors share the planner's pass unless they need the trajectory, and what changes seldom is computed seldom.
    """
    as_declared = monitors
    planned, monitors = _cheapened(planned, shape), _cheapened(monitors, shape)
    roots = [*planned.values(), *monitors.values()]
    before = _by_epoch(roots)
    # In a layered MDP, keeping watch over every pair would cost as much as looking.
    before += _by_visit(roots) if shape.layered else _by_watch(as_declared, shape, _given_by(before))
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
    epochs = set(filter(_is_epoch, canonical.walk(*roots)))
    slow = canonical.outermost(roots, lambda term: _is_number(term) and run.changes_only_with(term, epochs))
    slow = list(filter(_is_costly, slow))
    if not slow:
        return []
    read = (term for term in canonical.walk(*slow) if term in epochs)
    seen = {canonical.variable(f"seen {epoch.digest}", Axis.EPISODE): epoch for epoch in read}
    changed = reduce(Term.__or__, (~last.equals(now) for last, now in seen.items()), run.EPISODE <= 1)
    return [Phase((*_own_tables(slow), *seen.items()), only_if=changed)]


def _by_visit(roots: Sequence[Term]) -> list[Phase]:
    """An episode changes the counts of only H pairs of a layered MDP, and with them what is derived from these."""
    derived = _own_tables(filter(_is_costly, canonical.outermost(roots, is_about_one_pair)))
    if not derived:
        return []
    return [
        Phase(derived, only_if=~_UP_TO_DATE_IN.equals(run.EPISODE)),  # at the start, and after skipping ahead
        Phase((*derived, (_UP_TO_DATE_IN, run.EPISODE + 1)), visited_only=True),
    ]


def _by_watch(monitors: Assignments, shape: Shape, given: frozenset[Term]) -> list[Phase]:
    """A relation about the counts is not looked at while bounds show that it cannot become true."""
    relations = watch.relations_in(monitors.values())
    watched = {cheapest(first, shape): truth for first, truth in relations.items()}
    return watch.phases(watched, given) if watched else []


def _is_epoch(term: Term) -> bool:
    return term.op in ROUNDING and _is_number(term) and run.changes_only_with(term, {run.EPISODE})


def _is_number(term: Term) -> bool:
    """Whether it has one value an episode."""
    return not term.is_static and not term.axes & CELL


def _is_costly(term: Term) -> bool:
    return any(part.op in _COSTLY and not part.is_static for part in canonical.walk(term))


def _is_known_before_playing(term: Term) -> bool:
    """Whether the planner's pass can compute it. A term with cells counts only if it is kept in a table anyway."""
    if term.is_static or term.axes & Axis.OPEN:
        return False
    if term.axes & CELL and term.op not in ("backward", "running") and term not in run.PLAN:
        return False
    return not run.reads_trajectory(term)


def _cheapened(assignments: Assignments, shape: Shape) -> Assignments:
    return {table: cheapest(term, shape) for table, term in assignments.items()}


def _those(planned: Assignments, tables: set[Term]) -> tuple[tuple[Term, Term], ...]:
    return tuple((table, term) for table, term in planned.items() if table in tables)


def _own_tables(terms: Iterable[Term]) -> tuple[tuple[Term, Term], ...]:
    return tuple((term, term) for term in terms)


def _given_by(phases: Iterable[Phase]) -> frozenset[Term]:
    """The terms that these phases leave in tables of their own."""
    return frozenset(term for phase in phases for table, term in phase.outputs if table is term)

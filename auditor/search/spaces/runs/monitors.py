"""The monitors of a problem: terms that the kernel updates in every episode, in constant memory."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Generic, Literal, NamedTuple, TypeAlias, TypeVar

from auditor.simulate.accelerate.watch import NEVER, first_episode, is_about_counts
from auditor.terms import canonical
from auditor.terms.canonical import TRUE, Term, where
from auditor.theory import quantities as q
from auditor.theory.agent import Plan
from auditor.theory.conditions import Condition, all_of
from auditor.theory.run_state import EPISODE, Q_VALUE, VALUE

T = TypeVar("T")
Extreme: TypeAlias = Literal["min", "max"]

# This is added to the ratio of an informative cell, so that it ranks above all others.
_INFORMATIVE_FIRST = 1000
_FAR = 1e300


class Readings(NamedTuple, Generic[T]):
    """Only episodes inside the event count. An episode that has not come is `NEVER`."""

    violated_at: T
    undefined_at: T
    left_event_at: T
    closeness: T  # the largest ratio of the sides
    tightness: T  # the same, where the bound is informative
    distance: T  # the least ratio of the bound to the trivial one; `NEVER` if nothing was asserted
    bites_from: T


@lru_cache(maxsize=64)
def monitors(conditions: tuple[Condition, ...], event: tuple[Condition, ...], plan: Plan) -> Readings[Term]:
    """Make the term for each of the readings."""
    left_event_at = _left_at(event)
    inside = left_event_at > EPISODE if event else TRUE

    def first(is_met: Callable[[Condition], Term]) -> Term:
        return first_episode(inside & _anywhere(map(is_met, conditions)))

    def extreme(reducer: Extreme, cell: Callable[[Condition], Term]) -> Term:
        worst = _over_cells(reducer, map(cell, conditions))
        return canonical.over("running", reducer, where(inside, worst, NEVER if reducer == "min" else -NEVER))

    return Readings(
        violated_at=first(lambda condition: condition.nominated),
        undefined_at=first(lambda condition: condition.guard & ~(condition.size < NEVER)),
        left_event_at=left_event_at,
        closeness=extreme("max", lambda condition: where(condition.guard, condition.ratio, -NEVER)),
        tightness=extreme("max", lambda condition: where(_informative(condition, plan), condition.ratio, -NEVER)),
        distance=extreme("min", _distance),
        # A bound for a run of known length is read as if each episode were the last.
        bites_from=first(lambda condition: _informative(condition.substitute({q.episodes.term: EPISODE}), plan)),
    )


def tightest_sides(conditions: Iterable[Condition], plan: Plan) -> list[Term]:
    """Make terms for the smaller side, the larger side and the trivial bound in the cell that is now tightest.

    A fourth term is the episode that has been tightest so far.
    """
    ranks = {}
    for condition in conditions:
        head_start = where(_informative(condition, plan), _INFORMATIVE_FIRST, 0)
        ranks[condition] = where(condition.guard, condition.ratio + head_start, -NEVER)
    best = _over_cells("max", ranks.values())

    def where_tightest(side_of: Callable[[Condition], Term | None]) -> Term:
        cells = []
        for condition, rank in ranks.items():
            side = side_of(condition)
            cells.append(where(condition.guard & (rank >= best), -NEVER if side is None else side, -NEVER))
        return _over_cells("max", cells)

    record = canonical.over("running", "max", best)
    return [
        where_tightest(lambda condition: condition.left),
        where_tightest(lambda condition: condition.right),
        where_tightest(lambda condition: condition.trivial),
        canonical.over("running", "max", where((best >= record) & (best > -NEVER), EPISODE, 0)),
    ]


def _left_at(event: Iterable[Condition]) -> Term:
    """Give the first episode outside the event. Conditions about counts are kept apart, for the watch to take."""
    groups: dict[bool, list[Term]] = {}
    for condition in event:
        groups.setdefault(is_about_counts(condition.nominated), []).append(condition.nominated)
    return canonical.extreme("min", [first_episode(_anywhere(group)) for group in groups.values()] or [NEVER])


def _distance(condition: Condition) -> Term:
    if condition.trivial is None:
        return where(condition.guard, 0, NEVER)
    return where(condition.guard, where(condition.trivial > 0, condition.right / condition.trivial, _FAR), NEVER)


def _informative(condition: Condition, plan: Plan) -> Term:
    """Say where a condition could fail. An estimate that must be large enough cannot, while it is at its ceiling."""
    summands = canonical.operands_of("add", condition.right)
    summands += [-summand for summand in canonical.operands_of("add", condition.left)]
    ceilings = {VALUE: plan.value_ceiling, Q_VALUE: plan.q_ceiling}
    return condition.informative & all_of(table < ceilings[table] for table in ceilings if table in summands)


def _over_cells(reducer: Extreme, tables: Iterable[Term]) -> Term:
    """Take the least or the largest value in any cell of these tables."""
    return canonical.extreme(reducer, [canonical.over_cells(reducer, table) for table in tables])


def _anywhere(truths: Iterable[Term]) -> Term:
    return _over_cells("max", (where(truth, 1, 0) for truth in truths)) > 0

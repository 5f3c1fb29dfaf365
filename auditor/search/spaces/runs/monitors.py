"""The monitors of a problem: terms that the kernel updates in every episode, in constant memory."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from auditor.simulate.accelerate.watch import NEVER, first_episode, is_about_counts
from auditor.terms import canonical
from auditor.terms.canonical import TRUE, Reducer, Term, where
from auditor.terms.expressions import lower
from auditor.theory import quantities as q
from auditor.theory.agent import Plan
from auditor.theory.conditions import Condition, all_of
from auditor.theory.run_state import EPISODE, Q_VALUE, VALUE

T = TypeVar("T")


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
    left_event_at = _left_at(event)
    inside = left_event_at > EPISODE if event else TRUE

    def extreme(reducer: Reducer, cell: Callable[[Condition], Term]) -> Term:
        worst = _over_conditions(reducer, map(cell, conditions))
        return canonical.over("running", reducer, where(inside, worst, NEVER if reducer == "min" else -NEVER))

    def distance(each: Condition) -> Term:
        if each.trivial is None:
            return where(each.guard, 0, NEVER)
        return where(each.guard, where(each.trivial > 0, each.right / each.trivial, 1e300), NEVER)

    return Readings(
        violated_at=first_episode(inside & _any(each.nominated for each in conditions)),
        undefined_at=first_episode(inside & _any(each.guard & ~(each.size < NEVER) for each in conditions)),
        left_event_at=left_event_at,
        closeness=extreme("max", lambda each: where(each.guard, each.ratio, -NEVER)),
        tightness=extreme("max", lambda each: where(_informative(each, plan), each.ratio, -NEVER)),
        distance=extreme("min", distance),
        bites_from=first_episode(inside & _any(_informative(_at_any_length(each), plan) for each in conditions)),
    )


def tightest_sides(conditions: Iterable[Condition], plan: Plan) -> list[Term]:
    """The smaller side, the larger side and the trivial bound, in the cell that is now tightest; and the episode that
    has been tightest so far."""
    conditions = list(conditions)
    ranks = {c: where(c.guard, c.ratio + where(_informative(c, plan), 1000, 0), -NEVER) for c in conditions}
    best = _over_conditions("max", ranks.values())

    def side(pick: Callable[[Condition], Term | None]) -> Term:
        chosen = ((c.guard & (rank >= best), pick(c)) for c, rank in ranks.items())
        return _over_conditions("max", (where(here, -NEVER if t is None else t, -NEVER) for here, t in chosen))

    record = canonical.over("running", "max", best)
    peak = canonical.over("running", "max", where((best >= record) & (best > -NEVER), EPISODE, 0))
    return [side(lambda c: c.left), side(lambda c: c.right), side(lambda c: c.trivial), peak]


def _left_at(event: Iterable[Condition]) -> Term:
    """The conditions about the counts are kept apart from the others, so that the watch can take them."""
    groups: dict[bool, list[Term]] = {}
    for each in event:
        groups.setdefault(is_about_counts(each.nominated), []).append(each.nominated)
    return canonical.extreme("min", [first_episode(_any(group)) for group in groups.values()] or [NEVER])


def _informative(condition: Condition, plan: Plan) -> Term:
    """An estimate that must be large enough is not put to the test while it sits at its ceiling."""
    summands = canonical.operands_of("add", condition.right)
    summands += [-each for each in canonical.operands_of("add", condition.left)]
    ceilings = {VALUE: plan.value_ceiling, Q_VALUE: plan.q_ceiling}
    return condition.informative & all_of(table < ceilings[table] for table in ceilings if table in summands)


def _at_any_length(condition: Condition) -> Condition:
    """A bound for a run of known length, as if each episode were the last."""
    return condition.substitute({lower(q.episodes): EPISODE})


def _over_conditions(reducer: Reducer, cells: Iterable[Term]) -> Term:
    return canonical.extreme(
        "min" if reducer == "min" else "max", [canonical.over_cells(reducer, each) for each in cells]
    )


def _any(truths: Iterable[Term]) -> Term:
    return _over_conditions("max", (where(each, 1, 0) for each in truths)) > 0

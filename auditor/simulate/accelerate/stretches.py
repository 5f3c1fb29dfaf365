"""The terms that certify a stretch: whatever its episodes bring, the policy and the monitors stay as they are."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from auditor.simulate.accelerate.drift import Drift, with_zero
from auditor.terms import canonical
from auditor.terms.axes import CELL, PAIR, Axis
from auditor.terms.canonical import Term, where
from auditor.terms.expressions import lower
from auditor.terms.intervals import Bounds, NoBounds
from auditor.theory import quantities as q
from auditor.theory import run_state as run
from auditor.theory.agent import Plan
from auditor.theory.conditions import all_of
from auditor.theory.instance import Ties

# The tables through which the loop and the compiled certificate speak to each other.
SPAN = canonical.variable("span", Axis.EPISODE)
CERTIFIED = canonical.variable("certified", Axis.EPISODE)
STARTED = canonical.variable("started", Axis.EPISODE)
FIRST_START = canonical.variable("first start", Axis.EPISODE)
LAST_START = canonical.variable("last start", Axis.EPISODE)
ROOM = canonical.variable("room", PAIR | Axis.EPISODE)
"""The most visits that the stretch can bring to a pair."""

# A least or largest value that nothing else reads may be missed by this share of itself. Its sign is exact.
PRECISION = Fraction(1, 100)

_ACTION = lower(q.action)


@dataclass(frozen=True)
class Certificate:
    """``check`` sets `CERTIFIED`. ``credit`` adds to each total for `STARTED` episodes from one start state.

    ``aliases`` names, for each running term, the input through which these two read its table.
    """

    check: dict[Term, Term]
    credit: dict[Term, Term]
    aliases: dict[Term, Term]


def certificate(plan: Plan, monitors: Sequence[Term], ties: Ties, *, one_start: bool) -> Certificate:
    """The certificate of a stretch of `SPAN` episodes.

    It raises `NoBounds` if a monitor or the plan depends on more than counts, such as the order of the episodes.
    """
    everything = list(canonical.walk(*monitors, *plan))
    for term in everything:
        if _needs_more_than_counts(term):
            raise NoBounds(term.op)
    stretch = Drift(SPAN, ROOM)
    if not one_start:
        stretch.known[run.START_STATE] = Bounds(FIRST_START, LAST_START)
    stretch.known |= {run.VALUE: stretch.of(plan.value), run.Q_VALUE: stretch.of(plan.q_value)}
    needed = [_keeps_policy(stretch.of(plan.q_value), ties)]
    read = {arg for term in everything for arg in term.args}
    found = Certificate({}, {}, {})
    for running in (term for term in everything if term.op == "running"):
        so_far = found.aliases[running] = canonical.variable(f"so far {running.digest}", Axis.EPISODE)
        (amount,) = running.args
        bounds = stretch.of(amount)
        if running.value != "add":
            stretch.known[running] = Bounds(so_far, so_far)
            needed.append(_keeps_extreme(running, so_far, bounds, exactly=running in read))
            continue
        gains = with_zero(Bounds(SPAN * bounds.low, SPAN * bounds.high))
        stretch.known[running] = Bounds(so_far + gains.low, so_far + gains.high)
        if not _is_steady(amount):
            # The bounds must then meet, and their common value is what each episode adds.
            needed.append(bounds.high <= bounds.low)
            amount = canonical.variable(f"amount {running.digest}", Axis.EPISODE)
            found.check[amount] = bounds.low
        found.credit[so_far] = where(STARTED > 0, so_far + STARTED * amount, so_far)
    found.check[CERTIFIED] = where(all_of(needed), 1, 0)
    return found


def _needs_more_than_counts(term: Term) -> bool:
    if term.op == "running":
        return bool(term.axes & (CELL | Axis.OPEN))
    return term.op in run.OF_THE_TRAJECTORY or (term.rule is not None and term not in run.COUNTS)


def _is_steady(amount: Term) -> bool:
    """Whether it depends on nothing but the policy and the start state."""
    varying = (part for part in canonical.walk(amount) if part.op in ("input", "running") and not part.is_static)
    return set(varying) <= {run.POLICY, run.START_STATE}


def _keeps_extreme(running: Term, so_far: Term, values: Bounds, *, exactly: bool) -> Term:
    """That no value goes beyond the least or the largest so far, or beyond it by more than the `PRECISION`."""
    furthest, record = (-values.low, -so_far) if running.value == "min" else (values.high, so_far)
    near = record if exactly else record + abs(record) * PRECISION
    return (furthest <= record) | (furthest <= near)


def _keeps_policy(values: Bounds, ties: Ties) -> Term:
    """That every greedy action stays greedy. The margins around the kernel's tie tolerance are far above rounding."""
    chosen = _ACTION.equals(run.POLICY)
    least = canonical.over("over_actions", "max", where(chosen, values.low, -math.inf))
    settled = chosen | (values.high + run.TIE_TOLERANCE * 2 < least)
    if ties != "random":
        yields = _ACTION > run.POLICY if ties == "first" else _ACTION < run.POLICY
        settled |= yields & (values.high <= least + run.TIE_TOLERANCE / 2)
    return canonical.over_cells("min", where(settled, 1, 0)) > 0

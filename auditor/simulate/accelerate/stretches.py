"""The terms that certify a stretch: whatever its episodes bring, the policy and the monitors stay as they are."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from auditor.simulate.accelerate.drift import Drift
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

SPAN, CERTIFIED, STARTED, FIRST_START, LAST_START = (
    canonical.variable(name, Axis.EPISODE) for name in ("span", "certified", "started", "first start", "last start")
)
ROOM = canonical.variable("room", PAIR | Axis.EPISODE)
"""The most visits that the stretch can bring to a pair."""

# A least or largest value that nothing else reads may be missed by this share of itself. Its sign is exact.
PRECISION = Fraction(1, 100)

_ACTION = lower(q.action)


@dataclass(frozen=True)
class Guarantee:
    """``check`` sets `CERTIFIED`. ``credit`` adds to each total for `STARTED` episodes from one start state.

    ``aliases`` names, for each running term, the input through which these two read its table.
    """

    check: dict[Term, Term]
    credit: dict[Term, Term]
    aliases: dict[Term, Term]


def certificate(plan: Plan, monitors: Sequence[Term], ties: Ties, *, one_start: bool) -> Guarantee:
    """Raises `NoBounds` if a monitor or the plan depends on more than counts, such as the order of the episodes."""
    everything = list(canonical.walk(*monitors, *plan))
    for each in everything:
        is_another_table = each.rule and each not in run.COUNTS
        if (
            is_another_table
            or each.op in run.OF_THE_TRAJECTORY
            or (each.op == "running" and each.axes & (CELL | Axis.OPEN))
        ):
            raise NoBounds(each.op)
    stretch = Drift(SPAN, ROOM)
    if not one_start:
        stretch.known[run.START_STATE] = Bounds(FIRST_START, LAST_START)
    stretch.known |= {run.VALUE: stretch.of(plan.value), run.Q_VALUE: stretch.of(plan.q_value)}
    needed = [_keeps_policy(stretch.of(plan.q_value), ties)]
    read = {arg for each in everything for arg in each.args}
    found = Guarantee({}, {}, {})
    for term in (each for each in everything if each.op == "running"):
        so_far = found.aliases[term] = canonical.variable(f"so far {term.digest}", Axis.EPISODE)
        low, high = stretch.of(amount := term.args[0])
        if term.value != "add":
            stretch.known[term] = Bounds(so_far, so_far)
            beyond, record = (-low, -so_far) if term.value == "min" else (high, so_far)
            near = record if term in read else record + abs(record) * PRECISION
            needed.append((beyond <= record) | (beyond <= near))
            continue
        gains = canonical.extreme("min", [0, SPAN * low]), canonical.extreme("max", [0, SPAN * high])
        stretch.known[term] = Bounds(*(so_far + gain for gain in gains))
        if not _is_steady(amount):
            needed.append(high <= low)
            found.check[amount := canonical.variable(f"amount {term.digest}", Axis.EPISODE)] = low
        found.credit[so_far] = where(STARTED > 0, so_far + STARTED * amount, so_far)
    found.check[CERTIFIED] = where(all_of(needed), 1, 0)
    return found


def _is_steady(amount: Term) -> bool:
    """Whether it depends on nothing but the policy and the start state."""
    varying = (each for each in canonical.walk(amount) if each.op in ("input", "running") and not each.is_static)
    return set(varying) <= {run.POLICY, run.START_STATE}


def _keeps_policy(values: Bounds, ties: Ties) -> Term:
    """The margins on both sides of the kernel's tie tolerance are far above rounding."""
    chosen = _ACTION.equals(run.POLICY)
    least = canonical.over("over_actions", "max", where(chosen, values.low, -math.inf))
    settled = chosen | (values.high + run.TIE_TOLERANCE * 2 < least)
    if ties != "random":
        yields = _ACTION > run.POLICY if ties == "first" else _ACTION < run.POLICY
        settled |= yields & (values.high <= least + run.TIE_TOLERANCE / 2)
    return canonical.over_cells("min", where(settled, 1, 0)) > 0

"""The formula of each built-in quantity, and of each operator that acts on one cell alone."""

from collections.abc import Callable

from auditor.logic import runs
from auditor.logic.cells import Cell
from auditor.logic.formulas import Formula, apply
from auditor.logic.notation import Max, Min, entry, exp, floor, forall, indicator, log, series, sqrt, where
from auditor.logic.sorts import REAL
from auditor.terms.canonical import Term
from auditor.theory import quantities as q
from auditor.theory.laws import sample_counts, sample_size

INFINITY = runs.given("infinity", REAL)
"""Stands for an infinite constant. Nothing is known of it, and a proof must show that it is not reached."""

OTHER_POWER = runs.given("power", (REAL, REAL, REAL))
"""A power whose base is not positive. At a positive base it is never read, so it may have any value there."""

POWERS_OF_ZERO = forall(REAL, REAL, lambda x, y: (x >= 0) >> OTHER_POWER(x, y).equals(indicator(y.equals(0))))
"""0 to the power 0 is 1, and to any other power at which it is defined it is 0."""


def _real_power(base: Formula, exponent: Formula) -> Formula:
    """exp(y log x) for a positive base x. Of a negative base, nothing is known."""
    return where(base > 0, exp(exponent * log(base)), OTHER_POWER(base, exponent))


OPERATIONS: dict[str, Callable[..., Formula]] = {
    "add": lambda left, right: left + right,
    "mul": lambda left, right: left * right,
    "inv": lambda number: apply("inv", number),
    "pow": _real_power,
    "sqrt": sqrt,
    "log": log,
    "exp": exp,
    "times_pi": lambda number: apply("pi") * number,
    "abs": abs,
    "floor": floor,
    "floor_log2": lambda number: floor(log(number) / log(2)),
    "min": Min,
    "max": Max,
    "where": where,
    "lt": lambda left, right: left < right,
    "le": lambda left, right: left <= right,
    "eq": lambda left, right: left.equals(right),
    "and": lambda left, right: left & right,
    "or": lambda left, right: left | right,
    "not": lambda relation: ~relation,
}
"""For each pointwise operator of terms, its formula from those of its operands."""


def _support(cell: Cell) -> Formula:
    """The number of next states that are possible."""
    return series(runs.S, lambda successor: indicator(runs.P(cell.state, cell.action, successor) > 0))


def _sample_count(cell: Cell) -> Formula:
    """How many of the samples so far are this outcome."""
    return series(cell.episodes_before, lambda sample: indicator(entry(runs.W, sample).equals(cell.successor)))


QUANTITIES: dict[Term, Callable[[Cell], Formula]] = {
    q.n_states.term: lambda cell: runs.S,
    q.n_actions.term: lambda cell: runs.A,
    q.horizon.term: lambda cell: runs.H,
    q.episode.term: lambda cell: cell.episodes_before + 1,
    q.step.term: lambda cell: cell.step,
    q.action.term: lambda cell: cell.action,
    q.probability.term: lambda cell: runs.P(cell.state, cell.action, cell.successor),
    q.reward.term: lambda cell: runs.r(cell.state, cell.action),
    q.least_reward.term: lambda cell: runs.least(cell.state, cell.action),
    q.largest_reward.term: lambda cell: runs.largest(cell.state, cell.action),
    q.support.term: _support,
    q.start_probability.term: lambda cell: indicator(cell.step.equals(0)) * runs.start_law(cell.state),
    q.policy.term: lambda cell: runs.policy(cell.history, cell.episodes_before, cell.step, cell.state),
    sample_size.term: lambda cell: cell.episodes_before,
    sample_counts.term: _sample_count,
}
"""The quantities that mean the same in every MDP."""

STATE_NUMBERS: dict[Term, Callable[[Cell], Formula]] = {
    q.state.term: lambda cell: cell.state,
    q.successor.term: lambda cell: cell.successor,
    q.start_state.term: lambda cell: runs.start(cell.history),
}
"""These have no formula in a layered MDP. It numbers each layer from 0, and the logic numbers all states together."""

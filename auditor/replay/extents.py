"""Numbers between which a term lies in every run on one instance."""

import math

from auditor.numbers import balls
from auditor.numbers.arithmetic import BALLS, Array
from auditor.replay.points import Point
from auditor.replay.tables import Tables
from auditor.terms import canonical
from auditor.terms.axes import CELL
from auditor.terms.canonical import TRUE, Term
from auditor.terms.intervals import Bounds, Intervals
from auditor.theory import definitions
from auditor.theory import quantities as q
from auditor.theory import run_state as run
from auditor.theory.instance import Instance

_ZERO = canonical.term(0)


def least_value(term: Term, instance: Instance) -> float:
    """A lower bound in any cell, up to the instance's last episode. It is -inf if none is known."""
    with BALLS.context():
        return float(Extents(instance).of(term).low.value)


class Extents(Intervals):
    """Bounds that are constants, each a float.

    The thresholds of a stored test of a mean are drawn from `least_value`. Sharper rules would change what it means.
    """

    def __init__(self, instance: Instance) -> None:
        super().__init__()
        self._instance, self._tables = instance, Tables(BALLS, instance)
        steps = _between(0, instance.episodes * instance.mdp.horizon)
        self.known = dict.fromkeys([run.VISITS, run.ARRIVALS, run.NODE_VISITS], steps)
        self.known[run.EPISODE] = _between(1, instance.episodes)

    def derive(self, term: Term) -> Bounds:
        if term.sort == "truth":
            return Bounds(~TRUE, TRUE)
        if term.is_static:
            values = self._tables.flat(term)
            return _rounded_outward(values, values)
        low, high = self._by_rule(term)
        constants = Point(BALLS, {})
        return _rounded_outward(constants(low), constants(high))

    def times(self, one: Term, other: Term) -> Term:
        """An infinite bound only says that a finite value may be large, and so 0 times it is 0."""
        return _ZERO if _ZERO in (one, other) else one * other

    def _by_rule(self, term: Term) -> Bounds:
        worst, best = definitions.worst_value.term, definitions.optimal_value.term
        if term is definitions.loss.term:
            return Bounds(_ZERO, self.of(best - worst).high)
        if term is definitions.policy_value.term:
            return Bounds(self.of(worst).low, self.of(best).high)
        if term is run.REWARD_TOTAL:
            paid = Bounds(self.of(q.least_reward.term).low, self.of(q.largest_reward.term).high)
            return self.by_corners(self.of(run.VISITS), paid)
        match term.op:
            case "mul" if term.args[0] is term.args[1]:
                return Bounds(_ZERO, self.from_operands(term).high)
            case "add" | "mul" | "min" | "max" | "where" | "inv":
                return self.from_operands(term)
            case "abs" | "sqrt" | "exp":
                return _between(0, math.inf)
            case op if len(term.args) == 1 and (op in ("next", "running") or op.startswith("over_")):
                return self.by_corners(_between(0, self._most_summands(term)), self.of(term.args[0]))
        return _between(-math.inf, math.inf)

    def _most_summands(self, reduction: Term) -> int:
        """An extreme, or a value at the next step, is one value of its operand, or else is 0."""
        if reduction.value != "add":
            return 1
        return self._instance.episodes if reduction.op == "running" else self._instance.layout.size(CELL)


def _between(low: float, high: float) -> Bounds:
    return Bounds(canonical.term(low), canonical.term(high))


def _rounded_outward(lows: Array, highs: Array) -> Bounds:
    return _between(min(map(balls.float_below, lows.flat)), -min(balls.float_below(-high) for high in highs.flat))

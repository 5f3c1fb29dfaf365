"""Bounds on whatever is computed from the counts, over what the next episodes can bring."""

from typing import NamedTuple

from auditor.terms import canonical
from auditor.terms.canonical import Reducer, Term
from auditor.terms.expressions import lower
from auditor.terms.intervals import Bounds, Intervals
from auditor.theory import definitions
from auditor.theory import quantities as q
from auditor.theory import run_state as run
from auditor.theory.instance import SIZES

_PER_VISIT = lower(definitions.per_visit)
_CHANCE = lower(q.probability)
_REWARDS = Bounds(lower(q.least_reward), lower(q.largest_reward))


class Leeway(NamedTuple):
    """How far the new arrivals at an edge, and the new rewards of a pair, may be from their expectation."""

    arrivals: Term
    rewards: Term


class _Side(NamedTuple):
    """After n more visits, a sum of samples is bounded on one side by ``now + n * per_sample``."""

    now: Term
    per_sample: Term


class Drift(Intervals):
    """Over the next ``span`` episodes, as long as they bring no pair more than ``room`` visits.

    The bounds hold for every outcome or, given a ``leeway``, for those within it.
    """

    def __init__(self, span: Term, room: Term, leeway: Leeway | None = None) -> None:
        super().__init__({*SIZES, _CHANCE, run.EPISODE, run.VISITS, run.ARRIVALS})
        self._room, self._leeway = room, leeway
        self.known |= {
            run.EPISODE: Bounds(run.EPISODE + 1, run.EPISODE + span),
            run.VISITS: Bounds(run.VISITS, run.VISITS + room),
            run.ARRIVALS: Bounds(run.ARRIVALS, run.ARRIVALS + room),
            run.NODE_VISITS: Bounds(run.NODE_VISITS, run.NODE_VISITS + span),
            run.REWARD_TOTAL: Bounds(*(run.REWARD_TOTAL + room * paid for paid in with_zero(_REWARDS))),
        }

    def derive(self, term: Term) -> Bounds:
        """A sum of samples over their number is a mean, which moves far less than its two factors do."""
        factors = canonical.operands_of("mul", term)
        if _PER_VISIT in factors:
            factors.remove(_PER_VISIT)
            for total in factors:
                if sides := self._sides(total):
                    factors.remove(total)
                    rest, mean = canonical.multiply(factors), self._mean(sides)
                    return self.product((rest, self.of(rest)), (total, mean)) if factors else mean
        return super().derive(term)

    def _mean(self, sides: list[_Side]) -> Bounds:
        """Each bound is monotone in the number of new visits, and so is furthest out with none or with all."""
        share = canonical.apply("inv", canonical.extreme("max", [1, run.VISITS + self._room]))
        lows, highs = ([now * _PER_VISIT, (now + self._room * per_sample) * share] for now, per_sample in sides)
        return self.hull(lows, highs)

    def _sides(self, total: Term) -> list[_Side] | None:
        """The lower and the upper side of a sum of samples, or None if the term is no such sum."""
        if total is run.REWARD_TOTAL:
            if self._leeway:
                return [_Side(total + self._leeway.rewards * sign, lower(q.reward)) for sign in (-1, 1)]
            return [_Side(total, reward) for reward in _REWARDS]
        if total is run.ARRIVALS and self._leeway:
            return [_Side(total + self._leeway.arrivals * sign, _CHANCE) for sign in (-1, 1)]
        if (total.op, total.value) != ("over_successors", "add"):
            return None
        factors = canonical.operands_of("mul", total.args[0])
        if run.ARRIVALS not in factors:
            return None
        factors.remove(run.ARRIVALS)
        low, high = self.of(canonical.multiply(factors))
        return [self._side_of_sum(low, -1), self._side_of_sum(high, 1)]

    def _side_of_sum(self, values: Term, sign: int) -> _Side:
        """One side of the sum of these values over a pair's arrivals: the lower for sign -1, and the upper for 1."""
        now = _over_edges("add", run.ARRIVALS * values)
        if not self._leeway:
            return _Side(now, _over_edges("min" if sign < 0 else "max", values))
        # A pair's arrivals stray by amounts that add up to 0, so only differences between the values count.
        error = _over_edges("add", self._leeway.arrivals * (values - _over_edges("min", values)))
        return _Side(now + error * sign, _over_edges("add", _CHANCE * values))


def with_zero(bounds: Bounds) -> Bounds:
    """Widen the bounds on an amount so that they also cover its not being added at all."""
    return Bounds(canonical.extreme("min", [0, bounds.low]), canonical.extreme("max", [0, bounds.high]))


def _over_edges(reducer: Reducer, values: Term) -> Term:
    return canonical.over("over_successors", reducer, values)

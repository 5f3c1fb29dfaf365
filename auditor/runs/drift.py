"""Bounds on whatever is computed from the counts, over all that the next episodes can bring."""

from auditor.algebra import operators, terms
from auditor.algebra import quantities as q
from auditor.algebra.intervals import Bounds, Intervals, hull
from auditor.algebra.lowering import lower
from auditor.algebra.terms import Term
from auditor.runs import run_state as run
from auditor.runs.instance import SIZES

_PER_VISIT = lower(operators.per_visit)


class Drift(Intervals):
    """Over the next ``span`` episodes, as long as they bring no pair more than ``room`` visits."""

    def __init__(self, span: Term, room: Term) -> None:
        super().__init__({*SIZES, lower(q.probability), run.EPISODE, run.VISITS, run.ARRIVALS})
        self._room, self._rewards = room, Bounds(lower(q.least_reward), lower(q.largest_reward))
        paid = terms.extreme("min", [0, self._rewards.low]), terms.extreme("max", [0, self._rewards.high])
        self.known |= {
            run.EPISODE: Bounds(run.EPISODE + 1, run.EPISODE + span),
            run.VISITS: Bounds(run.VISITS, run.VISITS + room),
            run.ARRIVALS: Bounds(run.ARRIVALS, run.ARRIVALS + room),
            run.NODE_VISITS: Bounds(run.NODE_VISITS, run.NODE_VISITS + span),
            run.REWARD_TOTAL: Bounds(*(run.REWARD_TOTAL + room * each for each in paid)),
        }

    def derive(self, term: Term) -> Bounds:
        """A sum of samples over their number is a mean, which moves far less than its two factors do."""
        factors = terms.operands_of("mul", term)
        for factor in factors if _PER_VISIT in factors else ():
            if mean := self._mean(factor):
                factors.remove(factor)
                factors.remove(_PER_VISIT)
                rest = terms.multiply(factors)
                return self.product((rest, self.of(rest)), (factor, mean)) if factors else mean
        return super().derive(term)

    def _mean(self, total: Term) -> Bounds | None:
        """The mean moves furthest if every new sample is the most extreme one."""
        if total is run.REWARD_TOTAL:
            sums, samples = Bounds(total, total), self._rewards
        elif (total.op, total.value) == ("over_successors", "add"):
            factors = terms.operands_of("mul", total.args[0])
            if run.ARRIVALS not in factors:
                return None
            factors.remove(run.ARRIVALS)
            low, high = self.of(terms.multiply(factors))
            sums = Bounds(*(terms.over("over_successors", "add", run.ARRIVALS * each) for each in (low, high)))
            samples = Bounds(terms.over("over_successors", "min", low), terms.over("over_successors", "max", high))
        else:
            return None
        share = terms.apply("inv", terms.extreme("max", [1, run.VISITS + self._room]))
        ends = ([now * _PER_VISIT, (now + self._room * new) * share] for now, new in zip(sums, samples, strict=True))
        return hull(*ends)

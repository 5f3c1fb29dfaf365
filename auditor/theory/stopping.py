"""The stopping time at which an episode has made a pair's count grow by too large a share."""

from dataclasses import dataclass

from auditor.terms.axes import PAIR
from auditor.terms.expressions import Expr, Expression, apply, indicator
from auditor.terms.functions import where
from auditor.terms.notation import operator, standard
from auditor.theory.counts import each_step, previous, visits, written
from auditor.theory.definitions import along
from auditor.theory.quantities import horizon, step


@dataclass(frozen=True, eq=False)
class Stop:
    """An episode stops at the first step that makes a pair's count grow by more than the share 1/m.

    Until then, the counts with which the agent planned are nearly the true ones. Episodes in which the relation
    ``counted`` fails add nothing to the counts, and have no live step.
    """

    m: Expr = 1
    counted: Expr = True

    @property
    def counts(self) -> Expression:
        """The visits to each pair in the earlier episodes that were counted."""
        if self.counted is True:
            return visits
        return each_step("counted visits", r"\bar N", PAIR, 0, previous + indicator(self.counted), "integer")

    @property
    def time(self) -> Expression:
        """The step at which this episode stops, or H if it never does."""
        has_grown = self.m * written(self.counts) > (self.m + 1) * self.counts
        first = apply("over_visits", where(has_grown, step, horizon), value="min")
        return standard("eta", r"\eta^k", first) if self.counted is True else standard("etabar", r"\bar\eta^k", first)

    @property
    def is_live(self) -> Expression:
        """That this episode is counted, and has not stopped by this step."""
        return step < self.time if self.counted is True else (step < self.time) & self.counted

    @property
    def stops(self) -> Expression:
        """That this episode is counted, and stops before its end."""
        return self.time <= horizon - 1 if self.counted is True else self.counted & (self.time <= horizon - 1)

    def along(self, value: Expr) -> Expression:
        """The sum over the pairs that this episode visits in its live steps."""
        meaning = along(where(apply("and", step < self.time, self.counted), value, 0))
        if self.counted is True:
            return operator("sum_{h<eta}[#1]", r"\sum_{h<\eta^k}\left[#1\right]", meaning, value)
        latex = r"\mathbf{1}\left\{#2\right\}\sum_{h<\bar\eta^k}\left[#1\right]"
        return operator("1{#2} sum_{h<etabar}[#1]", latex, meaning, value, self.counted)


def along_undoubled(value: Expr, counted: Expr = True) -> Expression:
    """As `along`, but only until a pair's count has more than doubled within the episode.

    Episodes in which the relation ``counted`` fails add nothing, to the sum or to the counts.
    """
    return Stop(1, counted).along(value)

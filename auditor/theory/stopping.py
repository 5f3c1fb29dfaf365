"""The stopping time of EQO's analysis: the first step at which the visited pair's count has more than doubled."""

from auditor.terms.axes import PAIR
from auditor.terms.expressions import Expr, Expression, apply, indicator
from auditor.terms.functions import where
from auditor.terms.notation import operator
from auditor.theory.counts import each_step, previous, visits, written
from auditor.theory.definitions import along
from auditor.theory.quantities import horizon, step


def before_doubling(counted: Expr = True) -> Expression:
    """That this episode is counted, and that no count over the counted episodes has more than doubled in it so far."""
    own_counts = each_step("counted visits", r"\bar N", PAIR, 0, previous + indicator(counted), "integer")
    counts = visits if counted is True else own_counts
    stopping_time = apply("over_visits", where(written(counts) > 2 * counts, step, horizon), value="min")
    return apply("and", step < stopping_time, counted)


def along_undoubled(value: Expr, counted: Expr = True) -> Expression:
    """As `along`, but only until a pair's count has more than doubled within the episode.

    Episodes in which the relation ``counted`` fails add nothing, to the sum or to the counts.
    """
    meaning = along(where(before_doubling(counted), value, 0))
    if counted is True:
        return operator("sum_{h<eta}[#1]", r"\sum_{h<\eta^k}\left[#1\right]", meaning, value)
    latex = r"\mathbf{1}\left\{#2\right\}\sum_{h<\bar\eta^k}\left[#1\right]"
    return operator("1{#2} sum_{h<etabar}[#1]", latex, meaning, value, counted)

"""The mean value theorem, in the form in which the tactics use it."""

from auditor.logic import sequents
from auditor.logic.calculus import derivative
from auditor.logic.formulas import Formula, abstracted, apply, variable
from auditor.tactics.base.known import Known, derived, follows, generalised, specialised
from auditor.tactics.base.lemma import lemma

rise, slope, run = variable("rise"), variable("slope"), variable("run")


@lemma(((slope >= 0) >> (rise >= 0)) & ((slope > 0) >> (rise > 0)), given=(run > 0) & rise.equals(slope * run))
def _has_the_sign_of_its_slope() -> list[Known]:
    return []


def rises(number: Formula, unknown: Formula, low: Formula, high: Formula, signed: Known, *regular: Known) -> Known:
    """That a number is no smaller at ``high`` than at ``low``, if ``low < high``; or larger, if ``signed`` is strict.

    ``signed`` says that between them its derivative is at least 0, or above 0. ``regular`` are the premises of the
    rule `mean_value`, that it is continuous and smooth.
    """
    at = abstracted([unknown], number)
    gain, rate = at(high) - at(low), derivative(number, unknown)
    inside = (low < unknown) & (unknown < high)
    here = specialised(signed, unknown)
    conclusion = apply("positive" if here.statement is inside >> (rate > 0) else "nonnegative", gain)
    # If it fell, no point would have the mean slope.
    signs = _has_the_sign_of_its_slope(rise=gain, slope=rate, run=high - low)
    never = inside >> ~gain.equals(rate * (high - low))
    fell = derived(sequents.assume(~conclusion))
    nowhere = generalised(follows(never, here, signs, fell), [unknown])
    unless = Known(~conclusion >> nowhere.statement, lambda: sequents.discharge(nowhere.sequent, [~conclusion]))
    theorem = derived(sequents.mean_value(number, unknown, low, high))
    return follows((low < high) >> conclusion, theorem, unless, *regular)

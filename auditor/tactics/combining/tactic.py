"""The dialogue between z3, which finds a case, and the search for multiples, which rules it out."""

from collections.abc import Sequence

from auditor.logic.formulas import Formula
from auditor.tactics import laws
from auditor.tactics.base.known import Known, derived
from auditor.tactics.combining.case import Case
from auditor.tactics.combining.linear import Linear
from auditor.tactics.combining.multiples import contradiction

MOST_CASES = 16
MOST_DOUBTS = 4


def by_multiples(goal: Formula, facts: Sequence[Formula], linear: Linear) -> Known | None:
    """Shows a goal from all that ``linear`` has been told, and from multiples of some of those ``facts``."""
    for _ in range(MOST_CASES):
        is_true = linear.counterexample(goal)
        if not is_true:
            break
        case = Case(goal, facts, is_true, linear)
        starts = [case.denied, *([bound] for bound in list(dict.fromkeys(case.doubted))[:MOST_DOUBTS])]
        pairs = next(filter(None, (contradiction(case, start) for start in starts if start)), [])
        if not linear.tell(derived(laws.times(*pair)) for pair in pairs):
            return None
    return linear.known(goal) if linear.shows(goal) else None

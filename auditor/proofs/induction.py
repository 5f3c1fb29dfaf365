"""The reasons for the step of an induction on a sum or a product."""

from auditor.logic.formulas import Formula
from auditor.proofs.sums import last_term
from auditor.tactics.facts import Reason, definition
from auditor.tactics.matching import parts


def unfolded(*values: Formula) -> Reason:
    """Each sum and product in these has one term more than a shorter one, or else is empty."""
    inside = dict.fromkeys(each for value in values for each in parts(value))
    sums = [each.args for each in inside if each.op == "sum"]
    return [[(last_term(n - 1, term), last_term(n, term)) for term, n in sums], definition(*inside)]

"""Totals over the episodes so far."""

from auditor.logic.formulas import Formula
from auditor.logic.notation import forall, indicator, series
from auditor.proofs.derivations.table import derives
from auditor.proofs.foundations.premises import ClaimProof
from auditor.proofs.foundations.sums import longer_sum
from auditor.proofs.library import totals
from auditor.tactics.facts import Reason


@derives(totals.was_always_within)
def _(p: ClaimProof) -> Reason:
    rise, term, most = map(p.read, (totals.rise, totals.term, totals.most))

    def reasons(last: Formula) -> Reason:
        same = forall(last + 1, lambda j: term(j).equals(indicator(series(j + 1, rise) <= most) * term(j)))
        return p.sum(same, lambda j: longer_sum(n=last + 1, m=j + 1, f=rise))

    return reasons

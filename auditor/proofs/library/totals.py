"""Totals over the episodes so far."""

from auditor.claims.lemma import lemma
from auditor.terms.expressions import indicator
from auditor.terms.functions import reals
from auditor.theory.conditions import when
from auditor.theory.counts import total
from auditor.theory.quantities import free_table

rise, term, most = free_table("rise", "episode"), free_table("term", "episode"), reals("most")
_is_within = total(rise) <= most

was_always_within = lemma(
    "was_always_within",
    "A rising total that is within a bound was so in each earlier episode, so any sum may suppose that (monotone)",
    given=rise >= 0,
    holds=when(_is_within, total(term) == total(indicator(_is_within) * term)),
)

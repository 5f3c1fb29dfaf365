"""Lemmas 30 and 31."""

from auditor import Stop, indicator, lemma, log, total
from auditor.proofs.library.runs import counted
from theorems.eqo.notation import A, H, S

stops_are_few = lemma(
    "stops_are_few",
    "Lemma 30, rounded",
    holds=total(indicator(Stop(1, counted > 0).stops)) <= 1.45 * S * A * log(2 * H),
    defaults={counted: 1},
)

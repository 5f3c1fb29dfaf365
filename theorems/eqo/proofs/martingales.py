"""Proposition 4, and Lemmas 36 and 37, from the library's forms for independent samples."""

from functools import partial

from auditor import delta
from auditor.agents.eqo import lam
from auditor.proofs import ProofWriter, Reasons, cite
from auditor.proofs.library.deviations import bernstein_at_every_size, bernstein_for_samples, freedman_for_samples
from theorems.eqo.martingales import C, Y, lemma_36, lemma_37, proposition_4


def _by(general: Reasons, p: ProofWriter) -> Reasons:
    likely = cite(general, X=Y, odds=1 / delta)
    with p.with_probability(likely):
        return likely


proposition_4.proof(partial(_by, cite(freedman_for_samples, rate=lam)))
lemma_36.proof(partial(_by, cite(bernstein_for_samples, C=C, weight=3 * lam / (4 * C), scale=C / lam)))
lemma_37.proof(partial(_by, bernstein_at_every_size))

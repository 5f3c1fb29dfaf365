"""Independent samples from one law."""

from auditor.logic.formulas import Formula, variable
from auditor.logic.notation import between, entry, forall, indicator, length, series
from auditor.logic.runs import O, W
from auditor.logic.sorts import INTEGER, REAL
from auditor.proofs.foundations.sums import single_term, swapped
from auditor.tactics.facts import Fact
from auditor.tactics.proof import Proof, lemma

n, f = variable("n", INTEGER), variable("f", (INTEGER, REAL))


@lemma
def sum_over_samples(p: Proof) -> Fact:
    """A claim counts how often each atom was drawn. That gives the sum over the first n draws."""
    p.assume(O >= 1, between(n, length(W) + 1), forall(length(W), lambda t: between(entry(W, t), O)))

    def term(y: Formula, u: Formula) -> Formula:
        return indicator(entry(W, u).equals(y)) * f(y)

    p.sum(
        forall(n, lambda u: series(O, lambda y: term(y, u)).equals(f(entry(W, u)))),
        lambda u: single_term(n=O, k=entry(W, u)),
    )
    by_atom = series(O, lambda y: series(n, lambda u: term(y, u)))
    return p.have(by_atom.equals(series(n, lambda u: f(entry(W, u)))), swapped(n=O, m=n, g=term))

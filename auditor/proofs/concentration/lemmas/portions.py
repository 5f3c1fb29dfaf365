"""Ways to share a failure probability among all counts: series of ``steps`` terms that add up to at most 1."""

from auditor.logic.formulas import Formula, variable
from auditor.logic.notation import Max, Min, forall, indicator, series
from auditor.logic.sorts import INTEGER
from auditor.proofs.foundations.probability import steps
from auditor.proofs.foundations.sums import induction_on_sums, last_term
from auditor.tactics.facts import Fact, Reason, product
from auditor.tactics.proof import Proof, lemma

first, last = variable("first", INTEGER), variable("last")

SUM_OF_INVERSE_SQUARES = "33/20"
"""A bound on pi^2 / 6. The axioms do not say what pi is, so the sum itself is out of reach."""


@lemma
def equal(p: Proof) -> Fact:
    """1/last for each count up to ``last``."""

    def term(i: Formula) -> Formula:
        return indicator(i + 1 <= last)

    so_many = induction_on_sums(p, lambda d: series(d, term) <= Min(d, Max(last, 0)), [term])
    p.sum(forall(steps, lambda i: term(i) >= 0))
    few = p.have(series(steps, term) <= Max(last, 0), so_many(steps), last_term(steps, term))
    total = series(steps, term)
    return p.have(total / last <= 1, few, product(last - total, 1 / last), product(total, 1 / last))


@lemma
def telescoping(p: Proof) -> Fact:
    """first / (n (n + 1)) for each count n from ``first`` on."""
    p.assume(first >= 1)

    def term(i: Formula) -> Formula:
        return indicator(i + 1 >= first) / (i + 1) / (i + 2)

    def step(d: Formula) -> Reason:
        return p.have((1 / (d + 1) / (d + 2)).equals(1 / (d + 1) - 1 / (d + 2)))

    def holds(d: Formula) -> Formula:
        return series(d, term) <= indicator(d >= first) * (1 / first - 1 / (d + 1))

    so_many = induction_on_sums(p, holds, [term], step)
    whole = p.have(series(steps, term) <= 1 / first, so_many(steps), last_term(steps, term))
    return p.have(first * series(steps, term) <= 1, whole * first)


@lemma
def inverse_squares(p: Proof) -> Fact:
    """1 / (1.65 n^2) for each count n."""

    def term(i: Formula) -> Formula:
        return (1 / (i + 1)) ** 2

    def holds(d: Formula) -> Formula:
        return series(d + 3, term) + 2 / (2 * d + 7) <= SUM_OF_INVERSE_SQUARES

    def step(d: Formula, _: Fact) -> Reason:
        return p.have(term(d + 3) <= 2 / (2 * d + 7) - 2 / (2 * d + 9)), last_term(d + 3, term)

    beginning = [last_term(size, term) for size in range(3)]
    so_many = p.upward(None, holds, beginning)(step)
    return p.have(series(steps, term) <= SUM_OF_INVERSE_SQUARES, so_many(steps - 3), beginning, last_term(steps, term))

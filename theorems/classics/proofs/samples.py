"""Concentration of independent samples."""

import auditor
from auditor.proofs import REAL, ClaimProof, E, Fact, Formula, Reason, exp, forall, indicator, log, product
from auditor.proofs.martingales import bernstein
from auditor.proofs.numbers import exp_of_log, exp_rises, log_of_product
from auditor.proofs.probability import Process, consequence
from auditor.proofs.samples import sum_over_samples
from theorems.classics import samples as stated


@stated.freedman.proof
def _(p: ClaimProof) -> Reason:
    """A sum of exactly a is a failure too, so the bound is shown for every larger allowance."""
    a, b, v, X, law, square = map(p.read, (stated.a, stated.b, stated.v, stated.X, auditor.law, auditor.E(stated.X**2)))
    chances, room = Process(lambda _, o: law(o), E), 2 * v + 2 * a * b / 3
    power = a**2 / room

    @p.show(forall(REAL, lambda more: (more > exp(-power)) >> chances.likely(p.statement, more)))
    def nearly(between: Formula) -> Reason:
        odds = 1 / between
        inverse = log_of_product(x=odds, y=between), p.have((odds * between).equals(1))
        p.have(log(odds) < power, inverse, exp_rises(x=log(between), y=-power), exp_of_log(between))
        tuning = {"weight": a / (2 * v), "scale": b / 3 + v / a, "odds": odds}
        likely = bernstein(law=chances.law, steps=E, X=lambda _, o: X(o), v=lambda _: square, C=b, **tuning)

        @consequence(p, chances.likely(p.statement, between), likely)
        def below(known: Fact, j: Formula) -> Reason:
            p.have(room > 0)
            logarithm = p.have(
                (b / 3 + v / a) * log(odds) < a / 2,
                product(b / 3 + v / a, power - log(odds)),
                p.have((room / room).equals(1)) * a,
            )
            variances = (
                product(a / v, v - (j + 1) * square),
                product(j + 1 - p.read(stated.T), square * a / v),
                product(p.read(stated.T) - j - 1, square * a / v),
            )
            return known(j + 1), sum_over_samples(n=j + 1, f=X), logarithm, variances

        return below

    return nearly((chances.mean(indicator(~p.statement)) + exp(-power)) / 2)

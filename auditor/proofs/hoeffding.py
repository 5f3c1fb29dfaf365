"""Hoeffding's lemma and Azuma's inequality, for a variable between -C and C."""

from auditor.logic.formulas import Formula, variable
from auditor.logic.notation import Min, exp, floor, forall, log, series
from auditor.logic.runs import O
from auditor.logic.sorts import HISTORY, INTEGER, REAL
from auditor.proofs.martingales import C, X, rate
from auditor.proofs.models import averaged
from auditor.proofs.numbers import exp_below_geometric, exp_below_parabola, exp_of_log, exp_of_sum, exp_rises
from auditor.proofs.probability import ANY, any_law, at_all_times, consequence, law, mean, odds, so_far, ville
from auditor.tactics.facts import Fact, Reason, axiom, product, square
from auditor.tactics.proof import Proof, lemma

x, slack = variable("x"), variable("slack")
weight, value = (variable(name, (INTEGER, REAL)) for name in ("weight", "value"))


def _cosh(x: Formula) -> Formula:
    return (exp(x) + exp(-x)) / 2


@lemma
def _nearly(p: Proof) -> Fact:
    """Near 0 by the series, and further out by halving x."""
    p.assume(slack > 0, slack <= 1, x >= 0)

    def bound(x: Formula) -> Formula:
        return exp((slack + 0.5) * x**2)

    def near(x: Formula) -> Reason:
        room = product(slack - x, x**2), product(1 - x, slack * x**2)
        return p.use(exp_below_geometric(t=x, y=(slack + 0.5) * x**2), room), exp_below_parabola(x=-x)

    @p.upward(
        None, lambda n: forall(REAL, lambda x: ((x >= 0) & (x <= (n + 1) * slack)) >> (_cosh(x) <= bound(x))), near
    )
    def within(n: Formula, nearer: Fact, x: Formula) -> Reason:
        half, top, power = _cosh(x / 2), bound(x / 2), (slack + 0.5) * x**2 / 4
        doubled = [exp_of_sum(one, other) for one, other in ((x / 2, x / 2), (-x / 2, -x / 2), (x / 2, -x / 2))]
        p.have(_cosh(x) <= half**4, doubled, square(half**2 - 1))
        p.have(half <= top, nearer(x / 2))
        p.have(half**2 <= exp(2 * power), product(top - half, top + half), exp_of_sum(power, power))
        return product(exp(2 * power) - half**2, exp(2 * power) + half**2), exp_of_sum(2 * power, 2 * power)

    return p.have(_cosh(x) <= bound(x), within(floor(x / slack), x), axiom("floor", x=x / slack) * slack)


@lemma
def cosh_is_below(p: Proof) -> Fact:
    p.assume(x >= 0)
    excess = log(_cosh(x)) - x**2 / 2

    @p.show((excess > 0) >> (excess <= 0))
    def _() -> Reason:
        small = Min(1, excess / (2 * x**2 + 1))
        p.have(small > 0, product(excess, 1 / (2 * x**2 + 1)))
        unit = p.have(((2 * x**2 + 1) / (2 * x**2 + 1)).equals(1))
        p.have(small * x**2 < excess, product(excess / (2 * x**2 + 1) - small, 2 * x**2 + 1), unit * excess)
        return _nearly(slack=small), exp_rises(x=(small + 0.5) * x**2, y=log(_cosh(x))), exp_of_log(_cosh(x))

    return p.have(_cosh(x) <= exp(x**2 / 2), exp_rises(x=log(_cosh(x)), y=x**2 / 2), exp_of_log(_cosh(x)))


@lemma
def hoeffding(p: Proof) -> Fact:
    """For a ``value`` of the outcome in [-C, C], whose mean under a ``weight`` is at most 0."""
    p.assume(C > 0, rate >= 0, forall(O, lambda o: weight(o) >= 0), forall(O, lambda o: abs(value(o)) <= C))
    whole, centred = p.assume(series(O, weight).equals(1)), p.assume(series(O, lambda o: weight(o) * value(o)) <= 0)
    slope = (exp(rate * C) - exp(-rate * C)) / (2 * C)

    def below_the_chord(o: Formula) -> Reason:
        def tangent(end: Formula) -> Fact:
            step = rate * (end - value(o))
            return p.have(
                exp(rate * value(o)) * (1 + step) <= exp(rate * end),
                exp_of_sum(step, rate * value(o)) * exp(rate * value(o)),
            )

        p.have(
            (1 + value(o) / C >= 0) & (1 - value(o) / C >= 0),
            product(C + value(o), 1 / C),
            product(C - value(o), 1 / C),
        )
        return tangent(C) * (1 + value(o) / C), tangent(-C) * (1 - value(o) / C)

    means = averaged(
        p, O, weight, lambda o: exp(rate * value(o)) <= _cosh(rate * C) + slope * value(o), below_the_chord
    )
    goal = series(O, lambda o: weight(o) * exp(rate * value(o))) <= exp((rate * C) ** 2 / 2)
    return p.have(goal, means, whole, centred * slope, exp_rises(x=-rate * C, y=rate * C), cosh_is_below(x=rate * C))


@lemma
def azuma(p: Proof) -> Fact:
    """At all times at once, for X within a ``reach`` that is known before each outcome, and may be 0."""
    p.include(any_law)
    reach = variable("reach", (HISTORY, REAL))
    p.assume(rate > 0, odds > 0, forall(HISTORY, O, lambda w, o: abs(X(w, o)) <= reach(w)))
    centred = p.assume(forall(HISTORY, lambda w: mean(w, lambda o: X(w, o)) <= 0), keep=False)

    def D(w: Formula, o: Formula) -> Formula:
        return rate * X(w, o) - (rate * reach(w)) ** 2 / 2

    @p.show(forall(HISTORY, lambda w: mean(w, lambda o: exp(D(w, o))) <= 1))
    def fair(w: Formula) -> Reason:
        cost, plain = (rate * reach(w)) ** 2 / 2, mean(w, lambda o: exp(rate * X(w, o)))
        p.have(
            (reach(w) > 0) >> (plain <= exp(cost)),
            lambda: hoeffding(C=reach(w), weight=lambda o: law(w, o), value=lambda o: X(w, o)),
            centred(w),
        )
        p.have(
            (reach(w) <= 0) >> (plain <= 1),
            lambda: averaged(
                p,
                O,
                lambda o: law(w, o),
                lambda o: exp(rate * X(w, o)) <= 1,
                lambda o: [product(X(w, o), rate), exp_rises(x=rate * X(w, o), y=0)],
            ),
        )
        p.sum(
            forall(O, lambda o: (law(w, o) * exp(D(w, o))).equals(law(w, o) * exp(rate * X(w, o)) * exp(-cost))),
            lambda o: exp_of_sum(rate * X(w, o), -cost) * law(w, o),
        )
        return product(exp(cost) - plain, exp(-cost)), exp_of_sum(cost, -cost)

    goal = at_all_times(lambda t: so_far(t, X) <= rate * so_far(t, lambda w, _: reach(w) ** 2) / 2 + log(odds) / rate)
    return consequence(p, ANY.likely(goal, 1 / odds), ville(D=D))(lambda known, t: known(t) / rate)

"""Bounds on the moment generating function of one outcome, which is o with the probability weight(o)."""

from collections.abc import Callable

from auditor.logic.formulas import Formula, Like, variable
from auditor.logic.notation import exp, forall, series
from auditor.logic.runs import O
from auditor.logic.sorts import INTEGER, REAL
from auditor.proofs.foundations.coins import sharp_hoeffding
from auditor.proofs.foundations.models import averaged
from auditor.proofs.foundations.numbers import exp_below_geometric, exp_below_parabola, exp_of_sum, exp_rises
from auditor.tactics.facts import Fact, Reason, product, square
from auditor.tactics.proof import Proof, lemma

OfOutcome = Callable[[Formula], Formula]

weight, value = variable("weight", (INTEGER, REAL)), variable("value", (INTEGER, REAL))
mu, low, high, centre, reach, variance = map(variable, ["mu", "low", "high", "centre", "reach", "variance"])


def mean(term: OfOutcome) -> Formula:
    return series(O, lambda o: weight(o) * term(o))


def is_sub_gamma(chance: OfOutcome, centred: OfOutcome, variance: Like, scale: Like) -> Formula:
    """That the mean of exp(rate X) is at most exp(variance rate^2 / (2 - 2 scale rate)), for rate < 1/scale."""

    def is_bounded(rate: Formula, cost: Formula) -> Formula:
        is_enough = (rate >= 0) & (rate * scale < 1) & (rate**2 <= 2 * cost * (1 - rate * scale))
        return is_enough >> (series(O, lambda o: chance(o) * exp(rate * centred(o))) <= exp(cost * variance))

    return forall(REAL, REAL, is_bounded)


def _is_a_distribution(p: Proof) -> Fact:
    p.assume(forall(O, lambda o: weight(o) >= 0))
    return p.assume(series(O, weight).equals(1))


@lemma
def mean_is_nonnegative(p: Proof) -> Fact:
    p.assume(forall(O, lambda o: weight(o) >= 0), forall(O, lambda o: value(o) >= 0))
    return p.sum(forall(O, lambda o: weight(o) * value(o) >= 0))


@lemma
def hoeffding(p: Proof) -> Fact:
    """Hoeffding's lemma, for a value from ``low`` to ``high``."""
    whole = _is_a_distribution(p)
    p.assume(forall(O, lambda o: [low <= value(o), value(o) <= high]), variance >= (high - low) ** 2 / 4)
    centred = p.assume(mean(value).equals(mu))
    width = high - low

    @p.show(is_sub_gamma(weight, lambda o: value(o) - mu, variance, 0))
    def bounded(rate: Formula, cost: Formula) -> Reason:
        generating = mean(lambda o: exp(rate * (value(o) - mu)))
        power = (rate * width) ** 2 / 8
        p.have(variance >= 0, square(width))
        p.have(
            power <= cost * variance, product(cost - rate**2 / 2, variance), product(rate**2, variance - width**2 / 4)
        )
        p.have(power >= 0, square(rate * width))

        @p.show((width <= 0) >> (generating <= 1))
        def constant() -> Reason:
            p.have(mu >= low, averaged(p, O, weight, lambda o: value(o) >= low), whole, centred)

            def is_small(o: Formula) -> Reason:
                return product(rate, mu - value(o)), exp_rises(x=rate * (value(o) - mu), y=0)

            return averaged(p, O, weight, lambda o: exp(rate * (value(o) - mu)) <= 1, is_small)

        @p.show((width > 0) >> (generating <= exp(power)))
        def spread() -> Reason:
            def scaled(o: Formula) -> Formula:
                return (value(o) - low) / width

            def exponent(o: Formula) -> Formula:
                return rate * width * (scaled(o) - (mu - low) / width)

            unit = p.have((width / width).equals(1))
            p.have(
                forall(O, lambda o: (scaled(o) >= 0) & (scaled(o) <= 1)),
                lambda o: [product(value(o) - low, 1 / width), product(high - value(o), 1 / width)],
            )
            p.have(mean(scaled).equals((mu - low) / width), whole * (low / width), centred / width)
            p.have(rate * width >= 0, product(rate, width))

            def is_the_same(o: Formula) -> Reason:
                return p.have(exp(rate * (value(o) - mu)) <= exp(exponent(o)), unit * (rate * (value(o) - mu)))

            same = averaged(p, O, weight, lambda o: exp(rate * (value(o) - mu)) <= exp(exponent(o)), is_the_same)
            return same, sharp_hoeffding(rate=rate * width, value=scaled, mu=(mu - low) / width)

        return constant, spread, exp_rises(x=power, y=cost * variance)

    return bounded


@lemma
def _below_a_parabola(p: Proof) -> Fact:
    x, rate, cost = map(variable, ["x", "rate", "cost"])
    p.assume(x <= reach, reach >= 0, rate >= 0, rate * reach < 3, rate**2 <= 2 * cost * (1 - rate * reach / 3))
    goal = exp(rate * x) <= 1 + rate * x + cost * x**2
    p.have(cost >= 0, product(-cost, 1 - rate * reach / 3), square(rate))
    p.have(cost >= rate**2 / 2, product(cost, rate * reach))
    p.have((x <= 0) >> goal, exp_below_parabola(x=rate * x), product(rate, -x), product(cost - rate**2 / 2, x**2))

    @p.show((x > 0) >> goal)
    def _() -> Reason:
        room = p.have(rate**2 / 2 <= cost * (1 - rate * x / 3), product(cost * rate, reach - x))
        p.have(rate * x < 3, product(rate, reach - x))
        return p.use(exp_below_geometric(t=rate * x, y=cost * x**2), room * x**2)

    return p.have(goal)


@lemma
def bernstein(p: Proof) -> Fact:
    """For a value that is at most ``reach`` above a ``centre``, with its second moment about that centre.

    With the mean for the centre, this is the step of Bernstein's inequality. With the largest value, the reach is 0.
    """
    whole = _is_a_distribution(p)
    p.assume(forall(O, lambda o: value(o) <= centre + reach), reach >= 0)
    centred, second = p.assume(mean(value).equals(mu)), p.assume(mean(lambda o: (value(o) - centre) ** 2) <= variance)

    @p.show(is_sub_gamma(weight, lambda o: value(o) - mu, variance, reach / 3))
    def bounded(rate: Formula, cost: Formula) -> Reason:
        drift = rate * (mu - centre)
        p.have(cost >= 0, product(-cost, 1 - rate * reach / 3), square(rate))

        def parabola(o: Formula) -> Formula:
            return 1 + rate * (value(o) - centre) + cost * (value(o) - centre) ** 2

        def is_below(o: Formula) -> Reason:
            below = p.use(_below_a_parabola(x=value(o) - centre, rate=rate, cost=cost))
            return below * exp(-drift), exp_of_sum(rate * (value(o) - centre), -drift)

        means = averaged(p, O, weight, lambda o: exp(rate * (value(o) - mu)) <= exp(-drift) * parabola(o), is_below)
        power = drift + cost * variance
        small = p.have(mean(parabola) <= exp(power), whole * (rate * centre), centred * rate, second * cost)
        return means, small * exp(-drift), exp_of_sum(power, -drift)

    return bounded

"""Freedman's inequality and its corollaries, at all times at once.

X is a function of the history and the next outcome, and v bounds its second moment.
"""

from auditor.logic.formulas import Formula, Like, variable
from auditor.logic.notation import exp, floor, forall, indicator, log, prefix, sqrt
from auditor.logic.runs import O, W
from auditor.logic.sorts import HISTORY, INTEGER, REAL, TRUTH
from auditor.proofs.foundations.numbers import (
    by_squares,
    exp_below_geometric,
    exp_of_a_share,
    exp_of_log,
    exp_of_sum,
    exp_rises,
    inverse_of_square,
    log_rises,
)
from auditor.proofs.foundations.probability import (
    ANY,
    any_law,
    at_all_times,
    consequence,
    law,
    mean,
    odds,
    relaxed,
    so_far,
    steps,
    union,
    ville,
)
from auditor.proofs.foundations.sums import inverse_squares
from auditor.tactics.facts import Fact, Reason, product
from auditor.tactics.proof import Proof, lemma

X, v = variable("X", (HISTORY, INTEGER, REAL)), variable("v", (HISTORY, REAL))
picked = variable("picked", (HISTORY, TRUTH))
C, rate, excess, weight, scale, spread, delta = map(variable, "C rate excess weight scale spread delta".split())


def _variances(t: Like) -> Formula:
    return so_far(t, lambda w, _: v(w))


def _differences(p: Proof, largest: Like) -> tuple[Fact, Fact]:
    p.include(any_law)
    p.assume(forall(HISTORY, O, lambda w, o: X(w, o) <= largest))
    first = p.assume(forall(HISTORY, lambda w: mean(w, lambda o: X(w, o)) <= 0), keep=False)
    return first, p.assume(forall(HISTORY, lambda w: mean(w, lambda o: X(w, o) ** 2) <= v(w)), keep=False)


@lemma
def freedman(p: Proof) -> Fact:
    """For X <= 1, with an ``excess`` of at least e^rate - 1 - rate."""
    first, second = _differences(p, 1)
    p.assume(rate >= 0, odds > 0, excess >= exp(rate) - 1 - rate)

    def D(w: Formula, o: Formula) -> Formula:
        return rate * X(w, o) - excess * v(w)

    @p.show(forall(HISTORY, lambda w: mean(w, lambda o: exp(D(w, o))) <= 1))
    def fair(w: Formula) -> Reason:
        discount = exp(-excess * v(w))

        @p.show(
            forall(
                O,
                lambda o: (
                    law(w, o) * exp(D(w, o)) <= law(w, o) * discount * (1 + rate * X(w, o) + excess * X(w, o) ** 2)
                ),
            )
        )
        def each(o: Formula) -> Reason:
            parabola = 1 + rate * X(w, o) + excess * X(w, o) ** 2
            below = p.have(
                exp(rate * X(w, o)) <= parabola,
                exp_of_a_share(t=rate, x=X(w, o)),
                product(excess - exp(rate) + 1 + rate, X(w, o) ** 2),
            )
            return p.have(
                exp(D(w, o)) <= discount * parabola, below * discount, exp_of_sum(rate * X(w, o), -excess * v(w))
            ) * law(w, o)

        moments = [first(w) * (discount * rate), second(w) * (discount * excess)]
        return [p.sum(each), moments, exp_of_sum(excess * v(w), -excess * v(w)) * discount]

    return p.use(ville(D=D), fair)


@lemma
def bernstein(p: Proof) -> Fact:
    """For X <= C. The larger the ``weight`` of the variances, the smaller can be the ``scale`` of the logarithm."""
    first, second = _differences(p, C)
    p.assume(C > 0, weight > 0, odds > 0, scale >= C / 3 + 1 / (2 * weight))
    t, room = C / scale, weight * C**2 / scale
    p.have(scale > 0)
    slack = p.have(weight * (scale - C / 3) >= 0.5, product(scale - C / 3 - 1 / (2 * weight), weight))
    p.have(t < 3, product(scale - C / 3, 1 / scale))
    p.use(exp_below_geometric(t=t, y=room), slack * t**2)
    p.have(forall(HISTORY, O, lambda w, o: X(w, o) / C <= 1), lambda w, o: product(C - X(w, o), 1 / C))
    p.have(forall(HISTORY, lambda w: mean(w, lambda o: X(w, o) / C) <= 0), lambda w: first(w) / C)
    p.have(forall(HISTORY, lambda w: mean(w, lambda o: (X(w, o) / C) ** 2) <= v(w) / C**2), lambda w: second(w) / C**2)
    scaled = freedman(X=lambda w, o: X(w, o) / C, v=lambda w: v(w) / C**2, rate=t, excess=room)
    goal = at_all_times(lambda t: so_far(t, X) <= weight * _variances(t) + scale * log(odds))
    return consequence(p, ANY.likely(goal, 1 / odds), scaled)(lambda known, t: known(t) * scale)


@lemma
def bernstein_for_all_counts(p: Proof) -> Fact:
    """For X <= 1, with a second moment of at most ``spread`` at the ``picked`` steps, and of 0 at the others."""
    p.include(any_law)
    p.assume(spread > 0, delta > 0, delta <= 1, forall(HISTORY, O, lambda w, o: X(w, o) <= 1))
    p.assume(forall(HISTORY, lambda w: mean(w, lambda o: X(w, o)) <= 0))
    p.assume(forall(HISTORY, lambda w: mean(w, lambda o: X(w, o) ** 2) <= spread * indicator(picked(w))))

    def count(t: Formula) -> Formula:
        return so_far(t, lambda w, _: indicator(picked(w)))

    def odds_of(epoch: Formula) -> Formula:
        return 2 * epoch**2 / delta

    def width(i: Formula) -> Formula:
        return sqrt(spread * exp(i) / log(odds_of(i + 1)))

    def in_epoch(i: Formula) -> Fact:
        p.have(log(odds_of(i + 1)) > 0)
        tuning = {"weight": 1 / (2 * width(i)), "scale": width(i) + "1/3", "odds": odds_of(i + 1)}
        bound = bernstein(C=1, v=lambda w: spread * indicator(picked(w)), **tuning)
        return relaxed(
            p, bound, delta / 2 * (1 / (i + 1)) ** 2, inverse_of_square(x=2 / delta, y=i + 1, t=odds_of(i + 1))
        )

    def holds(t: Formula) -> Formula:
        L = log(odds_of(1 + log(count(t))))
        return (count(t) >= 1) >> (so_far(t, X) <= 2 * sqrt(spread * count(t) * L) + L / 3)

    @consequence(
        p, ANY.likely(at_all_times(holds), delta), union(p, [steps], in_epoch), budget=inverse_squares(n=steps) * delta
    )
    def bound(known: Fact, t: Formula) -> Reason:
        n = count(t)
        i, L = floor(log(n)), log(odds_of(1 + log(n)))
        own = log(odds_of(i + 1))
        p.sum(forall(t, lambda u: indicator(picked(prefix(W, u))) <= 1))
        p.have((i >= 0) & (i < steps), exp_of_log(n))
        p.have(exp(i) <= n, exp_rises(x=i, y=log(n)), exp_of_log(n))
        p.have(
            n <= 4 * exp(i), exp_rises(x=log(n), y=i + 1), exp_of_log(n), exp_of_sum(i, 1), product(4 - exp(1), exp(i))
        )
        p.have(own > 0)
        p.have(
            own <= L, log_rises(x=odds_of(i + 1), y=odds_of(1 + log(n))), product(log(n) - i, (2 + i + log(n)) / delta)
        )
        p.use(_best_width(spread=spread, n=n, least=exp(i), own=own, L=L))
        return known(i, t)

    return bound


@lemma
def _best_width(p: Proof) -> Fact:
    n, least, own, L = map(variable, ["n", "least", "own", "L"])
    p.assume(spread > 0, least > 0, least <= n, n <= 4 * least, own > 0, own <= L)
    width, root = sqrt(spread * least / own), sqrt(spread * n * L)
    larger = product(L - own, spread * n)
    p.have(width * own <= root, by_squares(x=width * own, y=root), larger, product(n - least, spread * own))
    p.have(
        (spread * n) ** 2 <= (2 * width * root) ** 2,
        product(4 * least - n, spread**2 * n),
        product(L - own, spread**2 * n * least / own),
    )
    half = p.have(spread * n <= 2 * width * root, by_squares(x=spread * n, y=2 * width * root))
    return p.have(spread * n / (2 * width) + width * own <= 2 * root, half / width)

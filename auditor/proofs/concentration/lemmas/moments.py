"""Markov's and Chebyshev's inequalities, for the sum of the first ``time`` independent samples."""

from auditor.logic.formulas import EMPTY, Formula, variable
from auditor.logic.notation import Max, Min, between, entry, extend, forall, indicator, length, prefix, series
from auditor.logic.runs import O, W
from auditor.logic.sorts import HISTORY, INTEGER, REAL
from auditor.proofs.concentration.lemmas import generating
from auditor.proofs.concentration.lemmas.generating import low, mu, value, variance, weight
from auditor.proofs.concentration.lemmas.tails import X, is_within, share
from auditor.proofs.foundations.models import averaged
from auditor.proofs.foundations.probability import (
    ANY,
    any_law,
    consequence,
    independent,
    law,
    mean,
    one_more,
    so_far,
    steps,
    supermartingale,
)
from auditor.proofs.foundations.sums import last_term, term_below_sum
from auditor.tactics.facts import Fact, Reason, axiom, product
from auditor.tactics.proof import Proof, lemma

wealth, size = variable("wealth", (HISTORY, REAL)), variable("size", (REAL, REAL))
time, limit, growth, radius = variable("time", INTEGER), variable("limit"), variable("growth"), variable("radius")

SAMPLES = independent(weight, steps)


@lemma
def _of_a_supermartingale(p: Proof) -> Fact:
    p.include(any_law)
    p.assume(share >= 0, limit >= 0, wealth(EMPTY) <= share * limit, forall(HISTORY, lambda w: wealth(w) >= 0))
    falls = p.assume(forall(HISTORY, lambda w: mean(w, lambda o: wealth(extend(w, o))) <= wealth(w)), keep=False)
    goal = ANY.likely(is_within(wealth(W), limit), share)

    def fails(w: Formula) -> Formula:
        return indicator(~is_within(wealth(w), limit))

    @p.show((limit > 0) >> goal)
    def _() -> Reason:
        p.have(
            forall(HISTORY, lambda w: fails(w) <= wealth(w) / limit), lambda w: product(wealth(w) - limit, 1 / limit)
        )
        p.have(
            forall(HISTORY, lambda w: mean(w, lambda o: wealth(extend(w, o)) / limit) <= wealth(w) / limit),
            lambda w: falls(w) / limit,
        )
        small = product(share * limit - wealth(EMPTY), 1 / limit)
        return p.use(supermartingale(f=fails, bound=lambda w: wealth(w) / limit)), small

    @p.show(limit.equals(0) >> goal)
    def _() -> Reason:
        @p.show(forall(HISTORY, lambda w: mean(w, lambda o: fails(extend(w, o))) <= fails(w)))
        def stays(w: Formula) -> Reason:
            def term(o: Formula) -> Formula:
                return law(w, o) * wealth(extend(w, o))

            each = forall(O, lambda o: law(w, o) * fails(extend(w, o)) <= law(w, o) * fails(w))
            return p.sum(each, lambda o: [term_below_sum(n=O, k=o, f=term), falls(w)])

        return p.use(supermartingale(f=fails, bound=fails))

    return p.have(goal)


@lemma
def _of_a_size(p: Proof) -> Fact:
    """For a ``size`` of the sum of X, whose mean rises by at most ``growth`` with each outcome."""
    p.include(any_law)
    p.assume(share >= 0, growth >= 0, size(0).equals(0), forall(REAL, lambda x: size(x) >= 0))
    grows = forall(HISTORY, REAL, lambda w, x: mean(w, lambda o: size(x + X(w, o))) <= size(x) + growth)
    rises = p.assume(grows, keep=False)
    is_enough = (time >= 0) & (limit >= 0) & (growth * time <= share * limit)
    goal = ANY.likely((is_enough & (time <= length(W))) >> is_within(size(so_far(time, X)), limit), share)

    def stopped(w: Formula) -> Formula:
        return so_far(Min(length(w), time), X, w)

    def with_the_rest(w: Formula) -> Formula:
        return size(stopped(w)) + indicator(length(w) < time) * growth * (time - length(w))

    @p.show(is_enough >> goal)
    def _() -> Reason:
        @p.show(forall(HISTORY, lambda w: mean(w, lambda o: with_the_rest(extend(w, o))) <= with_the_rest(w)))
        def falls(w: Formula) -> Reason:
            goes_on = indicator(length(w) < time)

            def after(o: Formula) -> Formula:
                later = size(stopped(w) + X(w, o)) + growth * (time - length(w) - 1)
                return goes_on * later + (1 - goes_on) * size(stopped(w))

            def is_the_same(o: Formula) -> Reason:
                shared, added = p.use(one_more(w=w, o=o, D=X))
                longer = length(extend(w, o))
                return (
                    shared(length(w)),
                    shared(time),
                    added,
                    product(growth, longer - length(w) - 1),
                    product(time - longer, growth),
                )

            whole = p.have(mean(w, lambda _: 1).equals(1))
            means = averaged(p, O, lambda o: law(w, o), lambda o: with_the_rest(extend(w, o)) <= after(o), is_the_same)
            return means, rises(w, stopped(w)), whole

        p.have(forall(HISTORY, lambda w: with_the_rest(w) >= 0), lambda w: product(growth, time - length(w)))
        nothing = last_term(Min(length(EMPTY), time), lambda u: X(prefix(EMPTY, u), entry(EMPTY, u)))
        p.have(with_the_rest(EMPTY) <= share * limit, nothing, axiom("lists", w=EMPTY))
        return consequence(p, goal, _of_a_supermartingale(wealth=with_the_rest))(lambda known: known)

    p.have(~is_enough >> goal, lambda: consequence(p, goal)(lambda: None))
    return p.have(goal)


def _samples(p: Proof) -> tuple[Fact, Fact]:
    p.assume(forall(O, lambda o: weight(o) >= 0), steps >= 0, share >= 0)
    return p.assume(series(O, weight).equals(1)), p.assume(generating.mean(value).equals(mu))


def is_wide_for_markov(radius: Formula, size: Formula, room: Formula, share: Formula) -> Formula:
    """Markov's condition, where the mean is ``room`` above the least value."""
    return (radius + size * room >= 0) & (size * room <= share * (radius + size * room))


def is_wide_for_chebyshev(radius: Formula, size: Formula, variance: Formula, share: Formula) -> Formula:
    return (radius >= 0) & (size * variance <= share * radius**2)


_deviation = so_far(time, lambda _, o: value(o) - mu)


@lemma
def markov(p: Proof) -> Fact:
    """For a value that is at least ``low``."""
    whole, centred = _samples(p)
    p.assume(forall(O, lambda o: value(o) >= low))
    room, top = mu - low, radius + time * (mu - low)
    p.have(room >= 0, averaged(p, O, weight, lambda o: value(o) >= low), whole, centred)

    @p.show(
        forall(HISTORY, REAL, lambda _, x: generating.mean(lambda o: Max(x + value(o) - low, 0)) <= Max(x, 0) + room)
    )
    def rises(_: Formula, x: Formula) -> Reason:
        means = averaged(p, O, weight, lambda o: Max(x + value(o) - low, 0) <= Max(x, 0) + value(o) - low)
        return means, whole, centred

    likely = _of_a_size(
        SAMPLES.variables, X=lambda _, o: value(o) - low, size=lambda x: Max(x, 0), growth=room, limit=top
    )
    is_enough = between(time, length(W) + 1) & is_wide_for_markov(radius, time, room, share)
    goal = SAMPLES.likely(is_enough >> is_within(_deviation + time * room, top), share)
    return consequence(p, goal, likely)(lambda known: known)


@lemma
def chebyshev(p: Proof) -> Fact:
    whole, centred = _samples(p)
    second = p.assume(generating.mean(lambda o: (value(o) - mu) ** 2) <= variance, variance >= 0)
    p.have(
        forall(HISTORY, REAL, lambda _, x: generating.mean(lambda o: (x + value(o) - mu) ** 2) <= x**2 + variance),
        lambda _, x: [whole * x**2, whole * (x * mu), centred * x, second],
    )
    likely = _of_a_size(
        SAMPLES.variables, X=lambda _, o: value(o) - mu, size=lambda x: x**2, growth=variance, limit=radius**2
    )
    is_enough = between(time, length(W) + 1) & is_wide_for_chebyshev(radius, time, variance, share)
    goal = SAMPLES.likely(is_enough >> is_within(abs(_deviation), radius), share)

    @consequence(p, goal, likely)
    def close(known: Fact) -> Reason:
        small = p.have(is_within(_deviation**2, radius**2), known)
        return small, _by_squares(x=_deviation)

    return close


@lemma
def _by_squares(p: Proof) -> Fact:
    x = variable("x")
    return p.have(((radius >= 0) & is_within(x**2, radius**2)) >> is_within(abs(x), radius))

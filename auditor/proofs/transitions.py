"""How far the estimate of each transition strays, and with it the empirical mean of any function."""

from functools import partial

from auditor.logic import runs
from auditor.logic.formulas import Formula, variable
from auditor.logic.notation import Max, between, forall, indicator, log, series, sqrt, where
from auditor.logic.runs import A, E, H, P, S, next_chance, to
from auditor.logic.sorts import INTEGER
from auditor.proofs.deviations import C, a, at_the_pair, delta, s, value
from auditor.proofs.episodes import (
    RUN,
    N,
    any_run,
    arrivals,
    arrivals_as_sum,
    at_pair,
    clock,
    counted_run,
    estimate,
    is_at,
    per_visit,
    visited,
    visits_as_sum,
)
from auditor.proofs.martingales import bernstein_for_all_counts
from auditor.proofs.models import by_outcome, is_pair, mean, outcome_mean, variance, within
from auditor.proofs.numbers import by_squares, log_of_product, log_rises, mean_of_two
from auditor.proofs.probability import consequence, union
from auditor.tactics.facts import Fact, Reason, product, same_value, square
from auditor.tactics.proof import Proof, lemma


def transition_log(j: Formula, s: Formula, a: Formula, delta: Formula = delta) -> Formula:
    return log(2 * S * A * (1 + log(Max(N(j, s, a), 1))) / delta)


def transitions_are_close(j: Formula, s: Formula, a: Formula, y: Formula, level: Formula) -> Formula:
    """``level`` is a logarithm over the count."""
    error = arrivals(j, s, a, y) * per_visit(j, s, a) - P(s, a, y)
    return abs(error) <= 2 * sqrt(2 * P(s, a, y) * level) + 2 * level / 3


@lemma
def _one_transition(p: Proof) -> Fact:
    p.include(any_run)
    y, sign = variable("y", INTEGER), variable("sign")
    p.assume(is_pair(s, a), between(y, S), delta > 0, delta <= 1, sign.equals(1) | sign.equals(-1))
    spread = where(P(s, a, y) > 0, P(s, a, y), 1)
    hit = p.have(
        by_outcome(s, a, lambda o: indicator(to(s, a, o).equals(y))).equals(P(s, a, y)),
        p.have(runs.TRANSITIONS)(s, a, y),
    )
    p.have(P(s, a, y) <= 1, outcome_mean(p, s, a, lambda o: indicator(to(s, a, o).equals(y)) <= 1))

    def centred(o: Formula) -> Formula:
        return sign * (indicator(to(s, a, o).equals(y)) - P(s, a, y))

    unit = p.have((sign**2).equals(1))
    p.have(by_outcome(s, a, centred) <= 0, hit)
    p.have(by_outcome(s, a, lambda o: centred(o) ** 2) <= spread, hit, unit * (P(s, a, y) - P(s, a, y) ** 2))
    p.have(
        (sign * P(s, a, y)).equals(P(s, a, y) * where(sign.equals(1), 1, -1)),
        product(sign - 1, P(s, a, y)),
        product(sign + 1, P(s, a, y)),
    )
    X = at_the_pair(p, centred, 1, spread)
    bound = bernstein_for_all_counts(law=next_chance, steps=E * H, X=X, picked=lambda w: is_at(w, s, a), spread=spread)

    def limit(n: Formula, spread: Formula) -> Formula:
        L = log(2 * (1 + log(n)) ** 2 / delta)
        return 2 * sqrt(spread * n * L) + L / 3

    def holds(j: Formula) -> Formula:
        error = sign * (arrivals(j, s, a, y) - N(j, s, a) * P(s, a, y))
        return ((N(j, s, a) > 0) & (P(s, a, y) > 0)) >> (error <= limit(N(j, s, a), P(s, a, y)))

    @consequence(p, RUN.likely(forall(E, holds), delta), bound)
    def close(known: Fact, j: Formula) -> Reason:
        same = same_value(limit, [at_pair(H * j, s, a, lambda _: 1), spread], [N(j, s, a), P(s, a, y)])
        return known(H * j), clock(j=j, h=0), visits_as_sum(j=j), arrivals_as_sum(j=j, y=y), same

    return close


@lemma
def of_transitions(p: Proof) -> Fact:
    p.include(any_run)
    p.assume(delta > 0, delta <= 1)
    share = delta / (2 * S**2 * A)
    p.have(share <= 1, product(1 - delta, 1 / (S**2 * A)), product(S**2 * A - 1, 1 / (S**2 * A)))

    def one(s: Formula, a: Formula, y: Formula, sign: int) -> Fact:
        return _one_transition(s=s, a=a, y=y, sign=sign, delta=share)

    def holds(j: Formula, s: Formula, a: Formula, y: Formula) -> Formula:
        level = transition_log(j, s, a) * per_visit(j, s, a)
        return ((P(s, a, y) > 0) & (N(j, s, a) > 0)) >> transitions_are_close(j, s, a, y, level)

    sides = [union(p, [S, A, S], partial(one, sign=sign)) for sign in (1, -1)]

    @consequence(p, RUN.likely(forall(E, S, A, S, holds), delta), *sides)
    def close(above: Fact, below: Fact, j: Formula, s: Formula, a: Formula, y: Formula) -> Reason:
        n, half = N(j, s, a), transition_log(j, s, a)
        L, root = log(2 * (1 + log(n)) ** 2 / share), 2 * S * A * (1 + log(n)) / delta
        same = same_value(lambda n: log(2 * S * A * (1 + log(n)) / delta), [n], [Max(n, 1)])
        larger = product(A / delta - 1, S**2 * A * (1 + log(n)) ** 2 / delta)
        p.have(root >= 1)
        p.have(
            within(L, 2 * half),
            same,
            log_of_product(x=root, y=root),
            log_rises(x=2 * (1 + log(n)) ** 2 / share, y=root**2),
            larger,
        )
        scalar = _per_visit(
            n=n, inverse=per_visit(j, s, a), L=L, half=half, chance=P(s, a, y), hits=arrivals(j, s, a, y)
        )
        return p.use(scalar, above(s, a, y, j), below(s, a, y, j))

    return close


@lemma
def _per_visit(p: Proof) -> Fact:
    n, inverse, L, half, chance, hits = map(variable, "n inverse L half chance hits".split())
    p.assume(n > 0, inverse > 0, chance > 0, within(L, 2 * half))
    unit = p.assume((inverse * n).equals(1))
    root, level = sqrt(chance * n * L), half * inverse
    bounds = p.assume(hits - n * chance <= 2 * root + L / 3, n * chance - hits <= 2 * root + L / 3)
    wider = product(2 * half - L, inverse), product(2 * half - L, inverse * chance)
    p.have(
        root * inverse <= sqrt(2 * chance * level),
        by_squares(x=root * inverse, y=sqrt(2 * chance * level)),
        unit * (chance * L * inverse),
        wider,
    )
    return p.have(
        abs(hits * inverse - chance) <= 2 * sqrt(2 * chance * level) + 2 * level / 3,
        bounds * inverse,
        unit * chance,
        wider,
    )


@lemma
def of_any_function(p: Proof) -> Fact:
    """Where each transition is close, so is any ``value`` within ``reach`` of its mean. ``room`` is free."""
    p.include(counted_run)
    j, level, reach, room = variable("j", INTEGER), variable("level"), variable("reach"), variable("room")
    m = mean(s, a, value)
    p.assume(
        between(j, E),
        is_pair(s, a),
        N(j, s, a) > 0,
        level >= 0,
        room > 0,
        forall(S, lambda y: abs(value(y) - m) <= reach),
    )
    close = p.assume(forall(S, lambda y: (P(s, a, y) > 0) >> transitions_are_close(j, s, a, y, level)), keep=False)

    def error(y: Formula) -> Formula:
        return (indicator(P(s, a, y) > 0) * arrivals(j, s, a, y) * per_visit(j, s, a) - P(s, a, y)) * (value(y) - m)

    def bound(y: Formula) -> Formula:
        return P(s, a, y) * (value(y) - m) ** 2 / room + (2 * room + 2 * reach / 3) * level

    @p.show(forall(S, lambda y: [error(y) <= bound(y), -error(y) <= bound(y)]))
    def each(y: Formula) -> Reason:
        off = indicator(P(s, a, y) > 0) * arrivals(j, s, a, y) * per_visit(j, s, a) - P(s, a, y)
        return p.use(_one_successor(chance=P(s, a, y), off=off, gap=value(y) - m), close(y))

    whole = variance(s, a, value) / room + (2 * room + 2 * reach / 3) * S * level
    law = p.have(estimate(j, s, a, lambda _: 1).equals(1), visited())
    return p.have(abs(estimate(j, s, a, value) - m) <= whole, p.sum(each), law * m)


@lemma
def _one_successor(p: Proof) -> Fact:
    chance, off, gap, level, reach, room = map(variable, "chance off gap level reach room".split())
    root = sqrt(2 * chance * level)
    p.assume(chance >= 0, level >= 0, room > 0, abs(gap) <= reach, abs(off) <= 2 * root + 2 * level / 3)
    bound = chance * gap**2 / room + (2 * room + 2 * reach / 3) * level
    for sign in (1, -1):
        half = chance * gap**2 / room + 2 * room * level
        p.have(
            2 * root * sign * gap <= half,
            by_squares(x=2 * root * sign * gap, y=half),
            square(chance * gap**2 / room - 2 * room * level),
        )
    corners = [product(2 * root + 2 * level / 3 + one * off, other * gap) for one in (1, -1) for other in (1, -1)]
    return p.have(
        (off * gap <= bound) & (-off * gap <= bound), corners, product(reach - gap, level), product(reach + gap, level)
    )


def support(s: Formula, a: Formula) -> Formula:
    return series(S, lambda y: indicator(P(s, a, y) > 0))


@lemma
def of_a_nonnegative_function(p: Proof) -> Fact:
    """Where each transition is close, a ``value`` in [0, C] is overrated by little but a ``share`` of its mean."""
    p.include(counted_run)
    j, level, share = variable("j", INTEGER), variable("level"), variable("share")
    p.assume(
        between(j, E),
        is_pair(s, a),
        level >= 0,
        share > 0,
        forall(S, lambda y: (P(s, a, y) > 0) >> within(value(y), C)),
    )
    close = p.assume(forall(S, lambda y: (P(s, a, y) > 0) >> transitions_are_close(j, s, a, y, level)), keep=False)
    rest = (2 / share + "2/3") * level

    def holds(y: Formula) -> Formula:
        seen = arrivals(j, s, a, y) * per_visit(j, s, a)
        return indicator(P(s, a, y) > 0) * (seen * value(y) - rest * C) <= (1 + share) * P(s, a, y) * value(y)

    @p.show(forall(S, holds))
    def each(y: Formula) -> Reason:
        room = arrivals(j, s, a, y) * per_visit(j, s, a) <= (1 + share) * P(s, a, y) + rest
        near = p.have((P(s, a, y) > 0) >> room, close(y), mean_of_two(x=share * P(s, a, y), y=2 * level / share))
        return near * value(y), product(C - value(y), rest), product(P(s, a, y), (1 + share) * value(y))

    return p.have(estimate(j, s, a, value) <= (1 + share) * mean(s, a, value) + rest * C * support(s, a), p.sum(each))

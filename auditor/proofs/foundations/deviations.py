"""How far the estimates of a run stray, with high probability, whatever its agent does."""

from collections.abc import Callable
from functools import partial

from auditor.logic.formulas import Formula, Like, variable
from auditor.logic.notation import exp, forall, indicator, log, series, sqrt, where
from auditor.logic.runs import A, E, H, O, P, S, action_of, chance, next_chance, state_of, to
from auditor.logic.sorts import HISTORY, INTEGER, REAL
from auditor.proofs.foundations.episodes import (
    RUN,
    N,
    any_run,
    arrived_as_sum,
    at_pair,
    clock,
    counted_run,
    estimate,
    estimated_mean,
    is_at,
    per_visit,
    visits_as_sum,
)
from auditor.proofs.foundations.martingales import bernstein
from auditor.proofs.foundations.models import (
    by_outcome,
    is_pair,
    mean,
    mean_by_outcome,
    moments,
    outcome_mean,
    variance,
    within,
)
from auditor.proofs.foundations.numbers import by_squares, exp_of_sum, inverse_of_square
from auditor.proofs.foundations.probability import consequence, relaxed, union, ville
from auditor.proofs.foundations.sums import inverse_squares
from auditor.tactics.facts import Fact, Reason, axiom, product, same_value
from auditor.tactics.proof import Proof, lemma

s, a = variable("s", INTEGER), variable("a", INTEGER)
C, odds, delta = map(variable, ["C", "odds", "delta"])
value, weight, scale = (variable(name, (INTEGER, REAL)) for name in ("value", "weight", "scale"))


def at_the_pair(
    p: Proof, centred: Callable[[Formula], Formula], top: Like, spread: Formula
) -> Callable[[Formula, Formula], Formula]:
    """A function of the outcome at the pair's visits and 0 elsewhere, with what Bernstein's inequality asks."""

    def X(w: Formula, o: Formula) -> Formula:
        return indicator(is_at(w, s, a)) * centred(o)

    def moment_of(w: Formula, power: int) -> Fact:
        return same_value(
            lambda s, a: by_outcome(s, a, lambda o: centred(o) ** power), [state_of(w), action_of(w)], [s, a]
        )

    p.have(forall(HISTORY, O, lambda w, o: X(w, o) <= top))
    p.have(by_outcome(s, a, centred) <= 0)
    p.have(by_outcome(s, a, lambda o: centred(o) ** 2) <= spread)
    p.have(forall(HISTORY, lambda w: series(O, lambda o: next_chance(w, o) * X(w, o)) <= 0), lambda w: moment_of(w, 1))
    second = forall(
        HISTORY, lambda w: series(O, lambda o: next_chance(w, o) * X(w, o) ** 2) <= spread * indicator(is_at(w, s, a))
    )
    p.have(second, lambda w: moment_of(w, 2))
    return X


@lemma
def ville_at_a_pair(p: Proof) -> Fact:
    """For a ``value`` of the outcome whose exponential has a mean of at most exp(``cost``)."""
    p.include(any_run)
    cost = variable("cost")
    p.assume(is_pair(s, a), odds > 0)
    small = p.assume(by_outcome(s, a, lambda o: exp(value(o))) <= exp(cost))

    def D(w: Formula, o: Formula) -> Formula:
        return indicator(is_at(w, s, a)) * (value(o) - cost)

    @p.show(forall(HISTORY, lambda w: series(O, lambda o: next_chance(w, o) * exp(D(w, o))) <= 1))
    def fair(w: Formula) -> Reason:
        def term(o: Formula) -> Formula:
            return where(is_at(w, s, a), chance(s, a, o) * exp(value(o)) * exp(-cost), next_chance(w, o))

        def cases(o: Formula) -> Reason:
            ends = (product(exp(D(w, o)) - each, next_chance(w, o)) for each in (1, exp(value(o)) * exp(-cost)))
            return (
                *ends,
                exp_of_sum(value(o), -cost),
                product(next_chance(w, o) - chance(s, a, o), exp(value(o)) * exp(-cost)),
            )

        return (
            p.sum(forall(O, lambda o: (next_chance(w, o) * exp(D(w, o))).equals(term(o))), cases),
            small * exp(-cost),
            exp_of_sum(cost, -cost),
        )

    goal = RUN.likely(forall(E, lambda j: at_pair(H * j, s, a, value) <= cost * N(j, s, a) + log(odds)), 1 / odds)
    return consequence(p, goal, ville(law=next_chance, steps=E * H, D=D))(
        lambda known, j: [known(H * j), clock(j=j, h=0), visits_as_sum(j=j)]
    )


@lemma
def one_pair(p: Proof) -> Fact:
    """For a ``value`` in [0, C] of the outcome, from above."""
    p.include(any_run)
    weight, scale = variable("weight"), variable("scale")
    p.assume(
        is_pair(s, a),
        forall(O, lambda o: within(value(o), C)),
        C > 0,
        weight > 0,
        odds > 0,
        scale >= C / 3 + 1 / (2 * weight),
    )
    m = by_outcome(s, a, value)
    spread = by_outcome(s, a, lambda o: value(o) ** 2) - m**2
    p.have(m >= 0, outcome_mean(p, s, a, lambda o: value(o) >= 0))
    X = at_the_pair(p, lambda o: value(o) - m, C, spread)
    bound = bernstein(law=next_chance, steps=E * H, X=X, v=lambda w: spread * indicator(is_at(w, s, a)))

    def holds(j: Formula) -> Formula:
        return at_pair(H * j, s, a, value) - N(j, s, a) * m <= weight * spread * N(j, s, a) + scale * log(odds)

    @consequence(p, RUN.likely(forall(E, holds), 1 / odds), bound)
    def above(known: Fact, j: Formula) -> Reason:
        return known(H * j), clock(j=j, h=0), visits_as_sum(j=j)

    return above


_value, _weight, _scale = (
    variable(name, (INTEGER, INTEGER, INTEGER, INTEGER, REAL)) for name in ("value", "weight", "scale")
)
tables, tunings = variable("tables", INTEGER), variable("tunings", INTEGER)


@lemma
def all_pairs(p: Proof) -> Fact:
    """From both sides, for some ``tables`` of the pair and the outcome in [0, C], and for some ``tunings``."""
    p.include(any_run)
    p.assume(
        C > 0,
        odds > 0,
        tables >= 0,
        tunings >= 0,
        forall(tables, S, A, INTEGER, lambda h, s, a, o: within(_value(h, s, a, o), C)),
    )

    def is_tuned(*cell: Formula) -> Formula:
        return (_weight(*cell) > 0) & (_scale(*cell) >= C / 3 + 1 / (2 * _weight(*cell)))

    p.assume(forall(tunings, tables, S, A, is_tuned))

    def one(i: Formula, h: Formula, s: Formula, a: Formula, is_flipped: bool) -> Fact:
        def value(o: Formula) -> Formula:
            return C - _value(h, s, a, o) if is_flipped else _value(h, s, a, o)

        fact = one_pair(
            s=s, a=a, value=value, weight=_weight(i, h, s, a), scale=_scale(i, h, s, a), odds=odds * (i + 1) ** 2
        )
        return relaxed(p, fact, (1 / (i + 1)) ** 2 / odds, inverse_of_square(x=odds, y=i + 1, t=odds * (i + 1) ** 2))

    def parts(i: Formula, j: Formula, h: Formula, s: Formula, a: Formula) -> tuple[Formula, Formula, Formula, Formula]:
        value = partial(_value, h, s, a)
        m = by_outcome(s, a, value)
        spread = _weight(i, h, s, a) * (by_outcome(s, a, lambda o: value(o) ** 2) - m**2)
        return at_pair(H * j, s, a, value), m, spread, _scale(i, h, s, a) * log(odds * (i + 1) ** 2)

    def holds(i: Formula, j: Formula, h: Formula, s: Formula, a: Formula) -> Formula:
        total, m, spread, rest = parts(i, j, h, s, a)
        return (N(j, s, a) > 0) >> (abs(total * per_visit(j, s, a) - m) <= spread + rest * per_visit(j, s, a))

    sides = [union(p, [tunings, tables, S, A], partial(one, is_flipped=each)) for each in (False, True)]
    goal = RUN.likely(forall(tunings, E, tables, S, A, holds), 4 * tables * S * A / odds)

    @consequence(p, goal, *sides, budget=inverse_squares(n=tunings) * (tables * S * A / odds))
    def both(above: Fact, below: Fact, i: Formula, j: Formula, h: Formula, s: Formula, a: Formula) -> Reason:
        (total, m, spread, rest), n, inverse = parts(i, j, h, s, a), N(j, s, a), per_visit(j, s, a)
        first = p.have(total - n * m <= spread * n + rest, above(i, h, s, a, j))
        second = p.have(n * m - total <= spread * n + rest, below(i, h, s, a, j), visits_as_sum(j=j, s=s, a=a))
        unit = p.have((inverse * n).equals(1))
        return first * inverse, second * inverse, unit * m, unit * spread

    return both


g = variable("g", (INTEGER, INTEGER, INTEGER, REAL))


def is_close(
    j: Formula, s: Formula, a: Formula, later: Callable[[Formula], Formula], top: Like, rate: Formula
) -> Formula:
    """``rate`` is the root of a logarithm over the count."""
    return (
        abs(estimate(j, s, a, later) - mean(s, a, later))
        <= 1.42 * rate * sqrt(variance(s, a, later)) + rate**2 * top / 2
    )


@lemma
def at_every_count(p: Proof) -> Fact:
    """Bernstein's bound, tuned to each count, for some ``tables`` g of the state and the next one, in [0, C].

    It holds at any ``rate`` whose square is at least log(odds N^2) / N.
    """
    p.include(any_run)
    p.assume(C >= 0, odds > 1, tables >= 0)
    ranges = p.assume(forall(tables, S, A, S, lambda h, s, a, y: (P(s, a, y) > 0) >> within(g(h, s, y), C)), keep=False)
    top = where(C > 0, C, 1)

    def own_rate(n: Formula) -> Formula:
        return sqrt(log(odds * n**2) / n)

    def weight(i: Formula, h: Formula, s: Formula, a: Formula) -> Formula:
        return own_rate(i + 1) / (1.4143 * sqrt(variance(s, a, partial(g, h, s))) + top * own_rate(i + 1) / 3)

    def tuned(i: Formula, h: Formula, s: Formula, a: Formula) -> Reason:
        p.use(moments(s=s, a=a, f=partial(g, h, s)), ranges(h, s, a))
        return p.have(log(odds * (i + 1) ** 2) > 0, product(odds - 1, (i + 1) ** 2))

    tuning = {"weight": weight, "scale": lambda *cell: top / 3 + 1 / (2 * weight(*cell))}
    p.keep(
        p.have(
            forall(tables, S, A, INTEGER, lambda h, s, a, o: within(g(h, s, to(s, a, o)), top)),
            lambda h, s, a, o: ranges(h, s, a, to(s, a, o)),
        )
    )
    p.have(forall(E * H, tables, S, A, lambda *cell: weight(*cell) > 0), tuned)
    likely = p.use(all_pairs(C=top, tunings=E * H, value=lambda h, s, a, o: g(h, s, to(s, a, o)), **tuning), tuned)

    def holds(j: Formula, h: Formula, s: Formula, a: Formula, rate: Formula) -> Formula:
        is_enough = (rate >= 0) & (log(odds * N(j, s, a) ** 2) * per_visit(j, s, a) <= rate**2)
        return ((N(j, s, a) > 0) & is_enough) >> is_close(j, s, a, partial(g, h, s), C, rate)

    @consequence(p, RUN.likely(forall(E, tables, S, A, REAL, holds), 4 * tables * S * A / odds), likely)
    def close(known: Fact, j: Formula, h: Formula, s: Formula, a: Formula, rate: Formula) -> Reason:
        p.include(counted_run)
        n, later = N(j, s, a), partial(g, h, s)
        p.have((n <= E * H) & per_visit(j, s, a).equals(1 / n), product(E - j, H))
        tuned(n - 1, h, s, a)
        error, spread = estimate(j, s, a, later) - mean(s, a, later), variance(s, a, later)
        means = [mean_by_outcome(s=s, a=a, f=each) for each in (later, lambda y: later(y) ** 2)]
        own, logarithm = weight(n - 1, h, s, a), log(odds * n**2)
        bound = own * spread + (top / 3 + 1 / (2 * own)) * logarithm * per_visit(j, s, a)
        p.have(abs(error) <= bound, known(n - 1, j, h, s, a), means, arrived_as_sum(j=j, s=s, a=a, f=later))
        same = (
            product(per_visit(j, s, a) - 1 / n, logarithm),
            product(per_visit(j, s, a) - 1 / n, (top / 3 + 1 / (2 * own)) * logarithm),
        )
        p.have(
            abs(error) <= 1.42 * rate * sqrt(spread) + rate**2 * top / 2,
            _best_weight(level=logarithm / n, spread=spread, C=top, rate=rate),
            same,
        )
        p.have(
            C.equals(0) >> error.equals(0),
            lambda: [estimated_mean(p, j, s, a, lambda y: within(later(y), 0), ranges(h, s, a))],
        )
        return product(C, rate**2)

    return close


@lemma
def _best_weight(p: Proof) -> Fact:
    level, spread, rate = map(variable, ["level", "spread", "rate"])
    p.assume(level > 0, spread >= 0, C > 0, rate >= 0, level <= rate**2)
    own, deviation = sqrt(level), sqrt(spread)
    inverse = 1.4143 * deviation + C * own / 3
    weight, unit = own / inverse, p.have((inverse / inverse).equals(1))
    p.have(weight * spread <= own * deviation / 1.4143, unit * (own * deviation))
    p.have((level / weight).equals(own * inverse), axiom("roots", x=level) * (inverse / own))
    larger = p.have(own <= rate, by_squares(x=own, y=rate))
    goal = weight * spread + (C / 3 + 1 / (2 * weight)) * level <= 1.42 * rate * deviation + rate**2 * C / 2
    return p.have(goal, larger * deviation, product(rate**2 - level, C))

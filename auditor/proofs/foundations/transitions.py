"""How far the estimate of each transition strays, and with it the empirical mean of any function."""

from functools import partial

from auditor.logic import runs
from auditor.logic.formulas import Formula, variable
from auditor.logic.notation import Max, between, forall, indicator, log, sqrt, where
from auditor.logic.runs import A, E, H, P, S, next_chance, to
from auditor.logic.sorts import INTEGER
from auditor.proofs.foundations.deviations import a, at_the_pair, delta, s
from auditor.proofs.foundations.episodes import (
    RUN,
    N,
    any_run,
    arrivals,
    arrivals_as_sum,
    at_pair,
    clock,
    is_at,
    per_visit,
    visits_as_sum,
)
from auditor.proofs.foundations.martingales import bernstein_for_all_counts
from auditor.proofs.foundations.models import by_outcome, is_pair, outcome_mean, within
from auditor.proofs.foundations.numbers import by_squares, log_of_product, log_rises
from auditor.proofs.foundations.probability import consequence, union
from auditor.tactics.facts import Fact, Reason, product, same_value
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

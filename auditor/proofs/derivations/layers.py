"""Concentration and sums over the visits in a layered run. Each sum is bounded by a potential of the pairs' counts."""

from collections.abc import Callable
from functools import partial

from auditor.logic.formulas import ONE, Formula, variable
from auditor.logic.notation import Max, forall, indicator, log, series, sqrt, where
from auditor.logic.runs import A, H, P, S, layer
from auditor.logic.sorts import INTEGER
from auditor.proofs.derivations.table import at_the_next_step, derives
from auditor.proofs.foundations.deviations import at_every_count
from auditor.proofs.foundations.episodes import N, action, counted_run, per_visit, state
from auditor.proofs.foundations.layers import (
    any_layers,
    at_most_once_an_episode,
    by_planned_counts,
    in_its_layer,
    visited_once,
)
from auditor.proofs.foundations.models import moments, next_step, variance, within
from auditor.proofs.foundations.numbers import by_squares, log_rises, log_tangent, root_rises
from auditor.proofs.foundations.pigeonhole import over_pairs, roots_of_counts
from auditor.proofs.foundations.premises import ClaimProof
from auditor.proofs.foundations.probability import consequence
from auditor.proofs.foundations.sums import minimum, root_step, term_below_sum
from auditor.proofs.library import layers
from auditor.tactics.facts import Fact, Reason, definition, product, same_value
from auditor.tactics.proof import Lemma, Proof, lemma
from auditor.theory.definitions import model_error

n, level, last_level = variable("n", INTEGER), variable("level"), variable("last_level")


@derives(layers.reachable_onward)
def _(p: ClaimProof) -> Reason:
    ways_in, is_open = p.read(layers.WAYS_IN), p.read(layers.IS_OPEN)

    def reasons(h: Formula, s: Formula, a: Formula, y: Formula) -> Reason:
        def flow(s: Formula, a: Formula) -> Formula:
            return indicator(layer(s).equals(h) & (P(s, a, y) > 0)) * indicator((ways_in(h, s) > 0) & is_open(h, s, a))

        rows = term_below_sum(n=S, k=s, f=lambda s: series(A, partial(flow, s)))
        p.use(rows, lambda s: p.sum(forall(A, lambda a: flow(s, a) >= 0)))
        return p.use(term_below_sum(n=A, k=a, f=partial(flow, s))), definition(ways_in(h + 1, y))

    return reasons


@derives(layers.layered_bernstein)
def _(p: ClaimProof) -> Reason:
    top, odds, onward = p.read(layers.C), p.read(layers.odds), at_the_next_step(p, layers.f)
    p.include(any_layers)
    ranges = [p.have(p.read.statement(premise)) for premise in layers.IS_IN_RANGE]

    def in_range(s: Formula, a: Formula, y: Formula) -> Reason:
        return [premise(layer(s), s, a, y) for premise in ranges]

    likely = at_every_count(tables=1, g=lambda _, s, y: onward(layer(s) + 1, y), C=top, odds=odds)

    @consequence(p, p.goal, p.use(likely, lambda _, *move: in_range(*move)))
    def close(known: Fact, j: Formula, h: Formula, s: Formula, a: Formula) -> Reason:
        p.include(counted_run)
        later, L, v = next_step(onward, layer(s)), p.read(layers.L)(j), p.read(layers.v)(j, h, s, a)
        spread, share = variance(s, a, later), L * per_visit(j, s, a)
        p.use(moments(s=s, a=a, f=later, C=top), partial(in_range, s, a))
        p.have(spread <= v, same_value(lambda step: variance(s, a, next_step(onward, step)), [h], [layer(s)]))
        logarithm = log(odds * N(j, s, a) ** 2)
        p.have(logarithm >= 0, product(odds - 1, N(j, s, a) ** 2))
        p.have(within(logarithm * per_visit(j, s, a), share), product(L - logarithm, per_visit(j, s, a)))
        roots = by_squares(x=sqrt(share) * sqrt(spread), y=sqrt(v * share))
        p.have(sqrt(share) * sqrt(spread) <= sqrt(v * share), roots, product(v - spread, share), product(v, share))
        error = same_value(lambda step: p.read(model_error(layers.f))(j, step, s, a), [h], [layer(s)])
        return known(j, 0, s, a, sqrt(share)), error

    return close


def _weight(p: ClaimProof, s: Formula, a: Formula) -> Formula:
    return p.read(layers.w)(layer(s), s, a)


def _levels_so_far(p: ClaimProof, k: Formula) -> Fact:
    """That until the episode after k others, L is between 0 and its value there."""
    L = p.read(layers.L)
    signs, rises = (p.have(p.read.statement(premise)) for premise in layers.IS_A_LEVEL)
    *_, lowest = p.use(minimum(n=k + 1, f=lambda j: -L(j)))
    p.have(L(k) >= 0, signs(k))
    return p.have(forall(k + 1, lambda j: within(L(j), L(k))), lambda j: [signs(j), rises(k), lowest(j)])


def _paid_by_a_potential(
    p: ClaimProof, k: Formula, cost: Callable[..., Formula], potential: Callable[..., Formula], covers: Lemma
) -> Reason:
    """The weighted costs of all visits add up to at most the weighted rises of a potential.

    Both are functions of L and a count. ``covers`` compares them at one visit, by `n`, `level` and `last_level`.
    """
    L, w, levels = p.read(layers.L), p.read(layers.w), _levels_so_far(p, k)

    def holds(j: Formula, h: Formula) -> Formula:
        s, a = state(j, h), action(j, h)
        rise = potential(L(k), N(j, s, a) + 1) - potential(L(k), N(j, s, a))
        return w(h, s, a) * cost(L(j), N(j, s, a)) <= _weight(p, s, a) * rise

    def one_visit(j: Formula, h: Formula) -> Reason:
        s, a = state(j, h), action(j, h)
        p.use(in_its_layer(j=j, h=h))
        same = p.have(w(h, s, a).equals(_weight(p, s, a)) & (_weight(p, s, a) >= 0))
        paid = p.use(covers(n=N(j, s, a), level=L(j), last_level=L(k)), levels(j))
        return same, paid * _weight(p, s, a), product(w(h, s, a) - _weight(p, s, a), cost(L(j), N(j, s, a)))

    visits = p.sum(forall(k + 1, H, holds), one_visit)
    return visits, by_planned_counts(k=k + 1, potential=lambda s, a, n: _weight(p, s, a) * potential(L(k), n))


def _inverse(level: Formula, n: Formula) -> Formula:
    return indicator(n > 0) * level / Max(n, 1)


def _logarithm(level: Formula, n: Formula) -> Formula:
    return level * indicator(n >= 2) * (1 + log(n - 1))


@lemma
def _logarithm_covers(p: Proof) -> Fact:
    p.assume(n >= 0, within(level, last_level))
    rise = _logarithm(ONE, n + 1) - _logarithm(ONE, n)
    p.have((n > 0) >> (n / Max(n, 1)).equals(1))
    covers = p.have(within(_inverse(ONE, n), rise), log_tangent(x=n - 1, y=n))
    return p.have(_inverse(level, n) <= last_level * rise, covers * level, product(last_level - level, rise))


@derives(layers.layered_inverse_counts)
def _(p: ClaimProof) -> Reason:
    p.include(any_layers)

    def reasons(k: Formula) -> Reason:
        paid, L = _paid_by_a_potential(p, k, _inverse, _logarithm, _logarithm_covers), p.read(layers.L)(k)

        def holds(s: Formula, a: Formula) -> Formula:
            return _weight(p, s, a) * _logarithm(L, N(k + 1, s, a)) <= _weight(p, s, a) * L * (1 + log(k + 1))

        def at_the_end(s: Formula, a: Formula) -> Reason:
            count, few = N(k + 1, s, a), at_most_once_an_episode()(k + 1, s, a)
            p.have(_weight(p, s, a) * L >= 0, product(_weight(p, s, a), L))
            bound = p.have(_logarithm(ONE, count) <= 1 + log(k + 1), few, log_rises(x=count - 1, y=k + 1))
            return bound * (_weight(p, s, a) * L)

        return paid, p.sum(forall(S, A, holds), at_the_end)

    return reasons


def _inverse_root(level: Formula, n: Formula) -> Formula:
    return sqrt(level / Max(n, 1))


def _root(level: Formula, n: Formula) -> Formula:
    return sqrt(level) * where(n <= 1, n, 2 * sqrt(n - 1))


@lemma
def _root_covers(p: Proof) -> Fact:
    p.assume(n >= 0, within(level, last_level))
    inverse, rise = 1 / Max(n, 1), where(n <= 0, 1, 2 * sqrt(n)) - where(n <= 1, n, 2 * sqrt(n - 1))

    @p.show((n >= 2) >> (sqrt(inverse) <= rise))
    def _() -> Reason:
        p.have((inverse * n).equals(1))
        both = p.have(sqrt(inverse) * sqrt(n) <= 1, by_squares(x=sqrt(inverse) * sqrt(n), y=1))
        return both / sqrt(n), root_step(x=n - 1)

    p.have((n <= 1) >> (sqrt(inverse) <= 1), lambda: by_squares(x=sqrt(inverse), y=1))
    p.have(n.equals(1) >> (sqrt(n) >= 1), lambda: by_squares(x=1, y=sqrt(n)))
    covers, split = p.have(sqrt(inverse) <= rise), sqrt(last_level) * sqrt(inverse)
    larger = product(last_level - level, inverse), product(level, inverse)
    p.have(_inverse_root(level, n) <= split, by_squares(x=_inverse_root(level, n), y=split), larger)
    return p.have(_inverse_root(level, n) <= _root(last_level, n + 1) - _root(last_level, n), covers * sqrt(last_level))


@derives(layers.layered_inverse_root_counts)
def _(p: ClaimProof) -> Reason:
    p.include(any_layers)

    def is_picked(s: Formula, a: Formula) -> Formula:
        return _weight(p, s, a) > 0

    def reasons(k: Formula) -> Reason:
        paid, L = _paid_by_a_potential(p, k, _inverse_root, _root, _root_covers), p.read(layers.L)(k)
        count, steps, pairs = partial(N, k + 1), H * (k + 1), over_pairs(partial(_weight, p))
        p.keep(p.have(forall(S, A, lambda s, a: count(s, a) >= 0), at_most_once_an_episode()(k + 1)))

        def root_at(s: Formula, a: Formula) -> Formula:
            return indicator(is_picked(s, a)) * sqrt(count(s, a))

        def holds(s: Formula, a: Formula) -> list[Formula]:
            weight = _weight(p, s, a)
            is_few = weight * _root(L, count(s, a)) <= 2 * sqrt(L) * root_at(s, a)
            return [is_few, weight >= 0, weight.equals(indicator(is_picked(s, a)))]

        def at_the_end(s: Formula, a: Formula) -> Reason:
            n, weight = count(s, a), _weight(p, s, a)
            roots = root_rises(x=n - 1, y=n), root_rises(x=1, y=n)
            bound = p.have(where(n <= 1, n, 2 * sqrt(n - 1)) <= 2 * sqrt(n), roots)
            same = p.have(weight.equals(indicator(is_picked(s, a))))
            return bound * (sqrt(L) * indicator(is_picked(s, a))), same * _root(L, n)

        p.sum(forall(S, A, holds), at_the_end)
        root, whole = sqrt(pairs * steps), sqrt(pairs * steps * L)
        p.have((pairs * steps >= 0) & (pairs * steps * L >= 0), product(pairs, steps), product(pairs, steps * L))
        same = p.have(over_pairs(lambda s, a: indicator(is_picked(s, a))).equals(pairs))
        cauchy_schwarz = roots_of_counts(among=is_picked, count=count, steps=steps, root=root)
        few = p.use(cauchy_schwarz, by_planned_counts(k=k + 1, potential=lambda s, a, n: n), same * steps)
        p.have(sqrt(L) * over_pairs(root_at) <= whole, few * sqrt(L), by_squares(x=sqrt(L) * root, y=whole))
        return paid

    return reasons


@derives(layers.capped_counts)
def _(p: ClaimProof) -> Reason:
    p.include(any_layers)
    top, L, w = p.read(layers.C), p.read(layers.L), p.read(layers.w)
    is_capped = p.have(p.read.statement(layers.IS_CAPPED))

    def counts_so_far(k: Formula, s: Formula, a: Formula) -> Fact:
        levels, h = _levels_so_far(p, k), layer(s)

        def holds(j: Formula) -> Formula:
            return (_weight(p, s, a) > 0) >> (N(j, s, a) <= top * L(k))

        @p.upward(k + 1, holds, at_most_once_an_episode()(0, s, a), product(top, L(k)))
        def counts(j: Formula, _: Fact) -> Reason:
            p.have(top * L(j) <= top * L(k), levels(j), product(top, L(k) - L(j)))
            return is_capped(j, h), visited_once(j=j, h=h, s=s, a=a)(H)

        return counts

    def of_all_visits(k: Formula) -> Reason:
        def same(j: Formula, h: Formula) -> Formula:
            return w(h, state(j, h), action(j, h)).equals(_weight(p, state(j, h), action(j, h)))

        def holds(s: Formula, a: Formula) -> Formula:
            return _weight(p, s, a) * N(k + 1, s, a) <= _weight(p, s, a) * top * L(k)

        def at_the_end(s: Formula, a: Formula) -> Reason:
            return counts_so_far(k, s, a)(k + 1), product(_weight(p, s, a), top * L(k) - N(k + 1, s, a))

        p.sum(forall(k + 1, H, same), lambda j, h: in_its_layer(j=j, h=h))
        p.sum(forall(S, A, holds), at_the_end)
        return by_planned_counts(k=k + 1, potential=lambda s, a, n: _weight(p, s, a) * n)

    each_count, all_visits = (p.read.statement(statement) for statement in layers.capped_counts.statements)
    return p.have(each_count, lambda k, h, s, a: counts_so_far(k, s, a)(k)), p.have(all_visits, of_all_visits)

"""The counts and the empirical means of a bandit's arms."""

from collections.abc import Callable, Sequence
from functools import partial

from auditor.logic.formulas import Formula, lift, variable
from auditor.logic.notation import Max, exp, forall, indicator, prefix, series, sqrt, where
from auditor.logic.runs import A, E, H, S, W, chance, paid, r
from auditor.proofs.derivations.table import derives
from auditor.proofs.foundations.coins import sharp_hoeffding
from auditor.proofs.foundations.deviations import ville_at_a_pair
from auditor.proofs.foundations.episodes import (
    RUN,
    N,
    at_pair,
    counted_run,
    is_at,
    moves,
    per_visit,
    rewards_as_sum,
    visited,
    visits_as_sum,
)
from auditor.proofs.foundations.models import V_star, bellman, best_action, mean_reward_of, next_mean
from auditor.proofs.foundations.numbers import log_of_exp
from auditor.proofs.foundations.planning import V_pi, first_state, loss, policy
from auditor.proofs.foundations.premises import ClaimProof
from auditor.proofs.foundations.probability import consequence, mean_at_most, union
from auditor.proofs.foundations.sums import last_term, single_term, swapped
from auditor.proofs.library import bandits
from auditor.tactics.facts import Fact, Reason, definition, product, same_value, square
from auditor.tactics.lemmas.products import never_passed
from auditor.tactics.proof import Proof, lemma
from auditor.terms import expressions, functions
from auditor.terms.expressions import Expression
from auditor.theory.counts import reward_total

Table = Callable[..., Formula]

CELLS = (H, S, A)


def _added_up(table: Table, sizes: Sequence[Formula]) -> Formula:
    """The sum of a table over all its indices, which have these ranges."""
    return series(sizes[0], lambda index: _added_up(partial(table, index), sizes[1:])) if sizes else table()


@derives(bandits.regret_by_arms)
def _(p: ClaimProof) -> Reason:
    gap, cost = p.read(bandits.gap), p.read(bandits.gap * expressions.indicator(bandits.is_played))

    def at_the_node(j: Formula, h: Formula, s: Formula) -> Reason:
        own = policy(j, h, s)
        for table in (V_star, partial(V_pi, j)):
            _nothing_follows(p, table, h, s, own)
        at_the_start = same_value(lambda h, s: V_star(h, s) - V_pi(j, h, s), [h, s], [0, first_state(j)])
        return single_term(n=A, k=own, f=partial(gap, h, s)), definition(V_pi(j, h, s)), at_the_start

    def reasons(k: Formula) -> Reason:
        nodes = forall(k + 1, H, S, lambda j, h, s: series(A, partial(cost, j, h, s)).equals(loss(j)))
        return p.sum(nodes, at_the_node), p.have((Max(H, 0) * Max(S, 0)).equals(1)) * series(k + 1, loss)

    return reasons


def _nothing_follows(p: Proof, value: Table, h: Formula, s: Formula, a: Formula) -> Fact:
    """After the last step, the mean of a value at the next state is 0."""

    def is_zero(y: Formula) -> Formula:
        return (value(h + 1, y) >= 0) & (value(h + 1, y) <= 0)

    return next_mean(p, s, a, is_zero, lambda y: definition(value(h + 1, y)))


@derives(bandits.early_plays)
def _(p: ClaimProof) -> Reason:
    gap, growth = p.read(bandits.gap), p.read(bandits.growth[bandits.k])

    def is_early(j: Formula, h: Formula, s: Formula, a: Formula) -> Formula:
        return a.equals(policy(j, h, s)) & (gap(h, s, a) ** 2 * N(j, s, a) <= growth(j))

    def cost(j: Formula, *cell: Formula) -> Formula:
        return gap(*cell) * indicator(is_early(j, *cell))

    def most(k: Formula, *cell: Formula) -> Formula:
        return where(gap(*cell) > 0, growth(k) / gap(*cell) + gap(*cell), 0)

    def of_one_arm(k: Formula, h: Formula, s: Formula, a: Formula) -> Reason:
        own = gap(h, s, a)

        def early(j: Formula) -> Formula:
            return indicator(is_early(j, h, s, a))

        def visit(t: Formula) -> Formula:
            return indicator(is_at(prefix(W, t), s, a))

        def holds(j: Formula) -> Formula:
            plays = series(j, early)
            is_few = own**2 * plays <= where(j > 0, growth(j - 1) + own**2, 0)
            return (plays >= 0) & (plays <= series(H * j, visit)) & is_few

        @p.upward(E, holds, last_term(0, visit), last_term(0, early) * own**2)
        def bounded(j: Formula, _: Fact) -> Reason:
            p.have((H * j).equals(j), product(j, H - 1), product(j, 1 - H))
            longer = last_term(H * j, visit), same_value(lambda t: series(t, visit), [H * (j + 1)], [H * j + 1])
            rises = [p.have(premise)(i) for premise in p.of_the_run if premise.op == "all" for i in (j - 1, j)]
            counted = p.have(series(j, early) <= N(j, s, a), visits_as_sum(j=j, s=s, a=a))
            one_more = p.have(series(j + 1, early).equals(series(j, early) + early(j)), last_term(j, early))
            scaled = one_more * own**2, counted * own**2, square(own)
            return longer, rises, scaled, moves(j=j, h=0)

        return p.use(_per_gap(gap=own, plays=series(k + 1, early), growth=growth(k)), bounded(k + 1))

    def bounded(k: Formula, *chosen: Formula) -> Reason:
        """The sum over the episodes goes inside that over the next index of the cell."""
        if len(chosen) == len(CELLS):
            return of_one_arm(k, *chosen)
        size, *others = CELLS[len(chosen) :]

        def inner(j: Formula, index: Formula) -> Formula:
            return _added_up(partial(cost, j, *chosen, index), others)

        def holds(index: Formula) -> Formula:
            return series(k + 1, lambda j: inner(j, index)) <= _added_up(partial(most, k, *chosen, index), others)

        return p.sum(forall(size, holds), partial(bounded, k, *chosen)), swapped(n=k + 1, m=size, g=inner)

    return bounded


@lemma
def _per_gap(p: Proof) -> Fact:
    gap, plays, growth = map(variable, ["gap", "plays", "growth"])
    p.assume(plays >= 0)
    known = p.assume(gap**2 * plays <= growth + gap**2)
    divided = p.have((gap > 0) >> (gap * plays <= growth / gap + gap), known / gap)
    return p.have(gap * plays <= where(gap > 0, growth / gap + gap, 0), divided, product(-gap, plays))


@lemma
def _from_the_tilt(p: Proof) -> Fact:
    """Chernoff's bound at the best rate, as a bound on the empirical mean."""
    error, n, inverse, level, radius, rate = map(variable, "error n inverse level radius rate".split())
    p.assume(inverse > 0, (inverse * n).equals(1), radius > 0, rate.equals(4 * radius))
    p.assume((2 * radius**2).equals(level * inverse))
    known = p.assume(rate * error <= rate**2 / 8 * n + level)
    return p.have(error * inverse <= radius, known * inverse)


def _rarely_off(p: ClaimProof, sign: int, j: Formula, s: Formula, a: Formula) -> Fact:
    """The chance that an arm is overrated, or with the sign -1 underrated, by a union over its possible counts."""
    level, radius = p.read(bandits.level)(j), p.read(bandits.RADIUS)(j, s, a)
    is_off = p.read((bandits.is_overrated if sign > 0 else bandits.is_underrated)(bandits.RADIUS))(j, s, a)

    later = forall(E, lambda i: (i > 0) >> (p.read(bandits.level)(i) > 0))
    p.have((H * j > 0) >> (level > 0), p.have(later)(j), product(-j, H))

    def rate(n: Formula) -> Formula:
        return 4 * sqrt(level / 2 / n)

    def at_count(before: Formula) -> Fact:
        low, tilt = int(sign < 0), rate(before + 1)
        coin = {"value": lambda o: low + sign * paid(s, a, o), "mu": low + sign * r(s, a)}
        p.use(sharp_hoeffding(rate=tilt, weight=partial(chance, s, a), **coin), mean_reward_of(p, s, a))
        tilted = {"value": lambda o: tilt * sign * (paid(s, a, o) - r(s, a)), "cost": tilt**2 / 8}
        return ville_at_a_pair(s=s, a=a, odds=exp(level), **tilted)

    counts = p.have(Max(H * j, 0).equals(H * j), product(H, j))

    @consequence(p, RUN.likely(~is_off, H * j / exp(level)), union(p, [H * j], at_count), budget=counts / exp(level))
    def is_close(known: Fact) -> Reason:
        p.include(counted_run)
        arm, n, inverse = {"j": j, "s": s, "a": a}, N(j, s, a), per_visit(j, s, a)
        error = sign * (p.read(reward_total)(j, s, a) - n * r(s, a))

        @p.show((n > 0) >> (error * inverse <= radius))
        def if_visited() -> Reason:
            count, sums = at_pair(H * j, s, a, lambda _: 1), (rewards_as_sum(**arm), visits_as_sum(**arm))
            p.have(count.equals(n) & (n <= H * j) & (level > 0), sums)
            tilt = rate(count)
            tilted = p.have(tilt * error <= tilt**2 / 8 * n + level, known(count - 1, j), sums, log_of_exp(x=level))
            same = p.have(tilt.equals(4 * radius), same_value(rate, [count], [Max(n, 1)]))
            values = {"error": error, "n": n, "inverse": inverse, "level": level, "radius": radius, "rate": tilt}
            return p.use(_from_the_tilt(**values), tilted, same, p.use(visited(**arm)))

        return if_visited, p.have((n > 0) >> (inverse * n * r(s, a)).equals(r(s, a)), lambda: visited(**arm) * r(s, a))

    return is_close


def _in_all_episodes(p: ClaimProof, event: Expression, is_rare: Callable[..., Fact]) -> Reason:
    """The mean of what is paid when an event holds. ``is_rare`` bounds its chance in one episode and cell."""
    weight, level, sizes = p.read(bandits.weight), p.read(bandits.level), (E, *CELLS)

    def happens(j: Formula, h: Formula, s: Formula, a: Formula) -> Formula:
        return indicator(p.read.at(event, j, h=h, s=s, a=a))

    def cost(j: Formula, *cell: Formula) -> Formula:
        return weight(*cell) * happens(j, *cell)

    def most(j: Formula, *cell: Formula) -> Formula:
        return weight(*cell) * H * j / exp(level(j))

    def bounded(*chosen: Formula) -> Reason:
        """The mean goes inside the sum over the next index."""
        if len(chosen) == len(sizes):
            own = weight(*chosen[1:])
            scaled = mean_at_most(p, RUN, cost(*chosen), 0, 1, lambda _: own, lambda _: happens(*chosen))
            return scaled, is_rare(*chosen) * own
        size, *others = sizes[len(chosen) :]

        def inner(table: Table, index: Formula) -> Formula:
            return _added_up(partial(table, *chosen, index), others)

        linear = mean_at_most(p, RUN, series(size, partial(inner, cost)), 0, size, lambda _: 1, partial(inner, cost))
        terms = forall(size, lambda index: RUN.mean(inner(cost, index)) <= inner(most, index))
        return linear, p.sum(terms, partial(bounded, *chosen))

    return bounded()


@derives(bandits.rarely_overrated)
def _(p: ClaimProof) -> Reason:
    return _in_all_episodes(p, bandits.is_overrated(bandits.RADIUS), lambda j, _, s, a: _rarely_off(p, 1, j, s, a))


@derives(bandits.best_rarely_underrated)
def _(p: ClaimProof) -> Reason:
    event = bandits.best_is_underrated(bandits.RADIUS)
    terms = p.read(functions.where(bandits.is_underrated(bandits.RADIUS), 1, bandits.gap))

    def is_rare(j: Formula, h: Formula, s: Formula, _: Formula) -> Fact:
        p.use(bellman(h=h, s=s, a=lift(0)))
        best = best_action(h, s)
        goal = RUN.likely(~p.read(event)(j, h, s), H * j / exp(p.read(bandits.level)(j)))
        lowest = Fact(never_passed("min")(n=A, f=partial(terms, j, h, s)).sequent)
        return consequence(p, goal, _rarely_off(p, -1, j, s, best))(lambda _: lowest(best))

    return _in_all_episodes(p, event, is_rare)

"""Proofs in formulas, from Hoeffding's lemma to the regret of a bandit algorithm."""

from functools import partial

import bandit_claims as stated

import auditor
from auditor.proofs import (
    A,
    H,
    Max,
    S,
    chance,
    definition,
    forall,
    indicator,
    log,
    paid,
    product,
    r,
    same_value,
    series,
)
from auditor.proofs.deviations import ville_at_a_pair
from auditor.proofs.episodes import (
    N,
    action,
    counted_run,
    estimated_mean,
    moves,
    per_visit,
    rewards_as_sum,
    state,
    visited,
    visits_as_sum,
)
from auditor.proofs.hoeffding import hoeffding
from auditor.proofs.models import V_star, bellman, best_action, mean_reward_of, next_mean
from auditor.proofs.pigeonhole import few_stops, sum_of_inverses
from auditor.proofs.planning import V_pi, first_state, greedy_choice, loss, policy
from auditor.proofs.probability import consequence, union
from auditor.proofs.stopping import Stop, while_live

claims = [stated.hoeffding, stated.covered, stated.bound]


@stated.hoeffding.proof
def _(p):
    return hoeffding(C=1, rate=p.read(stated.rate), weight=p.read(auditor.law), value=p.read(stated.X))


@stated.covered.proof
def _(p):
    rate, delta = p.read(stated.rate), p.read(auditor.delta)

    def one_arm(sign, s, a):
        def X(o):
            return sign * (paid(s, a, o) - r(s, a))

        p.cite(stated.hoeffding, mean_reward_of(p, s, a), X=X, p=partial(chance, s, a))
        return ville_at_a_pair(s=s, a=a, value=lambda o: rate * X(o), cost=rate**2 / 2, odds=2 * S * A / delta)

    @consequence(p, p.goal, union(p, [S, A], partial(one_arm, 1)), union(p, [S, A], partial(one_arm, -1)))
    def close(above, below, j, s, a):
        arm, n, inverse = {"j": j, "s": s, "a": a}, N(j, s, a), per_visit(j, s, a)
        error = p.read(auditor.reward_total)(j, s, a) - n * r(s, a)
        room = rate**2 / 2 * n + p.read(stated.L)
        sums = rewards_as_sum(**arm), visits_as_sum(**arm)
        both = p.have((rate * error <= room) & (-rate * error <= room), above(s, a, j), below(s, a, j), sums)
        return both * (inverse / rate), visited(**arm) * r(s, a), visited(**arm) * rate

    return close


@stated.bound.proof
def _(p):
    rate, L, V, stop = p.read(stated.rate), p.read(stated.L), p.read(auditor.value), Stop()

    def one_episode(close, j, h):
        s = first_state(j)
        best, own = best_action(h, s), policy(j, h, s)
        optimal = p.use(bellman(h=h, s=s, a=own))
        for a in (best, own):  # nothing comes after the one step
            for table in (V_star, partial(V, j), partial(V_pi, j)):

                def is_zero(y, table=table):
                    return (table(h + 1, y) >= 0) & (table(h + 1, y) <= 0)

                for mean in (next_mean, lambda p, *rest: estimated_mean(p, j, *rest)):
                    mean(p, s, a, is_zero, lambda y, table=table: definition(table(h + 1, y)))

        def cost(s, a):
            return (N(j, s, a) > 0) >> (loss(j) <= rate + 2 * L / rate * per_visit(j, s, a))

        plan = greedy_choice(p, p.read, j, h, s, best), definition(V_pi(j, h, s)), optimal
        p.have(cost(s, own) & (loss(j) <= 1), plan, close(j, s, best), close(j, s, own))
        p.have(stop.is_live(j, h) >> (N(j, state(j, h), action(j, h)) > 0), while_live(j=j, h=h, **stop.values))
        return moves(j=j, h=h), same_value(cost, [s, own], [state(j, h), action(j, h)])

    @consequence(p, p.goal, p.cite(stated.covered))
    def regret(close, k):
        p.include(counted_run)

        def each(j, h):
            learning = indicator(stop.is_live(j, h)) * 2 * L / rate * per_visit(j, state(j, h), action(j, h))
            return loss(j) <= rate + learning + indicator(stop.stops(j))

        total = p.sum(forall(k + 1, H, each), partial(one_episode, close))
        counts, stops = dict(k=k + 1, **stop.values), series(k + 1, lambda j: indicator(stop.stops(j)))
        p.have(stops <= S * A, few_stops(**counts) / log(2), product(log(2 * H) - log(2), S * A / log(2)))
        one_step = p.have(Max(H, 0).equals(1)), same_value(lambda H: log(1 + (k + 1) * H / (S * A)), [H], [1])
        return total, sum_of_inverses(most=k + 1, **counts) * (L / rate), one_step

    return regret

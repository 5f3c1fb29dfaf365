"""The proofs that are written in the formulas of the logic, since the prover does not close their larger steps."""

from functools import partial

import auditor
from auditor.proofs import A, ClaimProof, Fact, Formula, Reason, S, forall, indicator, product, series
from auditor.proofs.extremes import attained, extreme, never_passed
from auditor.proofs.models import averaged
from auditor.proofs.sums import single_term, swapped, term_below_sum
from theorems.classics import discounted, episodic, notation


@discounted.performance_difference.proof
def _(p: ClaimProof) -> Reason:
    """The occupancy's equation, times the difference of the values, added up over the states."""
    gamma, P, policy, start = map(
        p.read, (notation.gamma, discounted.M.probability, notation.p.probability, auditor.start_probability)
    )
    d, gap = p.read(discounted.M.occupancy(notation.p)), p.read(discounted.M.V(notation.p) - discounted.M.V(notation.q))
    advantage = p.read(notation.p.average(discounted.advantage))

    def flow(s: Formula, a: Formula, y: Formula) -> Formula:
        return d(s) * policy(s, a) * P(s, a, y) * gap(y)

    def leaving(s: Formula) -> Formula:
        return series(A, lambda a: series(S, lambda y: flow(s, a, y)))

    def between(s: Formula, y: Formula) -> Formula:
        return series(A, lambda a: flow(s, a, y))

    def step(s: Formula) -> Reason:
        onward = series(A, lambda a: policy(s, a) * series(S, lambda y: P(s, a, y) * gap(y)))
        return p.have(advantage(s).equals(gap(s) - gamma * onward)) * d(s)

    def arriving(y: Formula) -> Reason:
        inflow = series(S, lambda s: series(A, lambda a: d(s) * policy(s, a) * P(s, a, y)))
        return p.have(d(y).equals((1 - gamma) * start(y) + gamma * inflow)) * gap(y)

    p.sum(forall(S, lambda s: (d(s) * advantage(s)).equals(d(s) * gap(s) - gamma * leaving(s))), step)
    p.sum(
        forall(
            S,
            lambda y: (d(y) * gap(y)).equals(
                (1 - gamma) * start(y) * gap(y) + gamma * series(S, lambda s: between(s, y))
            ),
        ),
        arriving,
    )
    rows = p.sum(
        forall(S, lambda s: leaving(s).equals(series(S, partial(between, s)))),
        lambda s: swapped(n=A, m=S, g=partial(flow, s)),
    )
    whole = series(S, lambda s: d(s) * advantage(s)).equals(
        (1 - gamma) * (difference := series(S, lambda y: start(y) * gap(y)))
    )
    known = p.have(
        whole,
        rows * gamma,
        p.have(
            series(S, lambda s: series(S, partial(between, s))).equals(
                series(S, lambda y: series(S, lambda s: between(s, y)))
            ),
            swapped(n=S, m=S, g=between),
        )
        * gamma,
    )
    return known / (1 - gamma), p.have(((1 - gamma) / (1 - gamma)).equals(1)) * difference


@discounted.bias_and_travel_time.proof
def _(p: ClaimProof) -> Reason:
    """With any more than rho paid for a step, the largest excess can lie only at the target, where it is 0."""
    U, policy = discounted.U, p.read(notation.p.probability)
    V, rho, target, time, P = map(
        p.read, (discounted.V, discounted.rho, discounted.y, U.travel_time(discounted.y, notation.p), U.probability)
    )
    there = p.read(auditor.in_state(discounted.V, discounted.y))
    p.have(there.equals(V(target)), single_term(n=S, k=target, f=V))

    def excess(rate: Formula, s: Formula) -> Formula:
        return V(target) - V(s) - rate * time(s)

    def with_more(rate: Formula, anywhere: Formula) -> Fact:
        worst, below = extreme("max", [S], partial(excess, rate)), never_passed(p, "max", [S], partial(excess, rate))
        (s,) = attained(p, "max", [S], partial(excess, rate))

        def onward(a: Formula) -> Formula:
            return series(S, lambda y: P(s, a, y) * time(y))

        def each(a: Formula) -> Reason:
            return averaged(p, S, partial(P, s, a), lambda y: excess(rate, y) <= worst, below), p.have(
                p.read(U.backup(discounted.V))(s, a) <= rho + V(s)
            )

        means = averaged(p, A, partial(policy, s), lambda a: V(target) - V(s) - rho - rate * onward(a) <= worst, each)
        away = p.have(s.equals(target) | time(s).equals(1 + series(A, lambda a: policy(s, a) * onward(a))))
        steps = product(time(s) - 1 - series(A, lambda a: policy(s, a) * onward(a)), rate), product(time(s), rate)
        return p.have(
            excess(rate, anywhere) <= 0,
            means,
            away,
            steps,
            p.have(s.equals(target) >> time(s).equals(0)),
            below(anywhere),
        )

    def at(s: Formula) -> Reason:
        room, scale = excess(rho, s), 1 + abs(time(s))

        @p.show((room > 0) >> (room <= 0))
        def absurd() -> Reason:
            more = room / scale
            p.have(more > 0, product(room, 1 / scale))
            unit = p.have((scale / scale).equals(1))
            return with_more(rho + more, s), unit * room, product(more, abs(time(s)) - time(s))

        return absurd

    return at


@episodic.total_variance.proof
def _(p: ClaimProof) -> Reason:
    """Beyond the equations, it needs only that a deterministic policy's V^2 is its mean of Q^2."""
    policy, V, Q = map(p.read, (notation.p.probability, episodic.M.V(notation.p), episodic.M.Q(notation.p)))
    M, value = episodic.M, episodic.M.V(notation.p)
    excess = p.read(episodic.squared_return - value**2 - M.along(notation.p, M.variance(value)))

    def is_sure(h: Formula, s: Formula) -> Reason:
        chance = partial(policy, h, s)

        def taken(a: Formula) -> Reason:
            @p.show((chance(a) > 0) >> Q(h, s, a).equals(V(h, s)))
            def alone() -> Reason:
                def others(b: Formula) -> Formula:
                    return (1 - indicator(b.equals(a))) * chance(b)

                p.have(chance(a) <= 1, term_below_sum(n=A, k=a, f=chance))
                p.have(chance(a).equals(1), product(chance(a), 1 - chance(a)))
                p.have(series(A, others).equals(0), single_term(n=A, k=a, f=chance))
                p.have(forall(A, lambda b: others(b) >= 0))
                unused = forall(A, lambda b: (others(b) * Q(h, s, b)).equals(0))
                p.sum(unused, lambda b: p.have(others(b).equals(0), term_below_sum(n=A, k=b, f=others)) * Q(h, s, b))
                return single_term(n=A, k=a, f=lambda b: chance(b) * Q(h, s, b)), p.have(chance(a).equals(1)) * Q(
                    h, s, a
                )

            gap = Q(h, s, a) - V(h, s)
            return (
                alone,
                product(gap, chance(a) * (Q(h, s, a) + V(h, s))),
                product(chance(a), gap * (Q(h, s, a) + V(h, s))),
            )

        return p.sum(forall(A, lambda a: (chance(a) * Q(h, s, a) ** 2).equals(chance(a) * V(h, s) ** 2)), taken)

    return p.values.within(excess, lambda h, _: 0 * h, None, is_sure)

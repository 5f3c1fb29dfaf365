"""A regret bound with explicit constants, in terms of the three pruning sets."""

from auditor import (
    Max,
    P,
    action,
    along,
    at_start,
    at_successor,
    delta,
    empirical_probability,
    exp,
    indicator,
    lemma,
    log,
    model_error,
    named,
    per_visit,
    policy,
    probability,
    reals,
    regret,
    sqrt,
    summed,
    total,
    visited,
    when,
    where,
)
from auditor.agents.ucbvi_shaped import Lt, Vmax, W, restored
from auditor.proofs import ProofWriter, Reasons, bellman, cite, greedy
from auditor.proofs.library.deviations import bernstein_for_transitions
from auditor.proofs.library.layers import layered_inverse_counts, layered_inverse_root_counts
from auditor.proofs.library.noise import unrolling
from auditor.proofs.library.numbers import weighted_am_gm
from auditor.proofs.library.runs import policy_is_no_better
from theorems.shaping.notation import (
    ASSUMPTIONS,
    A,
    Delta,
    H,
    N,
    S,
    S_rem,
    V,
    V_pi,
    V_star,
    bad,
    good,
    n_boundary,
    n_good,
    t,
)
from theorems.shaping.proofs.optimism import (
    bonus,
    bounded,
    ceiling,
    errors_are_small,
    level,
    optimistic,
    rate,
    small_errors,
    width,
)
from theorems.shaping.proofs.visits import good_stays_good, rarely_visited
from theorems.shaping.regret import D, thm_5_2_explicit

gap, share, slope = named("gap", V - V_pi), 1 / (2 * H), 4 * H + "2/3"
residual = Max(gap - (1 + share) * P(gap), 0)
roots, inverses = good * sqrt(rate), good * indicator(N > 0) * rate
cost = named("cost", W * bad + 17.23 * W * roots + (13.5 * W + slope * D * S_rem) * inverses)
close = when(N > 0, empirical_probability <= (1 + share) * probability + slope * rate)

sizes = lemma(
    "sizes",
    "D bounds the shaping's excess, and no set has a negative size",
    layered=True,
    given=ASSUMPTIONS,
    holds=[ceiling - V_star <= D, D >= 0, S_rem >= 0, n_good >= 0, n_boundary >= 0],
)
transitions_are_close = lemma(
    "transitions_are_close",
    "A one-sided Lemma B.5, linear in the probability",
    agent=restored,
    holds=close,
    allowance=delta,
)
one_step = lemma(
    "one_step",
    "What a step adds to the gap",
    agent=restored,
    under=small_errors,
    given=close,
    holds=when(action == policy, residual <= cost),
)

x, y, z, X, Y, Z, top, excess, L = reals("x y z X Y Z top excess L")
_summed = exp(1) * (top * x + 17.23 * top * y + (13.5 * top + slope * excess) * z + (2 * H + "1/3") * top * L)
_bound = 887 * top * X + 94 * top * Y + (41 * top + 13 * H * excess) * Z + 7 * H * top * L
_constants = lemma(
    "_constants",
    "The constants of the theorem, where x, y and z are the sums of the three kinds of cost",
    given=[H >= 1, *(size >= 0 for size in (X, Y, Z, top, excess, L)), x <= 326 * X, y <= 2 * Y, z <= Z],
    holds=[_summed <= _bound, _bound >= 0],
)


@sizes.proof
def _(p: ProofWriter) -> None:
    p.have([ceiling - V_star >= 0, ceiling - V_star <= D])


@transitions_are_close.proof
def _(p: ProofWriter) -> Reasons:
    count = 1 + log(Max(N, 1))
    own = log(2 * S * A * count / delta)
    with p.with_probability(cite(bernstein_for_transitions, odds=1 / delta)):
        p.have([count >= 1, count <= t])
        p.have([own >= 0, own <= Lt])
        return cite(weighted_am_gm, x=probability, y=2 * own * per_visit, c=share)


@one_step.proof
def _(p: ProofWriter) -> None:
    above = V - V_star
    p.have([V_pi >= 0, V_pi <= V_star, V_star <= V, V <= ceiling], by=[optimistic, policy_is_no_better])
    p.have([Vmax >= 0, V <= W, above <= D, D >= 0, S_rem >= 0, Lt >= 0.69], by=[bounded, sizes, level])
    p.have([rate >= 0, D * S_rem >= 0, P(gap) >= 0, P(above) <= P(gap), residual <= W])
    p.have(when(N <= 0, sqrt(rate) >= 0.8))
    with p.suppose([bad <= 0, N > 0, action == policy]):
        p.have(summed(at_successor(above)) <= D * S_rem, by=good_stays_good)
        p.have(model_error(above) <= share * P(above) + slope * rate * summed(at_successor(above)))
        step = p.calc(gap).le(bonus + model_error(V_star) + model_error(above) + P(gap), by=[greedy, bellman])
        step.le(width + slope * D * S_rem * rate + (1 + share) * P(gap))
        p.have(residual <= cost)


@thm_5_2_explicit.proof
def _(p: ProofWriter) -> Reasons:
    most = {X: H * n_boundary * W**2 * Lt / Delta**2, Y: sqrt(n_good * H * t * Lt), Z: n_good * Lt * (1 + log(t))}
    sums = {x: total(along(bad)), y: total(along(roots)), z: total(along(inverses))}
    C = where(W > 0, W, 1)
    unrolled = cite(unrolling, f=gap, C=C, share=share, margin=1 / (4 * H), pace=1 / H, odds=1 / delta)
    p.have([Vmax >= 0, D >= 0, S_rem >= 0, n_good >= 0, n_boundary >= 0], by=[bounded, sizes])
    p.have([Lt >= 0.69, log(1 / delta) <= Lt, log(t) >= 0], by=level)
    p.have([most[X] >= 0, most[Y] >= 0, most[Z] >= 0, D * S_rem >= 0, W >= 0])
    with p.with_probability(errors_are_small, transitions_are_close, unrolled):
        p.have([V_pi >= 0, V_pi <= V_star, V_star <= V, V <= W], by=[optimistic, policy_is_no_better, bounded])
        p.have(visited(residual) <= visited(cost), by=one_step)
        p.have(total(along(residual)) <= total(along(cost)))
        p.have(sums[x] <= 326 * most[X], by=rarely_visited)
        p.have(sums[y] <= 2 * most[Y], by=[level, cite(layered_inverse_root_counts, w=good, L=Lt)])
        p.have(sums[z] <= most[Z], by=[level, cite(layered_inverse_counts, w=good, L=Lt)])
        p.have([regret <= W * t, when(W <= 0, regret <= 0)])
        with p.suppose(W > 0):
            chain = p.calc(regret).le(total(at_start(gap)))
            chain.le(exp(1) * (total(along(residual)) + (2 * H + "1/3") * C * log(1 / delta)), by=unrolled)
            chain.le(exp(1) * (total(along(cost)) + (2 * H + "1/3") * W * Lt))
        return cite(_constants, sums | most, top=W, excess=D * S_rem, L=Lt)

"""Optimism and Theorem 1, with the printed constants.

An episode's steps count towards the leading term only until a count has grown by a tenth.
"""

from auditor import (
    Abs,
    Max,
    P,
    Phat,
    Stop,
    action,
    along,
    at_start,
    delta,
    empirical_probability,
    exp,
    indicator,
    lemma,
    log,
    model_error,
    named,
    optimal_q,
    per_visit,
    policy,
    probability,
    q_value,
    regret,
    sqrt,
    total,
    visited,
    when,
)
from auditor import optimal_value as V_star
from auditor import policy_value as V_pi
from auditor import value as V
from auditor import visits as N
from auditor.agents.azar import L, ucbvi_ch
from auditor.proofs import ProofWriter, bellman, cite, greedy
from auditor.proofs.library.noise import unrolling
from auditor.proofs.library.numbers import weighted_am_gm
from auditor.proofs.library.runs import (
    few_stops,
    inverse_counts,
    inverse_root_counts,
    live_counts,
    optimal_is_bounded,
    policy_is_no_better,
)
from theorems.ucbvi.claims import L1, A, H, K, S, optimism, theorem_1

close = when(N > 0, Abs(model_error(V_star)) <= 0.8 * H * L * sqrt(per_visit))
optimistic = lemma(
    "optimistic", "Optimism where the means of V* are close", agent=ucbvi_ch, given=close, holds=[V_star <= V, V <= H]
)


@optimistic.proof
def _(p: ProofWriter) -> None:
    bounded = p.have(optimal_q <= H, by=[optimal_is_bounded, bellman])
    with p.backward_induction() as later:
        p.have(Phat(V_star) <= Phat(V), by=later)
        above = p.have([optimal_q <= q_value, q_value <= H], by=bounded)
        p.have([V_star <= V, V <= H], by=[above, greedy, bellman])


@optimism.proof
def _(p: ProofWriter) -> None:
    with p.with_probability(p.likely(close, delta)):
        p.have(V_star <= V, by=optimistic)


@theorem_1.proof
def _(p: ProofWriter) -> None:
    gap, share, stop = named("gap", V - V_pi), 1 / (12 * H), Stop(10)
    cost = named("cost", 7.8 * H * L * sqrt(per_visit) + 13 * H**2 * S * L * per_visit)
    residual = Max(gap - (1 + share) * P(gap), 0)
    root, square = H * L * sqrt(S * A * H * K), H**2 * S**2 * A * L**2
    bernstein = empirical_probability <= probability + 2 * sqrt(probability * L * per_visit) + L * per_visit
    unrolled = cite(unrolling, f=gap, C=H, share=share, margin=1 / (14 * H), pace=1 / (6 * H), odds=3 / delta)
    p.have([L >= 1.6, L <= L1, log(3 / delta) <= L, log(1 + K * H / (S * A)) <= L, log(11 * H) <= 2 * L])
    with p.with_probability(p.likely(close, delta / 3), p.likely(when(N > 0, bernstein), delta / 3), unrolled):
        p.have([0 <= V_pi, V_pi <= V_star, V_star <= V, V <= H], by=[optimistic, policy_is_no_better])
        with p.suppose([N > 0, action == policy]):
            am_gm = cite(weighted_am_gm, x=probability, y=L * per_visit, c=share)
            p.have(empirical_probability <= (1 + share) * probability + 13 * H * L * per_visit, by=am_gm)
            p.have(model_error(V - V_star) <= share * P(V - V_star) + 13 * H**2 * S * L * per_visit)
            step = p.calc(gap)
            step.le(ucbvi_ch.bonus + model_error(V_star) + model_error(V - V_star) + P(gap), by=[greedy, bellman])
            step.le(cost + (1 + share) * P(gap))
        p.have(when(stop.is_live, visited(residual) <= visited(cost)), by=cite(live_counts, m=10))
        p.have(along(residual) <= stop.along(cost) + H**2 * indicator(stop.stops))
        pigeonhole = [cite(fact, m=10, most=K) for fact in (inverse_counts, inverse_root_counts)]
        p.have(total(stop.along(cost)) <= 16.4 * root + 15 * square, by=pigeonhole)
        p.have(total(indicator(stop.stops)) <= 21 * S * A * L, by=cite(few_stops, m=10))
        chain = p.calc(regret).le(total(at_start(gap)))
        chain.le(exp("1/6") * (total(along(residual)) + (7 * H + "1/3") * H * log(3 / delta)), by=unrolled)
        chain.le(exp("1/6") * (16.4 * root + 44 * square)).le(20 * root + 53 * square)

"""One episode on the good event: quasi-optimism, and how far V overestimates the policy (Lemmas 2, 3, 12 and 13).

The first two lemmas leave every parameter free. By default, each has the paper's value.
"""

from auditor import (
    Abs,
    Max,
    P,
    Phat,
    action,
    at_successor,
    delta,
    event,
    free_table,
    lemma,
    mean_reward,
    model_error,
    named,
    optimal_q,
    per_visit,
    played,
    policy,
    q_value,
    reals,
    variance,
    when,
)
from auditor.agents.eqo import l1_k, lam
from auditor.proofs import ProofWriter, bellman, cite, greedy
from auditor.proofs.library.deviations import any_mean_is_close
from auditor.proofs.library.runs import policy_is_no_better
from auditor.proofs.library.variances import variance_is_nonnegative
from theorems.eqo.events import SIX_EVENTS, lemma_29
from theorems.eqo.notation import Delta, H, N, S, U, V, V_pi, V_star, l3_sa, r
from theorems.eqo.proofs.setting import (
    OWN_NUMERATOR,
    OWN_SCHEDULE,
    OWN_WIDTHS,
    U_is_bounded,
    any_numerator,
    any_schedule,
    any_U,
    any_width,
    first,
    numerator,
    second,
)
from theorems.eqo.technical import lemma_27

g1, g2, e1, e2, e3, v, q = (free_table(name, "episode") for name in ("g1", "g2", "e1", "e2", "e3", "v", "q"))
g3, lean, reach, rho, kappa, mu = reals("g3 lean reach rho kappa mu")

allowed = g1 / H * variance(V_star) + e1 * per_visit
values_are_close = when(N > 0, Abs(model_error(V_star)) <= allowed)
rewards_are_close = when(N > 0, Abs(mean_reward - r) <= g2 * r + e2 * per_visit)
squares_are_close = when(N > 0, -model_error(V_star**2) <= g3 * variance(V_star) + H * e3 * per_visit)

CLOSE = [g1 >= 0, g2 >= 0, e1 >= 0, e2 >= 0, values_are_close, rewards_are_close]
OWN_EVENT = {g1: lam / 4, g2: lam, e1: 3 * H * l1_k / lam, e2: H * l1_k / lam, **OWN_NUMERATOR}

quasi_optimism = lemma(
    "quasi_optimism",
    "Lemma 2, with any parameters",
    agent=any_numerator,
    given=[
        *CLOSE,
        squares_are_close,
        [v >= 0, Abs(1 - g2 - 2 * v) <= lean, lean * g1 + v * g3 <= v, lean * e1 + e2 + v * e3 <= numerator],
    ],
    holds=[V_star - V <= (g2 + v) * H, V <= H],
    defaults={**OWN_EVENT, g3: "1/2", e3: 6 * H * l1_k, v: lam / 2, lean: 1},
)

overestimate = lemma(
    "overestimate",
    "Lemma 3, with any parameters, where V is at most qH below V*",
    agent=any_numerator,
    under=lemma_29.event,
    given=[
        *CLOSE,
        [q >= 0, V_star - V <= q * H, V <= H, numerator >= 0, first >= 0, second >= 0],
        [rho > 0, kappa > 0, kappa <= mu, kappa * (1 - 2 * reach / rho) >= 1],
        [kappa * (numerator + e1 + e2) <= mu * first, kappa * (2 * rho + 2 * reach / 3) * H * S <= mu * second],
    ],
    holds=when(1 + q <= reach, V - V_pi <= kappa * (g1 + g2 + q**2 / rho) * H + mu * any_U),
    defaults={**OWN_EVENT, **OWN_WIDTHS, q: 3 * lam / 2, reach: "8/5", rho: 10, kappa: "3/2", mu: 2},
)

one_episode = lemma(
    "one_episode",
    "Lemmas 2 and 3, for any schedule",
    agent=any_schedule,
    under=event("the events of Lemmas 5 to 8", *SIX_EVENTS[:4]),
    holds=[V_star - V <= 3 * lam * H / 2, V - V_pi <= 5 * lam * H / 2 + 2 * U],
    defaults=OWN_SCHEDULE,
)


@quasi_optimism.proof
def _(p: ProofWriter) -> None:
    slope = 1 - g2 - 2 * v
    floor = named("floor", slope * V_star + v * V_star**2 / H)
    p.have([V_star >= 0, floor <= V_star, V_star - floor <= (g2 + v) * H], by=policy_is_no_better)
    p.have(variance(V_star) >= 0, by=cite(variance_is_nonnegative, X=at_successor(V_star)))
    with p.backward_induction(shows=[floor <= V, V <= H]) as later:
        with p.suppose([N > 0, optimal_q == V_star]):
            p.have([-slope * model_error(V_star) <= lean * allowed, V_star**2 - P(V_star) ** 2 <= 2 * H * r])
            chain = p.calc(Phat(V)).ge(Phat(floor), by=later)
            chain.ge(P(floor) - v * variance(V_star) / H - (numerator - e2) * per_visit)
            chain.ge(floor - mean_reward - numerator * per_visit)
        below = p.have([when(optimal_q == V_star, floor <= q_value), q_value <= H])
        p.have([floor <= V, V <= H], by=[below, greedy, bellman])


@overestimate.proof
def _(p: ProofWriter) -> None:
    """The paper rounds 1 - 2 reach / rho down to 1/2, which loses its constants."""
    f, gain = named("f", V - V_star + q * H), named("gain", Max(Delta(V) - r, 0))
    G = named("G", (g2 + 2 * g1) * V_star - g1 * V_star**2 / H + ((q * H) ** 2 - f**2) / (rho * H))
    spreads = named("spreads", g1 * variance(V_star) / H + variance(f) / (rho * H))
    lower_order = (2 * rho + 2 * reach / 3) * H * S * l3_sa * per_visit
    rest = named("rest", (numerator + e1 + e2) * per_visit + lower_order)
    p.have([V_pi >= 0, V_star >= 0, l3_sa >= 0], by=policy_is_no_better)
    p.have(spreads >= 0, by=[cite(variance_is_nonnegative, X=at_successor(table)) for table in (V_star, f)])
    p.have([at_successor(f) >= 0, at_successor(f) <= (1 + q) * H])
    with p.suppose(1 + q <= reach):
        with p.suppose([N > 0, action == policy]):
            close = cite(any_mean_is_close, f=f, high=(1 + q) * H, room=rho * H, odds=6 / delta)
            p.have(model_error(V - V_star) <= variance(f) / (rho * H) + lower_order, by=close)
            p.have([V <= mean_reward + numerator * per_visit + Phat(V), r <= Delta(V_star)], by=[greedy, bellman])
            for table, top, fall in (V_star, H, Delta(V_star)), (f, reach * H, gain):
                against_the_fall = cite(lemma_27, V=at_successor(table), v=table, C=top)
                p.have(variance(table) <= 2 * top * fall - Delta(table**2), by=against_the_fall)
            p.calc(gain).le(g2 * r + spreads + rest).le(Delta(G) + 2 * reach / rho * gain + rest)
            step = p.calc(Delta(V) - r).le(gain).le(kappa * (Delta(G) + rest)).le(kappa * Delta(G) + mu * any_width)
        p.have([G <= (g1 + g2 + q**2 / rho) * H, G >= (1 - 2 * reach) * H / rho, H <= kappa * G + mu * H])
        with p.backward_induction(shows=V - V_pi <= kappa * G + mu * any_U) as later:
            is_seen, uncapped = played(N) > 0, played(any_width + P(any_U))
            p.have(P(V - V_pi) <= P(kappa * G + mu * any_U), by=later)
            p.have(when(is_seen, V - V_pi <= kappa * G + mu * uncapped), by=[step, bellman])
            p.have((any_U == H) | (is_seen & (any_U == uncapped)), by=bellman)


@one_episode.proof
def _(p: ProofWriter) -> None:
    p.have([l1_k >= 1, lam <= 1 / lam])
    p.have([V_star - V <= 3 * lam * H / 2, V <= H], by=quasi_optimism)
    p.have([U >= 0, V_pi >= 0], by=[U_is_bounded, policy_is_no_better])
    p.have(when(lam <= "2/5", V - V_pi <= 5 * lam * H / 2 + 2 * U), by=overestimate)

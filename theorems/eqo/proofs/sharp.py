"""Theorem 1 for the same algorithm, with the parameters of the analysis tuned.

The bound is trivial unless lambda is small. Each weight is then a multiple of x = lambda/5, and an episode stops
counting once a count has grown by 1/25, where the paper waits for it to double.
"""

from auditor import (
    Min,
    Stop,
    at_start,
    delta,
    indicator,
    lemma,
    literal,
    log,
    loss,
    named,
    reals,
    regret,
    sqrt,
    total,
    when,
)
from auditor.agents.eqo import fixed_lambda, lam
from auditor.proofs import ProofWriter, Reasons, cite
from auditor.proofs.library.deviations import bernstein_for_transitions
from auditor.proofs.library.runs import few_stops, optimal_is_bounded, policy_is_no_better
from theorems.eqo.notation import A, H, K, S, V, V_pi, V_star, k, l1, l1_prime, l2, l3
from theorems.eqo.proofs.episode import overestimate, quasi_optimism
from theorems.eqo.proofs.events import rewards_are_close, squares_are_close, values_are_close
from theorems.eqo.proofs.logarithms import SIZES, logs_are_ordered
from theorems.eqo.proofs.setting import U_with, width_with
from theorems.eqo.proofs.widths import L, against_the_widths, noise_is_small, noise_of_squares_is_small, widths_add_up
from theorems.eqo.regret import theorem_1_sharp

size, count = reals("size count")
share, root = sqrt(size / count), sqrt(size * count)
tuned = Min(1, 5 * share)
tail = S**2 * A * l1_prime(K)

small_or_trivial = lemma(
    "small_or_trivial",
    "A small lambda balances the leading terms, and a large one makes the bound trivial",
    given=[size > 0, count > 0],
    holds=[
        when(tuned <= 0.45, 0.632 * tuned * count + 16.9 * size / tuned <= 6.55 * root),
        when(tuned >= 0.45, count <= 6.55 * root + 52 * size),
    ],
)
minor_logs = lemma(
    "minor_logs",
    "The logarithms of the stops and of the noise are of lower order",
    given=[*SIZES, K >= 1],
    holds=[S * A * log(26 * H) <= tail, indicator(S > 1) * L <= tail / 4],
)
sharp_regret = lemma(
    "sharp_regret",
    "Proposition 2, with smaller constants for a small lambda",
    agent=fixed_lambda,
    holds=when(
        lam <= 0.45, regret <= H * (0.632 * lam * K + 16.9 * S * A * l1 * l2(K) / lam + 52 * tail * (1 + l2(K)))
    ),
    allowance=delta,
)


@small_or_trivial.proof
def _(p: ProofWriter) -> None:
    p.have([share > 0, count * share == root, count * share**2 == size])
    p.have(when(tuned <= 0.45, size / tuned == count * share / 5))
    p.have(when(share >= 0.09, 1 <= 6.55 * share + 52 * share**2))


@minor_logs.proof
def _(p: ProofWriter) -> None:
    p.have([(1 + log(K * H)) ** 2 >= 1, l1_prime(K) >= log(50 * H / delta)])
    p.have([log(26 * H) <= l1_prime(K), L <= l1_prime(K), L >= 0, when(S > 1, S**2 * A >= 4)])


@sharp_regret.proof
def _(p: ProofWriter) -> None:
    x, stop = named("x", lam / 5), Stop(25)
    g1, g2 = 0.68 * x, 0.76 * x
    k1, k2 = (1 / (2 * weight) + "1/3" for weight in (g1, g2))
    close = {"g1": g1, "g2": g2, "e1": k1 * H * l1, "e2": k2 * H * l1}
    first, second = 2.854 * H * l1 / x, 43.76 * H * S
    widths, top = {"first": first, "second": second}, first + second * l3(K)
    U, B = U_with(first, second), total(stop.along(width_with(first, second)))
    M = total(indicator(stop.stops))
    means = [values_are_close(g1, k1), rewards_are_close(g2, k2), cite(squares_are_close, g3="1/8", k3=16.34)]
    noise = [
        cite(noise_is_small, g4=0.0065, k4=78, m=25, **widths),
        cite(noise_of_squares_is_small, g5=0.013, k5=155, m=25, **widths),
    ]
    p.have(V_star >= 0, by=cite(optimal_is_bounded, C=H))
    p.have([l1 >= 1, l2(K) > 0, l3(K) >= 1, l3(K) <= l1_prime(K)], by=cite(logs_are_ordered, count=K, iota=1))
    with p.with_probability(*means, cite(bernstein_for_transitions, odds=6 / delta), *noise):
        with p.suppose(lam <= 0.45):
            lean = 1 - 2.316 * x
            p.have(lean * k1 + k2 + 0.778 * 16.34 * x <= 7 / lam)
            below = cite(quasi_optimism, g3="1/8", e3=16.34 * H * l1, v=0.778 * x, lean=lean, **close)
            p.have([V_star - V <= 1.538 * x * H, V <= H], by=[means, below])
            above = cite(overestimate, q=1.538 * x, reach=1.139, rho=21.5, kappa=1.1186, mu=1.1186, **close, **widths)
            p.have(V - V_pi <= 1.622 * x * H + 1.1186 * U, by=[means, above])
            p.have(loss <= 3.16 * x * H + 1.1186 * at_start(U))
            p.have([regret <= 3.16 * x * H * k + 1.1186 * total(at_start(U)), x * H * k <= x * H * K])
        p.have([S * A * log(26 * H) <= tail, indicator(S > 1) * L <= tail / 4], by=minor_logs)
        p.have([26 * log(literal("26/25")) >= 1, M <= 26 * tail], by=cite(few_stops, m=25))
        lemma_15 = cite(against_the_widths, g4=0.0065, k4=78, g5=0.013, k5=155, z=0.0066, m=25, **widths)
        p.have(total(at_start(U)) <= 1.0132 * B + 46 * H * tail, by=[noise, lemma_15])
        p.have(B <= 1.04 * top * S * A * l2(K), by=cite(widths_add_up, m=25, most=K, top=top, **widths))


@theorem_1_sharp.proof
def _(p: ProofWriter) -> Reasons:
    p.have([l1 >= 1, l2(K) > 0, l1 <= S * l1_prime(K)], by=cite(logs_are_ordered, count=K, iota=1))
    with p.with_probability(sharp_regret):
        p.have(loss <= H, by=policy_is_no_better)
        p.have(regret <= H * k)
        return cite(small_or_trivial, size=S * A * l1 * l2(K), count=K)

"""The regret bounds (Section 4 and Appendix C)."""

from auditor import (
    Expr,
    Max,
    Min,
    at_start,
    delta,
    equal,
    high_probability,
    inequality,
    integers,
    invariant,
    literal,
    log,
    named,
    reals,
    regret,
    series,
    sqrt,
    total,
    when,
    worst_regret,
)
from auditor.agents.eqo import anytime, eps, fixed_lambda, iota, known_k, l1_k, lam
from theorems.eqo.counting import lemma_30, lemma_31, log2_2H
from theorems.eqo.domains import long_runs, on_riverswim, small_mdps
from theorems.eqo.events import good_event, lemma_9, lemma_10, lemma_11
from theorems.eqo.notation import (
    EPSILON,
    EQO,
    LAMBDA,
    RECONSTRUCTED,
    SIZES,
    THEOREM_SCOPE,
    A,
    H,
    K,
    S,
    U,
    any_log,
    beta,
    k,
    l1,
    l1_prime,
    l2,
    l3,
    sum_eta,
)
from theorems.eqo.quasi_optimism import lemma_2, lemma_3
from theorems.eqo.technical import lemma_27, lemma_33, squared_schedule

c1, c2, c3, c4, x, B, M, W = reals("c1 c2 c3 c4 x B M W")
j, m = integers("j m")

sum_U = total(at_start(U))
RUN = [*SIZES, K >= 1]
SCHEDULE = [*RUN, *LAMBDA, iota >= 1]
L = named("L", log(6 / delta))

lemma_15 = invariant(
    "eqo.lemma-15",
    source=EQO.at("Lemma 15"),
    title="The sum of U, against the widths that were visited",
    agent=fixed_lambda,
    on=small_mdps,
    under=good_event,
    trivial=k * H,
    uses=[lemma_9, lemma_10, lemma_27, lemma_30],
    holds=sum_U <= c1 * sum_eta(beta) + c2 * H * S * A * l1_k,
    constants={c1: 2, c2: 3},
)
SUMS = "B is the sum of the widths, W that of the variances of U, and M counts the episodes that double a count."
lemma_15_steps = [
    lemma_15.step(
        "a",
        W <= 4 * H * B + 2 * H**2 * M + 12 * H**2 * L,
        reading=SUMS,
        given=[*SIZES, B >= 0, M >= 0, W >= 0, W <= 2 * H * B + H**2 * M + W / 2 + 6 * H**2 * L],
    ),
    lemma_15.step(
        "b",
        W / (4 * H) + 3 * H * L <= B + H * M / 2 + 6 * H * L,
        reading=SUMS,
        given=[*SIZES, B >= 0, M >= 0, W >= 0, W <= 4 * H * B + 2 * H**2 * M + 12 * H**2 * L],
    ),
    lemma_15.step(
        "c",
        [
            log2_2H <= 2 * log(2 * H),
            3 * H / 2 * S * A * log2_2H + 6 * H * L <= 3 * H * S * A * log(2 * H) + 3 * H * S * A * L,
        ],
        given=SIZES,
    ),
    lemma_15.step("d", log(12 * H / delta) <= l1_k, given=[*SIZES, iota >= 1]),
]


def lemma_14_bound(count: Expr, extra: Expr = None, constants: tuple[Expr, Expr, Expr] = (44, 84, 3)) -> Expr:
    first, second, third = constants
    leading = first * H * S * A * l1_k
    return (
        (leading if extra is None else leading * extra) / lam
        + second * H * S**2 * A * l2(count) * l3(count)
        + third * H * S * A * l1_k
    )


def proposition_2_tail(count: Expr, constants: tuple[Expr, Expr, Expr] = (88, 168, 6)) -> Expr:
    return lemma_14_bound(count, l2(count), constants)


lemma_14 = invariant(
    "eqo.lemma-14",
    source=EQO.at("Lemma 14"),
    title="The sum of U",
    reading=RECONSTRUCTED,
    uses=[lemma_15, lemma_31],
    agent=fixed_lambda,
    on=long_runs,
    under=good_event,
    trivial=k * H,
    holds=sum_U <= lemma_14_bound(k, None, (c1, c2, c3)),
    constants={c1: 44, c2: 84, c3: 3},
)
sum_of_widths = 22 * H * S * A * l1_k * l2(K) / lam + 42 * H * S**2 * A * l2(K) * l3(K)
into_lemma_15 = lemma_14.step("b", 2 * sum_of_widths + 3 * H * S * A * l1_k <= lemma_14_bound(K), given=SCHEDULE)
MISSING_LOG = "Multiply the first term by l2_K, as the proof and Proposition 2 do."
lemma_14_repaired = lemma_14.repaired(
    MISSING_LOG,
    one_symbol=True,
    uses_made=["eqo.lemma-14.use-a"],
    holds=sum_U <= lemma_14_bound(k, l2(k), (c1, c2, c3)),
)
lemma_14_proof = [
    lemma_14.use(
        "a",
        2 * lemma_14_bound(K, l2(K)) <= proposition_2_tail(K),
        given=SCHEDULE,
        title="Proposition 2 leaves room for twice the repaired bound",
    ),
    lemma_14.step(
        "a",
        equal(2 * (11 * H * l1_k / lam + 21 * H * S * l3(K)) * S * A * l2(K), sum_of_widths),
        given=SCHEDULE,
        reading="The inequality before this identity is Lemma 31.",
    ),
    into_lemma_15.repaired(
        MISSING_LOG,
        one_symbol=True,
        uses_made=["eqo.lemma-14.use-a"],
        holds=2 * sum_of_widths + 3 * H * S * A * l1_k <= lemma_14_bound(K, l2(K)),
    ),
]

ANY_LOG = "The paper lets l stand for any of its logarithms. It is read as the largest, which is the weakest claim."
lemma_4 = invariant(
    "eqo.lemma-4",
    source=EQO.at("Lemma 4"),
    title="The sum of U, informally",
    reading=ANY_LOG,
    uses=[lemma_14],
    agent=fixed_lambda,
    on=long_runs.but(values={lam: [1, "1/2"]}, episodes=100_000),
    under=good_event,
    trivial=k * H,
    holds=sum_U <= c1 / lam * H * S * A * any_log**2 + c2 * H * S**2 * A * any_log**2,
    constants={c1: 44, c2: 84},
)

shorter_runs = long_runs.but(values={lam: ["1/10", "1/20"]}, episodes=500_000)
proposition_2 = invariant(
    "eqo.proposition-2",
    source=EQO.at("Proposition 2"),
    title="Regret on the good event",
    reading="It is printed for any schedule of lambda that does not increase, and is checked for a constant one.",
    headline=True,
    agent=fixed_lambda,
    on=shorter_runs,
    under=good_event,
    trivial=worst_regret,
    uses=[lemma_2, lemma_3, lemma_14],
    holds=regret <= c4 * H * total(lam) + proposition_2_tail(k, (c1, c2, c3)),
    constants={c4: 4, c1: 88, c2: 168, c3: 6},
)
proposition_2_step = proposition_2.step("a", equal(literal("3/2") + literal("5/2"), 4))

proposition_1 = high_probability(
    "eqo.proposition-1",
    source=EQO.at("Proposition 1"),
    title="Regret for any schedule, informally",
    reading=f"{ANY_LOG} The bonus keeps l1_k. The stray sum before Regret(K) is dropped.",
    agent=fixed_lambda,
    on=shorter_runs.but(episodes=1_000_000),
    allowance=delta,
    trivial=worst_regret,
    uses=[lemma_2, lemma_3, lemma_4],
    holds=regret <= c4 * H * total(lam) + c1 / lam * H * S * A * any_log**2 + c2 * H * S**2 * A * any_log**2,
    constants={c4: 4, c1: 88, c2: 168},
)


def regret_bound(count: Expr, first_log: Expr, leading: Expr = c1, lower: Expr = c2) -> Expr:
    return leading * H * sqrt(S * A * count * first_log * l2(count)) + lower * H * S**2 * A * l1_prime(count) * (
        1 + l2(count)
    )


theorem_1 = high_probability(
    "eqo.theorem-1",
    source=EQO.at("Theorem 1"),
    title="Regret when K is known",
    reading=THEOREM_SCOPE,
    headline=True,
    agent=known_k,
    on=long_runs.but(distant=on_riverswim(10, 7 * 10**8)),
    allowance=delta,
    given=equal(k, K),
    trivial=worst_regret,
    holds=regret <= regret_bound(K, l1),
    constants={c1: 38, c2: 256},
    uses=[proposition_2, lemma_11],
)
theorem_1_sharp = theorem_1.variant(
    "sharp",
    title="Regret when K is known, with smaller constants",
    reading=f"The algorithm is that of Theorem 1. Only the parameters of the analysis differ. {THEOREM_SCOPE}",
    source=None,
    uses=[],
    on=long_runs,
    constants={c1: "6.55", c2: 52},
)
tuned = 5 * sqrt(S * A * l1 * l2(K) / K)
l_prime = l1_prime(K)
theorem_1_steps = [
    theorem_1.step(
        "a",
        equal(7 * H * l1 / Min(1, tuned), Max(7 * H * l1, literal("1.4") * H * sqrt(K * l1 / (S * A * l2(K))))),
        given=RUN,
    ),
    theorem_1.step("b", equal(literal(4) * H * K * tuned, 20 * H * sqrt(S * A * K * l1 * l2(K))), given=RUN),
    theorem_1.step("c", [Max(1, x) <= 1 + x, literal("88/5") <= 18], given=[x >= 0]),
    theorem_1.step("d", equal(literal(20) + 18, 38)),
    theorem_1.step("e", [l1 <= l_prime, l3(K) <= l_prime], given=RUN),
    theorem_1.step(
        "f",
        168 * H * S**2 * A * l_prime * l2(K) + 88 * H * S * A * l_prime * l2(K) + 6 * H * S * A * l_prime
        <= 256 * H * S**2 * A * l_prime * (1 + l2(K)),
        given=RUN,
    ),
]

theorem_2 = high_probability(
    "eqo.theorem-2",
    source=EQO.at("Theorem 2"),
    title="Regret at every K at once",
    reading=THEOREM_SCOPE,
    headline=True,
    agent=anytime,
    on=long_runs.but(episodes=2_500_000, distant=on_riverswim(10, 10**10)),
    allowance=delta,
    trivial=worst_regret,
    holds=regret <= regret_bound(k, l1_k),
    constants={c1: 75, c2: 256},
    uses=[proposition_2, lemma_11, lemma_33],
)
k2 = integers("k2")
DOUBLING = [*RUN, iota >= 1, k2 <= K, k2 >= K / 2]
ANY_K2 = "It is checked for every k2 between K/2 and K, and every iota >= 1."
lam_K = named("lambda_K", Min(1, 5 * sqrt(S * A * l1_k * l2(k2) / k2)), r"\lambda_K")
lam_at_power = Min(1, 5 * sqrt(S * A * log(24 * H * S * A * (1 + m) ** 2 / delta) * log(1 + 2**m * H / (S * A)) / 2**m))
third_term = 168 * H * S**2 * A * l2(K) * l3(K)
carried_over = theorem_2.step("g", third_term <= 168 * H * S**2 * l2(K) * l3(K), given=RUN)
theorem_2_proof = [
    theorem_2.step(
        "a", equal(lam_at_power**2, squared_schedule(m, l1)), given=[*SIZES, m >= 0], reading="m is floor(log2 k)."
    ),
    theorem_2.step("b", lam_K <= 5 * sqrt(2 * S * A * l1_k * l2(K) / K), given=DOUBLING, reading=ANY_K2),
    theorem_2.step("c", series(1 / sqrt(j), j, 1, K) <= 2 * sqrt(K), given=[K >= 1]),
    theorem_2.step("d", literal(40) * sqrt(2) <= 57),
    theorem_2.step(
        "e",
        88 * H * S * A * l1_k * l2(K) / lam_K
        <= 88 * H * S * A * l1_k * l2(K) + 18 * H * sqrt(S * A * K * l1_k * l2(K)),
        given=DOUBLING,
        reading=ANY_K2,
    ),
    theorem_2.step("f", equal(literal(57) + 18, 75)),
    carried_over.repaired(
        "Keep the factor A, as the next line does.",
        one_symbol=True,
        uses_made=["eqo.theorem-1.step-f"],
        holds=third_term <= literal(168) * H * S**2 * A * l2(K) * l3(K),
    ),
]

rates = inequality(
    "eqo.text-rates",
    source=EQO.at("Sections 4.2 and 4.3"),
    title="The stated rates, and which term leads",
    reading="The hidden factor is read as 331 l1'_K (1 + l2_K), and a term leads if it is larger with constants "
    "and logarithms left out.",
    given=[*RUN, *EPSILON],
    uses=[theorem_1],
    holds=[
        regret_bound(K, l1, 75, 256) <= 331 * l_prime * (1 + l2(K)) * (H * sqrt(S * A * K) + H * S**2 * A),
        when(K >= S**3 * A, H * sqrt(S * A * K) >= H * S**2 * A),
        when(eps < H / S, H**2 * S * A / eps**2 > H * S**2 * A / eps),
    ],
)

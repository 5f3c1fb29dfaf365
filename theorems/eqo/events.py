"""The concentration events of Appendix B, and the good event E that they make up."""

from auditor import (
    Abs,
    Claim,
    Domain,
    E,
    Expr,
    P,
    Var,
    delta,
    empirical_probability,
    equal,
    event,
    free_table,
    high_probability,
    integers,
    invariant,
    literal,
    log,
    mean_reward,
    model_error,
    observed,
    per_visit,
    probability,
    random_variable,
    reals,
    series,
    sqrt,
    variance,
    when,
)
from auditor.agents.eqo import anytime, fixed_lambda, iota, l1_k, lam
from auditor.mdp import recipes
from theorems.eqo.domains import noisy_mdps
from theorems.eqo.martingales import lemma_36, lemma_36_factors, lemma_37
from theorems.eqo.notation import (
    EQO,
    FIXED_REWARDS,
    LAMBDA,
    SIZES,
    A,
    H,
    N,
    S,
    U,
    V_star,
    delta_prime,
    l3_sa,
    r,
    sum_eta,
)
from theorems.eqo.technical import lemma_35

c5a, c5b, c6a, c6b, c7a, c7b, c8a, c8b = reals("c5a c5b c6a c6b c7a c7b c8a c8b")
c9a, c9b, c10a, c10b, c, C, rho, p, a, b = reals("c9a c9b c10a c10b c C rho p a b")
i, n = integers("i n")
R, W = random_variable("R"), random_variable("V")

lemma_5 = high_probability(
    "eqo.lemma-5",
    source=EQO.at("Lemma 5"),
    title="Concentration of V*",
    uses=[lemma_36],
    agent=fixed_lambda,
    on=noisy_mdps,
    allowance=delta_prime,
    given=N > 0,
    trivial=H,
    holds=Abs(model_error(V_star)) <= c5a * lam / H * variance(V_star) + c5b * H * l1_k / lam * per_visit,
    constants={c5a: "1/4", c5b: 3},
)
lemma_6 = high_probability(
    "eqo.lemma-6",
    source=EQO.at("Lemma 6"),
    title="Concentration of the square of V*",
    uses=[lemma_35, lemma_36],
    agent=fixed_lambda,
    on=noisy_mdps,
    allowance=delta_prime,
    given=N > 0,
    trivial=H**2,
    holds=-model_error(V_star**2) <= c6a * variance(V_star) + c6b * H**2 * l1_k * per_visit,
    constants={c6a: "1/2", c6b: 6},
)
lemma_7 = high_probability(
    "eqo.lemma-7",
    source=EQO.at("Lemma 7"),
    title="Concentration of each transition",
    uses=[lemma_37],
    reading="l3(s,a) has N inside it, as in Table 2 and the proof; Appendix A shows KH.",
    agent=fixed_lambda,
    on=noisy_mdps,
    allowance=delta_prime,
    given=N > 0,
    trivial=1,
    holds=Abs(empirical_probability - probability)
    <= c7a * sqrt(2 * probability * l3_sa * per_visit) + c7b * l3_sa * per_visit,
    constants={c7a: 2, c7b: "2/3"},
)
lemma_8 = high_probability(
    "eqo.lemma-8",
    source=EQO.at("Lemma 8"),
    title="Concentration of the rewards",
    uses=[lemma_36],
    reading=FIXED_REWARDS,
    agent=fixed_lambda,
    on=noisy_mdps.but(mdps=[recipes.coin, recipes.bandit, recipes.dense_mdp]),
    allowance=delta_prime,
    given=N > 0,
    trivial=H,
    holds=Abs(mean_reward - r) <= c8a * lam * r + c8b * H * l1_k / lam * per_visit,
    constants={c8a: 1, c8b: 1},
)
lemma_9 = high_probability(
    "eqo.lemma-9",
    source=EQO.at("Lemma 9"),
    title="Concentration of U along the run",
    uses=[lemma_36],
    agent=fixed_lambda,
    on=noisy_mdps,
    allowance=delta_prime,
    constants={c9a: "1/4", c9b: 3},
    holds=sum_eta(P(U) - observed(U)) <= c9a / H * sum_eta(variance(U)) + c9b * H * log(6 / delta),
)
lemma_10 = high_probability(
    "eqo.lemma-10",
    source=EQO.at("Lemma 10"),
    title="Concentration of U^2 along the run",
    uses=[lemma_35, lemma_36],
    agent=fixed_lambda,
    on=noisy_mdps,
    allowance=delta_prime,
    constants={c10a: "1/2", c10b: 6},
    holds=sum_eta(P(U**2) - observed(U**2)) <= c10a * sum_eta(variance(U)) + c10b * H**2 * log(6 / delta),
)

SIX_EVENTS = [lemma_5, lemma_6, lemma_7, lemma_8, lemma_9, lemma_10]
good_event = event("E (Lemmas 5 to 10)", *SIX_EVENTS)

lemma_11 = high_probability(
    "eqo.lemma-11",
    source=EQO.at("Lemma 11"),
    title="The good event E is likely",
    uses=SIX_EVENTS,
    headline=True,
    agent=[fixed_lambda, anytime],
    on=noisy_mdps,
    allowance=delta,
    holds=good_event.statements,
    constants=good_event.constants,
)


def allowances_add_up(lemma: Claim, allowances: list[Expr]) -> Claim:
    return lemma.step("a", equal(sum(allowances), delta), given=[delta > 0, delta <= 1])


def linear_steps(lemma: Claim) -> list[Claim]:
    """Lemmas 9 and 16 have the same proof."""
    before_variance, before_log = lemma_36_factors(H, literal("1/3"))
    return [lemma.step("a", [equal(before_variance, 1 / (4 * H)), equal(before_log, 3 * H)], given=[H >= 1])]


def square_steps(lemma: Claim) -> list[Claim]:
    """So have Lemmas 6, 10 and 17."""
    before_variance, before_log = lemma_36_factors(H**2, literal("1/6"))
    return [
        lemma.step("a", Var(W**2) <= c * H**2 * Var(W), given=[H >= 1, W >= 0, W <= H], constants={c: 4}),
        lemma.step(
            "b", [equal(before_variance * 4 * H**2, literal("1/2")), equal(before_log, 6 * H**2)], given=[H >= 1]
        ),
        lemma.step(
            "d",
            delta / literal(6) <= lemma.allowance,
            given=[delta > 0, delta <= 1],
            reading="The proof ends with failure probability delta/6, which must be within what the lemma states.",
        ),
    ]


variance_factor, log_factor = lemma_36_factors(H, lam / literal(3))
ITERATED = [*SIZES, iota >= 1]
steps = [
    lemma_5.step("a", [equal(variance_factor, lam / (4 * H)), equal(log_factor, 3 * H / lam)], given=[H >= 1, *LAMBDA]),
    lemma_5.step("b", series(1 / (2 * i**2), i, 1, n) <= 1, given=[n >= 1]),
    lemma_5.step("c", equal(4 * H * S * A * iota**2 / delta_prime, 24 * H * S * A * iota**2 / delta), given=ITERATED),
    *square_steps(lemma_6),
    lemma_6.step("c", log(6 * H * S * A / delta) <= l1_k, given=ITERATED),
    lemma_7.step("a", p * (1 - p) <= p, given=[p >= 0, p <= 1]),
    lemma_7.step(
        "b",
        [
            log(4 * S**2 * A * (1 + log(n)) ** 2 / delta_prime) <= 2 * log(2 * S * A * (1 + log(n)) / delta_prime),
            equal(2 * log(2 * S * A * (1 + log(n)) / delta_prime), 2 * log(12 * S * A * (1 + log(n)) / delta)),
        ],
        given=[*SIZES, n >= 1],
    ),
    lemma_8.step("a", literal("3/4") <= 1),
    lemma_8.step("b", [Var(R) <= E(R**2), E(R**2) <= H * E(R)], given=[H >= 1, R >= 0, R <= H]),
    lemma_8.step("c", log(4 * S * A * iota**2 / delta_prime) <= l1_k, given=ITERATED),
    *linear_steps(lemma_9),
    *square_steps(lemma_10),
    allowances_add_up(lemma_11, [each.allowance for each in SIX_EVENTS]),
]

f = free_table("f", "state")


def lemma_29_bound(constant: Expr) -> Expr:
    return when(
        N > 0,
        Abs(model_error(f)) <= variance(f) / (C * rho) + C * (2 * rho + constant) * S * l3_sa * per_visit,
        trivial=2 * C,
    )


lemma_29 = invariant(
    "eqo.lemma-29",
    source=EQO.at("Lemma 29"),
    title="Concentration of every bounded function",
    uses=[lemma_7],
    reading="f is the paper's V.",
    agent=fixed_lambda,
    under=event("the event of Lemma 7", lemma_7),
    on=Domain(episodes=10_000),
    assuming=[C > 0, rho > 0, Abs(f) <= C],
    holds=lemma_29_bound(c),
    constants={c: 1},
)
centring = lemma_29.step(
    "a",
    Abs(W - E(W)) <= 1,
    given=[Abs(W) <= 1],
    reading="The proof subtracts PV from V, and then uses |V(s')| <= 1 for the difference.",
)
in_lemma_12 = lemma_29.use("a", 2 * literal(10) + literal("4/3") <= 21, title="Lemma 12 takes rho = 10, and gets 21")
one_sided = lemma_29.variant(
    "nonnegative",
    title="Lemma 29 for a function in [0, C], which is how Lemmas 19 and 20 use it",
    assuming=[C > 0, rho > 0, f >= 0, f <= C],
)
lemma_29_repaired = lemma_29.repaired(
    "Replace 2 rho + 1 by 2 rho + 4/3. The proof of Lemma 12 then gives its 21 only for lambda <= 1/3. No constant "
    "of Lemmas 3, 19 and 20 or of the theorems has to change.",
    one_symbol=False,
    uses_made=[in_lemma_12],
    constants={c: "4/3"},
)
lemma_29_proof = [
    lemma_29.step("b", 2 * a * b <= a**2 / rho + rho * b**2, given=[rho > 0]),
    lemma_29.step("c", 2 * rho + literal("2/3") <= 2 * rho + 1, given=[rho > 0]),
    centring.repaired(
        "The difference is bounded by 2, not 1.", one_symbol=False, uses_made=[in_lemma_12], holds=Abs(W - E(W)) <= 2
    ),
]

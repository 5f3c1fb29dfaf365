"""The PAC bounds, for Algorithm 2 (Section 4.3 and Appendix D)."""

from auditor import (
    Claim,
    Expr,
    P,
    at_start,
    delta,
    equal,
    event,
    high_probability,
    indicator,
    invariant,
    literal,
    log,
    loss,
    named,
    observed,
    reals,
    total,
    variance,
    when,
    worst_value,
)
from auditor.agents.eqo import eps, pac
from auditor.mdp import recipes
from theorems.eqo.counting import lemma_31
from theorems.eqo.domains import long_runs, noisy_mdps, on_riverswim, small_mdps
from theorems.eqo.events import (
    allowances_add_up,
    lemma_5,
    lemma_6,
    lemma_7,
    lemma_8,
    linear_steps,
    one_sided,
    square_steps,
)
from theorems.eqo.martingales import lemma_36
from theorems.eqo.notation import (
    EPSILON,
    EQO,
    K0,
    SIZES,
    THEOREM_SCOPE,
    A,
    H,
    S,
    T,
    U,
    U_bar,
    U_hat,
    V_star,
    beta_bar,
    certified,
    delta_prime,
    in_TSET,
    k,
    l1,
    l2,
    l3,
    sum_bar,
)
from theorems.eqo.pac_constants import lemma_23
from theorems.eqo.quasi_optimism import lemma_2, lemma_3
from theorems.eqo.technical import lemma_27, lemma_34, lemma_35

c, c1, c2, c3, c16a, c16b, c17a, c17b, x, y = reals("c c1 c2 c3 c16a c16b c17a c17b x y")

PAC = [*SIZES, *EPSILON]
tuned = named("lambda", eps / (8 * H))
# The widths start to fall only after some thousands of visits.
learning = noisy_mdps.but(values={eps: [2, 1]}, episodes=40_000)
beyond_K0 = long_runs.but(
    mdps=[recipes.sure_bandit, recipes.coin], values={eps: ["9/10"], delta: ["9/10"]}, episodes=2_000_000
)

lemma_16 = high_probability(
    "eqo.lemma-16",
    source=EQO.at("Lemma 16"),
    title="Concentration of Ubar along the run",
    uses=[lemma_36],
    agent=pac,
    on=learning,
    allowance=delta_prime,
    constants={c16a: "1/4", c16b: 3},
    holds=sum_bar(P(U_bar) - observed(U_bar)) <= c16a / H * sum_bar(variance(U_bar)) + c16b * H * log(6 / delta),
)
lemma_17 = high_probability(
    "eqo.lemma-17",
    source=EQO.at("Lemma 17"),
    title="Concentration of Ubar^2 along the run",
    uses=[lemma_35, lemma_36],
    agent=pac,
    on=learning.but(values={delta: ["1/10"]}),
    allowance=delta,
    constants={c17a: "1/2", c17b: 6},
    holds=sum_bar(P(U_bar**2) - observed(U_bar**2)) <= c17a * sum_bar(variance(U_bar)) + c17b * H**2 * log(6 / delta),
)
SIX_EVENTS = [lemma_5, lemma_6, lemma_7, lemma_8, lemma_16, lemma_17]
pac_event = event("Ebar (Lemmas 5 to 8, 16 and 17)", *SIX_EVENTS)
lemma_18 = high_probability(
    "eqo.lemma-18",
    source=EQO.at("Lemma 18"),
    title="The good event Ebar is likely",
    uses=SIX_EVENTS,
    agent=pac,
    on=noisy_mdps,
    allowance=delta,
    holds=pac_event.statements,
    constants=pac_event.constants,
)
allowances: list[Expr] = [each.allowance for each in SIX_EVENTS]
union_bound = allowances_add_up(lemma_18, allowances)
event_proofs = [
    *linear_steps(lemma_16),
    *square_steps(lemma_17),
    union_bound.repaired(
        "Lemma 17 should state delta', which its proof gives.",
        one_symbol=True,
        uses_made=[],
        holds=equal(sum(allowances[:5]) + delta_prime, delta),
    ),
]

lemma_19 = invariant(
    "eqo.lemma-19",
    source=EQO.at("Lemma 19"),
    title="The computable width covers the true one",
    agent=pac,
    on=learning,
    under=pac_event,
    trivial=H,
    holds=U <= c * U_hat,
    constants={c: 2},
)
lemma_19_proof = [
    lemma_19.part(
        "strong",
        title="The induction claim behind Lemma 19",
        uses=[lemma_27, one_sided, lemma_35],
        holds=U <= c * U_hat - U**2 / (2 * H),
    ),
    lemma_19.step("a", equal(11 * H / tuned, 88 * H**2 / eps), given=[H >= 1, *EPSILON]),
    lemma_19.step("b", [equal(2 * literal(4) + 1, 9), equal(2 * literal(8) + 1, 17)]),
    lemma_19.step("c", equal(literal(4) * H**2 / (8 * H**2), literal("1/2")), given=[H >= 1]),
    lemma_19.step("d", [literal("17/2") <= 9, equal(literal(9) + 9, 18), equal(21 + literal(18) / 2, 30)]),
]

lemma_20 = invariant(
    "eqo.lemma-20",
    source=EQO.at("Lemma 20"),
    title="The computable width is not too large",
    agent=pac,
    on=learning,
    under=pac_event,
    trivial=H,
    holds=U_hat <= c * U_bar,
    constants={c: 2},
)
announced = lemma_20.part(
    "strong",
    title="The induction claim behind Lemma 20, as announced",
    uses=[lemma_27, one_sided, lemma_35],
    holds=U_hat <= c * U_bar - U_bar**2 / 2,
)
with_H = U_hat <= c * U_bar - U_bar**2 / (2 * H)
capped_case = lemma_20.step(
    "a", x <= 2 * H - H**2 / 2, given=[H >= 1, x >= 0, x <= H], reading="x is Uhat, in the announced claim at Ubar = H."
)
LOST_H = "Divide the square by 2H, as the induction step does."
lemma_20_proof = [
    announced.repaired(LOST_H, one_symbol=True, uses_made=[], holds=with_H),
    capped_case.repaired(LOST_H, one_symbol=True, uses_made=[], holds=x <= 2 * H - H**2 / (literal(2) * H)),
    lemma_20.step("b", 2 * literal(17) + literal("17/2") <= 43),
    lemma_20.step("c", equal(literal(30) + 43, 73)),
    lemma_20.step(
        "d",
        when(x <= 2 * y - y**2 / (2 * H), x <= 2 * y),
        given=[H >= 1, y >= 0, y <= H],
        reading="x is Uhat and y is Ubar. The form that the induction step uses is eqo.lemma-20.strong.repaired; "
        "it gives the lemma.",
    ),
]

eps_optimal = when(certified, loss <= c * eps, trivial=H)
certifying = long_runs.but(mdps=[recipes.coin, recipes.sure_bandit, recipes.bandit], episodes=50_000)
lemma_21 = invariant(
    "eqo.lemma-21",
    source=EQO.at("Lemma 21"),
    title="A certified policy is eps-optimal",
    uses=[lemma_2, lemma_3, lemma_19],
    agent=pac,
    on=certifying,
    under=pac_event,
    holds=eps_optimal,
    constants={c: 1},
)
bonus_matches = lemma_21.step("a", equal(56 * H**2 / eps * l1, 7 * l1 / tuned), given=PAC)
one_episode = lemma_21.step(
    "b", equal(4 * tuned + 2 * x, eps / 2 + 2 * x), given=[H >= 1, *EPSILON, x >= 0], reading="x is U."
)
lemma_21_proof = [
    bonus_matches.repaired(
        "The bonus is 7 H l1 / lambda.",
        one_symbol=True,
        uses_made=[],
        holds=equal(56 * H**2 / eps * l1, 7 * H * l1 / tuned),
    ),
    one_episode.repaired(
        "Lemmas 2 and 3 give 4 lambda H.",
        one_symbol=True,
        uses_made=[],
        holds=equal(4 * tuned * H + 2 * x, eps / 2 + 2 * x),
    ),
    lemma_21.step("c", equal(eps / 2 + literal(4) * eps / 8, eps)),
]

sum_U_bar = total(indicator(in_TSET) * at_start(U_bar))
small_eps = long_runs.but(mdps=[recipes.barren, recipes.coin], values={eps: ["1/12"], delta: [1]}, episodes=700_000)
lemma_24 = invariant(
    "eqo.lemma-24",
    source=EQO.at("Lemma 24"),
    title="The sum of Ubar, against the widths that were visited",
    agent=pac,
    on=small_eps.but(values={eps: ["1/4"]}, episodes=200_000),
    under=pac_event,
    trivial=T * H,
    uses=["eqo.lemma-15", lemma_16, lemma_17],
    holds=sum_U_bar <= c1 * sum_bar(beta_bar) + c2 * H * S * A * l1,
    constants={c1: 2, c2: 3},
)
lemma_25 = invariant(
    "eqo.lemma-25",
    source=EQO.at("Lemma 25"),
    title="The sum of the widths",
    uses=[lemma_31, lemma_34],
    agent=pac,
    on=small_mdps,
    under=pac_event,
    given=T >= 1,
    holds=sum_bar(beta_bar) <= c * S * A * (88 * H**2 * l1 / eps + 73 * H * S * l3(T)) * l2(T),
    constants={c: 2},
)
lemma_22 = invariant(
    "eqo.lemma-22",
    source=EQO.at("Lemma 22"),
    title="The sum of Ubar",
    uses=[lemma_24, lemma_25],
    agent=pac,
    on=small_eps,
    under=pac_event,
    given=T >= 1,
    trivial=T * H,
    constants={c1: 352, c2: 292, c3: 3},
    holds=sum_U_bar <= c1 * H**2 * S * A * l1 * l2(T) / eps + c2 * H * S**2 * A * l2(T) * l3(T) + c3 * H * S * A * l1,
)

START = "A policy is judged at the start state of its own episode, and episodes are counted, not distinct policies."
proposition_3 = invariant(
    "eqo.proposition-3",
    source=EQO.at("Proposition 3"),
    title="Few episodes go uncertified",
    reading=START,
    agent=pac,
    on=beyond_K0,
    under=pac_event,
    uses=[lemma_20, lemma_21, lemma_22, lemma_23],
    constants={c: 1},
    holds=[eps_optimal, when([], total(indicator(~certified)) <= c * K0, trivial=k)],
)


def counting_steps(claim: Claim) -> list[Claim]:
    """Lemma 22 and Proposition 3 share this arithmetic."""
    return [
        claim.step("a", [equal(4 * literal(88), 352), equal(4 * literal(73), 292)]),
        claim.step("b", [equal(16 * literal(352), 5632), equal(16 * literal(292), 4672), equal(16 * literal(3), 48)]),
        claim.step(
            "c",
            y > eps / 16,
            given=[eps > 0, x > eps / 8, y >= x / 2],
            reading="x is Uhat and y is Ubar, related by Lemma 20.",
        ),
    ]


counting_proofs = [*counting_steps(lemma_22), *counting_steps(proposition_3)]

theorem_3 = high_probability(
    "eqo.theorem-3",
    source=EQO.at("Theorem 3"),
    title="Few policies are not eps-optimal",
    headline=True,
    reading=f"K0 is taken as printed. Its order is not checked. {THEOREM_SCOPE}",
    uses=[proposition_3, lemma_18],
    agent=pac,
    on=beyond_K0.but(distant=on_riverswim(4, 2 * 10**10)),
    allowance=delta,
    trivial=k * indicator(at_start(V_star - worst_value) > eps),
    holds=total(indicator(loss > eps)) <= c * K0,
    constants={c: 1},
)

outputs = total(indicator(certified))
theorem_4 = high_probability(
    "eqo.theorem-4",
    source=EQO.at("Theorem 4"),
    title="Best-policy identification",
    headline=True,
    reading=f"The statement names no probability; its proof gives 1 - delta. {START} {THEOREM_SCOPE}",
    uses=[proposition_3, lemma_18],
    agent=pac,
    on=certifying.but(values={delta: ["1/10"]}, distant=on_riverswim(4, 2 * 10**10)),
    allowance=delta,
    constants={c: 1},
    holds=[when([certified, equal(outputs, 1)], loss <= c * eps, trivial=H), when(equal(outputs, 0), k <= c * K0)],
)

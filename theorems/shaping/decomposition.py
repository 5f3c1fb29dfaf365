"""The regret decomposition, and the sums of the bonuses (Section 5.2 and Appendix B)."""

from auditor import (
    Domain,
    Expr,
    P,
    Phat,
    along,
    asymptotic,
    at_start,
    backward,
    beta,
    delta,
    e,
    equal,
    event,
    expected_along,
    free_table,
    high_probability,
    indicator,
    invariant,
    log,
    loss,
    model_error,
    named,
    next_step,
    per_visit,
    reals,
    regret,
    sequence,
    sqrt,
    total,
    worst_regret,
)
from auditor.agents.ucbvi_shaped import Lt, Vmax, W, bonus, ucbvi_shaped
from theorems.shaping.concentration import bonus_covers_error, eq_5_outer, lemma_B6
from theorems.shaping.domains import long_runs, prunable, small_mdps
from theorems.shaping.notation import (
    ASSUMPTIONS,
    CONFIDENCE,
    SHAPING,
    A,
    Delta,
    H,
    S,
    S_rem,
    V,
    V_pi,
    V_star,
    Vt,
    bad,
    clipped_rate,
    good,
    lt,
    n_bad,
    n_boundary,
    n_good,
    r,
    t,
    xi,
)
from theorems.shaping.pruning import eq_4, lemma_5_1, lemma_B4a, lemma_B4b, optimism
from theorems.shaping.technical import lemma_C1, lemma_C4, lemma_C5

c, c1, c2, estimate, optimal = reals("c c1 c2 estimate optimal")
OWN_VALUE = "Vhat^pi is the agent's own value, with its cap and its projection."

eq_3a = invariant(
    "shaping.eq-3a",
    source=SHAPING.at("Eq 3"),
    title="Optimism bounds an episode's regret",
    uses=[lemma_5_1],
    agent=ucbvi_shaped,
    on=small_mdps,
    under=optimism,
    holds=loss <= at_start(V - V_pi),
)
eq_3b = invariant(
    "shaping.eq-3b",
    source=SHAPING.at("Eq 3"),
    title="The simulation lemma, as an identity about the capped value",
    reading=f"{OWN_VALUE} With the appendix's definition of Vhat^pi, which has neither, it is an identity.",
    agent=ucbvi_shaped,
    on=small_mdps,
    holds=equal(at_start(V - V_pi), expected_along(bonus + model_error(V))),
)
uncapped = named("Vhat^pi", backward(r + bonus + Phat(next_step)), r"\hat V^{\pi}")
eq_3b_others = [
    eq_3b.repaired(
        "Write <= for =. The cap and the projection only lower the left side.",
        one_symbol=True,
        uses_made=["shaping.eq-9"],
        holds=at_start(V - V_pi) <= expected_along(bonus + model_error(V)),
    ),
    eq_3b.variant(
        "uncapped",
        title="Eq 3, with the policy's uncapped value on both sides",
        holds=equal(at_start(uncapped - V_pi), expected_along(bonus + model_error(uncapped))),
    ),
]

excess = V - V_star
term_I = named("I", total(expected_along(bonus + model_error(excess))), r"\mathrm{I}")
term_II = named("II", total(expected_along(model_error(V_star))), r"\mathrm{II}")
eq_9 = invariant(
    "shaping.eq-9",
    source=SHAPING.at("Eq 9"),
    title="Regret in two terms",
    reading=OWN_VALUE,
    uses=[eq_3a, eq_3b, eq_5_outer],
    agent=ucbvi_shaped,
    on=small_mdps,
    under=event("optimism, and the event of Eq 5", optimism, bonus_covers_error),
    holds=[regret <= term_I + term_II, term_II <= total(expected_along(bonus))],
)

cor_B7 = high_probability(
    "shaping.cor-B.7",
    source=SHAPING.at("Corollary B.7"),
    title="Concentration of the overestimate, under Assumption 1 alone",
    reading="The introduction also has Vt <= V*, and with that the corollary stands. Only the numbered Assumption 1 "
    f"omits it. {OWN_VALUE}",
    uses=[lemma_5_1, lemma_B6],
    agent=ucbvi_shaped,
    on=small_mdps,
    allowance=2 * delta,
    holds=model_error(excess) <= P(excess) / H + xi,
)
cor_B7_repaired = cor_B7.repaired(
    "Assume Vt <= V* as well, as the introduction does and the proof needs. The later bounds then need it too.",
    one_symbol=False,
    assuming=[Vt <= V_star],
    on=small_mdps.but(sandwich=True),
    uses_made=[
        in_lemma_B8 := cor_B7.use(
            "a",
            estimate <= optimal,
            given=[beta >= 1, optimal >= 0, estimate >= optimal / beta],
            title="Lemma B.8 would need Assumption 1 to give Vt <= V*",
        )
    ],
)

lemma_B8a = high_probability(
    "shaping.lemma-B.8a",
    source=SHAPING.at("Lemma B.8"),
    title="The first term, against the bonuses",
    reading=OWN_VALUE,
    agent=ucbvi_shaped,
    on=small_mdps,
    allowance=3 * delta,
    uses=[cor_B7],
    holds=term_I <= c * e * total(expected_along(bonus + xi)),
    constants={c: 1},
)
lemma_B8b = high_probability(
    "shaping.lemma-B.8b",
    source=SHAPING.at("Lemma B.8, Eq 10"),
    title="Regret against the expected bonuses",
    headline=True,
    agent=ucbvi_shaped,
    on=long_runs.but(episodes=50_000),
    allowance=3 * delta,
    trivial=worst_regret,
    uses=[eq_9, lemma_B8a],
    holds=regret <= c * e * total(expected_along(2 * bonus + xi)),
    constants={c: 1},
)

deviation = W * sqrt(H * t * log(t / delta))
lemma_B9a = asymptotic(
    "shaping.lemma-B.9a",
    source=SHAPING.at("Lemma B.9, Eq 11"),
    title="Regret against the bonuses that were met",
    agent=ucbvi_shaped,
    on=small_mdps,
    uses=[lemma_B8b, lemma_C1],
    measured=regret - e * total(along(2 * bonus + xi)),
    order=deviation,
)
in_U = free_table("1{U}", "pair", r"\mathbf{1}_U")
lemma_B9b = asymptotic(
    "shaping.lemma-B.9b",
    source=SHAPING.at("Lemma B.9, Eq 12"),
    title="Lemma B.9, leaving out the episodes that meet a set",
    agent=ucbvi_shaped,
    on=small_mdps.but(values={in_U: [0, 0, 1]}),
    uses=[lemma_B9a],
    measured=regret - e * total(indicator(along(in_U) <= 0) * along(2 * bonus + xi)),
    order=deviation + H * W * total(indicator(along(in_U) > 0)),
)

ANY_RUN = [*ASSUMPTIONS, *CONFIDENCE]
unsure = prunable.but(values={beta: [2, "6/5"]})
eq_13 = sequence(
    "shaping.eq-13",
    source=SHAPING.at("Eq 13"),
    title="xi on the good pairs",
    uses=[eq_4],
    layered=True,
    on=unsure,
    assuming=ANY_RUN,
    given=good > 0,
    holds=xi <= (beta - 1) * Vmax * clipped_rate(S_rem),
)
eq_14 = sequence(
    "shaping.eq-14",
    source=SHAPING.at("Eq 14"),
    title="xi on the bad pairs",
    layered=True,
    on=unsure,
    assuming=ANY_RUN,
    given=bad > 0,
    holds=xi <= (beta - 1) * Vmax * clipped_rate(S),
)


def xi_sum_bound(successors: Expr, pairs: Expr) -> Expr:
    return c * (beta - 1) * Vmax * successors * pairs * H**2 * lt * log(t + 1)


eq_15 = sequence(
    "shaping.eq-15",
    source=SHAPING.at("Eq 15"),
    title="The sum of xi over the good pairs",
    uses=[eq_13, lemma_C5],
    layered=True,
    on=unsure,
    assuming=ANY_RUN,
    holds=total(along(good * xi)) <= xi_sum_bound(S_rem, n_good),
    constants={c: 6},
)
eq_16 = sequence(
    "shaping.eq-16",
    source=SHAPING.at("Eq 16"),
    title="The sum of xi over the bad pairs",
    uses=[eq_14, lemma_C5],
    layered=True,
    on=unsure,
    assuming=ANY_RUN,
    constants={c: 6},
    holds=[total(along(bad * xi)) <= xi_sum_bound(S, n_bad), xi_sum_bound(S, n_bad) <= xi_sum_bound(S, S * A)],
)

roots, inverses = total(along(good * sqrt(per_visit))), total(along(good * per_visit))
eq_17 = sequence(
    "shaping.eq-17",
    source=SHAPING.at("Eq 17", reconstructed=True),
    title="The sum of the bonus over the good pairs",
    reading="The count is max(1, N). The lost first term of the last line is read as Lemma B.10 carries it, with "
    "the constant 32.",
    layered=True,
    on=prunable,
    assuming=ANY_RUN,
    uses=[lemma_C4, lemma_C5],
    constants={c1: 16, c2: 12},
    holds=[
        total(along(good * bonus)) <= c1 * W * sqrt(Lt) * roots + c2 * W * Lt * inverses,
        16 * W * sqrt(Lt) * roots <= 32 * H * W * sqrt(n_good * t * Lt),
        12 * W * Lt * inverses <= 24 * W * n_good * Lt * log(t + 1),
    ],
)


def eq_18_with(square: Expr) -> Expr:
    return total(along(bad * bonus)) <= c1 * square * Lt * sqrt(
        H * n_bad * n_boundary
    ) / Delta + c2 * W * n_bad * Lt * log(t + 1)


eq_18 = invariant(
    "shaping.eq-18",
    source=SHAPING.at("Eq 18"),
    title="The sum of the bonus over the bad pairs",
    agent=ucbvi_shaped,
    under=event("the event of Lemma B.4", lemma_B4a, lemma_B4b),
    assuming=[Delta <= 1],
    on=Domain(prunable.mdps, episodes=200_000),
    holds=eq_18_with(beta * Vmax**2),
    constants={c1: 32 * 8192, c2: 24},
    uses=[lemma_B4b, lemma_C4, lemma_C5],
)
eq_18_repaired = eq_18.repaired(
    "Square beta along with Vmax. Theorems 5.2 and B.11 already have W^2 there; Lemma B.10 does not.",
    one_symbol=True,
    holds=eq_18_with(W**2),
    uses_made=["shaping.thm-B.11"],
)

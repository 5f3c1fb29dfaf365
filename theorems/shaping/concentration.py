"""Concentration of the empirical model (Appendix A, and Lemmas B.1, B.5 and B.6)."""

from auditor import (
    Abs,
    Expr,
    Max,
    Min,
    Phat,
    Var,
    at_successor,
    beta,
    delta,
    empirical_probability,
    event,
    free_table,
    high_probability,
    invariant,
    log,
    model_error,
    named,
    per_visit,
    probability,
    random_variable,
    reals,
    sequence,
    sqrt,
    summed,
    support,
    variance,
    where,
)
from auditor.agents.ucbvi_shaped import L0, M2, Lt, Vmax, W, bonus, restored, ucbvi_shaped
from theorems.shaping.domains import noisy_mdps, small_mdps
from theorems.shaping.notation import (
    ASSUMPTIONS,
    CONFIDENCE,
    SHAPING,
    A,
    H,
    N,
    S,
    V_star,
    V_star_max,
    Varhat,
    Vt,
    b_tilde,
    clipped_rate,
    lt,
    t,
)
from theorems.shaping.technical import lemma_C2_uniform, lemma_C3

c1, c2, cA, cB, B, x = reals("c1 c2 cA cB B x")
f, F = free_table("f", "node"), random_variable("f")
any_function = noisy_mdps.but(values={f: [1, -1, 0], B: [1]})


def bernstein(spread: Expr, scale: Expr, second_log: Expr = Lt, first: Expr = c1, second: Expr = c2) -> Expr:
    return first * sqrt(spread * Lt * per_visit) + second * scale * second_log * per_visit


lemma_A1a = high_probability(
    "shaping.lemma-A.1a",
    source=SHAPING.at("Lemma A.1", reconstructed=True),
    title="Bernstein's bound for a fixed function",
    reading="The second term has the logarithm Lt, as Corollary A.2 applies it. The text shows that logarithm's "
    "argument alone.",
    agent=ucbvi_shaped,
    on=any_function,
    allowance=delta,
    assuming=[Abs(f) <= B],
    given=N > 0,
    trivial=2 * B,
    holds=Abs(model_error(f)) <= bernstein(variance(f), B),
    constants={c1: 16, c2: 12},
    uses=[lemma_C2_uniform],
)
lemma_A1a_others = [
    lemma_A1a.variant(
        "as-shown",
        title="Lemma A.1, with no logarithm in the second term",
        reading="Since N < t, this bound is always above the trivial 2B.",
        holds=Abs(model_error(f)) <= bernstein(variance(f), B, 2 * S * A * t / delta),
    ),
    lemma_A1a.step(
        "a",
        16 * sqrt(Var(F) * x) <= 16 * B * sqrt(x),
        given=[B >= 0, Abs(F) <= B, x >= 0],
        reading="The lemma's second inequality, with x for Lt/N.",
    ),
]
lemma_A1b = high_probability(
    "shaping.lemma-A.1b",
    source=SHAPING.at("Lemma A.1"),
    title="Lemma A.1, with the sample variance",
    uses=[lemma_C3],
    agent=ucbvi_shaped,
    on=any_function,
    allowance=delta,
    assuming=[Abs(f) <= B],
    given=N >= 2,
    trivial=2 * B,
    holds=Abs(model_error(f)) <= bernstein(Varhat(f), B),
    constants={c1: 16, c2: 12},
)

G = named("G", where(N >= 2, Min(bernstein(Varhat(V_star), V_star_max, Lt, cA, cB), 2 * V_star_max), 2 * V_star_max))
G_CONSTANTS = {cA: 16, cB: 12}
cor_A2 = high_probability(
    "shaping.cor-A.2",
    source=SHAPING.at("Corollary A.2"),
    title="Concentration of V*",
    uses=[lemma_A1b],
    reading="With fewer than two visits, G is its cap.",
    agent=ucbvi_shaped,
    on=noisy_mdps,
    allowance=delta,
    holds=Abs(model_error(V_star)) <= G,
    constants=G_CONSTANTS,
    trivial=V_star_max,
)

cor_A3_step = sequence(
    "shaping.cor-A.3-step",
    source=SHAPING.at("proof of Corollary A.3"),
    title="The sample variance is below a second moment",
    layered=True,
    on=noisy_mdps,
    assuming=ASSUMPTIONS,
    given=N >= 2,
    holds=[Varhat(V_star) <= Phat(V_star**2), Phat(V_star**2) <= beta**2 * M2],
)
variance_bonus = 16 * sqrt(Varhat(V_star) * Lt * per_visit)
cor_A3a = sequence(
    "shaping.cor-A.3a",
    source=SHAPING.at("Corollary A.3"),
    title="The variance bonus is below the shaped one",
    layered=True,
    on=noisy_mdps,
    assuming=[*ASSUMPTIONS, *CONFIDENCE],
    given=N >= 2,
    uses=[cor_A3_step],
    holds=variance_bonus <= c1 * beta * sqrt(M2 * L0 * per_visit),
    constants={c1: 16},
)
LOST_T = (
    "Put t into the logarithm under the root, as Appendix A.1 and the proof of Lemma B.3 do. Eq 1 then needs it too."
)
cor_A3a_repaired = cor_A3a.repaired(
    LOST_T,
    one_symbol=True,
    uses_made=["shaping.eq-5.repaired"],
    holds=variance_bonus <= c1 * beta * sqrt(M2 * Lt * per_visit),
)
cor_A3b = sequence(
    "shaping.cor-A.3b",
    source=SHAPING.at("Corollary A.3", reconstructed=True),
    title="So is the lower-order term",
    layered=True,
    on=small_mdps,
    assuming=[*ASSUMPTIONS, *CONFIDENCE],
    given=N >= 1,
    holds=12 * V_star_max * Lt * per_visit <= c2 * W * Lt * per_visit,
    constants={c2: 12},
)

eq_5 = invariant(
    "shaping.eq-5",
    source=SHAPING.at("Eq 5"),
    title="The bonus covers the error in V*, link by link",
    reading="The chain's first link is Corollary A.2, and is taken as the event. This is its second link.",
    agent=ucbvi_shaped,
    on=noisy_mdps,
    under=event("the event of Corollary A.2", cor_A2),
    uses=[cor_A2, cor_A3a, cor_A3b],
    holds=G <= bonus,
    constants=G_CONSTANTS,
)
eq_5_repaired = eq_5.repaired(
    LOST_T,
    one_symbol=True,
    uses_made=["shaping.lemma-5.1.on-event", "shaping.eq-8"],
    holds=G <= c1 * where(N > 0, Min(b_tilde, 2 * W), 2 * W),
    constants={c1: 1, **G_CONSTANTS},
    uses=[cor_A2, cor_A3a_repaired, cor_A3b],
)
bonus_covers_error = Abs(model_error(V_star)) <= bonus
ITERATED_LOGARITHM = (
    "By an argument that is not machine-checked, this cannot hold for all t: Eq 1 has no t under its root, so on a "
    "fair coin with H = 2 the law of the iterated logarithm makes the error pass the bonus some time, almost surely. "
    "No run is long enough to show that."
)
RESTORED = "Put t into the logarithm under the root of Eq 1."
eq_5_outer = high_probability(
    "shaping.eq-5.outer",
    source=SHAPING.at("Eq 5"),
    title="The bonus covers the error in V*",
    reading=ITERATED_LOGARITHM,
    uses=[eq_5],
    agent=ucbvi_shaped,
    on=noisy_mdps,
    allowance=delta,
    holds=bonus_covers_error,
    trivial=V_star_max,
)
eq_5_outer_repaired = eq_5_outer.repaired(
    RESTORED, one_symbol=True, agent=restored, holds=Abs(model_error(V_star)) <= restored.bonus, uses=[]
)

error = named("(Phat - P)(s')", empirical_probability - probability, r"(\hat P - P)(s')")
low, high = at_successor(Vt), at_successor(beta * Vt)
Z = named("Z", log(8 * W * S * A * t**3 / delta))
lemma_A4 = high_probability(
    "shaping.lemma-A.4",
    source=SHAPING.at("Lemma A.4"),
    title="Concentration of every function between Vt and beta Vt",
    reading="The left side is the supremum over f, which a corner of the box attains. B is W, the least that "
    "admits every such f.",
    agent=ucbvi_shaped,
    on=noisy_mdps.but(episodes=100_000),
    allowance=delta,
    assuming=[W > 0],
    given=[N > 0, Z >= 0],
    trivial=W,
    holds=Max(summed(Max(error * low, error * high)), -summed(Min(error * low, error * high)))
    <= c1 * beta * sqrt(support * M2 * Z * per_visit) + c2 * W * support * Z * per_visit + 1 / t**2,
    constants={c1: 16, c2: 12},
    uses=[lemma_A1b],
)

cor_B1 = high_probability(
    "shaping.cor-B.1",
    source=SHAPING.at("Corollary B.1"),
    title="Concentration of the shaping",
    uses=[lemma_A1b],
    agent=ucbvi_shaped,
    on=noisy_mdps,
    allowance=delta,
    assuming=[Vt >= 0, Vt <= H],
    given=N > 0,
    trivial=Vmax,
    holds=Abs(model_error(Vt)) <= bernstein(M2, Vmax),
    constants={c1: 16, c2: 12},
)

lemma_B5 = high_probability(
    "shaping.lemma-B.5",
    source=SHAPING.at("Lemma B.5", reconstructed=True),
    title="Concentration of each transition",
    reading="The root covers the first term only, as in the proof of Lemma B.6.",
    agent=ucbvi_shaped,
    on=noisy_mdps,
    allowance=delta,
    given=N > 0,
    trivial=1,
    holds=Abs(error) <= sqrt(c1 * probability * lt * per_visit) + c2 * lt * per_visit,
    constants={c1: 2, c2: 2},
)
lemma_B5_as_shown = lemma_B5.variant(
    "as-shown",
    title="Lemma B.5, with the root over both terms",
    holds=Abs(error) <= sqrt(c1 * probability * lt * per_visit + c2 * lt * per_visit),
)

lemma_B6 = high_probability(
    "shaping.lemma-B.6",
    source=SHAPING.at("Lemma B.6"),
    title="Concentration of every bounded function",
    reading="Both sides scale with B, so B is 1. The left side is the supremum over f of |(Phat - P) f| - P f / H.",
    agent=ucbvi_shaped,
    on=noisy_mdps,
    allowance=delta,
    trivial=1,
    uses=[lemma_B5],
    constants={c1: 1},
    holds=Max(summed(Max(error - probability / H, 0)), summed(Max(-error - probability / H, 0)))
    <= c1 * clipped_rate(support),
)

"""The regret bounds (Theorems 3.1, 5.2 and B.11, and Lemma B.10)."""

from auditor import (
    Expr,
    Min,
    asymptotic,
    beta,
    delta,
    high_probability,
    largest,
    log,
    named,
    reals,
    regret,
    sqrt,
    unchecked,
    worst_regret,
)
from auditor.agents.ucbvi import ucbvi
from auditor.agents.ucbvi_shaped import Lt, Vmax, W, restored, ucbvi_shaped
from auditor.mdp import recipes
from theorems.shaping.decomposition import eq_15, eq_16, eq_17, eq_18, lemma_B9a, lemma_B9b
from theorems.shaping.domains import long_runs, prunable
from theorems.shaping.families import wide_forks
from theorems.shaping.notation import SHAPING, A, Delta, H, Lam, LamV, S, S_rem, V_star, Vt, lt, n_boundary, n_good, t
from theorems.shaping.pruning import lemma_5_1_repaired, lemma_B4a, restored_counts

scalable = prunable.but(mdps=[recipes.fork, recipes.gamble, recipes.deterministic_mdp], episodes=30_000)
EVERY_GAP = (
    "One constant must serve every MDP, shaping, beta, delta and T. A minimum over Delta is a bound at every Delta."
)
SMALL_VMAX = "Its logarithm has Vmax inside, unlike Lemma B.10's, and so vanishes when Vmax is tiny."


def X1(square: Expr) -> Expr:
    return (
        (beta - 1) * Vmax * S**2 * A * H**2 * lt * log(t + 1)
        + H * W * sqrt(n_good * t * Lt)
        + square * Lam * sqrt(H * S * A * n_boundary) / Delta
        + W * S * A * Lam * log(t + 1)
    )


X2 = (
    (beta - 1) * Vmax * S_rem * n_good * H**2 * lt * log(t + 1)
    + W * n_good * Lam * log(t + 1)
    + H * W * sqrt(n_good * t * Lam)
    + H * W**3 * n_boundary * Lam / Delta**2
)
lemma_B10 = asymptotic(
    "shaping.lemma-B.10",
    source=SHAPING.at("Lemma B.10"),
    title="Regret at a given gap",
    reading=f"{EVERY_GAP} The term outside the O is also in both branches of the minimum, and is absorbed there.",
    agent=ucbvi_shaped,
    on=scalable.but(families=[wide_forks]),
    measured=regret,
    order=Min(X1(beta * Vmax**2), X2),
    uses=[lemma_B4a, lemma_B9a, lemma_B9b, eq_15, eq_16, eq_17, eq_18],
)
lemma_B10_repaired = lemma_B10.repaired(
    "Square beta along with Vmax, as Theorem B.11 does.",
    one_symbol=True,
    uses_made=["shaping.thm-B.11"],
    order=Min(X1(W**2), X2),
)


def full_bound() -> Expr:
    A2 = W * sqrt(H * S * A * n_boundary) / Delta + ((beta - 1) / beta * S**2 * A * H**2 + S * A) * log(t + 1)
    B2 = W**2 * H * n_boundary / Delta**2 + ((beta - 1) / beta * S_rem**2 * A * H**2 + S_rem * A) * log(t + 1)
    return H * W * sqrt(S_rem * A * t * LamV) + W * LamV * Min(A2, B2)


def leading_terms() -> Expr:
    A1, B1 = sqrt(S * A) / Delta, W * sqrt(H * n_boundary) / Delta**2
    return H * W * sqrt(S_rem * A * t * LamV) + W**2 * sqrt(H * n_boundary) * LamV * Min(A1, B1)


thm_B11 = asymptotic(
    "shaping.thm-B.11",
    source=SHAPING.at("Theorem B.11"),
    title="The main regret bound, in full",
    reading=f"{EVERY_GAP} {SMALL_VMAX}",
    agent=ucbvi_shaped,
    on=scalable,
    measured=regret,
    order=full_bound(),
    uses=[lemma_B10],
)
thm_5_2 = asymptotic(
    "shaping.thm-5.2",
    source=SHAPING.at("Theorem 5.2", reconstructed=True),
    title="The main regret bound",
    headline=True,
    reading=f"{EVERY_GAP} {SMALL_VMAX} The set difference and the first root's extent are those of Theorem B.11.",
    agent=ucbvi_shaped,
    on=scalable,
    measured=regret,
    order=leading_terms(),
    uses=[thm_B11],
)

c1, c2, c3, c4, c5 = reals("c1 c2 c3 c4 c5")
D = named("D", largest(beta * Vt - V_star))
thm_5_2_explicit = high_probability(
    "shaping.thm-5.2.explicit",
    title="Regret with explicit constants, with t restored in the bonus",
    reading="It is not printed. The gap is any positive number that is fixed before the run.",
    agent=restored,
    on=long_runs.but(episodes=50_000),
    allowance=3 * delta,
    assuming=[Delta > 0],
    trivial=worst_regret,
    holds=regret
    <= c1 * W * sqrt(n_good * H * t * Lt)
    + c2 * H * W**3 * n_boundary * Lt / Delta**2
    + (c3 * W + c4 * H * D * S_rem) * n_good * Lt * (1 + log(t))
    + c5 * H * W * Lt,
    constants={c1: 94, c2: 887, c3: 41, c4: 13, c5: 7},
    uses=[lemma_5_1_repaired, *restored_counts],
)

thm_3_1 = unchecked(
    "shaping.thm-3.1",
    source=SHAPING.at("Theorem 3.1"),
    title="The main regret bound, informally",
    uses=[thm_5_2],
    because="It defines neither its constant Bc nor the set S_remain. Theorem 5.2 is its formal version.",
)
remark_5_2 = unchecked(
    "shaping.remark-5.2",
    source=SHAPING.at("the remark after Theorem 5.2"),
    title="A small gap gives back UCBVI's bound",
    because="It does not say in which sense. The bound of Theorem 5.2 has terms in 1/Delta, which UCBVI's lacks.",
    uses=[thm_5_2],
)
ucbvi_rates = asymptotic(
    "shaping.ucbvi-rates",
    source=SHAPING.at("Appendix D"),
    title="The known rate of plain UCBVI",
    reading="Of the three rates quoted, this is the one for Algorithm 4. The hidden LamV is read as lt.",
    agent=ucbvi,
    on=scalable,
    measured=regret,
    order=H**2 * S * sqrt(A * t) * lt,
)

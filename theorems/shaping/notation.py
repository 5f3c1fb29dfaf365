"""The paper's notation. S counts the states of all layers, and episode t is `auditor.episode`."""

import auditor
from auditor import (
    Expr,
    Max,
    Min,
    P,
    Paper,
    beta,
    delta,
    empirical_variance,
    in_boundary,
    in_path,
    in_pseudo_sub,
    largest,
    largest_reward,
    least_reward,
    log,
    named,
    operator,
    per_visit,
    sqrt,
    sum_over_cells,
    support,
    where,
)
from auditor.agents.ucbvi_shaped import M2, Lt, Vmax, W

SHAPING = Paper(
    "Unpacking Reward Shaping",
    "Gupta, Pacchiano, Zhai, Kakade and Levine, NeurIPS 2022, arXiv 2210.09579.",
    "The audited text is a machine transcription, in which some formulas are damaged.",
)

S, A, H, t, N = auditor.n_states, auditor.n_actions, auditor.horizon, auditor.episode, auditor.visits
V, Q, V_pi, r = auditor.value, auditor.q_value, auditor.policy_value, auditor.reward
V_star, Q_star, Vt, Delta = auditor.optimal_value, auditor.optimal_q, auditor.shaping, auditor.gap

ASSUMPTIONS = [beta >= 1, V_star <= beta * Vt, least_reward >= 0, largest_reward <= 1]
CONFIDENCE = [delta > 0, delta < 1]

V_star_max = named("V*max", largest(V_star), r"V^{*}_{\max}")
lt = named("lt", log(S * A * t * H / delta), r"\ell_t")
Lam = named("Lam", log(S * A * t / delta), r"\Lambda")
LamV = named("LamV", log(Vmax * S * A * t / delta), r"\Lambda_V")

Qu = named("Qu", r + beta * P(Vt), r"\widetilde Q^u")
b_tilde = named("btilde", 16 * beta * sqrt(M2 * Lt * per_visit) + 12 * W * Lt * per_visit, r"\tilde b")

bad = named("1{Ubad}", Max(in_path, in_pseudo_sub), r"\mathbf{1}_{U^{\mathrm{bad}}}")
good = named("1{Ugood}", 1 - bad, r"\mathbf{1}_{U^{\mathrm{good}}}")
n_bad = named("|Ubad|", sum_over_cells(bad), r"|U^{\mathrm{bad}}|")
n_good = named("|Ugood|", sum_over_cells(good), r"|U^{\mathrm{good}}|")
n_boundary = named("|Bd|", sum_over_cells(in_boundary), r"|\mathrm{Bd}|")
S_rem = named("Srem", S - sum_over_cells(in_path), r"S_{\mathrm{rem}}")


def clipped_rate(successors: Expr) -> Expr:
    return where(N > 0, Min(3 * successors * H * lt * per_visit, 1), 1)


xi = named("xi", (beta - 1) * Vmax * clipped_rate(support))


def Varhat(values: Expr) -> Expr:
    """The sample variance over N >= 2 successors. Rounding must not take it below 0."""
    unbiased = Max(N / Max(N - 1, 1) * empirical_variance(values), 0)
    return operator("Varhat(#1)", r"\widehat{\operatorname{Var}}\left(#1\right)", unbiased, values)

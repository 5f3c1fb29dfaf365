"""The paper's notation (Appendix A). Steps count from 0 here, so its H - h + 1 is our H - h."""

import auditor
from auditor import (
    Expr,
    Max,
    Min,
    P,
    Paper,
    Phat,
    at_start,
    backward,
    delta,
    floor,
    indicator,
    log,
    named,
    next_step,
    operator,
    per_visit,
    total,
    where,
)
from auditor.agents.eqo import eps, l1_k, lam

EQO = Paper(
    "Minimax Optimal Reinforcement Learning with Quasi-Optimism",
    "Lee and Oh, ICLR 2025, arXiv 2503.00810.",
    "The audited text is a machine transcription of the anonymous review version, not the published one. "
    "The update of Algorithm 1 is illegible there, so ours is a reconstruction. "
    "Each pair has a fixed, finite distribution of rewards, although Assumption 2 lets it depend on the history. "
    "A lemma about any schedule of lambda is checked only for the schedules of the agents that it names.",
)

RECONSTRUCTED = (
    "The update of Algorithm 1 is illegible in the audited text. "
    "Ours is reconstructed from Algorithm 3, Section 3 and the proof of Lemma 2."
)
FIXED_REWARDS = (
    "Each pair has a fixed, finite distribution of rewards. "
    "That is less than Assumption 2 allows, which lets it depend on the history."
)
THEOREM_SCOPE = f"{FIXED_REWARDS} {RECONSTRUCTED}"

S, A, H, K, k, N = (
    auditor.n_states,
    auditor.n_actions,
    auditor.horizon,
    auditor.episodes,
    auditor.episode,
    auditor.visits,
)
V, V_star, V_pi, r = auditor.value, auditor.optimal_value, auditor.policy_value, auditor.reward
V_tilde = named("Vt", V - V_star, r"\widetilde V^k")

delta_prime = named("delta'", delta / 6, r"\delta'")

# The premises of statements about numbers. The proofs take A >= 2 without loss of generality.
SIZES = [S >= 1, A >= 2, H >= 1, delta > 0, delta <= 1]
LAMBDA = [lam > 0, lam <= 1]
EPSILON = [eps > 0, eps <= H]


def _log_term(text: str, latex: str, definition: Expr, count: Expr) -> Expr:
    return named(f"{text}_{count}", definition, latex.replace("#", auditor.to_latex(count)))


def l1_prime(count: Expr) -> Expr:
    return _log_term("l1'", r"\ell'_{1,#}", log(50 * H * S * A * (1 + log(count * H)) ** 2 / delta), count)


def l2(count: Expr) -> Expr:
    return _log_term("l2", r"\ell_{2,#}", log(1 + count * H / (S * A)), count)


def l3(count: Expr) -> Expr:
    return _log_term("l3", r"\ell_{3,#}", log(12 * S * A * (1 + log(count * H)) / delta), count)


l1 = named("l1", log(24 * H * S * A / delta), r"\ell_1")
l3_sa = named("l3(s,a)", log(12 * S * A * (1 + log(Max(N, 1))) / delta), r"\ell_3(s,a)")
l5 = named("l5", 1 + log(log(auditor.e * H / eps)), r"\ell_5")
l4 = named("l4", log(1 + 270 * (H**3 * l1 / eps**2 + H**2 * S * (2 * l1 + l5) / eps)), r"\ell_4")
any_log = named("l", Max(l1_k, l2(k), l3(k)), r"\ell")

K0 = named("K0", floor(12000 * H**2 * S * A * l1 * l4 / eps**2 + 5000 * H * S**2 * A * (2 * l1 + l5) * l4 / eps), "K_0")


def Delta(values: Expr) -> Expr:
    return operator("Delta_h(#1)", r"\Delta_h\left(#1\right)", values - P(values), values)


def capped_sum(width: Expr, onward: Expr) -> Expr:
    return backward(where(N > 0, Min(width + onward, H), H))


beta = named("beta^k", (11 * H * l1_k / lam + 21 * H * S * l3_sa) * per_visit, r"\beta^k")
beta_1 = named("beta1^k", (3 * H * l1_k / lam + 21 * H * S * l3_sa) * per_visit, r"\beta_1^k")
beta_hat = named("betahat", (88 * H**2 * l1 / eps + 30 * H * S * l3_sa) * per_visit, r"\hat\beta^k")
beta_bar = named("betabar", (88 * H**2 * l1 / eps + 73 * H * S * l3_sa) * per_visit, r"\bar\beta^k")

U = named("U", capped_sum(beta, P(next_step)), "U^k")
U_hat = named("Uhat", capped_sum(beta_hat, Phat(next_step)), r"\hat U^k")
U_bar = named("Ubar", capped_sum(beta_bar, P(next_step)), r"\overline U^k")

certified = at_start(U_hat) <= eps / 8
in_TSET = at_start(U_bar) > eps / 16
T = named("T", total(indicator(in_TSET)))


def sum_eta(value: Expr) -> Expr:
    return total(auditor.along_undoubled(value))


def sum_bar(value: Expr) -> Expr:
    return total(auditor.along_undoubled(value, in_TSET))

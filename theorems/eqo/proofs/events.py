"""Lemmas 5 to 11: the good event is likely. And Lemma 29, on the event of Lemma 7."""

from auditor import Expr, delta, lemma, log, model_error, per_visit, reals, variance, when
from auditor.agents.eqo import ASSUMPTIONS
from auditor.proofs import Reasons, cite
from auditor.proofs.library.deviations import bernstein_for_a_table, bernstein_for_rewards, i, scales, weights
from theorems.eqo.notation import A, H, N, S, V_star, k
from theorems.eqo.proofs.setting import iota_k

g3, k3 = reals("g3 k3")
ODDS = 24 * H * S * A / delta


def values_are_close(g1: Expr, k1: Expr, epoch: Expr = 1) -> Reasons:
    """The event that the means of V* are within g1 Var/H + k1 H l1/N. Both numbers may depend on the epoch ``i``."""
    return cite(bernstein_for_a_table, {weights[i]: g1 / H, scales[i]: k1 * H}, f=V_star, C=H, odds=ODDS, epoch=epoch)


def rewards_are_close(g2: Expr, k2: Expr, epoch: Expr = 1) -> Reasons:
    """The event that the mean rewards are within g2 r + k2 H l1/N."""
    return cite(bernstein_for_rewards, {weights[i]: g2 / H, scales[i]: k2 * H}, C=H, odds=ODDS, epoch=epoch)


squares_are_close = lemma(
    "squares_are_close",
    "Lemma 6, with any weight of the variance",
    given=[*ASSUMPTIONS, g3 > 0, k3 >= 2 / g3 + "1/3"],
    holds=when(
        [N > 0, iota_k >= 1, iota_k <= k],
        -model_error(V_star**2) <= g3 * variance(V_star) + k3 * H**2 * log(ODDS * iota_k**2) * per_visit,
    ),
    allowance=delta / 6,
    defaults={iota_k: 1},
)

"""Lemmas 5 to 11: the good event is likely. And Lemma 29, on the event of Lemma 7."""

from functools import partial

from auditor import (
    Claim,
    Expr,
    Min,
    at_successor,
    delta,
    every,
    floor_log2,
    lemma,
    log,
    model_error,
    oo,
    per_visit,
    reals,
    sqrt,
    variance,
    when,
)
from auditor.agents.eqo import ASSUMPTIONS, anytime, iota, lam
from auditor.proofs import ProofWriter, Reasons, cite
from auditor.proofs.library.deviations import (
    any_mean_is_close,
    bernstein_for_a_table,
    bernstein_for_rewards,
    bernstein_for_transitions,
    i,
    scales,
    weights,
)
from auditor.proofs.library.runs import optimal_is_bounded
from auditor.proofs.library.variances import variance_of_a_square
from theorems.eqo import events
from theorems.eqo.events import C, f, rho
from theorems.eqo.notation import A, H, N, S, V_star, k, l2
from theorems.eqo.proofs.setting import iota_k
from theorems.eqo.proofs.widths import noise_is_small, noise_of_squares_is_small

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


@squares_are_close.proof
def _(p: ProofWriter) -> Reasons:
    tuning = {weights[i]: g3 / (4 * H**2), scales[i]: k3 * H**2}
    close = cite(bernstein_for_a_table, tuning, f=V_star**2, C=H**2, odds=ODDS, epoch=iota_k)
    p.have(V_star >= 0, by=cite(optimal_is_bounded, C=H))
    p.have([at_successor(V_star) >= 0, at_successor(V_star) <= H, at_successor(V_star**2) <= H**2])
    with p.with_probability(close):
        square = cite(variance_of_a_square, X=at_successor(V_star), C=H)
        return p.have(variance(V_star**2) <= 4 * H**2 * variance(V_star), by=square), close


def _are_likely(claims: list[Claim], p: ProofWriter) -> Reasons:
    """Lambda is constant within each epoch, which is the paper's iota."""
    doubling = Min(1, 5 * sqrt(S * A * log(ODDS * i**2) * l2(2 ** (i - 1)) / 2 ** (i - 1)))
    schedule, epoch = (doubling, 1 + floor_log2(k)) if p.agent is anytime else (lam, 1)
    six = {
        events.lemma_5: values_are_close(schedule / 4, 3 / schedule, epoch),
        events.lemma_6: cite(squares_are_close, g3="1/2", k3=6, iota_k=epoch),
        events.lemma_7: cite(bernstein_for_transitions, odds=6 / delta),
        events.lemma_8: rewards_are_close(schedule, 1 / schedule, epoch),
        events.lemma_9: noise_is_small,
        events.lemma_10: noise_of_squares_is_small,
    }
    p.have(V_star >= 0, by=cite(optimal_is_bounded, C=H))
    p.have(every([schedule > 0, schedule <= 1], i, 1, oo))
    p.have([iota >= 1, iota <= k])
    needed = [six[claim] for claim in claims]
    with p.with_probability(*needed):
        return needed


for claim in events.SIX_EVENTS:
    claim.proof(partial(_are_likely, [claim]))
events.lemma_11.proof(partial(_are_likely, events.SIX_EVENTS))

_of_f = cite(any_mean_is_close, f=f, high=C, room=rho * C, odds=6 / delta)
events.lemma_29_repaired.proof(lambda _: cite(_of_f, low=-C))
events.one_sided.proof(lambda _: _of_f)

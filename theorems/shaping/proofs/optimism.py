"""Optimism (Lemma 5.1). The bonus holds a second moment, so no empirical Bernstein bound is needed."""

from auditor import (
    Abs,
    P,
    Phat,
    beta,
    delta,
    event,
    lemma,
    log,
    model_error,
    named,
    per_visit,
    reals,
    sqrt,
    variance,
    when,
)
from auditor.agents.ucbvi_shaped import M2, Lt, Vmax, W, restored
from auditor.proofs import ProofWriter, bellman, cite, greedy
from auditor.proofs.library.layers import layered_bernstein, never_falls
from auditor.proofs.library.numbers import weighted_am_gm, young
from auditor.proofs.library.runs import optimal_is_bounded
from theorems.shaping.notation import ASSUMPTIONS, CONFIDENCE, A, H, N, Q, Q_star, S, V, V_star, Vt, t
from theorems.shaping.pruning import lemma_5_1_repaired

bonus, ceiling, rate = restored.bonus, beta * Vt, Lt * per_visit
width = named("width", 17.23 * W * sqrt(rate) + 13.5 * W * rate)

bounded = lemma(
    "bounded", "The shaping is at most W", layered=True, given=ASSUMPTIONS, holds=[V_star >= 0, ceiling <= W, Vmax >= 0]
)
level = lemma("level", "The logarithm rises from log 2", given=CONFIDENCE, holds=[Lt >= 0.69, never_falls(Lt)])

y, m, v, b, top = reals("y m v b top")
_roots = lemma(
    "_roots",
    "Bernstein's radii against the bonus, with y for Lt/N, m for M2 and v for the true second moment",
    given=[y >= 0, m >= 0, v >= 0, top >= 0, b >= 1, b**2 * m <= top**2, v <= 2 * b**2 * m + 10 * top**2 * y],
    holds=[
        sqrt(3 * top**2 * y / 4) <= 0.8661 * top * sqrt(y),
        b * sqrt(m * y) <= top * sqrt(y),
        sqrt(3 * v * y) <= 3 * b * sqrt(m * y) + 6 * top * y,
    ],
)

SMALL_ERRORS = [
    Abs(model_error(V_star)) <= bonus,
    when(N > 0, [bonus + model_error(V_star) <= width, bonus + model_error(ceiling) <= width]),
]
small_errors = event("small errors", SMALL_ERRORS)
errors_are_small = lemma(
    "errors_are_small",
    "Eq 5, and the errors of V* and of the shaping",
    agent=restored,
    holds=SMALL_ERRORS,
    allowance=delta,
)
optimistic = lemma(
    "optimistic",
    "Optimism where the errors are small",
    agent=restored,
    under=small_errors,
    holds=[Q_star <= Q, V_star <= V, V <= ceiling],
)


@bounded.proof
def _(p: ProofWriter) -> None:
    p.have(V_star >= 0, by=optimal_is_bounded)
    p.have(ceiling <= W)


@level.proof
def _(p: ProofWriter) -> None:
    p.have(Lt >= 0.69)


@errors_are_small.proof
def _(p: ProofWriter) -> None:
    odds, moment = 16 * S * A / delta, P(V_star**2)
    variances = [(V_star, W, W**2 / 4), (ceiling, W, W**2 / 4), (V_star, W, moment), (V_star**2, W**2, W**2 * moment)]
    p.have([V_star >= 0, V_star <= W, ceiling <= W, Vmax >= 0], by=bounded)
    p.have([V_star**2 <= ceiling**2, ceiling**2 <= W * ceiling, ceiling**2 <= W**2, V_star**2 <= W * V_star])
    roots = cite(_roots, y=rate, m=M2, v=moment, b=beta, top=W)
    with p.with_probability(*(cite(layered_bernstein, f=f, C=C, v=v, L=3 * Lt, odds=odds) for f, C, v in variances)):
        p.have([Lt >= 0.69, rate >= 0, M2 >= 0, moment >= 0, N * per_visit <= 1], by=level)
        p.have([P(V_star) >= 0, P(V_star) <= W, Phat(V_star) >= 0, Phat(V_star) <= W, beta**2 * M2 <= W**2])
        with p.suppose(N > 0):
            p.have(odds * N**2 <= (2 * S * A * t / delta) ** 3)
            p.have(log(odds * N**2) <= 3 * Lt)
            p.have([variance(V_star) <= moment, variance(V_star**2) <= W**2 * moment])
            am_gm = cite(weighted_am_gm, x=moment, y=3 * W**2 * rate, c=0.7)
            p.have(moment <= 2 * Phat(V_star**2) + 10 * W**2 * rate, by=am_gm)
            p.have(Phat(V_star**2) <= beta**2 * M2)
            p.have(bonus <= 16 * W * sqrt(rate) + 12 * W * rate, by=roots)
            p.have(Abs(model_error(V_star)) <= bonus, by=roots)
            for f in (V_star, ceiling):
                p.have(P(f**2) <= W * P(f))
                p.have(variance(f) <= W**2 / 4, by=cite(young, x=P(f), y=W / 2, c=1))
                p.have(bonus + model_error(f) <= width, by=roots)


@optimistic.proof
def _(p: ProofWriter) -> None:
    below = p.have(Q_star <= H, by=[optimal_is_bounded, bellman])
    with p.backward_induction() as later:
        p.have(Phat(V_star) <= Phat(V), by=later)
        above = p.have(Q_star <= Q, by=below)
        p.have([V_star <= V, V <= ceiling], by=[above, greedy, bellman])


@lemma_5_1_repaired.proof
def _(p: ProofWriter) -> None:
    with p.with_probability(errors_are_small):
        p.have([V_star <= V, Q_star <= Q], by=optimistic)

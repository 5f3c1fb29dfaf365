"""The sum of U over the episodes (Lemmas 9, 10, 14, 15, 24 and 25), for any stop and any widths."""

from auditor import (
    Expr,
    Max,
    P,
    action,
    at_start,
    at_successor,
    delta,
    event,
    indicator,
    integers,
    lemma,
    log,
    named,
    observed,
    per_visit,
    policy,
    reals,
    total,
    variance,
    visited,
    when,
)
from auditor.agents.eqo import l1_k, lam
from auditor.proofs import ProofWriter, Reasons, bellman, cite
from auditor.proofs.library.noise import freedman_until_a_stop, scale, weight
from auditor.proofs.library.runs import (
    AT_DOUBLING,
    STOP,
    counted,
    inverse_counts,
    live_counts,
    m,
    telescoping_until_a_stop,
)
from auditor.proofs.library.totals import was_always_within
from auditor.proofs.library.variances import fall_of_a_square, variance_is_nonnegative, variance_of_a_square
from theorems.eqo import events, notation, regret
from theorems.eqo.notation import A, H, N, S, k, l2, l3, l3_sa, sum_eta
from theorems.eqo.proofs.counting import stops_are_few
from theorems.eqo.proofs.setting import OWN_SCHEDULE, OWN_WIDTHS, WIDTHS, U_is_bounded, any_schedule, first, second
from theorems.eqo.proofs.setting import any_U as U
from theorems.eqo.proofs.setting import any_width as beta
from theorems.eqo.technical import lemma_34

(g4, g5, k4, k5, z, most, top), n = reals("g4 g5 k4 k5 z most top"), integers("n")
_OWN, _ANY_STOP = AT_DOUBLING | OWN_WIDTHS, {m: m, counted: counted}
_is_bounded = cite(U_is_bounded, first=first, second=second)


def _live(value: Expr) -> Expr:
    """The sum over the live steps of all episodes so far."""
    return total(STOP.along(value))


L, M = named("L", log(6 / delta)), named("M", total(indicator(STOP.stops)))
B, W = named("B", _live(beta)), named("W", _live(variance(U)))
sum_of_U, n_counted = total(indicator(STOP.counted) * at_start(U)), total(indicator(STOP.counted))
_noise, _noise_of_squares = _live(P(U) - observed(U)), _live(P(U**2) - observed(U**2))

noise_is_small = lemma(
    "noise_is_small",
    "Lemma 9, with any weight of the variances",
    given=[*WIDTHS, g4 > 0, k4 >= 1 / (2 * g4) + "1/3"],
    holds=_noise <= g4 / H * W + k4 * H * L,
    allowance=delta / 6,
    defaults=_OWN | {g4: "1/4", k4: 3},
)


@noise_is_small.proof
def _(p: ProofWriter) -> Reasons:
    noise = cite(freedman_until_a_stop, _ANY_STOP, f=U, C=H, weight=g4 / H, scale=k4 * H, odds=6 / delta)
    with p.with_probability(noise):
        return p.have([U >= 0, U <= H], by=_is_bounded), noise


noise_of_squares_is_small = lemma(
    "noise_of_squares_is_small",
    "Lemma 10, with any weight of the variances",
    given=[*WIDTHS, g5 > 0, k5 >= 2 / g5 + "1/3"],
    holds=_noise_of_squares <= g5 * W + k5 * H**2 * L,
    allowance=delta / 6,
    defaults=_OWN | {g5: "1/2", k5: 6},
)


@noise_of_squares_is_small.proof
def _(p: ProofWriter) -> Reasons:
    tuning = {weight: g5 / (4 * H**2), scale: k5 * H**2, **_ANY_STOP}
    noise = cite(freedman_until_a_stop, tuning, f=U**2, C=H**2, odds=6 / delta)
    with p.with_probability(noise):
        p.have([U >= 0, U <= H, at_successor(U**2) <= H**2], by=_is_bounded)
        p.have(variance(U**2) <= 4 * H**2 * variance(U), by=cite(variance_of_a_square, X=at_successor(U), C=H))
        return p.have(_live(variance(U**2)) <= 4 * H**2 * W), noise


_plain = (1 + 2 * z) * B + (1 + z) * H * M
against_the_widths = lemma(
    "against_the_widths",
    "The sum of U, against the widths that were visited. With one state nothing is random, and L is not needed.",
    under=event("the noise is small", noise_is_small, noise_of_squares_is_small),
    given=[*WIDTHS, m >= 1, k4 >= 0, k5 >= 0, z >= 0, z * (1 - g5) >= g4],
    holds=sum_of_U <= _plain + indicator(S > 1) * (k4 + z * k5) * H * L,
    defaults={**noise_is_small.defaults, **noise_of_squares_is_small.defaults, z: "1/2"},
)


@against_the_widths.proof
def _(p: ProofWriter) -> None:
    p.have([beta >= 0, U >= 0, U <= H, U**2 <= H**2, P(U) >= 0, P(U) <= H], by=_is_bounded)
    p.have(variance(U) >= 0, by=cite(variance_is_nonnegative, X=at_successor(U)))
    with p.suppose([N > 0, action == policy]):
        p.have(U - P(U) <= beta, by=bellman)
        p.have(U**2 - P(U) ** 2 <= 2 * H * beta, by=cite(fall_of_a_square, x=U, y=P(U), C=H, fall=beta))
    p.have(when(STOP.is_live, visited(N) > 0), by=cite(live_counts, _ANY_STOP))
    telescoping = cite(telescoping_until_a_stop, _ANY_STOP)
    values = p.calc(sum_of_U).le(_live(U - observed(U)) + H * M, by=cite(telescoping, f=U, C=H))
    values.le(B + H * M + _noise)
    squares = p.calc(0).le(total(indicator(STOP.counted) * at_start(U**2)))
    squares.le(_live(U**2 - observed(U**2)) + H**2 * M, by=cite(telescoping, f=U**2, C=H**2))
    squares.le(2 * H * B - W + H**2 * M + _noise_of_squares)
    absorbed = p.calc(g4 / H * W).le(z / H * (1 - g5) * W).le(z * (2 * B + H * M + k5 * H * L), by=squares)
    p.have(sum_of_U <= _plain + (k4 + z * k5) * H * L, by=[values, absorbed])
    with p.suppose(S == 1):
        p.have([P(U) <= at_successor(U), _noise <= 0])
        p.have(sum_of_U <= _plain, by=values)


_ARE_FEW = [k <= n, n_counted <= most]
widths_add_up = lemma(
    "widths_add_up",
    "The sum of the widths, where few episodes are counted and no numerator is above a top until episode n",
    given=[*WIDTHS, m >= 1, most >= 1, top >= 0, when(k <= n, first + second * l3(most) <= top)],
    holds=when(_ARE_FEW, B <= top * (1 + 1 / m) * S * A * l2(most)),
    defaults=_OWN | {n: k},
)


@widths_add_up.proof
def _(p: ProofWriter) -> None:
    count, widths = Max(STOP.counts, 1), STOP.along(beta)
    with p.suppose([STOP.counts <= N, count <= H * most, k <= n]):
        p.have([log(count) <= log(H * most), l3(count / H) <= l3(most), per_visit <= 1 / count])
        falls = cite(lemma_34, C1=log(12 * S * A / delta), C2=1, x=count, z=Max(N, 1))
        p.have(l3_sa * per_visit <= l3(count / H) / count, by=falls)
        p.calc(beta).le((first + second * l3(most)) / count).le(top / count)
    each = visited(beta) <= top * visited(1 / count)
    p.have(when([*_ARE_FEW, STOP.is_live], each), by=cite(live_counts, _ANY_STOP))
    p.have(when(_ARE_FEW, widths <= top * STOP.along(1 / count)))
    with p.suppose(_ARE_FEW):
        always = cite(was_always_within, rise=indicator(STOP.counted), term=widths, most=most)
        whole = p.calc(B).eq(total(indicator(n_counted <= most) * widths), by=always).le(top * _live(1 / count))
        whole.le(top * (1 + 1 / m) * S * A * l2(most), by=cite(inverse_counts, _ANY_STOP, most=most))


_ON_U = event("the events of Lemmas 9 and 10", events.lemma_9, events.lemma_10)
_widths = 2 * sum_eta(notation.beta)
widths_lead = lemma(
    "widths_lead",
    "Lemma 15 for any schedule",
    agent=any_schedule,
    under=_ON_U,
    holds=regret.sum_U <= _widths + 3 * H * S * A * l1_k,
    defaults=OWN_SCHEDULE,
)


@widths_lead.proof
def _(p: ProofWriter) -> None:
    p.have([log(2 * H) >= 0, log(2 * H) + L <= l1_k, indicator(S > 1) * 2 * L <= S * A * L])
    chain = p.calc(regret.sum_U)
    chain.le(_widths + 3 * H * S * A * (log(2 * H) + L), by=[against_the_widths, stops_are_few])
    chain.le(_widths + 3 * H * S * A * l1_k)


U_adds_up = lemma(
    "U_adds_up",
    "Lemma 14 for any schedule, where l1 over lambda is at most a top until episode n",
    agent=any_schedule,
    under=_ON_U,
    given=[n >= 1, top >= 0, when(k <= n, l1_k / lam <= top)],
    holds=when(k <= n, regret.sum_U <= H * S * A * (44 * top * l2(n) + 84 * S * l2(n) * l3(n) + 3 * l1_k)),
    defaults=OWN_SCHEDULE,
)


@U_adds_up.proof
def _(p: ProofWriter) -> Reasons:
    p.have(l3(n) >= 0)
    return widths_lead, cite(widths_add_up, n=n, most=n, top=11 * H * top + 21 * H * S * l3(n))


regret.lemma_15.proof(lambda _: widths_lead)
regret.lemma_14_repaired.proof(lambda _: cite(U_adds_up, n=k, top=l1_k / lam))

"""The sum of U over the episodes (Lemmas 9, 10, 14, 15, 24 and 25), for any stop and any widths."""

from auditor import (
    Max,
    P,
    at_start,
    delta,
    event,
    indicator,
    integers,
    lemma,
    log,
    named,
    observed,
    reals,
    total,
    variance,
    when,
)
from auditor.agents.eqo import l1_k, lam
from auditor.proofs.library.runs import AT_DOUBLING, STOP, m
from theorems.eqo import events, notation
from theorems.eqo.notation import A, H, S, k, l2, l3
from theorems.eqo.proofs.setting import OWN_SCHEDULE, OWN_WIDTHS, WIDTHS, any_schedule, first, second
from theorems.eqo.proofs.setting import any_U as U
from theorems.eqo.proofs.setting import any_width as beta

(g4, g5, k4, k5, z, most, top), n = reals("g4 g5 k4 k5 z most top"), integers("n")
PRINTED = {g4: "1/4", k4: 3, g5: "1/2", k5: 6, z: "1/2", **AT_DOUBLING, **OWN_WIDTHS}

L = named("L", log(6 / delta))
B, W = named("B", total(STOP.along(beta))), named("W", total(STOP.along(variance(U))))
M, n_counted = named("M", total(indicator(STOP.stops))), total(indicator(STOP.counted))
sum_of_U = total(indicator(STOP.counted) * at_start(U))

_NOISE = total(STOP.along(P(U) - observed(U))) <= g4 / H * W + k4 * H * L
_NOISE_OF_SQUARES = total(STOP.along(P(U**2) - observed(U**2))) <= g5 * W + k5 * H**2 * L

noise_is_small = lemma(
    "noise_is_small",
    "Lemma 9, with any weight of the variances",
    given=[*WIDTHS, g4 > 0, k4 >= 1 / (2 * g4) + "1/3"],
    holds=_NOISE,
    allowance=delta / 6,
    defaults={symbol: value for symbol, value in PRINTED.items() if symbol not in {g5, k5, z}},
)
noise_of_squares_is_small = lemma(
    "noise_of_squares_is_small",
    "Lemma 10, with any weight of the variances",
    given=[*WIDTHS, g5 > 0, k5 >= 2 / g5 + "1/3"],
    holds=_NOISE_OF_SQUARES,
    allowance=delta / 6,
    defaults={symbol: value for symbol, value in PRINTED.items() if symbol not in {g4, k4, z}},
)
against_the_widths = lemma(
    "against_the_widths",
    "The sum of U, against the widths that were visited. With one state nothing is random, and L is not needed.",
    given=[*WIDTHS, m >= 1, k4 >= 0, k5 >= 0, z >= 0, z * (1 - g5) >= g4, _NOISE, _NOISE_OF_SQUARES],
    holds=sum_of_U <= (1 + 2 * z) * B + (1 + z) * H * M + indicator(S > 1) * (k4 + z * k5) * H * L,
    defaults=PRINTED,
)
widths_add_up = lemma(
    "widths_add_up",
    "The sum of the widths, where few episodes are counted and no numerator is above a top until episode n",
    given=[*WIDTHS, m >= 1, most >= 1, top >= 0, when(k <= n, first + second * l3(most) <= top)],
    holds=when([k <= n, n_counted <= most], B <= top * (1 + 1 / m) * S * A * l2(most)),
    defaults={n: k, **AT_DOUBLING, **OWN_WIDTHS},
)
U_adds_up = lemma(
    "U_adds_up",
    "Lemma 14 for any schedule, where l1 over lambda is at most a top until episode n",
    agent=any_schedule,
    under=event("the events of Lemmas 9 and 10", events.lemma_9, events.lemma_10),
    given=[n >= 1, top >= 0, when(k <= n, l1_k / lam <= top)],
    holds=when(
        k <= n,
        total(at_start(notation.U))
        <= 44 * H * S * A * top * l2(n) + 84 * H * S**2 * A * l2(n) * l3(n) + 3 * H * S * A * l1_k,
    ),
    defaults=OWN_SCHEDULE,
)

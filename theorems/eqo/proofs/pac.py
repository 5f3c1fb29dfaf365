"""Theorems 3 and 4, with the printed K0.

The printed proof of Lemma 23 loses a factor of 2. This one wins it back in Lemma 24, by giving the variances in
Lemma 16 a weight of 3/200 where the paper has 1/4.
"""

from auditor import (
    P,
    Phat,
    Stop,
    action,
    at_start,
    at_successor,
    delta,
    indicator,
    lemma,
    log,
    loss,
    model_error,
    per_visit,
    policy,
    total,
    variance,
    when,
)
from auditor.agents.eqo import eps, pac
from auditor.proofs import ProofWriter, Reasons, bellman, cite
from auditor.proofs.library.deviations import any_mean_is_close, f
from auditor.proofs.library.variances import fall_of_a_square, variance_of_a_square
from theorems.eqo.events import SIX_EVENTS, lemma_29
from theorems.eqo.notation import (
    K0,
    A,
    H,
    N,
    S,
    T,
    U,
    U_bar,
    U_hat,
    beta,
    beta_bar,
    beta_hat,
    certified,
    in_TSET,
    k,
    l1,
    l2,
    l3,
    l3_sa,
    sum_bar,
)
from theorems.eqo.pac import sum_U_bar, theorem_3, theorem_4
from theorems.eqo.pac_constants import B
from theorems.eqo.proofs.counting import stops_are_few
from theorems.eqo.proofs.episode import one_episode
from theorems.eqo.proofs.pac_constants import constants_are_large, enough_episodes
from theorems.eqo.proofs.setting import U_is_bounded
from theorems.eqo.proofs.widths import (
    L,
    against_the_widths,
    n,
    n_counted,
    noise_is_small,
    noise_of_squares_is_small,
    widths_add_up,
)

BAR = {"first": 88 * H**2 * l1 / eps, "second": 73 * H * S}
error = H * S * l3_sa * per_visit
uncertified = total(indicator(~certified))

bent_means = lemma(
    "bent_means",
    "Lemma 29 for a table and its square, in which the variances cancel",
    agent=pac,
    under=lemma_29.event,
    given=[at_successor(f) >= 0, at_successor(f) <= H],
    holds=[
        when(N > 0, Phat(f + f**2 / (2 * H)) >= P(f) + P(f) ** 2 / (2 * H) - 17 * error),
        when(N > 0, Phat(2 * f - f**2 / (2 * H)) <= 2 * P(f) - P(f) ** 2 / (2 * H) + 42 * error),
    ],
)
covers_U = lemma("covers_U", "Lemma 19", agent=pac, under=lemma_29.event, holds=U <= 2 * U_hat)
below_U_bar = lemma("below_U_bar", "Lemma 20", agent=pac, under=lemma_29.event, holds=U_hat <= 2 * U_bar)
never_reached = lemma(
    "never_reached",
    "A count stays below an integer that it never equals",
    given=[n >= 1, when(n_counted <= n, n_counted < n)],
    holds=n_counted < n,
)
few_are_wide = lemma("few_are_wide", "Lemmas 22 to 25", agent=pac, holds=T < K0, allowance=delta / 3)
few_are_uncertified = lemma(
    "few_are_uncertified",
    "Proposition 3, with its event",
    agent=pac,
    holds=[when(certified, loss <= eps), uncertified <= K0],
    allowance=delta,
)


@bent_means.proof
def _(p: ProofWriter) -> Reasons:
    close = cite(any_mean_is_close, f=f, high=H, odds=6 / delta)
    p.have([error >= 0, at_successor(f**2) <= H**2])
    p.have(variance(f**2) <= 4 * H**2 * variance(f), by=cite(variance_of_a_square, X=at_successor(f), C=H))
    of_the_square = cite(close, f=f**2, high=H**2, room=8 * H**2)
    p.have(when(N > 0, -model_error(f**2) <= variance(f) / 2 + 50 * H * error / 3), by=of_the_square)
    return cite(close, room=4 * H), cite(close, room=8 * H)


@covers_U.proof
def _(p: ProofWriter) -> None:
    bent = U + U**2 / (2 * H)
    p.have([beta >= 0, U >= 0, U <= H], by=U_is_bounded)
    p.have([P(U) >= 0, P(U) <= H, bent <= 2 * H, 2 * beta + 17 * error <= 2 * beta_hat])
    with p.backward_induction(shows=bent <= 2 * U_hat) as later, p.suppose([N > 0, action == policy]):
        p.have(U <= beta + P(U), by=bellman)
        chain = p.calc(bent)
        chain.le(2 * beta + P(U) + P(U) ** 2 / (2 * H), by=cite(fall_of_a_square, x=U, y=P(U), C=H, fall=beta))
        chain.le(2 * beta_hat + Phat(bent), by=cite(bent_means, f=U))
        chain.le(2 * beta_hat + 2 * Phat(U_hat), by=later)


@below_U_bar.proof
def _(p: ProofWriter) -> None:
    bent, mean = 2 * U_bar - U_bar**2 / (2 * H), P(U_bar)
    is_uncapped = [N > 0, action == policy, U_bar == beta_bar + mean]
    p.have([beta_bar >= 0, U_bar >= 0, U_bar <= H], by=cite(U_is_bounded, **BAR))
    p.have([mean >= 0, mean <= H, U_bar <= bent, beta_hat + 42 * error <= beta_bar])
    with p.backward_induction(shows=U_hat <= bent) as later, p.suppose(is_uncapped):
        chain = p.calc(beta_hat + Phat(U_hat)).le(beta_hat + Phat(bent), by=later)
        chain.le(beta_bar + 2 * mean - mean**2 / (2 * H), by=cite(bent_means, f=U_bar))
        chain.le(bent, by=cite(fall_of_a_square, x=U_bar, y=mean, C=H, fall=beta_bar))


@never_reached.proof
def _(p: ProofWriter) -> None:
    with p.induction(k):
        p.have(n_counted <= n)


@few_are_wide.proof
def _(p: ProofWriter) -> Reasons:
    excess, stops = at_start(U_bar) - eps / 16, total(indicator(Stop(1, in_TSET).stops))
    top, wide = BAR["first"] + BAR["second"] * l3(K0), {"counted": excess, **BAR}
    noise = cite(noise_is_small, g4="3/200", k4=34, **wide), cite(noise_of_squares_is_small, **wide)
    p.have([B >= 1, K0 >= 1, l1 >= 1], by=constants_are_large)
    p.have([l2(K0) >= 0, l3(K0) >= 0, L >= 0, log(2 * H) >= 0, log(2 * H) + L <= l1])
    with p.with_probability(*noise):
        p.have(stops <= 1.45 * S * A * log(2 * H), by=cite(stops_are_few, counted=excess))
        p.have(1.03 * stops + 35 * indicator(S > 1) * L <= 20 * S * A * l1)
        lemma_24 = cite(against_the_widths, g4="3/200", k4=34, z="3/100", **wide)
        p.calc(eps * T / 16).le(sum_U_bar).le(1.06 * sum_bar(beta_bar) + 20 * H * S * A * l1, by=[noise, lemma_24])
        lemma_25 = cite(widths_add_up, most=K0, top=top, **wide)
        p.have(when(T <= K0, sum_bar(beta_bar) <= 2 * top * S * A * l2(K0)), by=lemma_25)
        p.have(when(T <= K0, T < K0), by=enough_episodes)
        return cite(never_reached, counted=excess, n=K0)


@few_are_uncertified.proof
def _(p: ProofWriter) -> None:
    with p.with_probability(*SIX_EVENTS[:4], few_are_wide):
        p.have(loss <= eps / 2 + 4 * at_start(U_hat), by=[one_episode, covers_U])
        wide = p.have(indicator(~certified) <= indicator(in_TSET), by=below_U_bar)
        p.have(uncertified <= T, by=wide)


@theorem_3.proof
def _(p: ProofWriter) -> None:
    p.have([B >= 1, K0 >= 1], by=constants_are_large)
    with p.with_probability(few_are_uncertified):
        p.have(total(indicator(loss > eps)) <= uncertified)


@theorem_4.proof
def _(p: ProofWriter) -> None:
    p.have([B >= 1, K0 >= 1], by=constants_are_large)
    with p.with_probability(few_are_uncertified):
        p.have(k <= total(indicator(certified)) + uncertified)

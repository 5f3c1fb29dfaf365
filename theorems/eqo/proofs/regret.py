"""From the good event to the regret: Lemma 3, Proposition 2, and Theorems 1 and 2."""

from auditor import at_start, log, oo, regret, sqrt, total, when
from auditor.agents.eqo import iota, l1_k, lam
from auditor.proofs import ProofWriter, Reasons, cite
from auditor.proofs.library.sums import inverse_roots
from theorems.eqo.events import lemma_11
from theorems.eqo.notation import A, H, K, S, U, k, l1, l2, l3
from theorems.eqo.proofs.episode import one_episode
from theorems.eqo.proofs.logarithms import lower_order, lower_terms
from theorems.eqo.proofs.schedules import doubling_schedule, few_epochs, n, size_n, top_n, tuned_lambda
from theorems.eqo.proofs.widths import U_adds_up
from theorems.eqo.quasi_optimism import lemma_3
from theorems.eqo.regret import lemma_14_repaired, proposition_2, proposition_2_tail, theorem_1, theorem_2

_AGAINST_U = regret <= 4 * H * total(lam) + 2 * total(at_start(U))


@lemma_3.proof
def _(p: ProofWriter) -> Reasons:
    return one_episode


@proposition_2.proof
def _(p: ProofWriter) -> Reasons:
    p.have(_AGAINST_U, by=one_episode)
    return lemma_14_repaired


@theorem_1.proof
def _(p: ProofWriter) -> Reasons:
    p.have([l1 > 0, l2(K) > 0, lam > 0])
    with p.with_probability(lemma_11), p.suppose(k == K):
        chain = p.calc(regret).le(4 * H * total(lam) + proposition_2_tail(k), by=proposition_2)
        chain.eq(4 * H * K * lam + proposition_2_tail(K))
    return cite(tuned_lambda, size=S * A * l1 * l2(K), count=K), cite(lower_order, count=K)


@theorem_2.proof
def _(p: ProofWriter) -> Reasons:
    size = size_n.subs(n, k)
    tail = H * S * A * (44 * top_n * l2(n) + 84 * S * l2(n) * l3(n) + 3 * l1_k)
    with p.with_probability(lemma_11):
        p.have(_AGAINST_U, by=one_episode)
        with p.for_each(n, 1, oo):
            p.have([size_n > 0, l2(n) > 0, top_n >= 0])
            schedule = [lam <= 7.08 * sqrt(size_n) / sqrt(k), l1_k / lam <= top_n]
            earlier = p.have(when(k <= n, schedule), by=cite(doubling_schedule, j=k))
            rates = p.have(when(k <= n, total(lam) <= 7.08 * sqrt(size_n) * total(1 / sqrt(k))), by=earlier)
            widths = p.have(when(k <= n, total(at_start(U)) <= tail), by=cite(U_adds_up, top=top_n, n=n))
        chain = p.calc(total(lam)).le(7.08 * sqrt(size) * total(1 / sqrt(k)), by=cite(rates, n=k))
        chain.le(14.16 * sqrt(size) * sqrt(k), by=cite(inverse_roots, n=k)).eq(14.16 * sqrt(size * k))
        p.have(total(at_start(U)) <= 8.8 * H * sqrt(size * k) + H * S * A * lower_terms(k) / 2, by=cite(widths, n=k))
        p.have(24 * iota**2 <= 50 * (1 + log(k * H)) ** 2, by=cite(few_epochs, n=k))
    return cite(lower_order, count=k)

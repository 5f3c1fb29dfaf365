"""Lemmas 30 and 31."""

from auditor import Stop, indicator, lemma, literal, log, per_visit, reals, total
from auditor.proofs import ProofWriter, cite
from auditor.proofs.library.runs import counted, few_stops, inverse_counts
from auditor.proofs.library.totals import was_always_within
from theorems.eqo.counting import gamma, gamma_0, lemma_30, lemma_31, log2_2H, rise
from theorems.eqo.notation import A, H, S, k, l2, sum_eta

stops_are_few = lemma(
    "stops_are_few",
    "Lemma 30, rounded",
    holds=total(indicator(Stop(1, counted > 0).stops)) <= 1.45 * S * A * log(2 * H),
    defaults={counted: 1},
)
stops_are_few.proof(lambda _: cite(few_stops, counted=counted))


@lemma_30.proof
def _(p: ProofWriter) -> None:
    for chosen, stop in ((literal(1), Stop()), (counted, Stop(1, counted > 0))):
        is_short = indicator((chosen > 0) & (stop.along(1) < H))
        p.have(stop.along(1) >= H * (indicator(stop.counted) - indicator(stop.stops)))
        chain = p.calc(total(is_short)).le(total(indicator(stop.stops)))
        chain.le(S * A * log2_2H, by=cite(few_stops, counted=chosen))


@lemma_31.proof
def _(p: ProofWriter) -> None:
    inverses, most = sum_eta(per_visit), reals("most")
    is_within, widths = total(rise) <= most, Stop().along(gamma * per_visit)
    p.have([gamma >= 0, Stop().along(per_visit) >= 0])
    with p.suppose([is_within, most >= 0]):
        chain = p.calc(total(widths))
        chain.eq(total(indicator(is_within) * widths), by=cite(was_always_within, rise=rise, term=widths, most=most))
        chain.le((gamma_0 + most) * inverses)
    whole = p.calc(total(widths)).le(gamma * inverses, by=cite(chain, most=total(rise)))
    whole.le(2 * gamma * S * A * l2(k), by=inverse_counts)

"""The logarithms of the bounds, and the terms of lower order in Theorems 1 and 2."""

from auditor import Expr, delta, lemma, log, reals
from auditor.agents.eqo import iota, l1_k
from auditor.proofs import ProofWriter
from theorems.eqo.notation import A, H, S, l1_prime, l2, l3

count = reals("count")
_spread, _whole = 1 + log(count * H), l1_prime(count)
SIZES = [S >= 1, A >= 1, H >= 1, delta > 0, delta <= 1]
_FEW_EPOCHS = [*SIZES, count >= 1, iota >= 1, 24 * iota**2 <= 50 * _spread**2]


def lower_terms(count: Expr) -> Expr:
    """The terms of Proposition 2 that do not lead, over HSA."""
    return 88 * l1_k * l2(count) + 168 * S * l2(count) * l3(count) + 6 * l1_k


logs_are_ordered = lemma(
    "logs_are_ordered",
    "l1' is at least l1 and l3",
    given=_FEW_EPOCHS,
    holds=[l1_k >= 1, l1_k <= _whole, l2(count) > 0, l3(count) >= 1, l3(count) <= _whole],
)

lower_order = lemma(
    "lower_order",
    "The terms of lower order, against l1'",
    given=_FEW_EPOCHS,
    holds=lower_terms(count) <= 256 * S * _whole * (1 + l2(count)),
)


@lower_order.proof
def _(p: ProofWriter) -> None:
    p.have([l1_k >= 1, l1_k <= S * _whole, l2(count) > 0, l3(count) <= _whole], by=logs_are_ordered)

"""Lemmas 23 and 26: K0 is above the bound on the episodes that are not certified."""

from auditor import delta, e, lemma, log, reals
from auditor.agents.eqo import eps
from auditor.proofs import ProofWriter, Reasons, cite
from auditor.proofs.library.numbers import log_tangent
from theorems.eqo.notation import K0, A, H, S, l1, l2, l3, l4, l5
from theorems.eqo.pac_constants import ANY_SIZES, B, X, Y, lemma_26, u, v, w

x, y, z, n = reals("x y z n")
LARGE = [H / eps >= 1, Y >= 1, l1 >= 1, l5 >= 1, B >= 1, l4 >= 1, u >= 1, K0 >= 1]

constants_are_large = lemma(
    "constants_are_large", "The logarithms in K0 are at least 1, and so is K0", given=ANY_SIZES, holds=LARGE
)


@constants_are_large.proof
def _(p: ProofWriter) -> None:
    p.have([H / eps >= 1, Y >= 1, l1 >= 1, l5 >= 1, B >= 1, H * B >= 1, l4 >= 1, u >= 1])


B_is_small = lemma(
    "B_is_small", "B is polynomial in the sizes", given=ANY_SIZES, holds=H * B <= 13 * (X * H / eps) ** 2
)
second_log = lemma(
    "second_log",
    "Lemma 26 for l2, where x is HB",
    given=[x >= 1, n >= 0, n <= 12000 * x * log(1 + 270 * x)],
    holds=[n <= 72000 * x**2, log(1 + n) <= 2 * log(1 + 270 * x)],
)
third_log = lemma(
    "third_log",
    "Lemma 26 for l3, where x is X and y is H/eps",
    given=[x >= 1, y >= 1, n >= 1, n <= 72000 * (13 * x**2 * y**2) ** 2 * x, z > 0, z <= x],
    holds=log(12 * z * (1 + log(n))) <= 2 * log(24 * x) + 1 + log(log(e * y)),
)


@B_is_small.proof
def _(p: ProofWriter) -> None:
    p.have([l5 <= H / eps, H / eps >= 1, X >= H * S])
    p.have(l1 <= 4 * X, by=cite(log_tangent, x=24 * X, y=24))
    p.have(w <= 9 * X * H / eps)


@second_log.proof
def _(p: ProofWriter) -> None:
    p.have(log(1 + 270 * x) <= 6 * x, by=cite(log_tangent, x=1 + 270 * x, y=271))
    p.have(n <= 72000 * x**2)
    p.calc(log(1 + n)).le(log((1 + 270 * x) ** 2)).eq(2 * log(1 + 270 * x))


@third_log.proof
def _(p: ProofWriter) -> None:
    p.have([log(e * y) == 1 + log(y), log(y) >= 0, log(x) <= x - 1, log(n) >= 0])
    p.calc(log(n)).le(log(12_168_000 * x**5 * y**4)).le(17 + 5 * log(x) + 4 * log(y))
    p.have(1 + log(n) <= 18 * x * log(e * y))
    chain = p.calc(log(12 * z * (1 + log(n)))).le(log((24 * x) ** 2 * log(e * y)))
    chain.eq(2 * log(24 * x) + log(log(e * y)))


@lemma_26.proof
def _(p: ProofWriter) -> Reasons:
    p.have(LARGE, by=constants_are_large)
    second = cite(second_log, x=H * B, n=K0 * H / (S * A))
    p.have([K0 * H / (S * A) <= 72000 * (H * B) ** 2, l2(K0) <= 2 * l4], by=second)
    p.have(H * B <= 13 * (X * H / eps) ** 2, by=B_is_small)
    p.have((H * B) ** 2 <= 169 * (X * H / eps) ** 4)
    return cite(third_log, x=X, y=H / eps, n=K0 * H, z=S * A / delta)


enough_episodes = lemma(
    "enough_episodes",
    "Lemma 23, with the constants that a smaller weight on the variances gives",
    given=ANY_SIZES,
    holds=34 * l2(K0) * (88 * u + 73 * v * l3(K0)) + 320 * H * S * A * l1 / eps < K0,
)


@enough_episodes.proof
def _(p: ProofWriter) -> None:
    p.have(LARGE, by=constants_are_large)
    p.have([l2(K0) <= 2 * l4, l3(K0) <= w, l2(K0) >= 0], by=lemma_26)
    p.have(l2(K0) * l3(K0) <= 2 * l4 * w)
    p.have([u * l4 >= 1, H * S * A * l1 / eps <= u * l4, w * l4 >= 0])
    p.have(K0 > 12000 * u * l4 + 5000 * v * w * l4 - 1)

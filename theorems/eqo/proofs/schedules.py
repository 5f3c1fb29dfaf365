"""The schedules of lambda in Theorems 1 and 2."""

from auditor import Expr, Min, floor_log2, integers, lemma, log, named, reals, sqrt
from auditor.agents.eqo import iota, l1_k
from auditor.proofs import ProofWriter, Reasons, cite
from theorems.eqo.notation import A, H, S, l2
from theorems.eqo.proofs.logarithms import SIZES
from theorems.eqo.technical import lemma_32

j, n = integers("j n")
size, count, pairs, a, b, last_a, last_b = reals("size count pairs a b last_a last_b")


def tuned(size: Expr, count: Expr) -> Expr:
    return Min(1, 5 * sqrt(size / count))


def l1_at(episode: Expr) -> Expr:
    return named(f"l1_{episode}", l1_k.subs(iota, 1 + floor_log2(episode)), rf"\ell_{{1,{episode}}}")


_lambda, _root = tuned(size, count), sqrt(size * count)
tuned_lambda = lemma(
    "tuned_lambda",
    "The tuned lambda balances the two leading terms",
    given=[size > 0, count > 0],
    holds=[count * _lambda <= 5 * _root, size / _lambda <= size + _root / 5],
)

few_epochs = lemma(
    "few_epochs",
    "The square of the epoch is within l1', but only just: 24 / log(2)^2 is 49.95",
    given=[n >= 1, H >= 1],
    holds=24 * (1 + floor_log2(n)) ** 2 <= 50 * (1 + log(n * H)) ** 2,
)

_earlier, _last = tuned(pairs * a * b, count), pairs * last_a * last_b
earlier_lambda = lemma(
    "earlier_lambda",
    "A lambda that is tuned to earlier logarithms a and b, where b over its count does not rise",
    given=[
        [pairs > 0, a > 0, b > 0, j >= 1, n >= 1],
        [a <= last_a, b <= last_b, j <= 2 * count, count * last_b <= n * b],
    ],
    holds=[_earlier <= 7.08 * sqrt(_last) / sqrt(j), a / _earlier <= last_a + sqrt(_last * n) / (5 * pairs * last_b)],
)

_doubled, size_n = 2 ** floor_log2(j), S * A * l1_at(n) * l2(n)
_lambda_j = tuned(S * A * l1_at(j) * l2(_doubled), _doubled)
top_n = l1_at(n) + sqrt(size_n * n) / (5 * S * A * l2(n))
doubling_schedule = lemma(
    "doubling_schedule",
    "Theorem 2's lambda in an episode j, against the logarithms of a later episode n",
    given=[*SIZES, j >= 1, j <= n],
    holds=[_lambda_j <= 7.08 * sqrt(size_n) / sqrt(j), l1_at(j) / _lambda_j <= top_n],
)


@few_epochs.proof
def _(p: ProofWriter) -> None:
    p.have([floor_log2(n) >= 0, floor_log2(n) * log(2) <= log(n), log(n) <= log(n * H)])
    p.have(0.693 * (1 + floor_log2(n)) <= 1 + log(n * H))


@earlier_lambda.proof
def _(p: ProofWriter) -> None:
    x = sqrt(pairs * a * b / count)
    p.have([pairs * a * b <= _last, x > 0])
    p.have([x * sqrt(j) <= 1.416 * sqrt(_last), a * pairs * last_b <= sqrt(_last * n) * x])


@doubling_schedule.proof
def _(p: ProofWriter) -> Reasons:
    p.have([floor_log2(j) >= 0, floor_log2(j) <= floor_log2(n), _doubled <= j, j <= 2 * _doubled])
    p.have([l1_at(j) > 0, l1_at(j) <= l1_at(n), l2(_doubled) > 0, l2(_doubled) <= l2(n)])
    share = H / (S * A)
    p.have(_doubled * l2(n) <= n * l2(_doubled), by=cite(lemma_32, x=n * share, C1=3, C2=_doubled * share))
    return cite(earlier_lambda, pairs=S * A, a=l1_at(j), b=l2(_doubled), last_a=l1_at(n), last_b=l2(n), count=_doubled)

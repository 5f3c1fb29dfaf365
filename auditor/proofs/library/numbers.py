"""Numbers: products, roots, logarithms and exponentials."""

from auditor.claims.lemma import lemma
from auditor.terms.functions import Abs, Max, Min, exp, integers, log, reals, sqrt

x, y, a, b, c = reals("x y a b c")
n = integers("n")

am_gm = lemma(
    "am_gm",
    "The geometric mean is at most the arithmetic mean (AM-GM)",
    given=[x >= 0, y >= 0],
    holds=sqrt(x * y) <= (x + y) / 2,
)

weighted_am_gm = lemma(
    "weighted_am_gm",
    "AM-GM with a weight, which splits the root of a product",
    given=[x >= 0, y >= 0, c > 0],
    holds=2 * sqrt(x * y) <= c * x + y / c,
)

young = lemma(
    "young", "Young's inequality for a product and two squares", given=c > 0, holds=2 * x * y <= c * x**2 + y**2 / c
)

root_of_a_sum = lemma(
    "root_of_a_sum", "The square root is subadditive", given=[x >= 0, y >= 0], holds=sqrt(x + y) <= sqrt(x) + sqrt(y)
)

self_bounding = lemma(
    "self_bounding",
    "A number that is bounded by its own root (a quadratic inequality)",
    given=[x >= 0, a >= 0, b >= 0, x <= a * sqrt(x) + b],
    holds=x <= a**2 + 2 * b,
)

clipping = lemma(
    "clipping",
    "Clipping to a minimum or a maximum brings two numbers no further apart",
    holds=[Abs(Min(x, c) - Min(y, c)) <= Abs(x - y), Abs(Max(x, c) - Max(y, c)) <= Abs(x - y)],
)

log_tangent = lemma(
    "log_tangent",
    "The logarithm is concave, so it lies below its tangent",
    given=[x > 0, y > 0],
    holds=log(x) <= log(y) + x / y - 1,
)

log_from_below = lemma(
    "log_from_below", "A lower bound on the logarithm near 1", given=x > -1, holds=x / (1 + x) <= log(1 + x)
)

exp_below_a_parabola = lemma(
    "exp_below_a_parabola",
    "A quadratic upper bound on the exponential, as in Bernstein's inequality",
    given=x <= 1,
    holds=exp(x) <= 1 + x + x**2,
)

power_below_exp = lemma(
    "power_below_exp",
    "Compound growth is at most exponential, as in (1 + 1/H)^H <= e",
    given=[x >= -1, n >= 0],
    holds=(1 + x) ** n <= exp(n * x),
)

bernoulli = lemma(
    "bernoulli", "Bernoulli's inequality for a power", given=[x >= -1, n >= 0], holds=1 + n * x <= (1 + x) ** n
)

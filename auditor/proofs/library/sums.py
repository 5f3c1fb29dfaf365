"""Sums over a range of integers."""

from auditor.claims.lemma import lemma
from auditor.terms.expressions import INFINITY as oo
from auditor.terms.functions import Abs, every, integers, log, reals, series, sqrt
from auditor.theory.definitions import largest
from auditor.theory.sequences import indexed

i, j, k, m, n = integers("i j k m n")
z, w, g = indexed("z"), indexed("w"), indexed("g")
x, c = reals("x c")

triangle = lemma(
    "triangle", "The triangle inequality for a sum", holds=Abs(series(z[i], i, 1, n)) <= series(Abs(z[i]), i, 1, n)
)

cauchy_schwarz = lemma(
    "cauchy_schwarz",
    "The Cauchy-Schwarz inequality",
    holds=series(z[i] * w[i], i, 1, n) <= sqrt(series(z[i] ** 2, i, 1, n) * series(w[i] ** 2, i, 1, n)),
)

sum_of_roots = lemma(
    "sum_of_roots",
    "A sum of square roots, by Cauchy-Schwarz or Jensen",
    given=[n >= 0, every(z[i] >= 0, i, 1, n)],
    holds=series(sqrt(z[i]), i, 1, n) <= sqrt(n * series(z[i], i, 1, n)),
)

term_below_sum = lemma(
    "term_below_sum",
    "One term is at most a sum of terms that are not negative",
    given=[every(z[i] >= 0, i, 1, n)],
    holds=every(z[k] <= series(z[i], i, 1, n), k, 1, n),
)

sum_below_maximum = lemma(
    "sum_below_maximum",
    "A sum is at most its length times its largest term",
    given=n >= 1,
    holds=series(z[i], i, 1, n) <= n * largest(z[i], i, 1, n),
)

exchange = lemma(
    "exchange",
    "Two sums may be exchanged (swapped, Fubini)",
    holds=series(series(g[i, j], j, 1, m), i, 1, n) == series(series(g[i, j], i, 1, n), j, 1, m),
)

last_term = lemma(
    "last_term",
    "A sum is its last term and those before it",
    given=m <= n,
    holds=series(z[i], i, m, n) == series(z[i], i, m, n - 1) + z[n],
)

telescope = lemma(
    "telescope", "A telescoping sum", given=n >= 0, holds=series(z[i + 1] - z[i], i, 1, n) == z[n + 1] - z[1]
)

geometric = lemma(
    "geometric", "A geometric sum", given=[x >= 0, x < 1, n >= 0], holds=series(x**i, i, 0, n) <= 1 / (1 - x)
)

harmonic = lemma("harmonic", "The harmonic sum", given=n >= 1, holds=series(1 / i, i, 1, n) <= 1 + log(n))

inverse_roots = lemma(
    "inverse_roots",
    "The sum of inverse square roots, as in the pigeonhole argument for counts",
    given=n >= 0,
    holds=series(1 / sqrt(i), i, 1, n) <= 2 * sqrt(n),
)

inverse_squares = lemma(
    "inverse_squares",
    "The sum of inverse squares, which gives the weights of a union bound over all times",
    given=n >= 1,
    holds=series(1 / i**2, i, 1, n) <= 2 - 1 / n,
)

limit_by_a_rate = lemma(
    "limit_by_a_rate",
    "The sum of a series with no end, from a rate at which its partial sums converge (a limit)",
    given=[m >= 1, every(n * Abs(x - series(z[i], i, m, n)) <= c, n, m, oo)],
    holds=series(z[i], i, m, oo) == x,
)

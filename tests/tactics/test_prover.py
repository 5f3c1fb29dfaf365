"""Lines that the automatic prover must close, each beside a false one that it must not."""

import pytest

from auditor import (
    Abs,
    E,
    Max,
    Min,
    Var,
    distribution,
    e,
    every,
    exp,
    floor,
    indexed,
    indicator,
    inequality,
    integers,
    kl,
    largest,
    law,
    literal,
    log,
    oo,
    product,
    random_variable,
    reals,
    series,
    sqrt,
    summed,
)
from auditor.logic.sequents import NotDerived
from auditor.logic.theorem import by_rules
from auditor.tactics.base.examples import Examples
from auditor.tactics.prover import main_steps
from auditor.tactics.unaided import derive_unaided, solve_unaided

x, y, a, b, c = reals("x y a b c")
n, m, i, j, k = integers("n m i j k")
z, w = indexed("z"), indexed("w")
X, Y, q = random_variable("X"), random_variable("Y"), distribution("q")
THIRD = literal("1/3")


def total(term, first=1, last=n, index=k):
    return series(term, index, first, last)


def each(relation, first=1, last=n):
    return every(relation, k, first, last)


SOME, UNIT = n >= 1, [x >= 0, x <= 1]

# For each kind of step: the premises, a true line, and a false one that differs from it a little.
LINES = {
    "signs": ([SOME, each(z[k] > 0)], sqrt(total(z[k])) / largest(z[k], k, 1, n) > 0, total(z[k] - 1) > 0),
    "roots": ([x >= 0, y >= 0], sqrt(x + y) <= sqrt(x) + sqrt(y), sqrt(x) + sqrt(y) <= sqrt(x + y)),
    "a minimum": ([x >= 0, y >= 0], Min(x, y) <= sqrt(x * y), Max(x, y) <= sqrt(x * y)),
    "a definition": ([x > 0, y == sqrt(2 / x)], 1 / y + y * x / 2 == sqrt(2 * x), 1 / y + y * x == sqrt(2 * x)),
    "integers": ([n >= 0, m >= 1], m * floor(n / m) >= n - m + 1, m * floor(n / m) >= n - m + 2),
    "real powers": ([x >= 0, a >= 1, x <= a**3], x**THIRD <= a, x**THIRD <= a / 2),
    "a power of 0": ([x == 0, a > 0], x**a == 0, x**a == 1),
    "domination": (
        [a >= 1, b >= 1, c >= 1, x >= 4 * a**3 * b * c**2],
        a**2 * b * c**2 * 3 + a * c <= 2 * c * sqrt(a * b * x),
        a**2 * b * c**2 * 4 + a * c <= 2 * c * sqrt(a * b * x),
    ),
    "a tangent": ([x > -1], log(1 + x) >= x / (1 + x), log(1 + x) >= x / (1 + x / 3)),
    "a Taylor bound": ([Abs(x) <= 1], exp(x) <= 1 + x + x**2, exp(x) <= 1 + x + x**2 / 2),
    "an interval": ([x >= 0, x <= 1], x <= 1.45 * log(1 + x), x <= 1.44 * log(1 + x)),
    "two derivatives": (
        [a >= 0, a <= 1],
        log(1 - a + a * exp(x)) <= a * x + x**2 / 8,
        log(1 - a + a * exp(x)) <= a * x + x**2 / 9,
    ),
    "Young": (
        [x > 0, y > 0, a > 1, b > 1, 1 / a + 1 / b == 1],
        x * y <= x**a / a + y**b / b,
        x * y <= x**a / b + y**b / a,
    ),
    "a whole power": ([SOME, *UNIT], (1 - x) ** n <= exp(-n * x), (1 - x) ** n <= exp(-2 * n * x)),
    "Bernoulli": ([n >= 0, x >= -1], (1 + x) ** n >= 1 + n * x, (1 + x) ** n >= 1 + (n + 1) * x),
    "instances": ([n >= 2, each(z[k] <= k * c)], z[2] + z[n] <= (n + 2) * c, z[2] + z[n + 1] <= (n + 3) * c),
    "term by term": (
        [SOME, each(z[k] >= 1)],
        total(log(k) / z[k]) <= log(n) * total(1 / z[k]),
        total(log(k) / z[k]) <= total(1 / z[k]),
    ),
    "a short sum": ([], total(k**2, last=4) == 30, total(k**2, last=4) == 29),
    "a shift": ([SOME], total(z[k + 1] - z[k]) == z[n + 1] - z[1], total(z[k + 1] - z[k]) == z[n] - z[1]),
    "a reversal": ([SOME], total(z[k]) == total(z[n + 1 - k]), total(z[k]) == total(z[n - k])),
    "an exchange": (
        [SOME, m >= 1],
        total(total(z[j, k], last=m, index=j)) == total(total(z[j, k]), last=m, index=j),
        total(total(z[j, k], last=m, index=j)) == total(total(z[k, j]), last=m, index=j),
    ),
    "a triangle": (
        [SOME],
        total(total(z[k, j], last=k, index=j)) == total(total(z[k, j], first=j), index=j),
        total(total(z[k, j], last=k, index=j)) == total(total(z[k, j], first=j + 1), index=j),
    ),
    "a flow out of each index, as the flow into each": (
        [SOME, m >= 1, each(w[k] == total(w[j] * total(z[j, i, k], last=m, index=i), index=j))],
        total(w[j] * total(total(z[j, i, k] * k), last=m, index=i), index=j) == total(w[k] * k),
        total(w[j] * total(total(z[k, i, j] * k), last=m, index=i), index=j) == total(w[k] * k),
    ),
    "algebra on a sum": (
        [total(z[k] ** 3) > c],
        (total(z[k] ** 3) - c) / (1 + Abs(x)) * x < total(z[k] ** 3) - c,
        (total(z[k] ** 3) - c) / (1 + Abs(x)) * x < total(z[k] ** 3),
    ),
    "a given rate of convergence": (
        [m >= 1, every(n * Abs(x - total(z[k], m)) <= a * b, n, m, oo)],
        total(z[k], m, oo) == x,
        total(z[k], 1, oo) == x,
    ),
    "a threshold": (
        [m >= 0, m <= n],
        total(indicator(k <= m) * z[k]) == total(z[k], last=m),
        total(indicator(k < m) * z[k]) == total(z[k], last=m),
    ),
    "blocks": (
        [n >= 0, m >= 1],
        total(indicator(k % m == 0), 0, m * n - 1) == n,
        total(indicator(k % m == 0), 0, m * n - 1) == m,
    ),
    "a polynomial": ([n >= 0], total(k) == n * (n + 1) / 2, total(k) == n * (n - 1) / 2),
    "a geometric sum": ([n >= 0, x >= 0, x < 1], total(x**k, 0) <= 1 / (1 - x), total(x**k, 0) <= x / (1 - x)),
    "a sum with no end": ([x >= 0, x < 1], total(x**k, 0, oo) == 1 / (1 - x), total(x**k, 0, oo) == x / (1 - x)),
    "partial fractions": ([SOME], total(1 / (k * (k + 1))) <= 1, total(1 / (k * (k + 1))) <= 0.99),
    "the integral test": ([SOME], total(1 / k) <= 1 + log(n), total(1 / k) <= 0.9 + log(n)),
    "a given total": (
        [SOME, each(z[k] >= 0), total(z[k]) <= c],
        total(sqrt(z[k])) <= sqrt(n * c),
        total(sqrt(z[k])) <= sqrt(c),
    ),
    "Cauchy-Schwarz": (
        [SOME],
        total(z[k] * w[k]) ** 2 <= total(z[k] ** 2) * total(w[k] ** 2),
        total(z[k] * w[k]) ** 2 <= total(z[k] ** 2 * w[k] ** 2),
    ),
    "a triangle inequality for roots": (
        [],
        sqrt(Var(X - 2 * Y)) <= sqrt(Var(X)) + 2 * sqrt(Var(Y)),
        sqrt(Var(X - 2 * Y)) <= sqrt(Var(X)) + sqrt(Var(Y)),
    ),
    "Minkowski": (
        [SOME],
        sqrt(total((z[k] + w[k]) ** 2)) <= sqrt(total(z[k] ** 2)) + sqrt(total(w[k] ** 2)),
        sqrt(total((z[k] + w[k]) ** 2)) <= sqrt(total(z[k] ** 2) + total(w[k] ** 2)),
    ),
    "a bound on an inner sum, and then Cauchy-Schwarz": (
        [SOME, each(z[k] >= 1)],
        total(total(3 / sqrt(j), last=floor(z[k]), index=j)) <= 6 * sqrt(n * total(z[k])),
        total(total(3 / sqrt(j), last=floor(z[k]), index=j)) <= 6 * sqrt(total(z[k])),
    ),
    "Jensen": ([X > 0], E(log(X)) <= log(E(X)), E(log(X)) >= log(E(X))),
    "Markov": ([X >= 0, c > 0], E(indicator(X >= c)) <= E(X) / c, E(indicator(X >= c)) <= E(X) / (2 * c)),
    "Gibbs": ([q > 0], kl(law, q) >= 0, kl(law, q) >= summed(Abs(law - q))),
    "a range": ([X >= a, X <= b], Var(X) <= (b - a) ** 2 / 4, Var(X) <= (b - a) ** 2 / 5),
    "a generating function": (
        [X >= 0, X <= 1],
        E(exp(a * X)) <= exp((exp(a) - 1) * E(X)),
        E(exp(a * X)) <= exp(a * E(X)),
    ),
    "maxima": (
        [SOME],
        largest(z[k] + w[k], k, 1, n) <= largest(z[k], k, 1, n) + largest(w[k], k, 1, n),
        largest(z[k] + w[k], k, 1, n) >= largest(z[k], k, 1, n) + largest(w[k], k, 1, n),
    ),
    "unfolding": (
        [SOME, each(w[k] >= 0), total(w[k]) == 1, z[0] == c * total(w[k] * z[k]), *UNIT, c == x],
        Abs(z[0]) <= largest(Abs(z[k]), k, 1, n),
        Abs(z[0]) <= Abs(z[1]),
    ),
    "a product": (
        [SOME, each(z[k] >= 0)],
        product(1 + z[k], k, 1, n) <= exp(total(z[k])),
        product(1 + z[k], k, 1, n) <= 1 + total(z[k]),
    ),
    "a recurrence": (
        [SOME, c >= 0, z[0] == 0, each(z[k] <= (1 + 1 / n) * z[k - 1] + c)],
        z[n] <= (e - 1) * n * c,
        z[n] <= n * c,
    ),
    "a recurrence with steps": (
        [SOME, z[n + 1] == 0, each(w[k] >= 0), each(z[k] <= (1 + 1 / n) * z[k + 1] + w[k])],
        z[1] <= e * total(w[k]),
        z[1] <= total(w[k]),
    ),
    "running products": (
        [SOME, each((z[k] >= 0) & (z[k] <= 1))],
        total(z[k] * product(1 - z[j], j, k + 1, n)) <= 1,
        total(product(1 - z[j], j, k + 1, n)) <= 1,
    ),
    "a monotone sequence": ([SOME, each(z[k] <= z[k + 1])], total(z[k]) <= n * z[n], total(z[k]) <= n * z[1]),
    "contraposition": ([SOME, total(indicator(z[k] <= c)) < n], c < largest(z[k], k, 1, n), c < z[n]),
}


def problem_of(given, holds):
    return inequality("line", given=given, holds=holds).problems[0]


@pytest.mark.parametrize("kind", LINES)
def test_a_true_line_is_derived_by_the_rules(kind):
    given, true, _ = LINES[kind]
    problem = problem_of(given, true)
    assert set(by_rules(problem, *derive_unaided(problem)).oracles) <= {"z3", "Arb"}


@pytest.mark.parametrize("kind", LINES)
def test_a_false_line_is_not(kind, monkeypatch):
    """The examples would give up on most of these at once, and no tactic would be put to the test."""
    monkeypatch.setattr(Examples, "refute", lambda *_: False)
    given, _, false = LINES[kind]
    with pytest.raises(NotDerived):
        solve_unaided(problem_of(given, false), effort=0.06)


@pytest.mark.parametrize("holds", [x / x == 1, sqrt(x) ** 2 == x, log(x**2) - log(x**2) == 0, total(1 / k, 0) >= 0])
def test_a_line_that_may_be_undefined_is_not_closed(holds):
    with pytest.raises(NotDerived):
        derive_unaided(problem_of([SOME], holds), effort=0.1)


def test_a_proof_names_its_main_steps():
    given, true, _ = LINES["the integral test"]
    conclusion, _ = solve_unaided(problem_of(given, true))
    assert [method for _, method in main_steps(conclusion)] == ["the integral test"]

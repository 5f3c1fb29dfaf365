"""Concentration inequalities in the forms that papers print. The transcriptions are model-labelled.

Each is a function of a factor c on its radius. It is true with c = 1, and false with c = TOO_SMALL.
"""

from fractions import Fraction

from auditor import (
    Abs,
    Agent,
    E,
    Max,
    Min,
    P,
    Phat,
    Var,
    concentration,
    delta,
    empirical_probability,
    episode,
    episodes,
    exp,
    free_table,
    high_probability,
    horizon,
    integers,
    largest_reward,
    law,
    least_reward,
    log,
    mean_reward,
    n_actions,
    n_atoms,
    n_states,
    optimal_value,
    per_visit,
    probability,
    random_variable,
    reals,
    reward,
    sample_counts,
    sample_size,
    sample_sum,
    sqrt,
    summed,
    variance,
    visits,
    when,
    where,
)

TOO_SMALL = Fraction(1, 20)

X, Y = random_variable("X"), random_variable("Y")
a, b, B, eps, lam, mu, sigma = reals("a b B eps lam mu sigma")
n, T = sample_size, integers("T")
average = sample_sum(X) / n
error = average - E(X)
UNIT, CONFIDENCE = [X >= 0, X <= 1], [delta > 0, delta < 1]


def always(given, holds):
    return concentration("case", given=[*given, *CONFIDENCE], holds=holds, allowance=delta)


def at_T(given, holds):
    return concentration("case", given=[*given, *CONFIDENCE, T >= 1], at=T, holds=holds, allowance=delta)


def tail(given, holds, allowance):
    return concentration("case", given=[*given, eps > 0, T >= 1], at=T, holds=holds, allowance=allowance)


OF_SAMPLES = {
    "hoeffding-always": lambda c: always(UNIT, Abs(error) <= c * sqrt(log(4 * n**2 / delta) / (2 * n))),
    "hoeffding-one-side": lambda c: at_T(UNIT, error <= c * sqrt(log(1 / delta) / (2 * n))),
    "hoeffding-lower-range": lambda c: at_T(
        [X >= a, X <= b], E(X) <= average + c * (b - a) * sqrt(log(1 / delta) / (2 * T))
    ),
    "hoeffding-range": lambda c: at_T([X >= a, X <= b], Abs(error) <= c * (b - a) * sqrt(log(2 / delta) / (2 * n))),
    "hoeffding-tail": lambda c: tail(UNIT, Abs(error) < c * eps, 2 * exp(-2 * T * eps**2)),
    "hoeffding-tail-of-sum": lambda c: tail(
        [X >= a, X <= b, a < b], sample_sum(X - E(X)) < c * eps, exp(-2 * eps**2 / (T * (b - a) ** 2))
    ),
    "hoeffding-telescoping": lambda c: always(UNIT, Abs(error) <= c * sqrt(log(2 * n * (n + 1) / delta) / (2 * n))),
    "hoeffding-up-to": lambda c: always(
        [*UNIT, T >= 1], when(n <= T, Abs(error) <= c * sqrt(log(2 * T / delta) / (2 * n)))
    ),
    "hoeffding-cubes": lambda c: always([Abs(X) <= B], Abs(error) <= c * 2 * B * sqrt(log(4 * n**3 / delta) / n)),
    "hoeffding-sample-size": lambda c: at_T(
        [*UNIT, eps > 0, T >= log(2 / delta) / (2 * eps**2)], Abs(error) <= c * eps
    ),
    "azuma": lambda c: at_T([Abs(X) <= B, E(X) == 0], sample_sum(X) <= c * B * sqrt(2 * n * log(1 / delta))),
    "azuma-tail": lambda c: tail(
        [B > 0, Abs(X) <= B, E(X) == 0], Abs(sample_sum(X)) < c * eps, 2 * exp(-(eps**2) / (2 * T * B**2))
    ),
    "azuma-maximal": lambda c: always(
        [*UNIT, T >= 1], when(n <= T, sample_sum(X) - n * E(X) <= c * sqrt(T * log(1 / delta) / 2))
    ),
    "hoeffding-fixed-rate": lambda c: always(
        [*UNIT, lam > 0], sample_sum(X) - n * E(X) <= c * (lam * n / 8 + log(1 / delta) / lam)
    ),
    "hoeffding-difference": lambda c: at_T(
        [*UNIT, Y >= 0, Y <= 1], sample_sum(X - Y) / n - (E(X) - E(Y)) <= c * sqrt(2 * log(1 / delta) / n)
    ),
    "bernstein": lambda c: at_T(
        UNIT, Abs(error) <= c * (sqrt(2 * Var(X) * log(2 / delta) / n) + log(2 / delta) / (3 * n))
    ),
    "bernstein-tail": lambda c: tail(
        [B > 0, Abs(X) <= B, E(X) == 0, sigma > 0, Var(X) <= sigma**2],
        average < c * eps,
        exp(-T * eps**2 / (2 * sigma**2 + 2 * B * eps / 3)),
    ),
    "bernstein-always": lambda c: always(
        [B > 0, X >= 0, X <= B],
        Abs(error) <= c * (sqrt(2 * Var(X) * log(4 * n**2 / delta) / n) + 2 * B * log(4 * n**2 / delta) / (3 * n)),
    ),
    "freedman-fixed-rate": lambda c: always(
        [B > 0, X <= B, E(X) == 0, lam > 0, lam <= 1 / B],
        sample_sum(X) <= c * (lam * n * E(X**2) + log(1 / delta) / lam),
    ),
    "chernoff-upper": lambda c: tail(
        [*UNIT, eps <= 1], sample_sum(X) <= (1 + c * eps) * T * E(X), exp(-(eps**2) * T * E(X) / 3)
    ),
    "chernoff-lower": lambda c: tail(
        [*UNIT, eps < 1], sample_sum(X) >= (1 - c * eps) * T * E(X), exp(-(eps**2) * T * E(X) / 2)
    ),
    "chernoff-half": lambda c: always(UNIT, sample_sum(X) >= n * E(X) - c * (n * E(X) / 2 + log(1 / delta))),
    "chernoff-radius": lambda c: at_T([*UNIT, E(X) == mu], mu - average <= c * sqrt(2 * mu * log(1 / delta) / n)),
    "each-outcome": lambda c: at_T([], Abs(sample_counts / n - law) <= c * sqrt(log(2 * n_atoms / delta) / (2 * n))),
    "each-outcome-bernstein": lambda c: at_T(
        [],
        Abs(sample_counts / n - law)
        <= c * (sqrt(2 * law * log(2 * n_atoms / delta) / n) + log(2 * n_atoms / delta) / n),
    ),
    "chebyshev": lambda c: tail([], Abs(error) < c * eps, Var(X) / (T * eps**2)),
    "chebyshev-radius": lambda c: at_T([sigma > 0, Var(X) <= sigma**2], Abs(error) <= c * sigma / sqrt(n * delta)),
    "markov": lambda c: tail([X >= 0], average < c * eps, E(X) / eps),
    "hoeffding-split-logarithm": lambda c: always(
        UNIT, Abs(error) <= c * sqrt((log(4 / delta) + 2 * log(n)) / (2 * n))
    ),
    "hoeffding-of-squares": lambda c: at_T(
        [Abs(X) <= 1], Abs(sample_sum(X**2) / n - E(X**2)) <= c * sqrt(log(2 / delta) / (2 * n))
    ),
}

S, A, H, K, N = n_states, n_actions, horizon, episodes, visits
f = free_table("f", "state")
agent = Agent("any", bonus=per_visit, assumes=[least_reward >= 0, largest_reward <= 1, *CONFIDENCE])


def of_a_run(holds, assuming=(), given=N > 0):
    return high_probability("case", agent=agent, allowance=delta, assuming=assuming, given=given, holds=holds)


reward_error, value_error = Abs(mean_reward - reward), Abs(Phat(optimal_value) - P(optimal_value))
iota = log(2 * S * A * H * K * H / delta)

OF_RUNS = {
    "rewards-fixed-rate": lambda c: of_a_run(
        reward_error <= c * (lam / 2 + log(2 * S * A / delta) / lam * per_visit), [lam > 0]
    ),
    "rewards-always": lambda c: of_a_run(reward_error <= c * sqrt(log(4 * S * A * N**2 / delta) / (2 * N))),
    "rewards-up-to": lambda c: of_a_run(reward_error <= c * sqrt(log(2 * S * A * K * H / delta) * per_visit / 2)),
    "rewards-by-episode": lambda c: of_a_run(
        reward_error <= c * sqrt(log(4 * S * A * (episode * H) ** 2 / delta) / (2 * N))
    ),
    "table": lambda c: of_a_run(
        Abs(Phat(f) - P(f)) <= c * B * sqrt(log(4 * S * A * N**2 / delta) / (2 * N)), [f >= 0, f <= B]
    ),
    "optimal-values": lambda c: of_a_run(value_error <= c * H * sqrt(iota / (2 * N))),
    "optimal-values-bernstein": lambda c: of_a_run(
        value_error <= c * (sqrt(2 * variance(optimal_value) * iota / N) + 2 * H * iota / (3 * N))
    ),
    "rewards-unvisited": lambda c: of_a_run(
        reward_error <= c * sqrt(2 * log(4 * S * A * K * H / delta) / Max(N, 1)), given=()
    ),
    "transitions": lambda c: of_a_run(
        Abs(empirical_probability - probability)
        <= c * (sqrt(2 * probability * log(2 * S**2 * A * K * H / delta) / N) + log(2 * S**2 * A * K * H / delta) / N)
    ),
}

g = free_table("g", "node")
rate = log(4 * S * A * H * N**2 / delta)

OF_RUNS |= {
    "table-by-step": lambda c: of_a_run(Abs(Phat(g) - P(g)) <= c * H * sqrt(rate / (2 * N)), [g >= 0, g <= H]),
    "capped": lambda c: of_a_run(reward_error <= Min(1, c * sqrt(rate / (2 * N)))),
    "rewards-and-values": lambda c: of_a_run(
        [reward_error <= c * sqrt(log(8 * S * A * N**2 / delta) / N), value_error <= H * sqrt(2 * rate / N)], [H >= 2]
    ),
    "backup": lambda c: of_a_run(
        reward + P(optimal_value) <= mean_reward + Phat(optimal_value) + c * H * sqrt(rate / (2 * N))
    ),
    "optimistic-rewards": lambda c: of_a_run(reward <= mean_reward + c * sqrt(rate / (2 * N))),
}
OF_SAMPLES |= {
    "a-hundred-samples": lambda c: concentration(
        "case", given=UNIT, at=100, holds=error <= c * Fraction(14, 100), allowance=0.02
    ),
    "from-two-samples": lambda c: always(UNIT, when(n >= 2, error <= c * sqrt(log(n**2 / delta) / (2 * n)))),
    "truncated": lambda c: at_T(
        [X >= 0, B > 0], sample_sum(Min(X, B)) / n - E(Min(X, B)) <= c * B * sqrt(log(1 / delta) / (2 * n))
    ),
    "frequency": lambda c: tail(
        [], sample_sum(where(X <= a, 1, 0)) / n - E(where(X <= a, 1, 0)) < c * eps, exp(-2 * T * eps**2)
    ),
    "supermartingale": lambda c: at_T([Abs(X) <= 1, E(X) <= 0], sample_sum(X) <= c * sqrt(2 * n * log(1 / delta))),
    "standardised": lambda c: at_T(UNIT, sqrt(n) * Abs(error) <= c * sqrt(log(2 / delta) / 2)),
    "polynomial-allowance": lambda c: tail(UNIT, error <= c * sqrt(2 * log(T) / n), 1 / T**4),
    "scaled": lambda c: at_T(
        [*UNIT, B > 0], sample_sum(B * X) / n - B * E(X) <= c * B * sqrt(log(1 / delta) / (2 * n))
    ),
    "two-variables": lambda c: at_T(
        [*UNIT, Abs(Y) <= 1],
        [error <= c * sqrt(log(2 / delta) / (2 * n)), sample_sum(Y) / n - E(Y) <= sqrt(2 * log(2 / delta) / n)],
    ),
}

distance = summed(Abs(sample_counts / n - law))

OF_SAMPLES |= {
    "l1": lambda c: at_T([], distance <= c * sqrt(2 * n_atoms * log(2 / delta) / n)),
    "l1-tail": lambda c: tail([], distance < c * eps, 2**n_atoms * exp(-T * eps**2 / 2)),
    "l1-always": lambda c: always([], distance <= c * sqrt(2 * (n_atoms * log(2) + log(n * (n + 1) / delta)) / n)),
}
OF_RUNS |= {
    "l1-of-transitions": lambda c: of_a_run(
        summed(Abs(empirical_probability - probability)) <= c * sqrt(2 * S * log(2 * S * A * K * H / delta) / N)
    )
}

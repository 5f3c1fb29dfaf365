"""Textbook concentration bounds, with and without a planted slip."""

from auditor.calibration.answers import with_slips
from auditor.claims.constructors import concentration
from auditor.terms.expressions import Expr
from auditor.terms.functions import Abs, Max, equal, integers, log, reals, sqrt
from auditor.theory.conditions import when
from auditor.theory.laws import E, Var, law, random_variable, sample_counts, sample_size, sample_sum, summed
from auditor.theory.quantities import delta

C, lam = reals("C lambda")
m, n, X = integers("m"), sample_size, random_variable("X")

CONFIDENCE = [delta > 0, delta < 1]
UNIT, FIXED = [*CONFIDENCE, X >= 0, X <= 1], [m >= 2, m <= 40]
mean, L = sample_sum(X) / n, log(1 / delta)
sample_variance = Max(sample_sum(X**2) - n * mean**2, 0) / (n - 1)
atoms, distance = summed(law / law), summed(Abs(sample_counts / n - law))


def at_m(relation: Expr) -> Expr:
    return when(equal(n, m), relation)


claims = [
    *with_slips(
        concentration(
            "calibration.hoeffding",
            given=[*CONFIDENCE, *FIXED, X >= 0, X <= C],
            allowance=delta,
            holds=at_m(mean - E(X) <= C * sqrt(L / (2 * n))),
        ),
        lost_range={"holds": at_m(mean - E(X) <= sqrt(L / (2 * n)))},
        lost_log={"holds": at_m(mean - E(X) <= C * sqrt(1 / (2 * n)))},
        lost_root={"holds": at_m(mean - E(X) <= C * L / (2 * n))},
    ),
    *with_slips(
        concentration(
            "calibration.hoeffding-all-n",
            given=UNIT,
            allowance=delta,
            holds=mean - E(X) <= sqrt(log(n * (n + 1) / delta) / (2 * n)),
        ),
        no_union_bound={"holds": mean - E(X) <= sqrt(L / (2 * n))},
    ),
    *with_slips(
        concentration(
            "calibration.bernstein",
            given=[*UNIT, *FIXED],
            allowance=delta,
            holds=at_m(mean - E(X) <= sqrt(2 * Var(X) * L / n) + 2 * L / (3 * n)),
        ),
        no_second_term={"holds": at_m(mean - E(X) <= sqrt(2 * Var(X) * L / n))},
    ),
    *with_slips(
        concentration(
            "calibration.empirical-bernstein",
            given=[*UNIT, *FIXED],
            allowance=delta,
            holds=at_m(
                E(X) - mean <= sqrt(2 * sample_variance * log(2 / delta) / n) + 7 * log(2 / delta) / (3 * (n - 1))
            ),
        ),
        no_second_term={"holds": at_m(E(X) - mean <= sqrt(2 * sample_variance * log(2 / delta) / n))},
    ),
    *with_slips(
        concentration(
            "calibration.freedman",
            given=[*UNIT, lam > 0, lam <= 1],
            allowance=delta,
            holds=sample_sum(X - E(X)) <= lam * n * Var(X) + L / lam,
        ),
        any_lambda={"given": [*UNIT, lam > 0]},
        lost_n={"holds": sample_sum(X - E(X)) <= lam * Var(X) + L / lam},
    ),
    *with_slips(
        concentration(
            "calibration.chebyshev",
            given=[*CONFIDENCE, *FIXED],
            allowance=delta,
            holds=at_m((mean - E(X)) ** 2 <= Var(X) / (n * delta)),
        ),
        log_for_ratio={"holds": at_m((mean - E(X)) ** 2 <= Var(X) * L / n)},
    ),
    *with_slips(
        concentration(
            "calibration.weissman",
            given=[*CONFIDENCE, *FIXED],
            allowance=delta,
            holds=at_m(distance <= sqrt(2 * log((2**atoms - 2) / delta) / n)),
        ),
        no_dimension={"holds": at_m(distance <= sqrt(2 * L / n))},
        wrong_exponent={"holds": at_m(distance <= sqrt(log((2**atoms - 2) / delta) / (2 * n)))},
    ),
]

"""Textbook inequalities about numbers and finite laws, with and without a planted slip."""

from auditor.calibration.answers import with_slips
from auditor.claims.constructors import inequality
from auditor.terms.functions import Abs, Max, equal, exp, integers, log, reals, series, sqrt
from auditor.theory.laws import E, Var, distribution, law, random_variable, summed

x, y, a, b, C, lam = reals("x y a b C lambda")
i, n = integers("i n")
X, Y, other = random_variable("X"), random_variable("Y"), distribution("q")

divergence, distance = summed(law * log(law / other)), summed(Abs(law - other))
POSITIVE_LAWS = [law > 0, other > 0]

claims = [
    *with_slips(
        inequality("calibration.one-minus", given=[x >= 0, x <= 1], holds=exp(-x) <= 1 - x / 2),
        no_premise={"given": [x >= 0]},
    ),
    *with_slips(
        inequality("calibration.young", given=[lam > 0], holds=2 * a * b <= lam * a**2 + b**2 / lam),
        lost_inverse={"holds": 2 * a * b <= lam * a**2 + lam * b**2},
    ),
    *with_slips(
        inequality("calibration.log-tangent", given=[x > -1], holds=log(1 + x) <= x),
        lost_half={"holds": log(1 + x) <= x - x**2 / 2},
    ),
    *with_slips(
        inequality("calibration.exp-quadratic", given=[x <= 1], holds=exp(x) <= 1 + x + x**2), no_premise={"given": []}
    ),
    *with_slips(
        inequality("calibration.am-gm", given=[a >= 0, b >= 0], holds=2 * sqrt(a * b) <= a + b),
        lost_root={"holds": 2 * a * b <= a + b},
    ),
    *with_slips(
        inequality("calibration.root-of-sum", given=[a >= 0, b >= 0], holds=sqrt(a + b) <= sqrt(a) + sqrt(b)),
        reversed={"holds": sqrt(a) + sqrt(b) <= sqrt(a + b)},
    ),
    *with_slips(
        inequality("calibration.square-of-sum", holds=(a + b) ** 2 <= 2 * a**2 + 2 * b**2),
        lost_two={"holds": (a + b) ** 2 <= a**2 + 2 * b**2},
    ),
    *with_slips(
        inequality(
            "calibration.self-bounding", given=[a >= 0, b >= 0, x >= 0, x <= a * sqrt(x) + b], holds=x <= a**2 + 2 * b
        ),
        lost_square={"holds": x <= a + 2 * b},
        lost_two={"holds": x <= a**2 + b},
    ),
    *with_slips(
        inequality("calibration.log-inversion", given=[a >= 1, x >= 2 * a * log(2 * a)], holds=x >= a * log(x)),
        lost_log={"given": [a >= 1, x >= 2 * a]},
    ),
    *with_slips(
        inequality("calibration.harmonic", given=[n >= 1], holds=series(1 / i, i, 1, n) <= 1 + log(n)),
        lost_one={"holds": series(1 / i, i, 1, n) <= log(n + 1)},
    ),
    *with_slips(
        inequality("calibration.sum-of-roots", given=[n >= 1], holds=series(1 / sqrt(i), i, 1, n) <= 2 * sqrt(n)),
        small_constant={"holds": series(1 / sqrt(i), i, 1, n) <= 1.8 * sqrt(n)},
    ),
    *with_slips(
        inequality("calibration.popoviciu", given=[X >= 0, X <= C], holds=Var(X) <= C**2 / 4),
        lost_square={"holds": Var(X) <= C / 4},
        no_lower_bound={"given": [X <= C]},
    ),
    *with_slips(
        inequality("calibration.bhatia-davis", given=[X >= 0, X <= C], holds=Var(X) <= E(X) * (C - E(X))),
        lost_range={"holds": Var(X) <= E(X)},
    ),
    *with_slips(
        inequality("calibration.variance-of-sum", holds=Var(X + Y) <= 2 * Var(X) + 2 * Var(Y)),
        lost_two={"holds": Var(X + Y) <= Var(X) + Var(Y)},
    ),
    *with_slips(
        inequality("calibration.cauchy-schwarz", holds=E(X * Y) ** 2 <= E(X**2) * E(Y**2)),
        lost_square={"holds": E(X * Y) <= E(X**2) * E(Y**2)},
    ),
    *with_slips(
        inequality("calibration.jensen", given=[X > 0], holds=E(log(X)) <= log(E(X))),
        reversed={"holds": log(E(X)) <= E(log(X))},
    ),
    *with_slips(
        inequality(
            "calibration.hoeffding-lemma", given=[X >= 0, X <= 1], holds=E(exp(lam * (X - E(X)))) <= exp(lam**2 / 8)
        ),
        small_constant={"holds": E(exp(lam * (X - E(X)))) <= exp(lam**2 / 10)},
    ),
    *with_slips(
        inequality("calibration.pinsker", given=POSITIVE_LAWS, holds=distance**2 <= 2 * divergence),
        lost_two={"holds": distance**2 <= divergence},
        lost_square={"holds": distance <= 2 * divergence},
    ),
    *with_slips(
        inequality("calibration.hoelder", given=[Abs(X) <= C], holds=E(X) - E(X, other) <= C * distance),
        lost_range={"holds": E(X) - E(X, other) <= distance},
    ),
    *with_slips(
        inequality("calibration.max-difference", holds=Max(a, b) - Max(x, y) <= Max(a - x, b - y)),
        one_term={"holds": Max(a, b) - Max(x, y) <= a - x},
    ),
    *with_slips(
        inequality(
            "calibration.running-variance", given=[n >= 1], holds=equal(n * E(X**2) / n - (n * E(X) / n) ** 2, Var(X))
        ),
        lost_square={"holds": equal((n * E(X**2) - (n * E(X)) ** 2) / n, Var(X))},
    ),
]

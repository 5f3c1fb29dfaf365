"""Slips that show only at a tie, far from the usual cases, or on a thin domain. No domain hints at them."""

from auditor.calibration.answers import with_slips
from auditor.claims.constructors import inequality, structural
from auditor.terms.functions import integers, log, reals, series, sqrt
from auditor.theory import quantities as q
from auditor.theory.definitions import P, largest, optimal_q, optimal_value, sum_over_cells
from auditor.theory.laws import E, Var, law, random_variable, summed

x, y, z = reals("x y z")
n, i = integers("n i")
X, H = random_variable("X"), q.horizon
UNIT = [q.least_reward >= 0, q.largest_reward <= 1]

claims = [
    *with_slips(
        structural("calibration.gap-range", assuming=UNIT, holds=optimal_value - optimal_q <= H),
        lost_floor={"assuming": UNIT[1:]},
        lost_ceiling={"assuming": UNIT[:1]},
        root={"holds": optimal_value - optimal_q <= 2 * sqrt(H)},
    ),
    *with_slips(
        structural("calibration.next-value", holds=P(optimal_value) <= largest(abs(optimal_value))),
        strict={"holds": P(optimal_value) < largest(abs(optimal_value))},
    ),
    *with_slips(
        structural("calibration.roots", holds=sum_over_cells(sqrt(q.probability)) <= q.n_actions * q.n_states**1.5),
        lost_S={"holds": sum_over_cells(sqrt(q.probability)) <= 2 * q.n_actions * q.n_states},
    ),
    *with_slips(
        inequality("calibration.slow-sum", given=[n >= 2], holds=series(1 / (i + 3), i, 1, n) <= log(n + 3)),
        constant={"holds": series(1 / (i + 3), i, 1, n) <= 6},
    ),
    *with_slips(
        inequality("calibration.entropy", given=[law > 0], holds=E(log(1 / law)) <= 2 * log(summed(sqrt(law)))),
        few_atoms={"holds": E(log(1 / law)) <= 3},
    ),
    *with_slips(
        inequality("calibration.centred", given=[E(X) == 0, X >= -1, X <= 3], holds=Var(X) <= 3),
        small_constant={"holds": Var(X) <= 2.9},
    ),
    *with_slips(
        inequality("calibration.plane", given=[x + y + z == 1, x + 2 * y == z], holds=x**2 + y**2 + z**2 >= "1/3"),
        large_constant={"holds": x**2 + y**2 + z**2 >= 0.5},
    ),
]

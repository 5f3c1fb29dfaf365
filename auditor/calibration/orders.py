"""Big-O statements with known orders, and the same with a power too few."""

from auditor.calibration.answers import with_slips
from auditor.claims.constructors import asymptotic
from auditor.terms.expressions import Expr
from auditor.terms.functions import log, sqrt
from auditor.theory import definitions as op
from auditor.theory import quantities as q
from auditor.theory.agent import Agent
from auditor.theory.counts import total

S, A, H, k = q.n_states, q.n_actions, q.horizon, q.episode

_agent = Agent("hoeffding", bonus=H * sqrt(op.per_visit), assumes=[q.least_reward >= 0, q.largest_reward <= 1])

# A measured side and its true order, and then the orders that are too small.
_ORDERS: dict[str, tuple[Expr, Expr, dict[str, Expr]]] = {
    "value": (op.largest(op.optimal_value), H, {"root": sqrt(H), "log": log(1 + H)}),
    "variance": (op.largest(op.variance(op.optimal_value)), H**2, {"lost_H": H, "lost_root": H * sqrt(H)}),
    "rewards": (op.sum_over_cells(q.reward, "pair"), S * A, {"lost_S": A, "lost_A": S, "root": sqrt(S * A)}),
    "values": (op.sum_over_cells(op.optimal_value, "node"), S * H**2, {"lost_H": S * H, "lost_S": H**2}),
    "steps": (total(op.along(1)), k * H, {"lost_H": k, "root_k": H * sqrt(k)}),
    "widths": (
        total(op.along(sqrt(op.per_visit))),
        sqrt(S * A * H * k) + S * A * H,
        {"lost_S": sqrt(A * H * k), "log_k": S * A * H * log(1 + k)},
    ),
    "regret": (op.regret, k * H, {"lost_H": k, "constant": 1}),
}

claims = [
    claim
    for name, (measured, order, slips) in _ORDERS.items()
    for claim in with_slips(
        asymptotic(f"calibration.order-of-{name}", agent=_agent, measured=measured, order=order),
        **{slip: {"order": smaller} for slip, smaller in slips.items()},
    )
]

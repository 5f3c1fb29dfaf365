"""Textbook facts about MDPs, counts and runs, with and without a planted slip."""

from auditor.agents.ucbvi import ucbvi
from auditor.calibration.answers import with_slips
from auditor.claims.constructors import asymptotic, high_probability, invariant, sequence, structural
from auditor.claims.domain import Domain
from auditor.mdp import families, recipes
from auditor.mdp.draws import Draw
from auditor.mdp.model import MDP
from auditor.terms.functions import Abs, Min, equal, log, sqrt
from auditor.theory import definitions as op
from auditor.theory import quantities as q
from auditor.theory.counts import total, visits
from auditor.theory.definitions import P, along, at_start, backward, expected_along, model_error, next_step, per_visit
from auditor.theory.laws import summed

S, A, H, N, k, h, delta, r = q.n_states, q.n_actions, q.horizon, visits, q.episode, q.step, q.delta, q.reward
V_star, Q_star, V_pi, V = op.optimal_value, op.optimal_q, op.policy_value, q.value


def long_episodes(draw: Draw) -> MDP:
    return families.random_mdp(draw, draw(1, 2), draw(1, 2), draw(1, 12))


UNIT = [q.least_reward >= 0, q.largest_reward <= 1]
any_mdp = Domain([recipes.small_mdp, recipes.gamble, recipes.bandit, long_episodes])
runs = Domain(
    [recipes.known_reward_mdp, recipes.gamble, recipes.sure_bandit], values={delta: ["1/10", "1/100"]}, episodes=20_000
)

model_value = backward(r + op.Phat(next_step))
model_distance = summed(Abs(op.empirical_probability - q.probability))
log_term = log(2 * S * A * k * (k + 1) / delta)

claims = [
    *with_slips(
        structural("calibration.value-range", on=any_mdp, assuming=UNIT, holds=V_star <= H - h),
        step_index={"holds": V_star <= H - h - 1},
        no_premise={"assuming": []},
    ),
    *with_slips(
        structural("calibration.gap", on=any_mdp, holds=Q_star <= V_star), reversed={"holds": V_star <= Q_star}
    ),
    *with_slips(
        structural(
            "calibration.one-step-variance", on=any_mdp, assuming=UNIT, holds=op.variance(V_star) <= H * P(V_star)
        ),
        lost_H={"holds": op.variance(V_star) <= P(V_star)},
    ),
    *with_slips(
        structural("calibration.spread", on=any_mdp, assuming=UNIT, holds=V_star - op.worst_value <= H),
        lost_H={"holds": V_star - op.worst_value <= 1},
    ),
    *with_slips(
        sequence(
            "calibration.pigeonhole",
            on=any_mdp,
            holds=total(along(sqrt(per_visit)))
            <= (sqrt(2) + 1) * sqrt(S * A * k * H) + H * S * A * log(2 * H) / log(2),
        ),
        frozen_counts={"holds": total(along(sqrt(per_visit))) <= (sqrt(2) + 1) * sqrt(S * A * k * H)},
    ),
    *with_slips(
        sequence(
            "calibration.harmonic-counts",
            on=any_mdp,
            layered=True,
            holds=total(along(1 / (N + 1))) <= S * A * (1 + log(k)),
        ),
        lost_log={"holds": total(along(1 / (N + 1))) <= S * A},
    ),
    *with_slips(
        sequence("calibration.count-total", on=any_mdp, holds=equal(op.sum_over_cells(N), (k - 1) * H)),
        lost_H={"holds": equal(op.sum_over_cells(N), k - 1)},
    ),
    *with_slips(
        invariant(
            "calibration.simulation-lemma",
            agent=ucbvi,
            on=runs,
            holds=equal(at_start(model_value - V_pi), expected_along(model_error(model_value))),
        ),
        wrong_value={"holds": equal(at_start(model_value - V_pi), expected_along(model_error(V_pi)))},
    ),
    *with_slips(
        invariant(
            "calibration.simulation-bound",
            agent=ucbvi,
            on=runs,
            holds=Abs(at_start(model_value - V_pi)) <= H * expected_along(model_distance),
        ),
        lost_H={"holds": Abs(at_start(model_value - V_pi)) <= expected_along(model_distance) / H},
    ),
    *with_slips(
        invariant(
            "calibration.performance-difference",
            agent=ucbvi,
            on=runs,
            holds=equal(op.loss, expected_along(V_star - Q_star)),
        ),
        first_step_only={"holds": equal(op.loss, at_start(V_star - op.played(Q_star)))},
    ),
    *with_slips(
        high_probability(
            "calibration.hoeffding-in-runs",
            agent=ucbvi,
            on=runs,
            allowance=delta,
            given=N > 0,
            holds=Abs(model_error(V_star)) <= H * sqrt(log_term * per_visit / 2),
        ),
        lost_root={"holds": Abs(model_error(V_star)) * Min(N, 1) <= H * log_term * per_visit / 2},
    ),
    *with_slips(
        high_probability("calibration.optimism", agent=ucbvi, on=runs, allowance=delta, holds=V_star <= V),
        no_bonus={"agent": ucbvi.but(bonus=0)},
    ),
    *with_slips(
        asymptotic(
            "calibration.regret-order",
            agent=ucbvi,
            on=runs,
            measured=op.regret,
            order=H**2 * S * sqrt(A * k) * log_term,
        ),
        delta_for_log={"order": H**2 * S * sqrt(A * k) * delta},
    ),
]

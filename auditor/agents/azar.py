"""UCBVI-CH and UCBVI-BF: Azar, Osband and Munos, "Minimax Regret Bounds for Reinforcement Learning" (2017).

The reward is known, Q never rises from one episode to the next, and T is K * H.
"""

from auditor.agents.ucbvi import ucbvi
from auditor.terms.expressions import Expr
from auditor.terms.functions import Max, Min, log, reals, sqrt
from auditor.terms.notation import named
from auditor.theory.agent import Agent
from auditor.theory.counts import node_visits
from auditor.theory.definitions import Phat, empirical_variance, next_step, per_visit
from auditor.theory.quantities import delta, episodes, horizon, n_actions, n_states, reward, step

H, S, A = horizon, n_states, n_actions
c_hoeffding, scale = reals("c_hoeffding scale")

L = named("L", log(5 * S * A * episodes * H / delta))


def _bernstein(span: Expr) -> Expr:
    """The bonus of UCBVI-BF, for next values that range over ``span``."""
    doubt = Min(100**2 * span**3 * S**2 * A * L**2 / Max(node_visits, 1), span**2)
    spread = Max(empirical_variance(next_step), 0)
    return sqrt(8 * L * spread * per_visit) + 14 * span * L * per_visit / 3 + sqrt(8 * Phat(doubt) * per_visit)


ucbvi_ch = Agent(
    "ucbvi-ch",
    bonus=c_hoeffding * H * L * sqrt(per_visit),
    reward=reward,
    monotone=True,
    constants={c_hoeffding: 7},
    assumes=ucbvi.assumes,
)
ucbvi_bf = ucbvi_ch.but(name="ucbvi-bf", bonus=_bernstein(H), constants={})

# The forms of the EQO paper's experiments, which estimate the reward and have a multiplier to tune.
ucbvi_bf_general = Agent("ucbvi-bf-general", bonus=scale * _bernstein(H), monotone=True, defaults={scale: 1})
ucbvi_bf_uniform = ucbvi_bf_general.but(name="ucbvi-bf-uniform", bonus=scale * _bernstein(H - step - 1), cap=H - step)
ucbvi_ch_uniform = ucbvi_bf_uniform.but(name="ucbvi-ch-uniform", bonus=scale * 7 * (H - step - 1) * L * sqrt(per_visit))

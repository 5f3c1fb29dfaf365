"""The agents of the experiments in "Unpacking Reward Shaping" (Appendices E and J), with their simpler bonuses."""

from auditor.agents.ucbvi_shaped import Vmax
from auditor.terms.functions import sqrt
from auditor.theory.agent import Agent
from auditor.theory.definitions import per_visit
from auditor.theory.quantities import beta, horizon, reward, shaping

C = 0.1

ucbvi = Agent("ucbvi-practical", bonus=C * sqrt(per_visit), reward=reward, layered=True)
projection_only = ucbvi.but(name="ucbvi-shaped-p-practical", projection=beta * shaping, defaults={beta: 1})
bonus_only = ucbvi.but(name="ucbvi-shaped-bs-practical", bonus=C * shaping * sqrt(per_visit))
ucbvi_shaped = projection_only.but(name="ucbvi-shaped-practical", bonus=bonus_only.bonus)

_most = horizon * (1 + Vmax)
additive = ucbvi.but(name="ucbvi-additive", reward=reward + shaping, cap=_most)
"""The shaping is added to the reward, and never decays."""

"""Plain UCBVI: Algorithm 4 of Gupta et al., "Unpacking Reward Shaping" (2022).

The print shows no cap and does not define K. We cap at H, use H where N = 0, and take K as the run's length.
"""

from auditor.terms.functions import log, sqrt
from auditor.theory.agent import Agent
from auditor.theory.definitions import per_visit
from auditor.theory.quantities import (
    delta,
    episodes,
    horizon,
    largest_reward,
    least_reward,
    n_actions,
    n_states,
    reward,
)

bonus = 2 * horizon * sqrt(log(n_states * n_actions * horizon * episodes / delta) * per_visit)

ucbvi = Agent(
    "ucbvi",
    bonus=bonus,
    reward=reward,
    layered=True,
    assumes=[delta > 0, delta < 1, least_reward >= 0, largest_reward <= 1],
)

"""UCBVI-Shaped: Algorithms 1 and 2 of Gupta et al., "Unpacking Reward Shaping" (2022), and its variants.

At a pair that was never visited, the bonus is its cap and the empirical model has no mass.
"""

from auditor.agents.ucbvi import ucbvi
from auditor.terms.expressions import Expr
from auditor.terms.functions import Min, log, sqrt, where
from auditor.terms.notation import named
from auditor.theory.agent import Agent
from auditor.theory.counts import visits as N
from auditor.theory.definitions import Phat, largest, max_over_actions, optimal_q, optimal_value, per_visit
from auditor.theory.quantities import beta, delta, episode, free_table, gap, n_actions, n_states, reward, shaping

L0 = named("L0", log(2 * n_states * n_actions / delta), "L_0")
Lt = named("Lt", log(2 * n_states * n_actions * episode / delta), "L_t")
Vmax = named("Vmax", largest(shaping), r"\widetilde V^{\max}")
W = named("W", beta * Vmax)
M2 = named("M2", Phat(shaping**2), "M_2")


def _bonus(first_log: Expr) -> Expr:
    """Eq 1, with this logarithm under the root."""
    estimate = 16 * beta * sqrt(M2 * first_log * per_visit) + 12 * beta * Vmax * Lt * per_visit
    return named("b", where(N > 0, Min(estimate, 2 * beta * Vmax), 2 * beta * Vmax))


bonus = _bonus(L0)
"""Eq 1 as printed."""

ucbvi_shaped = Agent(
    "ucbvi-shaped",
    bonus=bonus,
    reward=reward,
    unvisited=None,
    projection=beta * shaping,
    layered=True,
    defaults={beta: 1},
    assumes=[*ucbvi.assumes, beta >= 1, optimal_value <= beta * shaping],
)


def most_visits(constant: Expr) -> Expr:
    """Lemma B.3's bound on the visits to a pair of PseudoSub, in which it prints 8192."""
    return constant * W**2 * Lt / gap**2


restored = ucbvi_shaped.but(name="ucbvi-shaped-t", bonus=_bonus(Lt))
"""With t in the logarithm under the root, as the paper's appendix has it."""

projection_only = ucbvi.but(
    name="ucbvi-shaped-p", projection=beta * shaping, defaults={beta: 1}, assumes=ucbvi_shaped.assumes
)
bonus_only = ucbvi_shaped.but(name="ucbvi-shaped-bs", projection=None)

q_shaping = free_table("Qt", "choice", r"\widetilde Q")
q_shaped = ucbvi_shaped.but(
    name="ucbvi-q-shaped",
    clip=beta * q_shaping,
    definitions={shaping: max_over_actions(q_shaping)},
    assumes=[*ucbvi.assumes, beta >= 1, optimal_q <= beta * q_shaping],
)
"""Appendix B.2: V is shaped by the best entry of Qt, and Q is clipped after the backward pass."""

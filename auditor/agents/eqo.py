"""EQO: Algorithms 1 to 3 of Lee and Oh, "Minimax Optimal Reinforcement Learning with Quasi-Optimism" (2025).

The update of Algorithm 1 is illegible in the audited text, and is reconstructed from Algorithm 3, Section 3 and the
proof of Lemma 2. The counts rest on episodes 1 to k - 1, and the cap is H at every step of Algorithm 1.
"""

from auditor.terms.functions import Min, floor_log2, log, reals, sqrt
from auditor.terms.notation import named
from auditor.theory.agent import Agent
from auditor.theory.definitions import optimal_value, per_visit
from auditor.theory.quantities import (
    delta,
    episode,
    episodes,
    horizon,
    largest_reward,
    least_reward,
    n_actions,
    n_states,
    step,
)

H, S, A = horizon, n_states, n_actions
lam, iota, eps, c_bonus = reals("lambda iota epsilon c_bonus")

ASSUMPTIONS = [delta > 0, delta <= 1, least_reward >= 0, largest_reward <= H, optimal_value <= H]

l1_k = named("l1_k", log(24 * H * S * A * iota**2 / delta), r"\ell_{1,k}")
_doubled = named("k2", 2 ** floor_log2(episode), "k_2")

fixed_lambda = Agent(
    "eqo-lambda",
    bonus=c_bonus * H * l1_k / lam * per_visit,
    slack=3 * lam * H / 2,
    constants={c_bonus: 7},
    definitions={iota: 1},
    defaults={lam: "1/2"},
    assumes=[lam > 0, lam <= 1, *ASSUMPTIONS],
)
"""Algorithm 1 with one constant lambda in (0, 1]."""

known_k = fixed_lambda.but(
    name="eqo-known-k",
    definitions={iota: 1, lam: Min(1, 5 * sqrt(S * A * l1_k * log(1 + episodes * H / (S * A)) / episodes))},
    defaults={},
    assumes=ASSUMPTIONS,
)
"""Theorem 1's schedule."""

anytime = known_k.but(
    name="eqo",
    definitions={
        iota: 1 + floor_log2(episode),
        lam: Min(1, 5 * sqrt(S * A * l1_k * log(1 + _doubled * H / (S * A)) / _doubled)),
    },
)
"""Theorem 2's schedule."""

pac = fixed_lambda.but(
    name="eqo-pac",
    definitions={iota: 1, lam: eps / (8 * H)},
    defaults={eps: "1/2"},
    assumes=[eps > 0, eps <= H, *ASSUMPTIONS],
)
"""The planning of Algorithm 2, and the schedule of Theorems 3 and 4."""


def with_uniform_rewards(agent: Agent, name: str) -> Agent:
    """Algorithm 3: the steps that remain take the place of H."""
    remaining = H - step
    bonus = c_bonus * l1_k / lam * remaining * per_visit
    assumes = [*agent.assumes, largest_reward <= 1]
    return agent.but(name=name, bonus=bonus, cap=remaining, slack=3 * lam * remaining / 2, assumes=assumes)


uniform = with_uniform_rewards(anytime, "eqo-uniform")

scale = reals("scale")
constant_bonus = Agent("eqo-constant", bonus=scale * H * per_visit, defaults={scale: 1})
"""Algorithm 1 with c = scale * H, as the experiments tune it."""

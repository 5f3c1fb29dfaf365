"""An MDP as the arrays that the kernel samples from."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from auditor.mdp.model import Floats
from auditor.simulate.compile.shape import LANES
from auditor.simulate.distributions import Chances, Distributions, first_outcomes
from auditor.simulate.kernel import Laws, World
from auditor.theory.layout import Layout
from auditor.theory.streams import alias_tables

Steering: TypeAlias = Callable[[Floats, int], Floats]
"""From a law's true chances and a lane, the shares in which that lane sees its outcomes."""


def build_world(layout: Layout, steering: Steering | None) -> World:
    mdp, drawn = layout.mdp, Distributions.of(layout)
    return World(
        horizon=mdp.horizon,
        n_actions=np.uint64(mdp.n_actions),
        first_node=layout.first_node.astype(np.uint64),
        first_state=layout.first_state.astype(np.uint64),
        starts=_laws(drawn.starts, steering),
        start_states=drawn.start_states.astype(np.uint64),
        moves=_laws(drawn.moves, steering),
        successors=layout.successors.astype(np.uint64),
        pays=_laws(drawn.pays, steering),
        payout_of_edge=layout.payout_of_edge.astype(np.uint64),
        is_coupled=layout.is_coupled,
        rewards=drawn.rewards,
        steered=steering is not None,
    )


def _laws(exact: Chances, steering: Steering | None) -> Laws:
    first = first_outcomes(exact)
    chances = np.array([float(chance) for law in exact for chance in law])
    weights = np.ones((len(chances) if steering else 0, LANES))
    if steering:
        for law in np.flatnonzero(np.diff(first) > 1):
            outcomes = slice(first[law], first[law + 1])
            weights[outcomes] = np.column_stack([steering(chances[outcomes], lane) for lane in range(LANES)])
    return Laws(first.astype(np.uint64), *alias_tables(first, chances), weights, np.zeros_like(weights))

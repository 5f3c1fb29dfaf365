"""An MDP as the arrays that the kernel samples from."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from auditor.mdp.model import Floats
from auditor.simulate.compile.shape import LANES
from auditor.simulate.kernel import Laws, World
from auditor.theory.layout import Layout
from auditor.theory.streams import alias_tables

Steering: TypeAlias = Callable[[Floats, int], Floats]
"""From a law's true chances and a lane, the shares in which that lane sees its outcomes."""


def build_world(layout: Layout, steering: Steering | None) -> World:
    mdp = layout.mdp
    pairs = mdp.flat
    return World(
        horizon=mdp.horizon,
        n_actions=np.uint64(mdp.n_actions),
        first_node=layout.first_node.astype(np.uint64),
        first_state=layout.first_state.astype(np.uint64),
        starts=_laws([mdp.start], steering),
        start_states=np.array([state for state, _ in mdp.start], dtype=np.uint64),
        moves=_laws([pair.successors for pair in pairs], steering),
        successors=layout.successors.astype(np.uint64),
        pays=_laws(layout.payouts, steering),
        payout_of_edge=layout.payout_of_edge.astype(np.uint64),
        is_coupled=layout.is_coupled,
        rewards=np.array([float(value) for law in layout.payouts for value, _ in law]),
        steered=steering is not None,
    )


def _laws(laws: Sequence[Sequence[tuple[Any, Fraction]]], steering: Steering | None) -> Laws:
    first = np.cumsum([0, *map(len, laws)])
    chances = np.array([float(chance) for law in laws for _, chance in law])
    weights = np.ones((len(chances) if steering else 0, LANES))
    if steering:
        for law in np.flatnonzero(np.diff(first) > 1):
            outcomes = slice(first[law], first[law + 1])
            weights[outcomes] = np.column_stack([steering(chances[outcomes], lane) for lane in range(LANES)])
    return Laws(first.astype(np.uint64), *alias_tables(first, chances), weights, np.zeros_like(weights))

"""Where each cell of an MDP sits in a flat table. The simulator and the exact replay share this order."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from auditor.mdp.model import MDP, Integers, RewardLaw
from auditor.terms.axes import Axis, cell_axes


class Edges(NamedTuple):
    """The possible moves of one step. ``first`` and ``widths`` place each pair's own; shape (state, action)."""

    states: Integers
    actions: Integers
    successors: Integers
    first: Integers
    widths: Integers


class Layout:
    """The sizes of an MDP's flat tables, and the positions in them.

    Tables over steps or states include the layer after the last decision.
    """

    def __init__(self, mdp: MDP) -> None:
        self.mdp = mdp
        steps = np.arange(mdp.horizon + 1)
        self.first_node = np.cumsum([0, *(mdp.layer_size(step) for step in steps.tolist())])
        self.first_edge = np.cumsum([0, *(len(pair.successors) for pair in mdp.flat)])
        self.widest_row = int(np.diff(self.first_edge).max())
        self.successors = np.concatenate([stage.edge_successors for stage in mdp.stages])
        # Where a step's states start among the MDP's, and what to add to an edge in a table over the steps.
        if mdp.is_layered:
            self.first_state, self.edge_shift = self.first_node, np.zeros_like(steps)
        else:
            self.first_state, self.edge_shift = np.zeros_like(self.first_node), steps * len(self.successors)
        self._edges: dict[int, Edges] = {}

    @cached_property
    def payouts(self) -> list[RewardLaw]:
        """The distributions of the rewards: one for a pair, or one for each of its edges if the two are coupled."""
        return [law for pair in self.mdp.flat for law in pair.coupled or [pair.rewards]]

    @cached_property
    def payout_of_edge(self) -> Integers:
        is_new = [bool(pair.coupled) or edge == 0 for pair in self.mdp.flat for edge in range(len(pair.successors))]
        return np.asarray(np.cumsum(is_new) - 1)

    @property
    def is_coupled(self) -> bool:
        return len(self.payouts) > len(self.mdp.flat)

    def axes(self, axes: Axis) -> Axis:
        return cell_axes(axes, self.mdp.is_layered)

    def size(self, axes: Axis) -> int:
        axes = self.axes(axes)
        if axes & Axis.SUCCESSOR:
            return len(self.successors) + (int(self.edge_shift[-2]) if axes & Axis.STEP else 0)
        if not axes & Axis.STATE:
            return self.mdp.horizon + 1 if axes else 1
        n_states = int(self.first_node[-1]) if axes & Axis.STEP else self.mdp.n_states
        return n_states * (self.mdp.n_actions if axes & Axis.ACTION else 1)

    def decided(self, axes: Axis) -> int:
        """How many entries of a table come before the layer after the last decision, where nothing is computed."""
        axes = self.axes(axes)
        if not axes & Axis.STEP or axes & Axis.SUCCESSOR:
            return self.size(axes)
        return int(self.index(axes, self.mdp.horizon).min())

    def steps(self, axes: Axis) -> range:
        """The decision steps at which a table has entries of its own."""
        return range(self.mdp.horizon if self.axes(axes) & Axis.STEP else 1)

    def index(self, axes: Axis, step: int) -> Integers:
        """Positions at one step; shape (state, action, 1), with length 1 along an absent axis, or (1, 1, edge)."""
        axes = self.axes(axes)
        if axes & Axis.SUCCESSOR:
            start = self.first_edge[self.first_state[step] * self.mdp.n_actions]
            start += self.edge_shift[step] if axes & Axis.STEP else 0
            return np.arange(start, start + len(self.edges(step).states))[None, None]
        if not axes & Axis.STATE:
            return np.full((1, 1, 1), step if axes else 0)
        first = self.first_node[step] if axes & Axis.STEP else 0
        states: Integers = (first + np.arange(self.mdp.layer_size(step)))[:, None, None]
        n_actions = self.mdp.n_actions
        return states * n_actions + np.arange(n_actions)[:, None] if axes & Axis.ACTION else states

    def edges(self, step: int) -> Edges:
        number = self.mdp.stage_number(step)
        if number not in self._edges:
            stage, n_actions = self.mdp.stages[number], self.mdp.n_actions
            states, actions = np.divmod(stage.edge_pairs, n_actions)
            first = stage.first_edge[:-1].reshape(-1, n_actions)
            widths = np.diff(stage.first_edge).reshape(-1, n_actions)
            self._edges[number] = Edges(states, actions, stage.edge_successors, first, widths)
        return self._edges[number]

    def cell(self, axes: Axis, step: int, position: Sequence[int]) -> tuple[int, int, int]:
        """The state, action and edge at a position of `index`."""
        state, action, edge = map(int, position)
        if axes & Axis.SUCCESSOR:
            return int(self.edges(step).states[edge]), int(self.edges(step).actions[edge]), edge
        return state, action, edge

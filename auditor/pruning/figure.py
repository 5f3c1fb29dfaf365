"""The data of the figure of the pruning sets: their members at some betas and gaps, and the visits of one run.

The figure illustrates the sets, and checks nothing.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from auditor.agents.ucbvi_shaped import most_visits, ucbvi_shaped
from auditor.errors import InputError
from auditor.experiments.setups import set_up
from auditor.mdp.model import MDP
from auditor.numbers.arithmetic import FLOATS
from auditor.numbers.exact import decimal
from auditor.pruning.sets import Pruning
from auditor.pruning.shaping import BETA, GAP
from auditor.replay.tables import Tables
from auditor.simulate.block import Block
from auditor.theory import quantities as q
from auditor.theory.counts import visits
from auditor.theory.instance import Instance

BETAS = [Fraction(text) for text in ("1", "1.1", "1.25", "1.5", "2")]
MOST_GAPS = 24  # on the slider, for the chosen beta
MORE_GAPS = 8  # on the slider, for the least beta
MOST_LISTED = 8  # pairs in the table of visits

MOST_STATES = 2500
# Limits on steps x states x actions: for a figure at all, for one with a run, and for one with a slider for beta.
MOST_CHOICES = 1_000_000
MOST_WITH_A_RUN = 200_000
MOST_WITH_ALL_BETAS = 20_000

LONGEST_RUN = 100_000
MOST_WORK = 50_000_000  # episodes x steps x states x actions
PRINTED_CONSTANT = 8192  # of Lemma B.3

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_UNREACHED = "-"
_FORBIDDEN = "."


class Box(NamedTuple):
    """A state of one of the MDP's stages, and the step at which it is drawn."""

    stage: int
    step: int
    state: int


class Member(NamedTuple):
    """A drawn pair of PseudoSub."""

    step: int
    state: int
    action: int
    visits: int
    style: str


@dataclass(frozen=True)
class SetsFigure:
    """``data`` is what the page's sliders read. The methods describe the figure before a slider is moved.

    ``data["views"]`` has a view for each beta. In it each node and pair has a digit in base 36, which says at how many
    of the gaps it is a member.
    """

    mdp: MDP
    data: dict[str, Any]
    boxes: list[Box]

    @property
    def view(self) -> Any:
        return self.data["views"][self.data["beta"]]

    def node_style(self, step: int, state: int) -> str:
        digit = self.view["nodes"][step][state]
        if digit == _UNREACHED:
            return "unreached"
        return "path" if self._is_member(digit) else "kept"

    def actions(self, step: int, state: int) -> list[int]:
        """The actions that the state has."""
        return np.flatnonzero(~self.mdp.stage(step).forbidden[state]).tolist()

    def pair_style(self, step: int, state: int, action: int) -> str:
        node = self.node_style(step, state)
        digit = self.view["pairs"][step][state * self.mdp.n_actions + action]
        if node == "unreached" or not self._is_member(digit):
            return "kept"
        return "boundary" if node == "kept" else "pseudo"

    def visits(self, step: int, state: int) -> list[int]:
        """The visits to each action of a node, in the figure's run."""
        visited = self.view["visits"][step] if self.view["visits"] else {}
        return list(visited.get(str(state), [0] * self.mdp.n_actions))

    @cached_property
    def members(self) -> list[Member]:
        """The drawn pairs of PseudoSub, the most visited first."""
        members = []
        for _, step, state in self.boxes:
            for action in self.actions(step, state):
                style = self.pair_style(step, state, action)
                if style != "kept":
                    members.append(Member(step, state, action, self.visits(step, state)[action], style))
        return sorted(members, key=lambda member: -member.visits)

    @property
    def counts(self) -> dict[str, int]:
        """How many members of each set are drawn."""
        return {
            "pseudo": len(self.members),
            "boundary": sum(member.style == "boundary" for member in self.members),
            "path": sum(self.node_style(box.step, box.state) == "path" for box in self.boxes),
        }

    def _is_member(self, digit: str) -> bool:
        return bool(int(digit, 36) > self.data["gap"])


def why_not_drawn(mdp: MDP) -> str | None:
    if mdp.n_states <= MOST_STATES and mdp.n_choices <= MOST_CHOICES:
        return None
    return f"the sets are drawn for up to {MOST_STATES:,} states, and {MOST_CHOICES:,} steps x states x actions"


def sets_figure(mdp: MDP, beta: Fraction, gap: Fraction | None, *, is_fixed: bool = False) -> SetsFigure:
    """The figure with its sliders at this beta and gap. One that ``is_fixed`` has no other values, and no run."""
    if why := why_not_drawn(mdp):
        raise InputError(why)
    betas = [beta] if is_fixed or mdp.n_choices > MOST_WITH_ALL_BETAS else sorted({*BETAS, beta})
    prunings = {value: Pruning(mdp, value) for value in betas}
    gaps, gap = ([gap], gap) if is_fixed and gap else _slider_gaps(prunings, beta, gap)
    episodes = 0 if is_fixed else _run_length(mdp)
    views = [_membership(mdp, prunings[value], gaps) | _run(mdp, value, gaps, episodes) for value in betas]

    # A slider for the step is needed only if one state is reached at several steps, which in a tree it is not.
    reached = prunings[beta].node_ranks
    step_of = {state: step for step, state in reached}
    if mdp.is_layered:
        shown_step = None
        boxes = [Box(step, step, state) for step in range(mdp.horizon) for state in range(mdp.layer_size(step))]
    elif len(step_of) == len(reached):
        shown_step = None
        boxes = [Box(0, step_of.get(state, 0), state) for state in range(mdp.n_states)]
    else:
        shown_step = _most_varied_step(views[betas.index(beta)]["nodes"], gaps.index(gap))
        boxes = [Box(0, shown_step, state) for state in range(mdp.n_states)]

    data = {
        "betas": [decimal(str(value)) for value in betas],
        "gaps": [decimal(str(value)) for value in gaps],
        "beta": betas.index(beta),
        "gap": gaps.index(gap),
        "step": shown_step,
        "horizon": mdp.horizon,
        "actions": mdp.n_actions,
        "episodes": episodes,
        "listed": MOST_LISTED,
        "views": views,
    }
    return SetsFigure(mdp, data, boxes)


def _slider_gaps(
    prunings: dict[Fraction, Pruning], beta: Fraction, asked: Fraction | None
) -> tuple[list[Fraction], Fraction]:
    """The gaps on the slider, and the one that it starts at."""
    own = _round_gaps(prunings[beta], MOST_GAPS)
    gaps = {*own, *_round_gaps(prunings[min(prunings)], MORE_GAPS)}
    first = asked or (own[len(own) // 4] if own else min(gaps, default=Fraction(1)))
    return sorted(gaps | {first}), first


def _round_gaps(pruning: Pruning, most: int) -> list[Fraction]:
    """Some of the gaps at which the sets change, each rounded down to three digits."""

    def rounded(gap: Fraction) -> Fraction:
        unit = Fraction(10) ** (math.floor(math.log10(gap.numerator) - math.log10(gap.denominator)) - 2)
        return gap // unit * unit

    gaps = pruning.thresholds(reachable_only=True)
    return sorted({rounded(gaps[round(place)]) for place in np.linspace(0, len(gaps) - 1, min(most, len(gaps)))})


def _most_varied_step(nodes: Sequence[str], gap_number: int) -> int:
    """The step whose reachable nodes are most evenly split between PathPseudoSub and the rest."""

    def variety(step: int) -> tuple[int, int]:
        is_member = [int(digit, 36) > gap_number for digit in nodes[step] if digit != _UNREACHED]
        return min(is_member.count(True), is_member.count(False)), len(is_member)

    return max(range(len(nodes)), key=variety)


def _membership(mdp: MDP, pruning: Pruning, gaps: Sequence[Fraction]) -> dict[str, Any]:
    """For each step, a string with a digit for each node, and one with a digit for each pair."""
    least_ranks = [pruning.rank_of(gap) for gap in gaps]
    digit_of = [_DIGITS[count] for count in np.searchsorted(least_ranks, range(len(pruning.gaps) + 1), side="right")]
    nodes, pairs = [], []
    for step in range(mdp.horizon):
        layer = [(step, state) for state in range(mdp.layer_size(step))]
        node_ranks = (pruning.node_ranks.get(node) for node in layer)
        nodes.append("".join(_UNREACHED if rank is None else digit_of[rank] for rank in node_ranks))
        pair_ranks = (pruning.pair_ranks.get((*node, action)) for node in layer for action in range(mdp.n_actions))
        pairs.append("".join(_FORBIDDEN if rank is None else digit_of[rank] for rank in pair_ranks))
    return {"nodes": nodes, "pairs": pairs}


def _run_length(mdp: MDP) -> int:
    """A power of ten, or 0 if the MDP is too large for a run."""
    if mdp.n_choices > MOST_WITH_A_RUN:
        return 0
    return min(LONGEST_RUN, int(10 ** math.floor(math.log10(MOST_WORK / mdp.n_choices))))


def _run(mdp: MDP, beta: Fraction, gaps: Sequence[Fraction], episodes: int) -> dict[str, Any]:
    """The visits of one run of UCBVI-Shaped, and the number that Lemma B.3 allows at each gap."""
    if not episodes:
        return {"visits": None}
    setup = set_up(ucbvi_shaped, mdp, episodes, {BETA: beta})
    bound = most_visits(PRINTED_CONSTANT).subs(q.episode, episodes).term
    at_one = float(Tables(FLOATS, setup.instance.with_parameters({GAP: Fraction(1)})).series(bound)[0])
    # The lemma is stated for gaps up to 1. At a larger one the set is smaller, so the bound at 1 applies.
    bounds = [at_one / max(min(float(gap), 1) ** 2, 1e-200) for gap in gaps]
    return {
        "visits": _visits(setup.instance),
        "bounds": [f"{bound:.3g}".replace("e+0", "e").replace("e+", "e") for bound in bounds],
        "caveat": f"The lemma does not cover this run, since {setup.unmet}." if setup.unmet else "",
    }


def _visits(instance: Instance) -> list[dict[str, list[int]]]:
    """For each step, the visits to each action of each state that the run visited."""
    mdp = instance.mdp
    block = Block(ucbvi_shaped.plan, instance, [], [0])
    block.advance(instance.episodes)
    counts = block.table(visits.term)[0].reshape(-1, mdp.n_actions).astype(int)
    forbidden = np.concatenate([stage.forbidden for stage in mdp.stages])
    for node in np.flatnonzero(forbidden.any(axis=1)):  # to play a forbidden action is to play the last allowed one
        counts[node, np.flatnonzero(~forbidden[node])[-1]] += counts[node, forbidden[node]].sum()
        counts[node, forbidden[node]] = 0
    starts = instance.layout.first_node
    layers = [counts[starts[step] : starts[step + 1]].tolist() for step in range(mdp.horizon)]
    return [{str(state): row for state, row in enumerate(layer) if any(row)} for layer in layers]

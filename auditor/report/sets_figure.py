"""The pruning sets of an MDP at some betas and gaps, with the visits of a run. It is a picture, and no check."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from auditor.agents.ucbvi_shaped import most_visits, ucbvi_shaped
from auditor.errors import InputError
from auditor.experiments.setups import set_up
from auditor.mdp.model import MDP
from auditor.mdp.pruning import Pruning
from auditor.numbers.arithmetic import FLOATS
from auditor.numbers.exact import decimal
from auditor.replay.tables import Tables
from auditor.report.floor_plans import FloorPlan, floor_plan
from auditor.simulate.block import Block
from auditor.theory import quantities as q
from auditor.theory.counts import visits
from auditor.theory.instance import BETA, GAP

BETAS = [Fraction(each) for each in ("1", "1.1", "1.25", "1.5", "2")]
MOST_STATES, MOST_CHOICES, MOST_WITH_A_RUN, MOST_WITH_ALL_BETAS = 2500, 1_000_000, 200_000, 20_000
MOST_GAPS, MOST_LISTED, PRINTED_CONSTANT, LONGEST_RUN, WORK = 24, 8, 8192, 100_000, 50_000_000

_DIGITS, _UNREACHED, _FORBIDDEN = "0123456789abcdefghijklmnopqrstuvwxyz", "-", "."


@dataclass(frozen=True)
class SetsFigure:
    """``data`` is what the sliders read. A node and a pair have a digit: at how many gaps it is a member.

    Where each state is reached at one step only, as in a tree, all are drawn at once, at their ``own_steps``.
    """

    plan: FloorPlan
    data: dict[str, Any]
    own_steps: dict[int, int]

    @cached_property
    def view(self) -> dict[str, Any]:
        return dict(self.data["views"][self.data["beta"]])

    def node_style(self, step: int, state: int) -> str:
        digit = self.view["nodes"][step][state]
        return "unreached" if digit == _UNREACHED else "path" if int(digit, 36) > self.data["gap"] else "kept"

    def actions(self, step: int, state: int) -> list[int]:
        """Those that the state has."""
        width = self.data["actions"]
        digits = self.view["pairs"][step][state * width : (state + 1) * width]
        return [action for action, digit in enumerate(digits) if digit != _FORBIDDEN]

    def pair_style(self, step: int, state: int, action: int) -> str:
        node, digit = self.node_style(step, state), self.view["pairs"][step][state * self.data["actions"] + action]
        return (
            "kept"
            if node == "unreached" or int(digit, 36) <= self.data["gap"]
            else "boundary"
            if node == "kept"
            else "pseudo"
        )

    def visits(self, step: int, state: int) -> list[int]:
        return list(self.view["visits"][step].get(str(state), [])) if self.view["visits"] else []

    @cached_property
    def drawn(self) -> list[tuple[int, int, tuple[int, int]]]:
        """The step and state of each box, and its corner."""
        chosen = self.data["step"]
        return [
            (self.own_steps.get(state, step) if chosen is None else chosen, state, corner)
            for (step, state), corner in self.plan.corners.items()
        ]

    @cached_property
    def members(self) -> list[tuple[int, int, int, int, str]]:
        """The drawn pairs of PseudoSub after their visits, the most visited first."""
        pairs = ((h, s, a, self.pair_style(h, s, a)) for h, s, _ in self.drawn for a in self.actions(h, s))
        found = [
            ((self.visits(h, s) or [0] * (a + 1))[a], h, s, a, style) for h, s, a, style in pairs if style != "kept"
        ]
        return sorted(found, key=lambda each: -each[0])

    @property
    def counts(self) -> dict[str, int]:
        return {
            "pseudo": len(self.members),
            "boundary": sum(each[-1] == "boundary" for each in self.members),
            "path": sum(self.node_style(step, state) == "path" for step, state, _ in self.drawn),
        }


def why_not_drawn(mdp: MDP) -> str | None:
    if mdp.n_states <= MOST_STATES and _choices(mdp) <= MOST_CHOICES:
        return None
    return f"the sets are drawn for up to {MOST_STATES:,} states, and {MOST_CHOICES:,} steps x states x actions"


def sets_figure(mdp: MDP, beta: Fraction, gap: Fraction | None, *, is_fixed: bool = False) -> SetsFigure:
    """One that ``is_fixed`` has this beta and this gap alone, and no run."""
    if why := why_not_drawn(mdp):
        raise InputError(why)
    betas = [beta] if is_fixed or _choices(mdp) > MOST_WITH_ALL_BETAS else sorted({*BETAS, beta})
    prunings = [Pruning(mdp, each) for each in betas]
    own = _round_gaps(prunings[betas.index(beta)], MOST_GAPS)
    asked = [gap] if gap else []
    gaps = asked if is_fixed else sorted({*own, *_round_gaps(prunings[0], 8), *asked}) or [Fraction(1)]
    views = [_view(mdp, each, gaps) for each in prunings]
    episodes = 0 if is_fixed or _choices(mdp) > MOST_WITH_A_RUN else _run_length(mdp)
    layered = mdp.layered() if episodes and not mdp.is_layered else mdp
    for view, each in zip(views, betas, strict=True):
        view |= _run(layered, each, gaps, episodes) if episodes else {"visits": None}
    chosen, nodes = gaps.index(gap or (own or gaps)[len(own) // 4]), views[betas.index(beta)]["nodes"]

    def variety(step: int) -> tuple[int, int]:
        inside = [int(digit, 36) > chosen for digit in nodes[step] if digit != _UNREACHED]
        return min(sum(inside), len(inside) - sum(inside)), len(inside)

    reached = [] if mdp.is_layered else [(state, step) for step, state in prunings[0].node_ranks]
    is_once = len(dict(reached)) == len(reached)
    data = {
        "betas": [decimal(str(each)) for each in betas],
        "gaps": [decimal(str(each)) for each in gaps],
        "beta": betas.index(beta),
        "gap": chosen,
        "step": None if mdp.is_layered or is_once else max(range(mdp.horizon), key=variety),
        "horizon": mdp.horizon,
        "actions": mdp.n_actions,
        "episodes": episodes,
        "listed": MOST_LISTED,
        "views": views,
    }
    return SetsFigure(floor_plan(mdp), data, dict(reached) if is_once else {})


def _choices(mdp: MDP) -> int:
    return mdp.n_states * mdp.n_actions * (1 if mdp.is_layered else mdp.horizon)


def _run_length(mdp: MDP) -> int:
    return min(LONGEST_RUN, int(10 ** math.floor(math.log10(WORK / _choices(mdp)))))


def _round_gaps(pruning: Pruning, most: int) -> list[Fraction]:
    """Some of those at which the sets change, each rounded down to three digits."""

    def rounded(gap: Fraction) -> Fraction:
        unit = Fraction(10) ** (math.floor(math.log10(gap.numerator) - math.log10(gap.denominator)) - 2)
        return gap // unit * unit

    gaps = pruning.thresholds(reachable_only=True)
    return sorted({rounded(gaps[round(place)]) for place in np.linspace(0, len(gaps) - 1, min(most, len(gaps)))})


def _view(mdp: MDP, pruning: Pruning, gaps: Sequence[Fraction]) -> dict[str, Any]:
    least = [pruning.rank_of(each) for each in gaps]
    digits = [_DIGITS[count] for count in np.searchsorted(least, np.arange(len(pruning.gaps) + 1), side="right")]
    nodes, pairs = [], []
    for step in range(mdp.horizon):
        layer = [(step, state) for state in range(mdp.layer_size(step))]
        nodes.append(
            "".join(digits[pruning.node_ranks[each]] if each in pruning.node_ranks else _UNREACHED for each in layer)
        )
        ranks = (pruning.pair_ranks.get((*node, action)) for node in layer for action in range(mdp.n_actions))
        pairs.append("".join(_FORBIDDEN if rank is None else digits[rank] for rank in ranks))
    return {"nodes": nodes, "pairs": pairs}


def _run(layered: MDP, beta: Fraction, gaps: Sequence[Fraction], episodes: int) -> dict[str, Any]:
    """The lemma is stated for gaps up to 1. At a larger one the set is smaller, so the bound at 1 applies."""
    setup = set_up(ucbvi_shaped, layered, episodes, {BETA: beta})
    (block := Block(ucbvi_shaped.plan, setup.instance, [], [0])).advance(episodes)
    counts, starts = (
        block.table(visits.term)[0].reshape(-1, layered.n_actions).astype(int),
        setup.instance.layout.first_node,
    )
    forbidden = np.concatenate([stage.forbidden for stage in layered.stages])
    for node in np.flatnonzero(forbidden.any(axis=1)):  # to play a forbidden action is to play the last allowed one
        counts[node, np.flatnonzero(~forbidden[node])[-1]] += counts[node, forbidden[node]].sum()
        counts[node, forbidden[node]] = 0
    seen = [counts[starts[step] : starts[step + 1]].tolist() for step in range(layered.horizon)]
    bound = most_visits(PRINTED_CONSTANT).subs(q.episode, episodes).term
    at_one = float(Tables(FLOATS, setup.instance.with_parameters({GAP: Fraction(1)})).series(bound)[0])
    return {
        "visits": [{str(state): row for state, row in enumerate(layer) if any(row)} for layer in seen],
        "bounds": [
            f"{at_one / max(min(float(gap), 1) ** 2, 1e-200):.3g}".replace("e+0", "e").replace("e+", "e")
            for gap in gaps
        ],
        "caveat": f"The lemma does not cover this run, since {setup.unmet}." if setup.unmet else "",
    }

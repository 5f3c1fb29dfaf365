"""The pruning sets of a maze and of a tree, as the data from which the page draws them. It is no check."""

from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from auditor.agents import practical
from auditor.mdp import families, mazes
from auditor.mdp.model import MDP
from auditor.mdp.pruning import Pruning
from auditor.methods.setups import set_up
from auditor.report.diagrams import mdp_diagram
from auditor.simulate.simulation import run_seeds, simulate

BETAS = ("1", "1.2", "1.5", "2")
GAPS = ("0.25", "0.5", "1", "2")
EPISODES = 2000


@cache
def pruning_figure() -> dict[str, Any]:
    """``frames[beta][gap][step]`` has one letter for each state, and ``visits[beta][step]`` one count."""
    maze = mazes.open_grid(6)
    mdp, tree = maze.mdp(), families.tree(2, lambda leaf: ("1/4", "1/2", 1, 2)[leaf]).layered(reachable_only=True)
    data = {
        "cells": maze.cells,
        "size": [maze.rows, maze.columns],
        "start": maze.cells.index(maze.start),
        "goal": maze.cells.index(maze.goal),
        "moves": list(mazes.MOVES.values()),
        "betas": BETAS,
        "gaps": GAPS,
        "frames": _frames(mdp),
        "tree": _frames(tree),
        "visits": [_visits(mdp, beta) for beta in BETAS],
        "episodes": EPISODES,
    }
    return {"data": data, "tree": mdp_diagram(tree)}


def _frames(mdp: MDP) -> list[list[list[str]]]:
    """An unreachable node is "u", and one in PathPseudoSub "p". Otherwise a digit has a bit a boundary action."""

    def frame(pruning: Pruning, gap: str) -> list[str]:
        sets = pruning.at(Fraction(gap))

        def letter(node: tuple[int, int]) -> str:
            if node in sets.path_pseudo_sub:
                return "u" if node in sets.unreachable else "p"
            return f"{sum(1 << action for action in range(mdp.n_actions) if (*node, action) in sets.boundary):x}"

        return ["".join(letter((step, state)) for state in range(mdp.layer_size(step))) for step in range(mdp.horizon)]

    return [[frame(pruning, gap) for gap in GAPS] for pruning in (Pruning(mdp, Fraction(beta)) for beta in BETAS)]


def _visits(mdp: MDP, beta: str) -> list[list[int]]:
    instance = set_up(practical.ucbvi_shaped, mdp, EPISODES, {"beta": Fraction(beta)}, "random").instance
    visits = simulate(practical.ucbvi_shaped, instance, run_seeds(0, 1)).visits[0, :-1]
    return list(np.reshape(visits, (mdp.horizon, -1)).astype(int).tolist())

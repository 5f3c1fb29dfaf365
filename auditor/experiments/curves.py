"""Regret curves over seeds, and what can be said about two of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from auditor.deferring import Deferred
from auditor.mdp.families import maze_mdp
from auditor.mdp.mazes import Maze
from auditor.mdp.model import MDP, Floats
from auditor.numbers.exact import Number
from auditor.search.figures import HeatMap, Plot, Series
from auditor.theory.agent import Agent
from auditor.theory.instance import Ties

stats = Deferred("scipy.stats")

Answer: TypeAlias = bool | None
"""None where the interval allows either answer."""

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Runs:
    """``count`` runs of an agent on each of ``mdps``. Runs for another ``purpose`` have other seeds."""

    agent: Agent
    mdps: Sequence[MDP]
    episodes: int
    count: int
    parameters: Mapping[str, Number] = field(default_factory=dict)
    ties: Ties = "random"
    purpose: str = "evaluation"


@dataclass(frozen=True)
class Curves:
    """``regret`` has shape (run, checkpoint), ``visits`` (run, state), and CPU ``seconds`` (run,)."""

    episodes: list[int]
    regret: Floats
    visits: Floats
    seconds: Floats

    @property
    def final(self) -> Floats:
        return self.regret[:, -1]

    def rate(self, first: float, last: float) -> Floats:
        """The loss per episode between two shares of the run; shape (run,)."""
        length = self.episodes[-1]
        ends = [np.interp([first * length, last * length], [0, *self.episodes], [0, *row]) for row in self.regret]
        return np.diff(ends).ravel() / ((last - first) * length)

    def __str__(self) -> str:
        return with_interval(self.final)


def half_width(values: Floats) -> Floats:
    """Of Student's interval for the mean along the first axis."""
    if len(values) < 2:
        return np.zeros(values.shape[1:])
    return np.asarray(
        stats.t.ppf((1 + CONFIDENCE) / 2, len(values) - 1) * values.std(axis=0, ddof=1) / np.sqrt(len(values))
    )


def with_interval(values: Floats) -> str:
    return f"{float(f'{values.mean():.4g}'):g} ± {float(f'{half_width(values):.2g}'):g}"


def lower_than(left: Floats, right: Floats) -> Answer:
    """Whether one mean is below another, by Welch's interval for their difference.

    >>> lower_than(np.array([1.0, 2, 3]), np.array([8.0, 9, 9])), lower_than(np.array([1.0, 5]), np.array([2.0, 6]))
    (True, None)
    """
    difference, noises = right.mean() - left.mean(), [each.var(ddof=1) / len(each) for each in (left, right)]
    margin = 1e-9 * max(abs(left.mean()), abs(right.mean()))
    if sum(noises):
        freedom = sum(noises) ** 2 / (noises[0] ** 2 / (len(left) - 1) + noises[1] ** 2 / (len(right) - 1))
        margin += stats.t.ppf((1 + CONFIDENCE) / 2, freedom) * np.sqrt(sum(noises))
    return None if abs(difference) <= margin else bool(difference > 0)


def all_hold(answers: Sequence[Answer]) -> Answer:
    return False if False in answers else None if None in answers else True


def compared(best: Curves, others: Sequence[Curves]) -> Answer:
    """Whether one agent ends with less regret than each of the others."""
    return all_hold([lower_than(best.final, other.final) for other in others])


def figure(title: str, curves: Mapping[str, Curves]) -> Plot:
    """Mean regret, with a band for its interval."""

    def series(name: str, each: Curves) -> Series:
        means, widths = each.regret.mean(axis=0), half_width(each.regret)
        points = [(float(episode), float(f"{mean:.5g}")) for episode, mean in zip(each.episodes, means, strict=True)]
        return Series(name=name, points=points, margins=[float(f"{width:.3g}") for width in widths])

    return Plot(title=title, x="episode", y="regret", series=[series(*each) for each in curves.items()])


def visit_map(title: str, maze: Maze, curves: Curves) -> HeatMap:
    """Mean visits to each cell, from runs on the reachable part of the maze's layered form."""
    states = np.concatenate(maze_mdp(maze).reachable())
    visits = np.bincount(states, curves.visits.mean(axis=0)[: len(states)], len(maze.cells))
    return HeatMap(
        title=title, cells=[(*cell, round(count, 1)) for cell, count in zip(maze.cells, visits, strict=True)]
    )

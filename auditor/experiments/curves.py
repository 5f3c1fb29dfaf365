"""Regret curves over seeds, and what can be said about two of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from auditor.deferring import Deferred
from auditor.mdp.families import maze_mdp
from auditor.mdp.mazes import Maze
from auditor.mdp.model import MDP, Floats
from auditor.notes import verbatim
from auditor.numbers.exact import Number
from auditor.search.figures import HeatMap, Plot, Series
from auditor.theory.agent import Agent
from auditor.theory.instance import Ties

stats = Deferred("scipy.stats")

Answer: TypeAlias = bool | None
"""None where the interval allows either answer."""

CONFIDENCE = 0.95
# Two means that differ by less than this share of their size are not told apart, even where the runs do not vary.
ROUNDING = 1e-9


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
    """Half the width of Student's interval for the mean along the first axis."""
    if len(values) < 2:
        return np.zeros(values.shape[1:])
    return np.asarray(_quantile(len(values) - 1) * values.std(axis=0, ddof=1) / np.sqrt(len(values)))


def _quantile(degrees_of_freedom: float) -> float:
    return float(stats.t.ppf((1 + CONFIDENCE) / 2, degrees_of_freedom))


def _rounded(number: float, digits: int) -> float:
    """The number to so many significant digits."""
    return float(f"{number:.{digits}g}")


def with_interval(values: Floats) -> str:
    """The mean of some values and its interval, as text."""
    return f"{_rounded(values.mean(), 4):g} ± {_rounded(float(half_width(values)), 2):g}"


def lower_than(left: Floats, right: Floats) -> Answer:
    """Whether one mean is below another, by Welch's interval for their difference.

    >>> lower_than(np.array([1.0, 2, 3]), np.array([8.0, 9, 9])), lower_than(np.array([1.0, 5]), np.array([2.0, 6]))
    (True, None)
    """
    difference = right.mean() - left.mean()
    left_noise, right_noise = left.var(ddof=1) / len(left), right.var(ddof=1) / len(right)
    noise = left_noise + right_noise
    margin = ROUNDING * max(abs(left.mean()), abs(right.mean()))
    if noise:
        freedom = noise**2 / (left_noise**2 / (len(left) - 1) + right_noise**2 / (len(right) - 1))
        margin += _quantile(freedom) * np.sqrt(noise)
    return None if abs(difference) <= margin else bool(difference > 0)


def all_hold(answers: Sequence[Answer]) -> Answer:
    """False if one answer is, and otherwise None if one is open."""
    if False in answers:
        return False
    return None if None in answers else True


def compared(best: Curves, others: Sequence[Curves]) -> Answer:
    """Whether one agent ends with less regret than each of the others."""
    return all_hold([lower_than(best.final, other.final) for other in others])


def figure(title: str, curves: Mapping[str, Curves]) -> Plot:
    """A plot of the mean regret of each set of curves, with a band for its interval."""
    series = []
    for name, runs in curves.items():
        means = zip(runs.episodes, runs.regret.mean(axis=0), strict=True)
        points = [(float(episode), _rounded(mean, 5)) for episode, mean in means]
        margins = [_rounded(width, 3) for width in half_width(runs.regret)]
        series.append(Series(name=name, points=points, margins=margins))
    return Plot(heading=verbatim(title), x="episode", y="regret", series=series)


def visit_map(title: str, maze: Maze, curves: Curves) -> HeatMap:
    """Mean visits to each cell, from runs on the reachable part of the maze's layered form."""
    states = np.concatenate(maze_mdp(maze).reachable())
    visits = np.bincount(states, curves.visits.mean(axis=0)[: len(states)], len(maze.cells))
    return HeatMap(
        title=title, cells=[(*cell, round(count, 1)) for cell, count in zip(maze.cells, visits, strict=True)]
    )

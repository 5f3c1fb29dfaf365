"""Deterministic mazes with one absorbing goal, which pays 1 at every step spent on it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from auditor.deferring import Deferred
from auditor.mdp.base import BaseMDP
from auditor.mdp.constructions import stationary
from auditor.mdp.stages import Pair, pays, surely

nx = Deferred("networkx")

Cell: TypeAlias = tuple[int, int]

MOVES = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


@dataclass(frozen=True)
class Maze:
    """A grid of (row, column) cells. A move into a wall or off the grid stays put."""

    rows: int
    columns: int
    walls: frozenset[Cell]
    start: Cell
    goal: Cell

    @cached_property
    def cells(self) -> list[Cell]:
        """The open cells; a state is a position in this list."""
        grid = ((row, column) for row in range(self.rows) for column in range(self.columns))
        return [cell for cell in grid if cell not in self.walls]


def maze_mdp(maze: Maze, horizon: int | None = None) -> BaseMDP:
    """The MDP of a maze. By default the horizon leaves a third as many steps on the goal as it takes to get there."""
    states = {cell: state for state, cell in enumerate(maze.cells)}

    def row(cell: Cell) -> list[Pair]:
        if cell == maze.goal:
            return [Pair(surely(states[cell]), pays(1))] * len(MOVES)
        targets = [(cell[0] + down, cell[1] + right) for down, right in MOVES.values()]
        return [Pair(surely(states.get(target, states[cell])), pays(0)) for target in targets]

    if horizon is None:
        floor = nx.grid_2d_graph(maze.rows, maze.columns).subgraph(maze.cells)
        horizon = nx.shortest_path_length(floor, maze.start, maze.goal) * 4 // 3 + 2
    return stationary(map(row, maze.cells), horizon, states[maze.start])


def open_grid(size: int = 8) -> Maze:
    """No walls; from the bottom right to the top left."""
    return Maze(size, size, frozenset(), start=(size - 1, size - 1), goal=(0, 0))


def corridor(size: int = 10) -> Maze:
    """One winding corridor from the bottom right to the top left."""
    return Maze(size, size, _winding_walls(size), start=(size - 1, size - 1), goal=(0, 0))


def double_corridor(size: int = 10) -> Maze:
    """The corridor beside its mirror image, entered in the middle. The right half leads nowhere."""
    left = _winding_walls(size) | {(row, size - 1) for row in range(size - 1)}
    walls = left | {(row, 2 * size - 1 - column) for row, column in left}
    return Maze(size, 2 * size, walls, start=(size - 1, size - 1), goal=(0, 0))


def _winding_walls(size: int) -> frozenset[Cell]:
    """Two walls across the grid: the lower one open on the left, the upper one on the right."""
    lower = {(2 * size // 3, column) for column in range(2, size)}
    upper = {(size // 3, column) for column in range(size - 3)}
    return frozenset(lower | upper)

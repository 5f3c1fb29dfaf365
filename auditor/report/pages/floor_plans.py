"""Where the states of an MDP are drawn: on a grid if its moves are those of one, and otherwise as a graph."""

from collections import Counter
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from auditor.mdp.mazes import MOVES, Cell
from auditor.mdp.model import MDP
from auditor.report.pages.layout import placed

MARK, CELL, LONGEST_ROW, MOST_RANKED, MOST_ARROWS = 14, 62, 12, 80, 1500

Place: TypeAlias = tuple[int, int]


@dataclass(frozen=True)
class FloorPlan:
    """``corners`` go by step and state, with step 0 for all of a stationary MDP. ``marks`` go by action."""

    corners: dict[Place, tuple[int, int]]
    size: tuple[int, int]
    marks: list[tuple[int, int]]
    arrows: list[str]
    width: int
    height: int
    is_grid: bool = False


def floor_plan(mdp: MDP) -> FloorPlan:
    cells = None if mdp.is_layered else _in_rows(mdp) or _as_a_maze(mdp)
    sides = _sides(mdp, cells) if cells else None
    columns = min(mdp.n_actions, 6)
    rows, across = -(-mdp.n_actions // columns), max(columns * MARK + 6, 46)
    size = (CELL, CELL) if sides else (across, 32 + rows * MARK)
    left = (across - columns * MARK) // 2
    marks = sides or [(left + a % columns * MARK, 30 + a // columns * MARK) for a in range(mdp.n_actions)]
    moves = {
        ((step, state), (step + mdp.is_layered, to))
        for step, stage in enumerate(mdp.stages)
        for state, row in enumerate(stage.pairs)
        for pair in row
        for to, _ in pair.successors
        if (step + 1 < mdp.horizon if mdp.is_layered else to != state)
    }
    nodes = [(step, state) for step, stage in enumerate(mdp.stages) for state in range(len(stage.pairs))]
    is_a_line = cells and len({row for row, _ in cells}) == 1
    if cells and not is_a_line:
        return _tiled(dict(zip(nodes, cells, strict=True)), size, marks, is_grid=True)
    if is_a_line or len(moves) > min(MOST_ARROWS, 8 * len(nodes)):
        columns = LONGEST_ROW if len(nodes) <= LONGEST_ROW**2 else 20
        return _tiled({node: divmod(place, columns) for place, node in enumerate(nodes)}, size, marks)
    options = {"program": "neato", "overlap": "false", "sep": "+6"} if len(nodes) > MOST_RANKED else {"nodesep": "0.15"}
    found = placed(dict.fromkeys(nodes, size), sorted(moves), **options)
    return FloorPlan(found.corners, size, marks, [path for path, _ in found.curves.values()], found.width, found.height)


def _tiled(
    cells: dict[Place, Cell], size: tuple[int, int], marks: list[tuple[int, int]], *, is_grid: bool = False
) -> FloorPlan:
    top, left = (min(each) for each in zip(*cells.values(), strict=True))
    corners = {
        node: ((column - left) * (size[0] + 4) + 2, (row - top) * (size[1] + 4) + 2)
        for node, (row, column) in cells.items()
    }
    width, height = (
        max(ends) + extent + 2 for ends, extent in zip(zip(*corners.values(), strict=True), size, strict=True)
    )
    return FloorPlan(corners, size, marks, [], width, height, is_grid)


def _in_rows(mdp: MDP) -> list[Cell] | None:
    """States numbered row by row. Two may be reached from afar, as a start and an end are; an end comes last."""
    count = mdp.n_states
    moves = {(state, to) for state, row in enumerate(mdp.stage(0).pairs) for pair in row for to, _ in pair.successors}
    jumps = Counter(abs(to - state) for state, to in moves if abs(to - state) > 1)
    for width in (count, *(each for each, _ in jumps.most_common(2))):
        cells = [divmod(state, width) for state in range(count)]
        apart = {to for state, to in moves if sum(abs(a - b) for a, b in zip(cells[state], cells[to], strict=True)) > 1}
        if count % width <= 1 and len(apart) <= (0 if width == count else min(2, count // 8)):
            return cells
    return None


def _as_a_maze(mdp: MDP) -> list[Cell] | None:
    """With walls between the states, and the actions up, down, left and right."""
    if mdp.n_actions != len(MOVES):
        return None
    cells, waiting = {mdp.start[0][0]: (0, 0)}, [mdp.start[0][0]]
    for state in waiting:
        for pair, (down, right) in zip(mdp.stage(0).pairs[state], MOVES.values(), strict=True):
            if pair.is_forbidden:
                continue
            to, target = (
                max(pair.successors, key=lambda each: each[1])[0],
                (cells[state][0] + down, cells[state][1] + right),
            )
            waiting += [to] * (to not in cells)
            if to != state and cells.setdefault(to, target) != target:
                return None
    return [cells[state] for state in range(mdp.n_states)] if len(set(cells.values())) == mdp.n_states else None


def _sides(mdp: MDP, cells: list[Cell]) -> list[tuple[int, int]] | None:
    """Each action's mark stands at the side to which it mostly moves, if those are four different ones."""
    drifts = np.zeros((mdp.n_actions, 2))
    for state, row in enumerate(mdp.stage(0).pairs):
        for action, pair in enumerate(row):
            moves = ((np.subtract(cells[to], cells[state]), float(chance)) for to, chance in pair.successors)
            if not pair.is_forbidden:
                drifts[action] += sum(move * chance for move, chance in moves if abs(move).sum() == 1)
    ways = [max(MOVES.values(), key=lambda way: float(drift @ way)) for drift in drifts]
    middle = (CELL - MARK) // 2
    marks = [(middle + right * (middle - 1), middle + down * (middle - 1)) for down, right in ways]
    return marks if sorted(ways) == sorted(MOVES.values()) else None

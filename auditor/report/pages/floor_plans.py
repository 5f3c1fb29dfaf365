"""Where the states of an MDP are drawn: on a grid if its moves are those of one, and otherwise as a graph."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from auditor.mdp.mazes import MOVES, Cell
from auditor.mdp.model import MDP
from auditor.report.pages.layout import placed

MARK = 14  # pixels, of an action's mark
CELL = 62  # pixels, of a state on a grid
LONGEST_ROW = 12  # states
MOST_RANKED = 80  # states of a graph that is drawn in ranks
MOST_ARROWS = 1500

Place: TypeAlias = tuple[int, int]


@dataclass(frozen=True)
class FloorPlan:
    """The positions of a drawing, in pixels. ``corners`` go by stage and state, and ``marks`` in a box by action."""

    corners: dict[Place, tuple[int, int]]
    size: tuple[int, int]
    marks: list[tuple[int, int]]
    arrows: list[str]
    width: int
    height: int


def floor_plan(mdp: MDP) -> FloorPlan:
    cells = None if mdp.is_layered else _in_rows(mdp) or _as_a_maze(mdp)
    sides = _sides(mdp, cells) if cells else None
    size, marks = ((CELL, CELL), sides) if sides else _box_with_marks_in_rows(mdp.n_actions)
    nodes = [(number, state) for number, stage in enumerate(mdp.stages) for state in range(len(stage.pairs))]
    moves = _moves(mdp)
    is_a_line = cells and len({row for row, _ in cells}) == 1
    if cells and not is_a_line:
        return _tiled(dict(zip(nodes, cells, strict=True)), size, marks)
    if is_a_line or len(moves) > min(MOST_ARROWS, 8 * len(nodes)):
        columns = LONGEST_ROW if len(nodes) <= LONGEST_ROW**2 else 20
        return _tiled({node: divmod(place, columns) for place, node in enumerate(nodes)}, size, marks)
    options = {"program": "neato", "overlap": "false", "sep": "+6"} if len(nodes) > MOST_RANKED else {"nodesep": "0.15"}
    found = placed(dict.fromkeys(nodes, size), sorted(moves), **options)
    return FloorPlan(found.corners, size, marks, [path for path, _ in found.curves.values()], found.width, found.height)


def _box_with_marks_in_rows(n_actions: int) -> tuple[tuple[int, int], list[tuple[int, int]]]:
    """The size of a state's box, and the positions of its marks."""
    columns = min(n_actions, 6)
    rows, width = math.ceil(n_actions / columns), max(columns * MARK + 6, 46)
    left = (width - columns * MARK) // 2
    marks = [(left + action % columns * MARK, 30 + action // columns * MARK) for action in range(n_actions)]
    return (width, 32 + rows * MARK), marks


def _moves(mdp: MDP) -> set[tuple[Place, Place]]:
    """The possible moves from one state to another."""
    moves = set()
    for number, stage in enumerate(mdp.stages):
        following = mdp.stage_after(number)
        if following is not None:
            for state, row in enumerate(stage.pairs):
                moves |= {((number, state), (following, to)) for pair in row for to, _ in pair.successors}
    return {(origin, target) for origin, target in moves if origin != target}


def _tiled(cells: dict[Place, Cell], size: tuple[int, int], marks: list[tuple[int, int]]) -> FloorPlan:
    """The plan with each state in its cell of a grid, and no arrows."""
    top = min(row for row, _ in cells.values())
    left = min(column for _, column in cells.values())
    corners = {
        node: ((column - left) * (size[0] + 4) + 2, (row - top) * (size[1] + 4) + 2)
        for node, (row, column) in cells.items()
    }
    width = max(x for x, _ in corners.values()) + size[0] + 2
    height = max(y for _, y in corners.values()) + size[1] + 2
    return FloorPlan(corners, size, marks, [], width, height)


def _in_rows(mdp: MDP) -> list[Cell] | None:
    """The cells of the states, if they are those of a grid numbered row by row.

    Two states may be reached from afar, as a start and an end are. An end may follow the last row.
    """
    count = mdp.n_states
    moves = {(state, to) for state, row in enumerate(mdp.stage(0).pairs) for pair in row for to, _ in pair.successors}
    jumps = Counter(abs(to - state) for state, to in moves if abs(to - state) > 1)
    for width in (count, *(jump for jump, _ in jumps.most_common(2))):
        cells = [divmod(state, width) for state in range(count)]
        apart = {to for state, to in moves if sum(abs(a - b) for a, b in zip(cells[state], cells[to], strict=True)) > 1}
        if count % width <= 1 and len(apart) <= (0 if width == count else min(2, count // 8)):
            return cells
    return None


def _as_a_maze(mdp: MDP) -> list[Cell] | None:
    """The cells of the states, if they are those of a maze with the actions up, down, left and right."""
    if mdp.n_actions != len(MOVES):
        return None
    cells, waiting = {mdp.start[0][0]: (0, 0)}, [mdp.start[0][0]]
    for state in waiting:
        for pair, (down, right) in zip(mdp.stage(0).pairs[state], MOVES.values(), strict=True):
            if pair.is_forbidden:
                continue
            to, _ = max(pair.successors, key=lambda outcome: outcome[1])
            target = (cells[state][0] + down, cells[state][1] + right)
            if to not in cells:
                waiting.append(to)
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

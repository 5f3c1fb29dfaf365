"""The MDP, the history and the tables of a counterexample, as tables for a reader."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from string import ascii_uppercase
from typing import TypeAlias, TypeVar

import numpy as np

from auditor.claims.claim import Claim
from auditor.judge.typeset import Grid, Part, typeset
from auditor.mdp.model import MDP, Pair
from auditor.notes import verbatim
from auditor.numbers.arithmetic import show
from auditor.replay.outcome import FailingCell
from auditor.replay.tables import Tables
from auditor.terms import canonical
from auditor.terms.axes import CELL, Axis
from auditor.terms.expressions import Expression
from auditor.theory import counts, definitions
from auditor.theory.history import Episode, History
from auditor.theory.instance import DYNAMICS, MODEL_INPUTS

MOST_ROWS, WIDEST, MOST_EPISODES, LONGEST_ORDER, MOST_REPEATS = 40, 42, 20, 60, 4

T = TypeVar("T")
Place: TypeAlias = tuple[list[str], tuple[int, ...]]

_KEYS = {Axis.STEP: "step", Axis.STATE: "state", Axis.ACTION: "action", Axis.SUCCESSOR: "next"}


def readable(value: str, *, short: bool = True) -> str:
    """
    >>> readable("625/4"), readable("0.333333333333333"), readable("12345678/7654321"), readable("nan")
    ('625/4', '0.333333', '1.6129', 'undefined')
    """
    if not re.fullmatch(r"-?[\d.]+(/\d+|e[-+]?\d{1,2})?", value):
        return "undefined" if value == "nan" else value
    return f"{float(Fraction(value)):.6g}" if short and len(value) > 9 else value


def model(mdp: MDP) -> list[Grid]:
    """Actions that are all alike share a row, and so do states."""
    rows: list[list[Part]] = []
    for step, stage in enumerate(mdp.stages):
        is_last = mdp.is_layered and step + 1 == mdp.horizon
        for state, row in _distinct(stage.pairs):
            rows += (
                [
                    *[str(step)] * mdp.is_layered,
                    state,
                    action,
                    _rewards(pair),
                    "end" if is_last else _law(pair.successors),
                ]
                for action, pair in _distinct(row)
                if not pair.is_forbidden
            )
    head: list[Part] = [*["step"] * mdp.is_layered, "state", "action", "reward", "next state"]
    has_chances = any("(" in str(cell) for row in rows for cell in row) or len(mdp.start) > 1
    caption = f"The MDP, which starts in state {_law(mdp.start)}.{' Chances are in brackets.' * has_chances}"
    if mdp.has_forbidden_actions:
        caption += " An action that a state lacks stands for its last one."
    return [Grid(caption=verbatim(caption), head=head, rows=rows, keys=len(head) - 2)]


def _distinct(items: Sequence[T]) -> list[tuple[str, T]]:
    is_one = len(items) > 1 and len(set(items)) == 1
    return [("any", items[0])] if is_one else [(str(place), each) for place, each in enumerate(items)]


def _law(outcomes: Sequence[tuple[object, Fraction]]) -> str:
    return ", ".join(f"{outcome}" + f" ({chance})" * (chance != 1) for outcome, chance in outcomes)


def _rewards(pair: Pair) -> str:
    laws = zip(pair.successors, pair.coupled, strict=False)
    return "; ".join(f"{_law(law)} into {to}" for (to, _), law in laws) or _law(pair.rewards)


def path_of(episode: Episode, mdp: MDP) -> str:
    steps = groupby(f"({move.state}, {move.action}, {move.reward})" for move in episode)
    runs = ((step, len(list(repeats))) for step, repeats in steps)
    moves = (f"{step} {n} times" if n > MOST_REPEATS else " ".join([step] * n) for step, n in runs)
    return " ".join(moves) + f" to {episode[-1].successor}" * (not mdp.is_layered)


def episodes(history: History, mdp: MDP, omitted: list[str]) -> tuple[Grid, str]:
    """The distinct episodes, each under a letter, and their order."""
    times, chances = history.counts(), history.chances(mdp)
    last = int(history.places(history.length - 1, history.length)[0])
    played = [place for place, count in enumerate(times) if count]
    shown = sorted({*sorted(played, key=lambda place: -times[place])[: MOST_EPISODES - 1], last})
    letters = dict(zip(shown, ascii_uppercase, strict=False))
    rows: list[list[Part]] = [
        [letters[place], path_of(history.episodes[place], mdp), f"{times[place]:,}", readable(str(chances[place]))]
        for place in shown
    ]
    caption = "Its episodes. Each step is a state, an action and a reward."
    grid = Grid(caption=verbatim(caption), head=["episode", "steps", "times", "chance"], rows=rows)
    if len(shown) < len(played):
        omitted.append(f"{len(played) - len(shown):,} rarer episodes")
    if len(shown) < len(played) or sum(len(pattern) for pattern, _ in history.blocks) > LONGEST_ORDER:
        omitted.append("the order of the episodes")
        return grid, f"The last is {letters[last]}."
    spelled = ((" ".join(letters[place] for place in pattern), repeats) for pattern, repeats in history.blocks)
    order = ", then ".join(
        word if n == 1 else f"{f'({word})' if ' ' in word else word} {n:,} times" for word, n in spelled
    )
    return grid, f"The order is {order}." if history.length > 1 else ""


def quantities(claim: Claim, formulas: Sequence[Expression], cell: FailingCell, omitted: list[str]) -> list[Grid]:
    """Every table that these formulas read, as it stands where they fail."""
    tables, read = cell.sheet.tables, set(canonical.inputs_of(*cell.sheet.condition.parts))
    assert tables
    groups: dict[Axis, list[Expression]] = {}
    for each in dict.fromkeys(found for formula in formulas for found in _tables_in(formula)):
        if set(canonical.inputs_of(each.term)) <= read | MODEL_INPUTS:
            groups.setdefault(tables.layout.axes(each.term.axes), []).append(each)
    grids = []
    for axes, group in groups.items():
        places = _near(list(_places(tables, axes)), cell)
        if len(places) > MOST_ROWS:
            omitted.append(f"the tables {', '.join(map(str, group))}")
            continue
        keys: list[Part] = [word for axis, word in _KEYS.items() if axes & axis]
        entries = {each: [_entry(cell, each, place) for _, place in places] for each in group}
        for columns in _side_by_side(entries, WIDEST - sum(len(str(each)) + 1 for each in keys)):
            rows: list[list[Part]] = [
                [*label, *(entries[each][row] for each in columns)] for row, (label, _) in enumerate(places)
            ]
            when = (
                "As they stand in the episode that fails"
                if any(e.term.axes & Axis.EPISODE for e in columns)
                else "The tables"
            )
            part = ", around the cell that fails" * (len(places) < len(list(_places(tables, axes))))
            grids.append(
                Grid(
                    caption=verbatim(f"{when}{part}."),
                    head=[*keys, *(typeset(claim, each) for each in columns)],
                    rows=rows,
                    keys=len(keys),
                )
            )
    return grids


def _side_by_side(entries: Mapping[Expression, list[str]], room: int) -> list[list[Expression]]:
    """As many columns to a table as fit a phone."""
    tables, left = list[list[Expression]](), 0
    for name, column in entries.items():
        if (width := max(6, *map(len, column)) + 1) > left:
            tables, left = [*tables, []], room
        tables[-1].append(name)
        left -= width
    return tables


def _tables_in(formula: Expression, seen: set[Expression] | None = None) -> Iterator[Expression]:
    """Those with a name of their own. The MDP's are shown with it."""
    seen = set() if seen is None else seen
    if formula in seen:
        return
    seen.add(formula)
    term, is_name = formula.term, formula.op == "symbol" or (formula.op == "definition" and len(formula.args) == 1)
    is_table = term.axes & CELL and not term.axes & (Axis.OPEN | Axis.UPDATING) and term.sort != "truth"
    if is_name and formula is not definitions.per_visit:
        yield from [formula] if is_table and term not in DYNAMICS else []
        yield from [definitions.empirical_probability] if formula is counts.arrivals else []
        if formula.op == "symbol" or not (formula.value.listed or formula is definitions.mean_reward):
            return
    for each in formula.args:
        yield from _tables_in(each, seen)


def _places(tables: Tables, axes: Axis) -> Iterator[Place]:
    """Each cell's label, and its step, state, action and edge."""
    layout = tables.layout
    for step in layout.steps(axes):
        for position in np.ndindex(layout.index(axes, step).shape):
            state, action, edge = layout.cell(axes, step, position)
            numbers = zip(_KEYS, (step, state, action, layout.edges(step).successors[edge]), strict=True)
            yield [str(number) for axis, number in numbers if axes & axis], (step, state, action, edge)


def _near(places: list[Place], cell: FailingCell) -> list[Place]:
    """All of them if they are few. Otherwise this step and the next, and then this state alone."""
    step, state = cell.sheet.step, cell.position[0]
    if len(places) > MOST_ROWS:
        places = [each for each in places if each[1][0] in (step, step + 1)] or places
    return [each for each in places if each[1][1] == state] if len(places) > MOST_ROWS else places


def _entry(cell: FailingCell, table: Expression, place: tuple[int, ...]) -> str:
    assert cell.sheet.tables
    values = cell.sheet.tables.at(table.term, place[0])
    index = (cell.index[0], *place[1:])
    return readable(show(values[tuple(at * (size > 1) for at, size in zip(index, values.shape, strict=True))]))

"""The MDP, the history and the quantities of a counterexample, as tables for a reader.

A function that takes ``omitted`` adds a note to it for each part that is too long to show.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Sized
from fractions import Fraction
from itertools import groupby
from string import ascii_uppercase
from typing import NamedTuple, TypeVar

import numpy as np

from auditor.claims.claim import Claim
from auditor.judge.typeset import Grid, Part, typeset
from auditor.mdp.model import MDP
from auditor.mdp.stages import Pair
from auditor.notes import Note, note, several
from auditor.numbers.arithmetic import show
from auditor.replay.outcome import FailingCell
from auditor.replay.tables import Tables
from auditor.terms import canonical
from auditor.terms.axes import CELL, Axis
from auditor.terms.expressions import Expression
from auditor.theory import counts, definitions
from auditor.theory.history import Episode, History
from auditor.theory.instance import DYNAMICS, MODEL_INPUTS

MOST_ROWS = 40
MOST_EPISODES = 20
# A history's order is spelled out if it takes at most so many letters.
LONGEST_ORDER = 60
# A step that repeats more often is written once, with its count.
MOST_REPEATS = 4
# Widths in characters: of a number that is not rounded, of columns, and of a table that fits a phone.
LONGEST_NUMBER = 9
NARROWEST_COLUMN = 6
UNDEFINED_ENTRY = 9
WIDEST_TABLE = 42

T = TypeVar("T")

_HEADINGS = {
    Axis.STEP: note("column.step"),
    Axis.STATE: note("column.state"),
    Axis.ACTION: note("column.action"),
    Axis.SUCCESSOR: note("column.successor"),
}
_KEY_WIDTHS = {Axis.STEP: 5, Axis.STATE: 6, Axis.ACTION: 7, Axis.SUCCESSOR: 5}


class _Place(NamedTuple):
    """A cell of a table. Its ``label`` has the numbers that a reader sees, one for each axis of the table."""

    label: list[str]
    step: int
    state: int
    action: int
    edge: int


def readable(value: str, *, short: bool = True) -> str | Note:
    """Round a long number, unless it is not to be ``short``.

    >>> readable("625/4"), readable("0.333333333333333"), readable("12345678/7654321")
    ('625/4', '0.333333', '1.6129')
    """
    if value == "nan":
        return note("cell.undefined")
    if short and len(value) > LONGEST_NUMBER and re.fullmatch(r"-?[\d.]+(/\d+|e[-+]?\d{1,2})?", value):
        return f"{float(Fraction(value)):.6g}"
    return value


def mdp_table(mdp: MDP) -> Grid:
    """List an MDP's rewards and moves. Actions that are all alike share a row, and so do states."""
    head: list[Part] = [
        note("column.step"),
        note("column.state"),
        note("column.action"),
        note("column.reward"),
        note("column.next-state"),
    ]
    rows: list[list[Part]] = []
    for number, stage in enumerate(mdp.stages):
        for state, pairs in _distinct(stage.pairs):
            for action, pair in _distinct(pairs):
                if not pair.is_forbidden:
                    successors = note("cell.end") if mdp.stage_after(number) is None else _distribution(pair.successors)
                    rows.append([str(number), state, action, _rewards(pair), successors])
    if not mdp.is_layered:
        head, rows = head[1:], [row[1:] for row in rows]
    caption = [note("table.mdp", start=_distribution(mdp.start))]
    if _shows_chances(mdp):
        caption.append(note("table.chances"))
    if mdp.has_forbidden_actions:
        caption.append(note("table.missing-actions"))
    return Grid(caption=several(caption), head=head, rows=rows, keys=len(head) - 2)


def _shows_chances(mdp: MDP) -> bool:
    """Say whether the start, a reward or a listed move is random."""
    shown: list[Sized] = [mdp.start]
    for number, stage in enumerate(mdp.stages):
        for pair in (pair for pairs in stage.pairs for pair in pairs if not pair.is_forbidden):
            shown += pair.payouts
            if mdp.stage_after(number) is not None:
                shown.append(pair.successors)
    return any(len(outcomes) > 1 for outcomes in shown)


def _distinct(items: Sequence[T]) -> list[tuple[Part, T]]:
    if len(items) > 1 and len(set(items)) == 1:
        return [(note("cell.any"), items[0])]
    return [(str(place), item) for place, item in enumerate(items)]


def _distribution(outcomes: Sequence[tuple[object, Fraction]]) -> str:
    return ", ".join(f"{outcome}" if chance == 1 else f"{outcome} ({chance})" for outcome, chance in outcomes)


def _rewards(pair: Pair) -> Part:
    if not pair.coupled:
        return _distribution(pair.rewards)
    by_successor = zip(pair.successors, pair.coupled, strict=True)
    ways = [
        note("cell.reward-into", rewards=_distribution(rewards), state=state) for (state, _), rewards in by_successor
    ]
    return note("cell.rewards", ways=ways)


def episodes_table(history: History, mdp: MDP, omitted: list[Note]) -> tuple[Grid, Note]:
    """List the commonest episodes of a history and its last one, each under a letter, and say their order."""
    times, chances = history.counts(), history.chances(mdp)
    last = int(history.places(history.length - 1, history.length)[0])
    played = [place for place, count in enumerate(times) if count]
    commonest = sorted(played, key=lambda place: -times[place])[: MOST_EPISODES - 1]
    letters = dict(zip(sorted({*commonest, last}), ascii_uppercase, strict=False))
    rows: list[list[Part]] = [
        [letter, _path(history.episodes[place], mdp), f"{times[place]:,}", readable(str(chances[place]))]
        for place, letter in letters.items()
    ]
    head: list[Part] = [note("column.episode"), note("column.steps"), note("column.times"), note("column.chance")]
    grid = Grid(caption=note("table.episodes"), head=head, rows=rows)
    unlisted = len(played) - len(letters)
    if unlisted:
        omitted.append(note("omitted.episodes", count=unlisted))
    if unlisted or sum(len(pattern) for pattern, _ in history.blocks) > LONGEST_ORDER:
        omitted.append(note("omitted.order"))
        return grid, note("order.last", letter=letters[last])
    if history.length == 1:
        return grid, several([])
    blocks = [_block([letters[place] for place in pattern], repeats) for pattern, repeats in history.blocks]
    return grid, note("order.whole", blocks=blocks)


def _path(episode: Episode, mdp: MDP) -> Note:
    words: list[str | Note] = []
    for step, repeats in groupby(f"({move.state}, {move.action}, {move.reward})" for move in episode):
        steps = list(repeats)
        words += [note("order.repeated", what=step, times=len(steps))] if len(steps) > MOST_REPEATS else steps
    if not mdp.is_layered:
        words.append(note("cell.to", state=episode[-1].successor))
    return note("several", notes=words)


def _block(letters: Sequence[str], repeats: int) -> str | Note:
    episodes = " ".join(letters)
    if repeats == 1:
        return episodes
    return note("order.repeated", what=episodes if len(letters) == 1 else f"({episodes})", times=repeats)


def quantity_tables(claim: Claim, formulas: Sequence[Expression], cell: FailingCell, omitted: list[Note]) -> list[Grid]:
    """List every named table that these formulas read, as it stands where they fail."""
    tables = cell.sheet.tables
    assert tables
    known = MODEL_INPUTS | set(canonical.inputs_of(*cell.sheet.condition.parts))
    by_axes = defaultdict[Axis, list[Expression]](list)
    for quantity in dict.fromkeys(found for formula in formulas for found in _named_tables(formula, set())):
        if set(canonical.inputs_of(quantity.term)) <= known:
            by_axes[tables.layout.axes(quantity.term.axes)].append(quantity)
    grids = []
    for axes, quantities in by_axes.items():
        everywhere = list(_places(tables, axes))
        places = _near(everywhere, cell)
        if len(places) > MOST_ROWS:
            omitted.append(note("omitted.tables", names=list(map(str, quantities))))
            continue
        keys = [heading for axis, heading in _HEADINGS.items() if axes & axis]
        entries = {quantity: [_entry(cell, quantity, place) for place in places] for quantity in quantities}
        room = WIDEST_TABLE - sum(width for axis, width in _KEY_WIDTHS.items() if axes & axis)
        for columns in _side_by_side(entries, room):
            rows: list[list[Part]] = [
                [*place.label, *(entries[quantity][row] for quantity in columns)] for row, place in enumerate(places)
            ]
            head: list[Part] = [*keys, *(typeset(claim, quantity) for quantity in columns)]
            caption = _caption(columns, is_whole=len(places) == len(everywhere))
            grids.append(Grid(caption=caption, head=head, rows=rows, keys=len(keys)))
    return grids


def _caption(columns: Sequence[Expression], *, is_whole: bool) -> Note:
    where = "" if is_whole else note("table.around")
    if any(quantity.term.axes & Axis.EPISODE for quantity in columns):
        return note("table.of-the-episode", where=where)
    return note("table.static", where=where)


def _side_by_side(entries: Mapping[Expression, list[str | Note]], room: int) -> list[list[Expression]]:
    """Share the columns out among tables, so that those of each fit into so many characters."""
    tables: list[list[Expression]] = []
    left = 0
    for quantity, column in entries.items():
        lengths = (len(entry) if isinstance(entry, str) else UNDEFINED_ENTRY for entry in column)
        width = max(NARROWEST_COLUMN, *lengths) + 1
        if width > left:
            tables.append([])
            left = room
        tables[-1].append(quantity)
        left -= width
    return tables


def _named_tables(formula: Expression, seen: set[Expression]) -> Iterator[Expression]:
    """Find the tables in a formula that have a name of their own. The MDP's own are shown with it, and not here."""
    if formula in seen:
        return
    seen.add(formula)
    is_a_name = formula.op == "symbol" or (formula.op == "definition" and len(formula.args) == 1)
    if is_a_name and formula is not definitions.per_visit:
        term = formula.term
        is_a_table = term.axes & CELL and not term.axes & (Axis.OPEN | Axis.UPDATING) and term.sort != "truth"
        if is_a_table and term not in DYNAMICS:
            yield formula
        if formula is counts.arrivals:
            yield definitions.empirical_probability
        if formula.op == "symbol" or not (formula.value.listed or formula is definitions.mean_reward):
            return
    for part in formula.args:
        yield from _named_tables(part, seen)


def _places(tables: Tables, axes: Axis) -> Iterator[_Place]:
    layout = tables.layout
    for step in layout.steps(axes):
        for position in np.ndindex(layout.index(axes, step).shape):
            state, action, edge = layout.cell(axes, step, position)
            numbers = zip(_HEADINGS, (step, state, action, layout.edges(step).successors[edge]), strict=True)
            yield _Place([str(number) for axis, number in numbers if axes & axis], step, state, action, edge)


def _near(places: list[_Place], cell: FailingCell) -> list[_Place]:
    """Keep all the places if they are few. Otherwise keep the failing step and the next, and then only its state."""
    step, state = cell.sheet.step, cell.position[0]
    if len(places) > MOST_ROWS:
        places = [place for place in places if place.step in (step, step + 1)] or places
    if len(places) > MOST_ROWS:
        places = [place for place in places if place.state == state]
    return places


def _entry(cell: FailingCell, quantity: Expression, place: _Place) -> str | Note:
    assert cell.sheet.tables
    values = cell.sheet.tables.at(quantity.term, place.step)
    index = (cell.index[0], place.state, place.action, place.edge)
    # A quantity that does not depend on an axis has a single entry along it.
    return readable(show(values[tuple(at if size > 1 else 0 for at, size in zip(index, values.shape, strict=True))]))

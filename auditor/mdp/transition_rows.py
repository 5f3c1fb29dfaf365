"""MDPs in CSV files with one row for each transition, as programs write them and as spreadsheets save them."""

import csv
import re
from collections import defaultdict
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from auditor.errors import InputError
from auditor.files import read_bytes
from auditor.mdp.base import MAX_TRANSITIONS, BaseMDP
from auditor.mdp.entries import printed
from auditor.mdp.reading import FORBIDDEN, Transition, at, ended, pair_data, tables_of
from auditor.mdp.tables import ROUNDING, read_with_horizon
from auditor.numbers.exact import brief

COLUMNS = ("idstatefrom", "idaction", "idstateto", "probability", "reward")

_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


class _Row(NamedTuple):
    line: int
    cells: list[str]


def read_csv(path: Path, horizon: int | None) -> BaseMDP:
    """The MDP in a CSV file, which has no horizon of its own."""
    # Only a title can hold anything but ASCII.
    lines = read_bytes(path).decode("utf-8-sig", errors="replace").splitlines()
    return at(path, read_with_horizon, at(path, _data, lines), horizon, path)


def _data(lines: list[str]) -> dict[str, Any]:
    try:
        rows, separator = _rows(lines)
    except csv.Error as error:
        raise InputError(str(error)) from None
    _check_marks(rows, separator)
    return _tables([_numbers(row) for row in rows])


def _rows(lines: list[str]) -> tuple[list[_Row], str]:
    """The rows below the header, with their cells in the order of `COLUMNS`; and the separator."""
    first, separator, names = _header(lines)
    for name in COLUMNS:
        if names.count(name) > 1:
            raise InputError(f"line {first} has the column {name} twice")
    rows = []
    reader = csv.reader(lines[first:], delimiter=separator, skipinitialspace=True)
    for fields in reader:
        line, cells = first + reader.line_num, [field.strip() for field in fields]
        if any(cells[len(names) :]):
            raise InputError(f"line {line} has more cells than there are columns; a decimal comma needs quotes here")
        if any(cells) and not cells[0].startswith("# ") and list(map(_name, cells)) != names:
            cells += [""] * len(names)
            rows.append(_Row(line, [cells[names.index(name)] for name in COLUMNS]))
    if not 0 < len(rows) <= MAX_TRANSITIONS:
        raise InputError(f"it has {len(rows):,} transitions, and needs from 1 to the limit of {MAX_TRANSITIONS:,}")
    return rows, separator


def _header(lines: list[str]) -> tuple[int, str, list[str]]:
    """The number of the line that names the columns, its separator, and the names. What stands above is a title."""
    for number, line in enumerate(lines, 1):
        if "reward" not in line.lower():
            continue
        for separator in ",;\t|":
            names = list(map(_name, next(csv.reader([line], delimiter=separator))))
            if set(COLUMNS) <= set(names):
                return number, separator, names
    raise InputError(f"no row names the columns {', '.join(COLUMNS)}; add one, and save as CSV in UTF-8")


def _name(cell: str) -> str:
    return re.sub("[^a-z]", "", cell.lower())


def _check_marks(rows: list[_Row], separator: str) -> None:
    """Refuse a number such as 1,250 or 1.250, unless the rest of the file shows that its mark is the decimal one."""
    cells = [(row.line, cell) for row in rows for cell in row.cells]
    marks = {mark for _, cell in cells for mark in ".," if mark in _ungrouped(cell) and not _GROUPED.fullmatch(cell)}
    marks = marks or {"," if separator == ";" else "."}
    for line, cell in cells:
        if _GROUPED.fullmatch(cell) and marks != {cell[-4]}:
            fix = "use one decimal mark, and none for thousands"
            raise InputError(f"line {line}: {cell} could be read in two ways; {fix}")


def _ungrouped(cell: str) -> str:
    """The cell without its marks for thousands, where they can be nothing else."""
    found = re.fullmatch(r"[-+]?\d{1,3}(?:([ '\xa0\u202f]|[.,](?=.*[.,]))\d{3})(?:\1\d{3})*(?:(?!\1)[.,]\d+)?", cell)
    return cell.replace(found[1], "") if found else cell


def _numbers(row: _Row) -> list[Fraction]:
    numbers = []
    for name, cell in zip(COLUMNS, row.cells, strict=True):
        try:
            text = _ungrouped(cell).replace(",", ".").replace("\N{MINUS SIGN}", "-")
            numbers.append(printed(text.removesuffix("%").strip()) / (100 if text.endswith("%") else 1))
        except InputError:
            raise InputError(f"line {row.line}: the {name} {brief(cell)} is not a plain number") from None
        if name.startswith("id") and (numbers[-1].denominator > 1 or not 0 <= numbers[-1] < MAX_TRANSITIONS):
            raise InputError(f"line {row.line}: the {name} {brief(cell)} is not one of 0, 1, ..., {MAX_TRANSITIONS:,}")
    return numbers


def _tables(rows: list[list[Fraction]]) -> dict[str, Any]:
    """The tables of an MDP file. States and actions count from 0, or from 1 if there is no 0."""
    states = {int(row[column]) for row in rows for column in (0, 2)}
    first_state, first_action = min(*states, 1), min(1, *(int(row[1]) for row in rows))
    if min(states) > 1:
        raise InputError(f"the lowest state is {min(states)}; number the states from 0 or from 1, where episodes start")
    outcomes: dict[int, dict[int, list[Transition]]] = defaultdict(lambda: defaultdict(list))
    for origin, choice, to, chance, paid in rows:
        outcomes[int(origin)][int(choice) - first_action].append((int(to) - first_state, paid, chance))
    if (max(states) + 1) * (1 + max(map(max, outcomes.values()))) > 4 * MAX_TRANSITIONS:
        raise InputError(f"states x actions is above the limit of {4 * MAX_TRANSITIONS:,}; number them without gaps")
    pairs = []
    for state in range(first_state, max(states) + 1):
        if state not in outcomes:  # a state with no row ends the episode
            pairs.append([ended(state - first_state)])
            continue
        actions = outcomes[state]
        for action, transitions in actions.items():
            total = sum(chance for _, _, chance in transitions)
            if abs(total - 1) > ROUNDING:  # said here, where the place can be given in the file's own numbering
                place = f"state {state}, action {action + first_action}"
                raise InputError(f"the probabilities of {place} sum to {float(total):.10g}, not 1")
        numbered = range(max(actions) + 1)
        pairs.append([pair_data(actions[action]) if action in actions else FORBIDDEN for action in numbered])
    return tables_of(pairs)

"""Plots laid out for the page to draw as SVG.

Vega's renderer cannot start under a limit on address space, and matplotlib takes a fifth of a second for each of the
papers' 160 plots.
"""

import math
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, cycle, repeat

from auditor.search.figures import HeatMap, Plot

# Okabe and Ito's colours. Dashes tell the lines apart without them.
COLOURS = ["#0a84d0", "#d55e00", "#8a8a8a", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#9467bd"]
DASHES = ["none", "7 3", "2 3", "9 3 2 3", "4 4", "12 4", "1 2", "6 2 1 2 1 2"]

# In pixels: the width of a plot, and the sides of its frame.
WIDTH = 560
LEFT, RIGHT = 66, 536
TOP, BOTTOM = 30, 240
# In pixels: a character and a row of the legend, and a cell of a heat map.
CHARACTER = 6.6
ROW = 18
CELL = 13

MOST_TICKS = 6


@dataclass(frozen=True)
class Line:
    """One series, with its ``points`` and its ``band`` as SVG lists them. ``key`` is where the legend has it."""

    label: list[str]
    colour: str
    dashes: str
    points: str
    band: str
    key: tuple[float, float]


@dataclass(frozen=True)
class Chart:
    """A plot has ticks and lines. A heat map has cells, and the shades of its legend."""

    width: int
    height: int
    frame: tuple[int, int, int, int] = (LEFT, RIGHT, TOP, BOTTOM)
    x_ticks: list[tuple[float, str]] = field(default_factory=list)
    y_ticks: list[tuple[float, str]] = field(default_factory=list)
    peak: float | None = None
    lines: list[Line] = field(default_factory=list)
    cells: list[tuple[int, int, float]] = field(default_factory=list)
    shades: list[tuple[float, str]] = field(default_factory=list)


class _Scale:
    """From values to pixels between two ends."""

    def __init__(self, values: Sequence[float], ends: tuple[int, int], *, log: bool) -> None:
        self._ends = ends
        self._log = log
        self._low = self._along(min(values, default=1))
        self._high = self._along(max(values, default=1))
        if self._high - self._low <= 1e-6 * abs(self._high) + 1e-300:  # a flat line goes in the middle
            room = abs(self._high) / 10 or 1
            self._low -= room
            self._high += room

    def __call__(self, value: float) -> float:
        share = (self._along(value) - self._low) / (self._high - self._low)
        return round(self._ends[0] + min(max(share, 0), 1) * (self._ends[1] - self._ends[0]), 1)

    def _along(self, value: float) -> float:
        return math.log10(max(value, 1e-300)) if self._log else max(min(value, 1e300), -1e300)

    def ticks(self) -> list[tuple[float, str]]:
        if self._log and self._high - self._low >= 2:
            values = [10**power for power in _round_numbers(self._low, self._high, least_step=1)]
        else:
            values = _round_numbers(*(10**end if self._log else end for end in (self._low, self._high)))
        return [(self(value), _short(value)) for value in values]


def laid_out(plot: Plot | HeatMap) -> Chart:
    return _heat_map(plot) if isinstance(plot, HeatMap) else _lines(plot)


def _lines(plot: Plot) -> Chart:
    points = [point for series in plot.series for point in series.points]
    log_x = plot.log_x and all(x > 0 for x, _ in points)
    log_y = plot.log_y and _suits_log([y for _, y in points])
    rows = []
    for series in plot.series:
        with_margins = zip(series.points, chain(series.margins, repeat(0.0)), strict=False)
        rows.append([(x, y, margin) for (x, y), margin in with_margins if y > 0 or not log_y])
    heights = [y + side * margin for row in rows for _, y, margin in row for side in (-1, 1)]
    across = _Scale([x for x, _ in points], (LEFT, RIGHT), log=log_x)
    up = _Scale([height for height in heights if height > 0 or not log_y], (BOTTOM, TOP), log=log_y)

    def path(row: Sequence[tuple[float, float, float]], side: int) -> str:
        """The line itself for side 0, the top of its band for 1, and the bottom, backward, for -1."""
        return " ".join(f"{across(x):g},{up(y + side * margin):g}" for x, y, margin in sorted(row, reverse=side < 0))

    lines: list[Line] = []
    left, down = float(LEFT), BOTTOM + 3 * ROW + 4  # the next place in the legend
    for series, row, colour, dashes in zip(plot.series, rows, cycle(COLOURS), cycle(DASHES), strict=False):
        label = textwrap.wrap(series.name, 66)[:3]
        width = 44 + CHARACTER * len(series.name)
        if left > LEFT and left + width > WIDTH:
            left, down = LEFT, down + ROW * max(len(lines[-1].label), 1)
        band = f"{path(row, 1)} {path(row, -1)}" if any(series.margins) else ""
        lines.append(Line(label, colour, dashes, path(row, 0), band, (round(left), down)))
        left += width
    height = down + ROW * (max(len(lines[-1].label), 1) if lines else 0)
    return Chart(
        WIDTH, height, x_ticks=across.ticks(), y_ticks=up.ticks(), peak=plot.peak and across(plot.peak), lines=lines
    )


def _heat_map(plot: HeatMap) -> Chart:
    """Lay out a heat map. Darker is more, on a logarithmic scale."""
    rows = _offsets(row for row, _, _ in plot.cells)
    columns = _offsets(column for _, column, _ in plot.cells)
    most = max([1.0, *(visits for _, _, visits in plot.cells)])

    def shade(visits: float) -> float:
        return round(0.06 + 0.94 * math.log1p(max(visits, 0)) / math.log1p(most), 2)

    cells = [(columns[column], rows[row], shade(visits)) for row, column, visits in plot.cells]
    shades = [(shade(visits), _short(round(visits))) for visits in (0, math.sqrt(most), most)]
    return Chart(max(CELL * len(columns), 280), CELL * len(rows) + 2 * ROW, cells=cells, shades=shades)


def _offsets(numbers: Iterable[int]) -> dict[int, int]:
    return {number: CELL * place for place, number in enumerate(sorted(set(numbers)))}


def _round_numbers(low: float, high: float, least_step: float = 0) -> list[float]:
    """A few evenly spaced numbers in a range, whose step is 1, 2 or 5 times a power of ten."""
    powers = count(math.floor(math.log10((high - low) / MOST_TICKS)))
    steps = (digit * 10.0**power for power in powers for digit in (1, 2, 5))
    step = next(step for step in steps if step >= max((high - low) / MOST_TICKS, least_step))
    return [number * step for number in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def _short(value: float) -> str:
    is_plain = 1e-3 <= abs(value) < 1e5 or not value
    return f"{value:,.8g}" if is_plain else re.sub(r"e\+?(-?)0*", r"e\1", f"{value:.4g}")


def _suits_log(values: list[float]) -> bool:
    """Whether the values spread widely enough for a logarithmic axis, and none is negative. It leaves out zeros."""
    positive = [value for value in values if value > 0]
    return bool(positive) and min(values) >= 0 and max(positive) > 20 * min(positive)

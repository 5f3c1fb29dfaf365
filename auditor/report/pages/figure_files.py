"""An experiment's figures as files for a paper: each as SVG, with its data as CSV."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from auditor.judge.finding import Finding
from auditor.report.destination import FIGURES
from auditor.search.figures import HeatMap, Plot


def figure_files(finding: Finding, svg: Callable[[Plot | HeatMap], str]) -> dict[Path, str]:
    files = {}
    figures: list[Plot | HeatMap] = [*finding.plots, *finding.heat_maps] if finding.kind == "experiment" else []
    for number, figure in enumerate(figures, 1):
        files[Path(FIGURES, f"{finding.id}-{number}.svg")] = svg(figure)
        files[Path(FIGURES, f"{finding.id}-{number}.csv")] = _csv(_rows(figure))
    return files


def _rows(figure: Plot | HeatMap) -> Iterable[Sequence[Any]]:
    if isinstance(figure, HeatMap):
        return [("row", "column", "visits"), *figure.cells]
    rows: list[Sequence[Any]] = [
        (s.name, x, y, margin)
        for s in figure.series
        for (x, y), margin in zip(s.points, s.margins or [0.0] * len(s.points), strict=True)
    ]
    return [("line", figure.x, figure.y, "half of the 95% interval"), *rows]


def _csv(rows: Iterable[Sequence[Any]]) -> str:
    """A spreadsheet would run a name that starts like a formula."""
    text = io.StringIO()
    guarded = (
        [f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@")) else cell for cell in row]
        for row in rows
    )
    csv.writer(text, lineterminator="\n").writerows(guarded)
    return text.getvalue()

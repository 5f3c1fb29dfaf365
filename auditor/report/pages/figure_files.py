"""An experiment's figures as files for a paper: each as SVG, with its data as CSV."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from auditor.judge.finding import Finding
from auditor.report.destination import FIGURES
from auditor.report.pages.papers import is_experiment
from auditor.search.figures import HeatMap, Plot


def figure_files(finding: Finding, svg: Callable[[Plot | HeatMap], str]) -> dict[Path, str]:
    """The text of each file, by its path in the report's folder. Only an experiment has any."""
    if not is_experiment(finding):
        return {}
    files = {}
    figures: list[Plot | HeatMap] = [*finding.plots, *finding.heat_maps]
    for number, figure in enumerate(figures, 1):
        files[Path(FIGURES, f"{finding.id}-{number}.svg")] = svg(figure)
        files[Path(FIGURES, f"{finding.id}-{number}.csv")] = _csv(figure)
    return files


def _csv(figure: Plot | HeatMap) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_guarded, row) for row in _rows(figure))
    return text.getvalue()


def _rows(figure: Plot | HeatMap) -> Iterator[Sequence[object]]:
    if isinstance(figure, HeatMap):
        yield "row", "column", "visits"
        yield from figure.cells
        return
    yield "line", figure.x, figure.y, "half of the 95% interval"
    for series in figure.series:
        margins = series.margins or [0.0] * len(series.points)
        for (x, y), margin in zip(series.points, margins, strict=True):
            yield series.name, x, y, margin


def _guarded(cell: object) -> object:
    """Quote a name that starts like a formula, which a spreadsheet would run."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@")) else cell

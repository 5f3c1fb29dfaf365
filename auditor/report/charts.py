"""Plots as Vega-Lite specifications. The page draws one when its claim is opened."""

from functools import cache
from itertools import chain, repeat
from typing import Any

import altair as alt
import vl_convert

from auditor.methods.figures import HeatMap, Plot

# Okabe and Ito's colours. Dashes tell the lines apart without them.
COLOURS = ["#0a84d0", "#d55e00", "#8a8a8a", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#9467bd"]
DASHES = [[1, 0], [7, 3], [2, 3], [9, 3, 2, 3], [4, 4], [12, 4], [1, 2], [6, 2, 1, 2, 1, 2]]

_TICKS = "datum.label && format(datum.value, abs(datum.value) < 1e6 && abs(datum.value) >= 1e-4 ? ',~r' : '~g')"


def specification(plot: Plot | HeatMap) -> dict[str, Any]:
    """Names travel as data, never inside an expression."""
    if isinstance(plot, HeatMap):
        return _heat_template() | {"data": {"values": [{"r": r, "c": c, "n": n} for r, c, n in plot.cells]}}
    points = [point for series in plot.series for point in series.points]
    log_x, log_y = plot.log_x and all(x > 0 for x, _ in points), plot.log_y and _suits_log([y for _, y in points])
    rows = [
        {"line": series.name, "x": x, "y": y}
        | ({"low": round(y - margin, 3), "high": round(y + margin, 3)} if margin else {})
        for series in plot.series
        for (x, y), margin in zip(series.points, chain(series.margins, repeat(0.0)), strict=False)
        if y > 0 or not log_y
    ]
    banded = any(any(series.margins) for series in plot.series)
    return _template(plot.x, plot.y, log_x, log_y, banded) | {"data": {"values": rows}}


@cache
def script() -> str:
    """Vega, Vega-Lite and their loader, for a page that makes no request."""
    return str(vl_convert.javascript_bundle()).replace("</script", r"<\/script")


def _suits_log(values: list[float]) -> bool:
    """A logarithmic axis leaves out zeros, and cannot show a negative value at all."""
    positive = [value for value in values if value > 0]
    return bool(positive) and min(values) >= 0 and max(positive) > 20 * min(positive)


@cache
def _template(x: str, y: str, log_x: bool, log_y: bool, banded: bool) -> dict[str, Any]:
    def axis(channel: Any, field: str, title: str, log: bool) -> Any:
        scale = alt.Scale(type="log") if log else alt.Scale(zero=False)
        return channel(f"{field}:Q", title=title, scale=scale, axis=alt.Axis(labelExpr=_TICKS, tickCount=5))

    legend = alt.Legend(title=None, orient="bottom", labelLimit=320, symbolType="stroke", columns=3, symbolOpacity=1)
    base = alt.Chart().encode(axis(alt.X, "x", x, log_x))
    colours, fills = (
        channel("line:N", sort=None, scale=alt.Scale(range=COLOURS), legend=shown)
        for channel, shown in ((alt.Color, legend), (alt.Fill, None))
    )
    dashes = alt.StrokeDash("line:N", sort=None, scale=alt.Scale(range=DASHES), legend=legend)
    lines = base.mark_line(strokeWidth=2).encode(axis(alt.Y, "y", y, log_y), colours, dashes)
    bands = base.mark_area(opacity=0.18).encode(axis(alt.Y, "low", y, log_y), alt.Y2("high:Q"), fills)
    layers = alt.layer(lines, *([bands] if banded else []), data=alt.Data(values=[]), width="container", height=220)
    return _styled(layers.resolve_legend(fill="independent"))


@cache
def _heat_template() -> dict[str, Any]:
    shade = alt.Color(
        "n:Q",
        title="visits",
        scale=alt.Scale(type="symlog", scheme="viridis"),
        legend=alt.Legend(format="~s", tickCount=2),
    )
    chart = alt.Chart(alt.Data(values=[]), width=alt.Step(13), height=alt.Step(13)).mark_rect()
    return _styled(chart.encode(alt.X("c:O", axis=None), alt.Y("r:O", axis=None), shade))


def _styled(chart: Any) -> dict[str, Any]:
    ink = dict.fromkeys(("labelColor", "titleColor"), "currentColor")
    chart = chart.configure(background="transparent").configure_view(stroke=None)
    chart = chart.configure_axis(gridColor="#888", gridOpacity=0.2, titleFontWeight="normal", labelFontSize=11, **ink)
    styled = chart.configure_legend(labelFontSize=12, symbolSize=500, **ink).to_dict()
    return {key: value for key, value in styled.items() if key != "$schema"}

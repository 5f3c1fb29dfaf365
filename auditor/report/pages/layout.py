"""Where Graphviz puts boxes and the curves between them. The page draws them itself."""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Size = tuple[float, float]

_POINTS_AN_INCH = 72
_MARGIN = 4


@dataclass(frozen=True)
class Placement(Generic[Key]):
    """``corners`` are the upper left ones. A curve is an SVG path, with a point near its middle."""

    corners: dict[Key, tuple[int, int]]
    curves: dict[tuple[Key, Key], tuple[str, tuple[int, int]]]
    width: int
    height: int


def placed(
    sizes: Mapping[Key, Size], edges: Collection[tuple[Key, Key]], program: str = "dot", **options: Any
) -> Placement[Key]:
    """Place boxes of these sizes, and the edges between them. Graphviz gets only numbers, and never a user's text."""
    import pygraphviz  # only some pages need it

    numbers = {key: str(number) for number, key in enumerate(sizes)}
    graph = pygraphviz.AGraph(directed=True, **options)
    graph.node_attr.update(label="", shape="box", fixedsize="true")
    graph.edge_attr.update(arrowsize="0.6")
    for key, (width, height) in sizes.items():
        graph.add_node(numbers[key], width=width / _POINTS_AN_INCH, height=height / _POINTS_AN_INCH)
    graph.add_edges_from((numbers[a], numbers[b]) for a, b in edges)
    graph.layout(program)
    left, bottom, right, top = map(float, graph.graph_attr["bb"].split(","))

    def point(text: str, size: Size = (0, 0)) -> tuple[int, int]:
        x, y = map(float, text.split(",")[-2:])
        return round(x - left - size[0] / 2 + _MARGIN), round(top - y - size[1] / 2 + _MARGIN)

    def curve(text: str) -> tuple[str, tuple[int, int]]:
        tip, start, *controls = map(point, text.split())
        path = "M{} {}C{}L{} {}".format(*start, " ".join(f"{x} {y}" for x, y in controls), *tip)
        (x, y), (next_x, next_y) = controls[len(controls) // 2 - 1 :][:2]
        return path, ((x + next_x) // 2, (y + next_y) // 2)

    return Placement(
        {key: point(graph.get_node(numbers[key]).attr["pos"], size) for key, size in sizes.items()},
        {(a, b): curve(graph.get_edge(numbers[a], numbers[b]).attr["pos"]) for a, b in edges},
        round(right - left + 2 * _MARGIN),
        round(top - bottom + 2 * _MARGIN),
    )

"""Graphs laid out in columns, for the page to draw as SVG."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import networkx as nx

from auditor.findings.finding import Finding
from auditor.findings.graph import dependency_graph
from auditor.mdp.model import MDP
from auditor.mdp.tables import from_data

CHARACTER, PADDING, SWEEPS, MOST_EDGES = 6.4, 14, 3, 60
MARKS = {"false": "✗", "proved": "✓", "stands": "○", "open": "?"}


@dataclass(frozen=True)
class Box:
    """``x`` is its left edge, and ``y`` its middle."""

    key: str
    label: str
    style: str
    x: float
    y: float
    width: float
    hint: str = ""


@dataclass(frozen=True)
class Arrow:
    source: Box
    target: Box
    style: str
    label: str

    @property
    def path(self) -> str:
        start, end = self.source.x + self.source.width, self.target.x
        middle = (start + end) / 2
        corners = (start, self.source.y, middle, self.source.y, middle, self.target.y, end, self.target.y)
        return "M{} {}C{} {} {} {} {} {}".format(*map(round, corners))

    @property
    def label_at(self) -> tuple[int, int]:
        """Arrows from one box part as they go, and a sloping one is labelled later than a level one."""
        start, rise = self.source.x + self.source.width, self.target.y - self.source.y
        along, up = (0.38, 0.26) if abs(rise) > 1 else (0.16, 0)
        return round(start + along * (self.target.x - start)), round(self.source.y + 3 + up * rise)


@dataclass(frozen=True)
class Diagram:
    boxes: list[Box]
    arrows: list[Arrow]
    width: float
    height: float


def dependencies(findings: Sequence[Finding]) -> Diagram | None:
    """The printed statements, and those of their steps that are false. Red arrows lead on from anything false."""
    shown = {
        f.id: f
        for f in findings
        if f.kind != "experiment" and f.claim.is_printed and (f.is_false or not f.claim.part_of)
    }
    full = dependency_graph(shown.values()).subgraph(shown)
    graph = nx.DiGraph(nx.transitive_reduction(full) if nx.is_directed_acyclic_graph(full) else full)
    graph.remove_nodes_from(list(nx.isolates(graph)))
    tainted = {id for false in graph if shown[false].is_false for id in (false, *nx.descendants(graph, false))}
    for id, node in graph.nodes.items():
        finding = shown[id]
        label = f"{MARKS[finding.tone]} {id.removeprefix(finding.claim.pack + '.')}"
        node |= {"label": label, "style": finding.tone, "hint": f"{finding.label}: {finding.claim.title}"}
    nx.set_edge_attributes(graph, {edge: "tainted" for edge in graph.edges if edge[0] in tainted}, "style")
    return _laid_out(graph, gap=34, row=27) if graph else None


def mdp_diagram(mdp: MDP | dict[str, Any]) -> Diagram | None:
    """States, their actions with the reward, and where those lead. A stationary MDP is drawn as one step."""
    model = mdp if isinstance(mdp, MDP) else from_data(mdp)
    if sum(len(stage.edge_successors) for stage in model.stages) > MOST_EDGES:
        return None
    graph, starts = nx.DiGraph(), dict(model.start)
    for step, stage in enumerate(model.stages):
        for state, row in enumerate(stage.pairs):
            start = " (start)" * (step == 0 and state in starts)
            estimate = f", Vt {model.shaping[step][state]}" if model.shaping and model.is_layered else ""
            graph.add_node(f"{step},{state}", label=f"s{state}{start}{estimate}", style="state", column=2 * step)
            for action, pair in enumerate(row):
                paid = " or ".join(f"{v}" + f" ({chance})" * (chance != 1) for v, chance in pair.rewards)
                graph.add_node(
                    f"{step},{state},{action}", label=f"a{action} pays {paid}", style="action", column=2 * step + 1
                )
                graph.add_edge(f"{step},{state}", f"{step},{state},{action}")
                for to, chance in () if model.is_layered and step + 1 == model.horizon else pair.successors:
                    graph.add_node(f"{step + 1},{to}", label=f"s{to}", style="state", column=2 * step + 2)
                    graph.add_edge(f"{step},{state},{action}", f"{step + 1},{to}", label=str(chance) * (chance != 1))
    return _laid_out(graph, gap=90, row=40)


def _laid_out(graph: nx.DiGraph, *, gap: float, row: float) -> Diagram:
    columns = _columns(graph)
    rows = max(map(len, columns))
    heights = {
        node: (place + 0.5 + (rows - len(column)) / 2) * row for column in columns for place, node in enumerate(column)
    }
    for column in [*columns[::-1], *columns] * SWEEPS * (not nx.get_node_attributes(graph, "column")):
        # Each node moves toward its neighbours, which takes out most crossings.
        wanted = {node: fmean(heights[other] for other in nx.all_neighbors(graph, node)) for node in column}
        step = rows * row / len(column)
        heights |= {node: (place + 0.5) * step for place, node in enumerate(sorted(column, key=wanted.__getitem__))}
    boxes, x = {}, 2.0
    for column in columns:
        width = max(len(graph.nodes[node]["label"]) for node in column) * CHARACTER + PADDING
        for node in column:
            data = graph.nodes[node]
            boxes[node] = Box(str(node), data["label"], data["style"], x, heights[node], width, data.get("hint", ""))
        x += width + gap
    arrows = [
        Arrow(boxes[a], boxes[b], data.get("style", ""), data.get("label", "")) for a, b, data in graph.edges(data=True)
    ]
    return Diagram(list(boxes.values()), arrows, x - gap + 2, rows * row)


def _columns(graph: nx.DiGraph) -> list[list[Hashable]]:
    """A node with no predecessor stands just before its first successor, which keeps its arrows short."""
    places = nx.get_node_attributes(graph, "column")
    if not places:
        groups = nx.condensation(graph)
        depth = {group: n for n, layer in enumerate(nx.topological_generations(groups)) for group in layer}
        depth |= {g: min(depth[to] for to in groups[g]) - 1 for g in groups if not groups.in_degree(g) and groups[g]}
        places = {node: depth[groups.graph["mapping"][node]] for node in sorted(graph)}
    return [[node for node in places if places[node] == column] for column in sorted(set(places.values()))]

"""What a theorem rests on, and a small MDP, as boxes and arrows."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from auditor.deferring import Deferred
from auditor.judge.finding import Finding
from auditor.mdp.model import MDP
from auditor.report.pages.layout import placed

if TYPE_CHECKING:
    import networkx as nx
else:
    nx = Deferred("networkx")

CHARACTER, PADDING, LINE, LONGEST_LABEL, MOST_EDGES, MOST_BOXES = 6.6, 10, 14, 16, 24, 120
MARKS = {"false": "✗", "proved": "✓", "stands": "○", "open": "?"}


@dataclass(frozen=True)
class Box:
    key: str
    lines: list[str]
    style: str
    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class Arrow:
    source: str
    path: str
    style: str
    label: str
    label_at: tuple[int, int]


@dataclass(frozen=True)
class Diagram:
    """``routes`` has, for each box, the boxes that it leads to."""

    boxes: list[Box]
    arrows: list[Arrow]
    width: int
    height: int
    routes: dict[str, set[str]] = field(default_factory=dict)


def dependencies(theorem: Finding, uses: "nx.DiGraph", findings: Mapping[str, Finding]) -> Diagram | None:
    """The statements under its printed proof, and their false steps, with no arrow that a route implies."""
    ancestors = sorted(nx.ancestors(uses, theorem.id))
    below = (findings[id] for id in ancestors if id in findings)
    shown = [theorem.id, *(f.id for f in below if f.claim.is_printed and (f.is_false or not f.claim.part_of))]
    if not 1 < len(shown) <= MOST_BOXES:
        return None
    graph = nx.DiGraph()
    graph.add_nodes_from(shown)
    part = nx.transitive_closure(uses.subgraph([theorem.id, *ancestors]), reflexive=None).subgraph(shown)
    graph.add_edges_from(sorted((nx.transitive_reduction(part) if nx.is_directed_acyclic_graph(part) else part).edges))
    routes = {id: {id, *nx.descendants(graph, id)} for id in graph}
    gaps = [each.route[0] for each in theorem.rests_on if not each.repair_is_enough]
    tainted = {id for gap in gaps for id in routes.get(gap, ())}
    for id, node in graph.nodes.items():
        node |= {"label": f"{MARKS[findings[id].tone]} {findings[id].name}", "style": findings[id].tone}
    nx.set_edge_attributes(graph, {edge: "tainted" for edge in graph.edges if edge[0] in tainted}, "style")
    return _drawn(graph, routes, rankdir="BT", nodesep=0.14, ranksep=0.4)


def mdp_diagram(mdp: MDP | dict[str, Any]) -> Diagram | None:
    """States, their actions with the reward, and where those lead."""
    model = mdp if isinstance(mdp, MDP) else MDP.from_data(mdp)
    if sum(len(stage.edge_successors) for stage in model.stages) > MOST_EDGES:
        return None
    graph, starts = nx.DiGraph(), dict(model.start)
    for step, stage in enumerate(model.stages):
        for state, row in enumerate(stage.pairs):
            name = f"step {step}, " * model.is_layered + f"state {state}" + " (start)" * (not step and state in starts)
            graph.add_node(f"{step},{state}", label=name, style="state")
            for action, pair in enumerate(row):
                if pair.is_forbidden:
                    continue
                mean = "pays" if len(pair.rewards) == 1 else "mean"
                graph.add_node(
                    key := f"{step},{state},{action}",
                    label=f"action {action} {mean}\xa0{pair.mean_reward}",
                    style="action",
                )
                graph.add_edge(f"{step},{state}", key)
                for to, chance in () if model.is_layered and step + 1 == model.horizon else pair.successors:
                    graph.add_edge(key, f"{step + model.is_layered},{to}", label=str(chance) * (chance != 1))
    return _drawn(graph, {}, nodesep=0.3, ranksep=0.55)


def _drawn(graph: "nx.DiGraph", routes: dict[str, set[str]], **options: Any) -> Diagram:
    labels = {
        key: textwrap.wrap(node["label"], LONGEST_LABEL, max_lines=3, placeholder="…")
        for key, node in graph.nodes.items()
    }
    sizes = {
        key: (round(max(map(len, lines)) * CHARACTER + PADDING), len(lines) * LINE + 8) for key, lines in labels.items()
    }
    found = placed(sizes, graph.edges, **options)
    boxes = [
        Box(key, labels[key], node["style"], *found.corners[key], *sizes[key]) for key, node in graph.nodes.items()
    ]
    arrows = [
        Arrow(a, found.curves[a, b][0], data.get("style", ""), data.get("label", ""), found.curves[a, b][1])
        for a, b, data in graph.edges(data=True)
    ]
    return Diagram(boxes, arrows, found.width, found.height, routes)

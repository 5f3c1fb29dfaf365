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

# In pixels.
CHARACTER_WIDTH = 6.6
LINE_HEIGHT = 14
PADDING_ACROSS = 10
PADDING_DOWN = 8

LONGEST_LINE = 16  # of a label, in characters
# A larger MDP or proof is not drawn.
MOST_EDGES = 24
MOST_BOXES = 120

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
    """Draw the statements under a printed proof, and their false steps, with no arrow that a route implies."""
    ancestors = sorted(nx.ancestors(uses, theorem.id))
    printed = [findings[id] for id in ancestors if id in findings and findings[id].claim.is_printed]
    shown = [theorem.id, *(finding.id for finding in printed if finding.is_false or not finding.claim.part_of)]
    if not 1 < len(shown) <= MOST_BOXES:
        return None
    links = nx.transitive_closure(uses.subgraph([theorem.id, *ancestors]), reflexive=None).subgraph(shown)
    if nx.is_directed_acyclic_graph(links):
        links = nx.transitive_reduction(links)
    graph = nx.DiGraph()
    for id in shown:
        graph.add_node(id, label=f"{MARKS[findings[id].tone]} {findings[id].name}", style=findings[id].tone)
    graph.add_edges_from(sorted(links.edges))
    routes = {id: {id, *nx.descendants(graph, id)} for id in graph}
    gaps = [reliance.route[0] for reliance in theorem.rests_on if not reliance.repair_is_enough]
    tainted = {id for gap in gaps for id in routes.get(gap, ())}
    nx.set_edge_attributes(graph, dict.fromkeys(graph.out_edges(tainted), "tainted"), "style")
    return _drawn(graph, routes, rankdir="BT", nodesep=0.14, ranksep=0.4)


def mdp_diagram(mdp: MDP | dict[str, Any]) -> Diagram | None:
    """Draw the states, their actions with the reward, and where those lead."""
    model = mdp if isinstance(mdp, MDP) else MDP.from_data(mdp)
    if sum(len(stage.edge_successors) for stage in model.stages) > MOST_EDGES:
        return None
    graph = nx.DiGraph()
    for step, stage in enumerate(model.stages):
        next_step = model.stage_after(step)
        for state, row in enumerate(stage.pairs):
            graph.add_node(f"{step},{state}", label=_state_label(model, step, state), style="state")
            for action, pair in enumerate(row):
                if pair.is_forbidden:
                    continue
                key = f"{step},{state},{action}"
                verb = "pays" if len(pair.rewards) == 1 else "mean"
                graph.add_node(key, label=f"action {action} {verb}\xa0{pair.mean_reward}", style="action")
                graph.add_edge(f"{step},{state}", key)
                if next_step is not None:
                    for successor, chance in pair.successors:
                        graph.add_edge(key, f"{next_step},{successor}", label="" if chance == 1 else str(chance))
    return _drawn(graph, {}, nodesep=0.3, ranksep=0.55)


def _state_label(mdp: MDP, step: int, state: int) -> str:
    label = f"step {step}, state {state}" if mdp.is_layered else f"state {state}"
    return f"{label} (start)" if step == 0 and state in dict(mdp.start) else label


def _drawn(graph: "nx.DiGraph", routes: dict[str, set[str]], **options: Any) -> Diagram:
    """Lay out a graph whose nodes have a label and a style. The options are those of Graphviz."""
    labels = {
        key: textwrap.wrap(label, LONGEST_LINE, max_lines=3, placeholder="…") for key, label in graph.nodes("label")
    }
    sizes = {key: _size(lines) for key, lines in labels.items()}
    placement = placed(sizes, graph.edges, **options)
    boxes = [Box(key, labels[key], style, *placement.corners[key], *sizes[key]) for key, style in graph.nodes("style")]
    arrows = []
    for source, target, edge in graph.edges(data=True):
        path, middle = placement.curves[source, target]
        arrows.append(Arrow(source, path, edge.get("style", ""), edge.get("label", ""), middle))
    return Diagram(boxes, arrows, placement.width, placement.height, routes)


def _size(lines: list[str]) -> tuple[int, int]:
    return round(max(map(len, lines)) * CHARACTER_WIDTH + PADDING_ACROSS), len(lines) * LINE_HEIGHT + PADDING_DOWN

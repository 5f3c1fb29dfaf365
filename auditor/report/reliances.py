"""Which proofs rest on which statements. A false lemma flags what rests on it, and changes no verdict."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from auditor.deferring import Deferred
from auditor.judge.details import Reliance
from auditor.judge.finding import Finding

if TYPE_CHECKING:
    import networkx as nx
else:
    nx = Deferred("networkx")


def dependency_graph(findings: Iterable[Finding]) -> "nx.DiGraph":
    """The graph of ids in which an edge leads from a statement or a proof step to the claim whose proof uses it."""
    graph = nx.DiGraph()
    for finding in findings:
        graph.add_node(finding.id)
        graph.add_edges_from((used, finding.id) for used in finding.claim.uses)
        if finding.claim.part_of:
            graph.add_edge(finding.id, finding.claim.part_of)
    return graph


def with_reliances(findings: Sequence[Finding]) -> list[Finding]:
    """Tell each finding which of the others are false and lie under its proof."""
    reliances = _reliances(findings)
    return [finding.model_copy(update={"rests_on": reliances.get(finding.id, [])}) for finding in findings]


def _reliances(findings: Sequence[Finding]) -> dict[str, list[Reliance]]:
    false_ids = [finding.id for finding in findings if finding.is_refuted and finding.claim.is_printed]
    if not false_ids or not any(finding.claim.uses or finding.claim.part_of for finding in findings):
        return {}  # without loading networkx
    graph = dependency_graph(findings)
    by_id = {finding.id: finding for finding in findings}
    repairs = {finding.claim.repairs: finding for finding in findings if finding.claim.repairs}
    reliances: dict[str, list[Reliance]] = defaultdict(list)
    for false_id in false_ids:
        repair = repairs.get(false_id)
        repair_id, is_enough = (repair.id, _is_enough(repair, by_id)) if repair else (None, None)
        for dependant, route in nx.shortest_path(graph, false_id).items():
            if dependant != false_id:
                reliances[dependant].append(Reliance(route=route, repair=repair_id, repair_is_enough=is_enough))
    return reliances


def _is_enough(repair: Finding, by_id: Mapping[str, Finding]) -> bool | None:
    """Whether the repair and the restated uses of it all stand, or None if that is not known."""
    uses = repair.claim.uses_made
    needed = [repair, *(by_id.get(id) for id in uses or ())]
    if any(finding and finding.is_false for finding in needed):
        return False
    if uses is not None and all(finding and finding.stands for finding in needed):
        return True
    return None

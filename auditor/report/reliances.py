"""Which proofs rest on which statements. A false lemma flags what rests on it, and changes no verdict."""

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
    """An edge leads from a statement or a proof step to the claim whose proof uses it."""
    graph = nx.DiGraph()
    for finding in findings:
        graph.add_node(finding.id)
        graph.add_edges_from((used, finding.id) for used in finding.claim.uses)
        if finding.claim.part_of:
            graph.add_edge(finding.id, finding.claim.part_of)
    return graph


def with_reliances(findings: Sequence[Finding]) -> list[Finding]:
    if not any(each.is_refuted for each in findings) or not any(
        each.claim.uses or each.claim.part_of for each in findings
    ):
        return [each.model_copy(update={"rests_on": []}) for each in findings]
    graph, by_id = dependency_graph(findings), {finding.id: finding for finding in findings}
    repairs = {finding.claim.repairs: finding for finding in findings if finding.claim.repairs}
    reliances: dict[str, list[Reliance]] = {id: [] for id in graph}
    for false in (finding for finding in findings if finding.is_refuted and finding.claim.is_printed):
        repair = repairs.get(false.id)
        enough = repair and _is_enough(repair, by_id)
        for dependant, route in nx.shortest_path(graph, false.id).items():
            if dependant != false.id:
                reliance = Reliance(route=route, repair=repair and repair.id, repair_is_enough=enough)
                reliances[dependant].append(reliance)
    return [finding.model_copy(update={"rests_on": reliances[finding.id]}) for finding in findings]


def _is_enough(repair: Finding, by_id: Mapping[str, Finding]) -> bool | None:
    """Whether the repair and the restated uses of it all stand; None if that is not known."""
    needed = [repair, *(by_id.get(id) for id in repair.claim.uses_made or ())]
    if any(each and each.is_false for each in needed):
        return False
    return True if repair.claim.uses_made is not None and all(each and each.stands for each in needed) else None

"""The findings of one paper or draft, arranged as its page needs them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from auditor.deferring import Deferred
from auditor.judge.description import Citation
from auditor.judge.finding import Finding
from auditor.report.destination import PAGE, PAPER_PAGES
from auditor.report.pages.diagrams import Diagram, dependencies
from auditor.report.reliances import dependency_graph

if TYPE_CHECKING:
    import networkx as nx
else:
    nx = Deferred("networkx")


@dataclass(frozen=True)
class PaperPage:
    file: str
    findings: Sequence[Finding]

    @cached_property
    def paper(self) -> Citation | None:
        return next((each.claim.paper for each in self.findings if each.claim.paper), None)

    @property
    def title(self) -> str:
        first = self.findings[0].claim
        return self.paper.title if self.paper else first.file or first.pack or "Claims"

    @cached_property
    def by_id(self) -> dict[str, Finding]:
        return {each.id: each for each in self.findings}

    @cached_property
    def _children(self) -> dict[str | None, list[Finding]]:
        children = defaultdict[str | None, list[Finding]](list)
        for each in self.findings:
            children[each.claim.parent if each.claim.parent in self.by_id else None].append(each)
        return children

    @cached_property
    def outermost(self) -> list[Finding]:
        """What is not folded under another claim: in the paper's order if that is known, and the experiments last."""

        def order(each: Finding) -> tuple[bool, int]:
            return each.kind == "experiment", each.claim.quotation.position if each.claim.quotation else len(
                self.findings
            ) * 1000

        return sorted(self._children[None], key=order)

    def steps_of(self, finding: Finding) -> list[Finding]:
        return [each for each in self._children[finding.id] if each.claim.is_printed]

    def additions_to(self, finding: Finding) -> list[Finding]:
        """Its repair, and the uses made of that."""
        return sorted(
            (each for each in self._children[finding.id] if not each.claim.is_printed),
            key=lambda e: not e.claim.repairs,
        )

    def repair_of(self, finding: Finding) -> Finding | None:
        return next((each for each in self._children[finding.id] if each.claim.repairs), None)

    def sharper(self, finding: Finding) -> Finding | None:
        """A proved variant that differs only in its constants."""
        form, prefix = finding.claim.form, f"{finding.id}."
        return (
            next(
                (
                    e
                    for e in self.outermost
                    if e.id.startswith(prefix) and e.claim.form == form and e.verdict == "proved"
                ),
                None,
            )
            if form
            else None
        )

    @cached_property
    def _uses(self) -> "nx.DiGraph":
        return dependency_graph(self.findings)

    def graph_of(self, finding: Finding) -> Diagram | None:
        """A theorem has one, and so has whatever else nothing uses."""
        if not (finding.claim.uses or self.steps_of(finding)):
            return None
        is_theorem = (finding.claim.numbered or "").startswith("Theorem")
        is_last = not (self._uses.out_degree(finding.id) or finding.claim.parent) and len(finding.claim.uses) > 1
        return dependencies(finding, self._uses, self.by_id) if is_theorem or is_last else None

    @cached_property
    def settings(self) -> dict[str, Finding]:
        """A claim for each agent and event, by the anchor under which those are explained."""
        found = {
            setting_key(each): each for each in self.findings[::-1] if each.claim.bonuses or each.claim.event_parts
        }
        return {f"-setting-{number}": each for number, each in enumerate([*found.values()][::-1], 1)}

    def setting_of(self, finding: Finding) -> str | None:
        return next(
            (anchor for anchor, each in self.settings.items() if setting_key(each) == setting_key(finding)), None
        )


def setting_key(finding: Finding) -> tuple[object, ...]:
    claim = finding.claim
    formulas = (*claim.bonuses, *(each.holds for each in claim.event_parts))
    return *claim.agents, claim.event, *(each.text for each in formulas)


def paper_pages(findings: Sequence[Finding]) -> list[PaperPage]:
    """A claim that names no paper goes with the one before it in its pack, or else with the first."""
    latest = {each.claim.pack: each.claim.paper.title for each in findings[::-1] if each.claim.paper}
    groups = defaultdict[tuple[str, str], list[Finding]](list)
    for each in findings:
        latest |= {each.claim.pack: each.claim.paper.title} if each.claim.paper else {}
        groups[each.claim.pack, latest.get(each.claim.pack, "")].append(each)
    pages: dict[str, PaperPage] = {}
    for (pack, _), group in sorted(groups.items(), key=lambda each: -len(each[1])):
        stem = "-".join(re.findall("[a-z0-9]+", pack.lower()))[:40] or "draft"
        file = f"{PAPER_PAGES}{stem}{f'-{len(pages) + 1}' * (f'{PAPER_PAGES}{stem}.html' in pages)}.html"
        pages[file] = PaperPage(file if len(groups) > 1 else PAGE, group)
    return list(pages.values())

"""The findings of one paper or draft, arranged as its page needs them."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from auditor.judge.description import Citation, Remedy
from auditor.judge.finding import Finding
from auditor.report.destination import PAPER_PAGES
from auditor.report.own_files import PAGE
from auditor.report.pages.diagrams import Diagram, dependencies
from auditor.report.reliances import dependency_graph

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True)
class PaperPage:
    """The findings that are shown in one ``file``."""

    file: str
    findings: Sequence[Finding]

    @cached_property
    def paper(self) -> Citation | None:
        return next((finding.claim.paper for finding in self.findings if finding.claim.paper), None)

    @property
    def title(self) -> str:
        if self.paper:
            return self.paper.title
        first = self.findings[0].claim
        return first.file or first.pack or "Claims"

    @cached_property
    def by_id(self) -> dict[str, Finding]:
        return {finding.id: finding for finding in self.findings}

    @cached_property
    def _children(self) -> dict[str | None, list[Finding]]:
        """The findings that are folded under each claim, and under None all the others."""
        children = defaultdict(list)
        for finding in self.findings:
            parent = finding.claim.parent
            children[parent if parent in self.by_id else None].append(finding)
        return children

    @cached_property
    def outermost(self) -> list[Finding]:
        """What is not folded under another claim: in the paper's order if that is known, and the experiments last."""

        def order(finding: Finding) -> tuple[bool, float]:
            quotation = finding.claim.quotation
            return is_experiment(finding), quotation.position if quotation else math.inf

        return sorted(self._children[None], key=order)

    def steps_of(self, finding: Finding) -> list[Finding]:
        return [child for child in self._children[finding.id] if child.claim.is_printed]

    def additions_to(self, finding: Finding) -> list[Finding]:
        """Its repair, and then the uses made of that."""
        additions = [child for child in self._children[finding.id] if not child.claim.is_printed]
        return sorted(additions, key=lambda addition: not addition.claim.repairs)

    def repair_of(self, finding: Finding) -> Finding | None:
        """The finding of its repair, if that was audited too."""
        return next((child for child in self._children[finding.id] if child.claim.repairs), None)

    def remedy_for(self, finding: Finding) -> Remedy | None:
        """The change that repairs it. Findings of the first format have that only in the repair's own finding."""
        if repair := self.repair_of(finding):
            return Remedy(id=repair.id, change=repair.claim.change, one_symbol=repair.claim.one_symbol)
        return finding.claim.remedy

    def sharper(self, finding: Finding) -> Finding | None:
        """A proved variant that differs only in its constants."""
        for other in self.outermost:
            is_variant = other.id.startswith(f"{finding.id}.") and other.claim.form == finding.claim.form
            if is_variant and other.claim.form and other.verdict == "proved":
                return other
        return None

    @cached_property
    def _uses(self) -> "nx.DiGraph":
        return dependency_graph(self.findings)

    def graph_of(self, finding: Finding) -> Diagram | None:
        """The diagram of what its proof rests on. A theorem has one, and so has whatever else nothing uses."""
        if not (finding.claim.uses or self.steps_of(finding)):
            return None
        is_theorem = (finding.claim.numbered or "").startswith("Theorem")
        is_last = not (self._uses.out_degree(finding.id) or finding.claim.parent) and len(finding.claim.uses) > 1
        return dependencies(finding, self._uses, self.by_id) if is_theorem or is_last else None

    @cached_property
    def settings(self) -> dict[str, Finding]:
        """A claim for each agent and event, by the anchor under which those are explained."""
        with_settings = [finding for finding in self.findings if finding.claim.bonuses or finding.claim.event_parts]
        distinct = {_setting(finding): finding for finding in reversed(with_settings)}
        return {f"-setting-{number}": finding for number, finding in enumerate(reversed(distinct.values()), 1)}

    def setting_of(self, finding: Finding) -> str | None:
        """The anchor under which its agent and event are explained."""
        wanted = _setting(finding)
        return next((anchor for anchor, other in self.settings.items() if _setting(other) == wanted), None)


def is_experiment(finding: Finding) -> bool:
    return finding.quantifier.is_an_experiment


def _setting(finding: Finding) -> tuple[object, ...]:
    """What tells one agent and event from another."""
    claim = finding.claim
    formulas = (*claim.bonuses, *(part.holds for part in claim.event_parts))
    return *claim.agents, claim.event, *(formula.text for formula in formulas)


def paper_pages(findings: Sequence[Finding]) -> list[PaperPage]:
    """Divide findings into a page for each paper of each pack, the longest first."""
    groups = _by_paper(findings)
    if len(groups) == 1:
        return [PaperPage(PAGE, groups[0])]
    pages: dict[str, PaperPage] = {}
    for group in sorted(groups, key=len, reverse=True):
        stem = "-".join(re.findall("[a-z0-9]+", group[0].claim.pack.lower()))[:40] or "draft"
        file = f"{PAPER_PAGES}{stem}.html"
        if file in pages:
            file = f"{PAPER_PAGES}{stem}-{len(pages) + 1}.html"
        pages[file] = PaperPage(file, group)
    return list(pages.values())


def _by_paper(findings: Sequence[Finding]) -> list[list[Finding]]:
    """Group findings. A claim that names no paper goes with the one before it in its pack, or else with the first."""
    latest = {finding.claim.pack: finding.claim.paper.title for finding in reversed(findings) if finding.claim.paper}
    groups: dict[tuple[str, str | None], list[Finding]] = defaultdict(list)
    for finding in findings:
        pack = finding.claim.pack
        if finding.claim.paper:
            latest[pack] = finding.claim.paper.title
        groups[pack, latest.get(pack)].append(finding)
    return list(groups.values())

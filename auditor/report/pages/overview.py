"""The first screen. Each sentence is about the claims that were audited, and about no others."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from auditor.judge.finding import Finding
from auditor.plurals import number_of
from auditor.report.pages import fates
from auditor.report.pages.fates import Fate, Item, Link, Words, counted, fate_of, named
from auditor.report.pages.faults import Fault, fault_of
from auditor.report.pages.papers import PaperPage, is_experiment

# What follows "Our rerun", by the label of an experiment.
_RERUNS = {
    "measured (agrees)": "agrees for",
    "measured (disagrees)": "disagrees for",
    "measured (unclear)": "is unclear for",
    "measured": "measures",
}


class Group(NamedTuple):
    """The statements that had one fate."""

    fate: Fate
    numbered: Words
    others: list[Link]


@dataclass(frozen=True)
class Overview:
    page: PaperPage

    @cached_property
    def items(self) -> list[Item]:
        """The statements. A numbered one counts as a whole only if all its parts were audited."""
        by_number: dict[tuple[str | None, str], list[Finding]] = defaultdict(list)
        for finding in filter(_is_a_statement, self.page.outermost):
            number = finding.claim.numbered
            by_number[number, "" if number else finding.id].append(finding)
        items = []
        for (number, _), parts in by_number.items():
            if number and len(parts) >= parts[0].claim.parts:
                items.append(Item(number, parts, is_numbered=True))
            else:
                items += [Item(part.name, [part]) for part in parts]
        return items

    @cached_property
    def numbered(self) -> list[Item]:
        return [item for item in self.items if item.is_numbered]

    @cached_property
    def unnumbered(self) -> list[Item]:
        return [item for item in self.items if not item.is_numbered]

    @cached_property
    def steps(self) -> list[Finding]:
        """The printed steps of proofs."""
        return [finding for finding in self.page.findings if finding.claim.part_of and finding.claim.is_printed]

    @cached_property
    def experiments(self) -> dict[str, list[Link]]:
        """The experiments, by what their rerun found."""
        found: dict[str, list[Link]] = {}
        for finding in filter(is_experiment, self.page.findings):
            found.setdefault(_RERUNS.get(finding.label, "was not made for"), []).append(Link.to(finding))
        return found

    @property
    def coverage(self) -> str:
        """How much of the paper was checked."""
        paper = self.page.paper
        if not (paper and paper.statements):
            return ""
        checked = sum(item.fate is not fates.UNCHECKED for item in self.numbered)
        if paper.is_read:
            whole = f"the paper's {number_of(paper.statements, 'statement')}"
        else:
            whole = f"the {number_of(paper.statements, 'numbered statement')} declared for this paper"
        if len(self.numbered) == paper.statements:
            if not paper.is_read:
                return "No other is declared for this paper."
            declared = sum(all(part.claim.is_declared for part in item.findings) for item in self.numbered)
            return (
                f"The draft declares {declared} of {whole}, and {checked} {'was' if checked == 1 else 'were'} checked."
            )
        text = f"{checked or 'None'} of {whole} {'were' if checked > 1 else 'was'} checked"
        partly = {part.claim.numbered for item in self.unnumbered for part in item.findings} - {None}
        if partly:
            text += f", and {len(partly)} only in part"
        if len(self.numbered) + len(partly) < paper.statements:
            return f"{text}. This page says nothing of the others."
        return f"{text}."

    @property
    def tallies(self) -> list[str]:
        """A sentence for the statements of each sort, and one for the steps of proofs."""
        if len(self.items) == 1:
            sentences = [f"{self.items[0].name} {self.items[0].fate.one}."]
        else:
            main = [item for item in self.items if any(part.claim.headline for part in item.findings)]
            sorts = {
                "numbered statement": self.numbered,
                "main result": main if 1 < len(main) < len(self.items) else [],
                "other claim" if self.numbered else "claim": self.unnumbered,
            }
            sentences = [counted(noun, [item.fate for item in items]) for noun, items in sorts.items() if items]
        if self.steps:
            sentences.append(counted("step", list(map(fate_of, self.steps)), " inside proofs"))
        return sentences

    @property
    def groups(self) -> Iterator[Group]:
        """The statements by fate, but for the false ones, which have a table of their own."""
        for fate in fates.AS_SHOWN:
            numbered = [item for item in self.numbered if item.fate is fate]
            others = [Link(item.name, item.id) for item in self.unnumbered if item.fate is fate]
            if fate is fates.PROVED:
                others += self._proved_variants
            if fate is fates.QUESTION or not self.items:
                others += [Link.to(step) for step in self.steps if fate_of(step) is fate]
            if fate is not fates.FALSE and (numbered or others):
                yield Group(fate, named(numbered), others)

    @property
    def _proved_variants(self) -> list[Link]:
        """The proved parts and repairs of statements that are not proved as a whole."""
        unsettled = [item for item in self.numbered if item.fate not in (fates.PROVED, fates.FALSE)]
        parts = (part for item in unsettled for part in item.findings)
        variants = (variant for part in parts for variant in (part, self.page.repair_of(part)))
        return [Link.to(variant) for variant in variants if variant and variant.verdict == "proved"]

    @cached_property
    def false_statements(self) -> list[Fault]:
        parts = (part for item in (*self.numbered, *self.unnumbered) for part in item.findings)
        return [fault_of(part, self.page, self.items) for part in parts if part.is_refuted]

    @cached_property
    def false_steps(self) -> list[Fault]:
        return [fault_of(step, self.page, self.items) for step in self.steps if step.is_refuted]


def _is_a_statement(finding: Finding) -> bool:
    """An experiment or a step is none, and neither is a definition or a remark that nobody made a claim of."""
    quotation = finding.claim.quotation
    if finding.verdict == "unchecked" and quotation and not quotation.asserts:
        return False
    return not (is_experiment(finding) or finding.claim.part_of)

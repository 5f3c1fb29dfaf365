"""The table of what is false: for each statement, its repair and whether the fault matters."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from auditor.judge.finding import Finding
from auditor.plurals import number_of
from auditor.report.pages.fates import PROVED, Item, Link, Words, fate_of, named
from auditor.report.pages.papers import PaperPage
from auditor.report.story import joined, plain


class Fault(NamedTuple):
    """One row. Its ``nature`` is "misprint" or "error", or empty if no repair is declared."""

    finding: Finding
    nature: str
    repair: Words
    consequence: Words


def fault_of(finding: Finding, page: PaperPage, items: Sequence[Item]) -> Fault:
    """The row of a refuted claim. ``items`` are the statements of its page."""
    consequence = _consequence(finding, page, items)
    remedy = page.remedy_for(finding)
    if remedy is None:
        return Fault(finding, "", ["None is declared."], consequence)
    repair = page.repair_of(finding)
    words: Words = [f"{remedy.change} "]
    if repair:
        words += [Link(f"The repair {fate_of(repair).one}", repair.id), "."]
    else:
        words.append("The repair was not audited here.")
    is_misprint = remedy.one_symbol and not (repair and repair.is_false)
    return Fault(finding, "misprint" if is_misprint else "error", words, consequence)


def natures_of(faults: Sequence[Fault]) -> str:
    """Count faults as in "2 misprints and 1 error". There is nothing to say if none has a repair."""
    counts = Counter(fault.nature for fault in faults)
    parts = [number_of(counts[nature], nature) for nature in ("misprint", "error") if counts[nature]]
    if parts and counts[""]:
        parts.append(f"{counts['']} with no repair")
    return plain(joined(parts, last=" and "))


def _consequence(false: Finding, page: PaperPage, items: Sequence[Item]) -> Words:
    """Answer whether a false statement matters to the proofs that use it."""
    reliances = {
        finding.id: reliance
        for finding in page.findings
        for reliance in finding.rests_on
        if reliance.route[0] == false.id
    }
    if not reliances:
        is_used = false.claim.is_used or false.claim.part_of
        return ["The proofs that use it were not audited here." if is_used else "No declared proof uses it."]
    is_enough = next(iter(reliances.values())).repair_is_enough
    if is_enough:
        return ["No: the repair is enough for the proofs that use it."]
    words: Words
    if is_enough is None:
        words = ["Later proofs use it, and were not rechecked with a repair."]
    else:
        words = ["The repair is not enough for the later proofs as printed."]
    users = _most_important(items, set(reliances))
    if proved := [item for item in users if item.fate is PROVED]:
        words += [" ", *named(proved), f" {PROVED.after(len(proved))} without it."]
    if others := [item for item in users if item.fate is not PROVED]:
        pronoun = "it" if len(others) == 1 else "them"
        words += [" It leaves a gap under ", *named(others), f", which does not show {pronoun} false."]
    return words


def _most_important(items: Sequence[Item], ids: set[str]) -> list[Item]:
    """The statements with a part among these: only the theorems if there are any, or else the main results."""
    narrowed = (item._replace(findings=[part for part in item.findings if part.id in ids]) for item in items)
    found = [item for item in narrowed if item.findings]
    theorems = [item for item in found if item.is_numbered and item.name.startswith("Theorem")]
    return theorems or [item for item in found if item.findings[0].claim.headline] or found

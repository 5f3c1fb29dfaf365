"""The first screen. Each sentence is about the claims that were audited, and about no others."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, TypeAlias

from auditor.judge.finding import Finding
from auditor.plurals import number_of
from auditor.report.pages.papers import PaperPage

KINDS = ("Theorem", "Proposition", "Corollary", "Lemma")


class Fate(NamedTuple):
    """``one`` and ``many`` follow a count."""

    heading: str
    tone: str
    one: str
    many: str


FALSE = Fate("False", "false", "is false", "are false")
GROWING = Fate("Measured to grow", "open", "is measured to grow", "are measured to grow")
QUESTION = Fate("Questions", "open", "raises a question", "raise a question")
OPEN = Fate("Not settled", "open", "is not settled", "are not settled")
UNCHECKED = Fate("Not checked", "open", "was not checked", "were not checked")
TESTED = Fate("Tested only", "stands", "withstood testing", "withstood testing")
PROVED = Fate("Proved", "proved", "is proved", "are proved")
WORST_FIRST = (FALSE, GROWING, QUESTION, OPEN, UNCHECKED, TESTED, PROVED)
_ORDER = (PROVED, FALSE, GROWING, QUESTION, TESTED, OPEN, UNCHECKED)
_REMARKS = {
    GROWING: "The hidden constant rose like a power. That is evidence, and no counterexample.",
    QUESTION: "Our reading is unconfirmed, and has a counterexample or may not be all that the words say.",
    TESTED: "No counterexample was found. That is no proof.",
}


class Link(NamedTuple):
    text: str
    id: str


Words: TypeAlias = list[str | Link]


class Item(NamedTuple):
    """A numbered statement with all its parts, or else one claim."""

    name: str
    findings: Sequence[Finding]
    is_numbered: bool = False

    @property
    def fate(self) -> Fate:
        fates = {fate_of(each) for each in self.findings}
        worst = min(fates, key=WORST_FIRST.index)
        return OPEN if worst is UNCHECKED and len(fates) > 1 else worst

    @property
    def id(self) -> str:
        return min(self.findings, key=lambda each: WORST_FIRST.index(fate_of(each))).id


class Fault(NamedTuple):
    finding: Finding
    kind: str
    repair: Words
    consequence: Words


class Group(NamedTuple):
    fate: Fate
    numbered: Words
    others: list[Link]
    remark: str


def fate_of(finding: Finding) -> Fate:
    reached = (
        finding.is_refuted,
        finding.is_false,
        bool(finding.question),
        not finding.stands and finding.verdict != "unchecked",
        finding.verdict == "unchecked",
        finding.verdict != "proved",
        True,
    )
    return WORST_FIRST[reached.index(True)]


@dataclass(frozen=True)
class Overview:
    page: PaperPage

    @cached_property
    def items(self) -> list[Item]:
        """A definition or a remark that nobody made a claim of is none."""
        parts: dict[str, list[Finding]] = {}
        for each in self.page.outermost:
            is_idle = each.verdict == "unchecked" and each.claim.quotation and not each.claim.quotation.asserts
            if not (is_idle or each.kind == "experiment" or each.claim.part_of):
                parts.setdefault(each.claim.numbered or f" {each.id}", []).append(each)
        return [
            item
            for name, found in parts.items()
            for item in (
                [Item(name, found, True)]
                if found[0].claim.numbered and len(found) >= found[0].claim.parts
                else [Item(each.name, [each]) for each in found]
            )
        ]

    @cached_property
    def numbered(self) -> list[Item]:
        return [each for each in self.items if each.is_numbered]

    @cached_property
    def steps(self) -> list[Finding]:
        return [each for each in self.page.findings if each.claim.part_of and each.claim.is_printed]

    @cached_property
    def experiments(self) -> dict[str, list[Link]]:
        found: dict[str, list[Link]] = {}
        for each in (each for each in self.page.findings if each.kind == "experiment"):
            outcome = {"agrees": "agrees for", "disagrees": "disagrees for", "unclear": "is unclear for"}.get(
                each.reason or ""
            )
            found.setdefault(outcome or ("measures" if each.verdict == "measured" else "was not made for"), []).append(
                _link(each)
            )
        return found

    @property
    def coverage(self) -> str:
        """How much of the paper was checked."""
        paper, checked = self.page.paper, sum(each.fate is not UNCHECKED for each in self.numbered)
        if not (paper and paper.statements):
            return ""
        whole, were = number_of(paper.statements, "statement"), "was" if checked == 1 else "were"
        if paper.is_read and len(self.numbered) == paper.statements:
            declared = sum(all(part.claim.is_declared for part in each.findings) for each in self.numbered)
            return f"The draft declares {declared} of the paper's {whole}, and {checked} {were} checked."
        if len(self.numbered) == paper.statements:
            return "No other is declared for this paper."
        whose = (
            f"the paper's {whole}"
            if paper.is_read
            else f"the {number_of(paper.statements, 'numbered statement')} declared for this paper"
        )
        partly = {each.claim.numbered for item in self.items if not item.is_numbered for each in item.findings} - {None}
        part = f", and {len(partly)} only in part" * bool(partly)
        rest = " This page says nothing of the others." * (len(self.numbered) + len(partly) < paper.statements)
        return f"{checked or 'None'} of {whose} {were if checked else 'was'} checked{part}.{rest}"

    @property
    def tallies(self) -> list[str]:
        others = [each for each in self.items if not each.is_numbered]
        mains = [each for each in self.items if any(part.claim.headline for part in each.findings)]
        groups = [
            ("numbered statement", [each.fate for each in self.numbered]),
            ("main result", [each.fate for each in mains] if 1 < len(mains) < len(self.items) else []),
            ("other claim" if self.numbered else "claim", [each.fate for each in others]),
            ("step", list(map(fate_of, self.steps))),
        ]
        if len(self.items) == 1:
            return [
                f"{self.items[0].name} {self.items[0].fate.one}.",
                *(_tally(*each) for each in groups[3:] if each[1]),
            ]
        return [_tally(noun, fates) for noun, fates in groups if fates]

    @property
    def groups(self) -> Iterator[Group]:
        """What is false has a table of its own."""
        for fate in (each for each in _ORDER if each is not FALSE):
            items = [each for each in self.items if each.fate is fate]
            others = [Link(each.name, each.id) for each in items if not each.is_numbered]
            others += self._proved_variants if fate is PROVED else []
            others += [
                _link(each) for each in self.steps if fate_of(each) is fate and (fate is QUESTION or not self.items)
            ]
            if items or others:
                yield Group(fate, named([each for each in items if each.is_numbered]), others, _REMARKS.get(fate, ""))

    @property
    def _proved_variants(self) -> list[Link]:
        """Forms and repairs of statements that are not proved as a whole."""
        unproved = [part for each in self.numbered if each.fate not in (PROVED, FALSE) for part in each.findings]
        forms = (form for each in unproved for form in (each, self.page.repair_of(each)) if form)
        return [_link(each) for each in forms if each.verdict == "proved"]

    @cached_property
    def false_statements(self) -> list[Fault]:
        items = sorted(self.items, key=lambda each: not each.is_numbered)
        return [self._fault(part) for each in items for part in each.findings if part.is_refuted]

    @cached_property
    def false_steps(self) -> list[Fault]:
        return [self._fault(each) for each in self.steps if each.is_refuted]

    def _fault(self, finding: Finding) -> Fault:
        repair, remedy = self.page.repair_of(finding), repair_of(finding, self.page)
        if not remedy:
            return Fault(finding, "", ["None is declared."], self._consequence(finding))
        change, is_misprint = remedy[0], remedy[1] and not (repair and repair.is_false)
        fate: Words = (
            [Link(f"The repair {fate_of(repair).one}", repair.id), "."]
            if repair
            else ["The repair was not audited here."]
        )
        return Fault(finding, "misprint" if is_misprint else "error", [f"{change} ", *fate], self._consequence(finding))

    def _consequence(self, false: Finding) -> Words:
        resting = [(each, r) for each in self.page.findings for r in each.rests_on if r.route[0] == false.id]
        if not resting:
            is_used = false.claim.is_used or false.claim.part_of
            return ["The proofs that use it were not audited here." if is_used else "No declared proof uses it."]
        reliance, dependants = resting[0][1], {each.id for each, _ in resting}
        if reliance.repair_is_enough:
            return ["No: the repair is enough for the proofs that use it."]
        said = {
            False: "The repair is not enough for the later proofs as printed.",
            None: "Later proofs use it, and were not rechecked with a repair.",
        }
        users = [
            Item(i.name, used, i.is_numbered)
            for i in self.items
            if (used := [e for e in i.findings if e.id in dependants])
        ]
        mains = (
            [each for each in users if each.is_numbered and each.name.startswith("Theorem")]
            or [e for e in users if e.findings[0].claim.headline]
            or users
        )
        proved, others = ([each for each in mains if (each.fate is PROVED) is wanted] for wanted in (True, False))
        words: Words = [said[reliance.repair_is_enough]]
        words += (
            [" ", *named(proved), f" {PROVED.one if len(proved) == 1 else PROVED.many} without it."] if proved else []
        )
        doubt = "it" if len(others) == 1 else "them"
        return words + (
            [" It leaves a gap under ", *named(others), f", which does not show {doubt} false."] if others else []
        )


def repair_of(finding: Finding, page: PaperPage) -> tuple[str, bool] | None:
    """The change, and whether it is one symbol. Findings of the first format have those only in the repair's own."""
    if repair := page.repair_of(finding):
        return repair.claim.change, repair.claim.one_symbol
    return (remedy.change, remedy.one_symbol) if (remedy := finding.claim.remedy) else None


def named(items: Iterable[Item]) -> Words:
    """Such as "Theorems 1 and 2; Lemma 3"."""

    def kind(item: Item) -> str:
        word, _, number = item.name.rpartition(" ")
        return word if item.is_numbered and word and " " not in word and number[-1].isdigit() else ""

    words: Words = []
    ordered = sorted(
        items, key=lambda each: (KINDS.index(kind(each)) if kind(each) in KINDS else len(KINDS), kind(each))
    )
    for word, group in ((word, list(group)) for word, group in groupby(ordered, kind)):
        is_short = word and len(group) > 1
        words += ["; "] * bool(words) + [f"{word[:-1]}ies " if word.endswith("y") else f"{word}s "] * bool(is_short)
        for place, each in enumerate(group, 1):
            words += [" and " if place == len(group) else ", "] * (place > 1)
            words.append(Link(each.name.removeprefix(f"{word} ") if is_short else each.name, each.id))
    return words


def kinds_of(faults: Sequence[Fault]) -> str:
    """Such as "2 misprints and 1 error"."""
    kinds = Counter(each.kind for each in faults)
    found = [number_of(kinds[kind], kind) for kind in ("misprint", "error") if kinds[kind]]
    return _listed([*found, *[f"{kinds['']} with no repair"] * bool(kinds[""] and found)]) if found else ""


def _tally(noun: str, fates: Sequence[Fate]) -> str:
    counts, where = Counter(fates), " inside proofs" if noun == "step" else ""
    if len(counts) == 1:
        opening = (
            f"The one {noun}"
            if len(fates) == 1
            else f"Both {noun}s"
            if len(fates) == 2
            else f"All {len(fates):,} {noun}s"
        )
        return f"{opening}{where} {fates[0].one if len(fates) == 1 else fates[0].many}."
    parts = [f"{counts[each]:,} {each.one if counts[each] == 1 else each.many}" for each in _ORDER if each in counts]
    return f"Of {number_of(len(fates), noun)}{where}, {_listed(parts)}."


def _listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def _link(finding: Finding) -> Link:
    return Link(finding.name, finding.id)

"""What became of a paper's statements, in the few words of the first screen, and how they are counted and named."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple, TypeAlias

from auditor.judge.finding import Finding
from auditor.plurals import number_of
from auditor.report.story import joined, plain

_HEADINGS = ("Theorem", "Proposition", "Corollary", "Lemma")


class Fate(NamedTuple):
    """A group of verdicts. ``one`` and ``many`` follow a count, and ``remark`` says what the group does not show."""

    heading: str
    tone: str
    one: str
    many: str
    remark: str = ""

    def after(self, count: int) -> str:
        return self.one if count == 1 else self.many


FALSE = Fate("False", "false", "is false", "are false")
GROWING = Fate(
    "Measured to grow",
    "open",
    "is measured to grow",
    "are measured to grow",
    "The hidden constant rose like a power. That is evidence, and no counterexample.",
)
QUESTION = Fate(
    "Questions",
    "open",
    "raises a question",
    "raise a question",
    "Our reading is unconfirmed, and has a counterexample or may not be all that the words say.",
)
OPEN = Fate("Not settled", "open", "is not settled", "are not settled")
UNCHECKED = Fate("Not checked", "open", "was not checked", "were not checked")
TESTED = Fate(
    "Tested only", "stands", "withstood testing", "withstood testing", "No counterexample was found. That is no proof."
)
PROVED = Fate("Proved", "proved", "is proved", "are proved")

WORST_FIRST = (FALSE, GROWING, QUESTION, OPEN, UNCHECKED, TESTED, PROVED)
AS_SHOWN = (PROVED, FALSE, GROWING, QUESTION, TESTED, OPEN, UNCHECKED)


class Link(NamedTuple):
    """Words that lead to a claim."""

    text: str
    id: str

    @classmethod
    def to(cls, finding: Finding) -> "Link":
        return cls(finding.name, finding.id)


Words: TypeAlias = list[str | Link]


class Item(NamedTuple):
    """A numbered statement with all its parts, or else one claim."""

    name: str
    findings: Sequence[Finding]
    is_numbered: bool = False

    @property
    def fate(self) -> Fate:
        """That of its worst part. One that was checked only in part is not settled."""
        fates = set(map(fate_of, self.findings))
        worst = min(fates, key=WORST_FIRST.index)
        return OPEN if worst is UNCHECKED and len(fates) > 1 else worst

    @property
    def id(self) -> str:
        """That of its worst part."""
        return min(self.findings, key=lambda finding: WORST_FIRST.index(fate_of(finding))).id


def fate_of(finding: Finding) -> Fate:
    if finding.is_refuted:
        return FALSE
    if finding.is_false:
        return GROWING
    if finding.question:
        return QUESTION
    if finding.verdict == "unchecked":
        return UNCHECKED
    if finding.verdict == "proved":
        return PROVED
    return TESTED if finding.stands else OPEN


def counted(noun: str, fates: Sequence[Fate], where: str = "") -> str:
    """A sentence on how many had each fate.

    >>> counted("claim", [FALSE, PROVED, PROVED]), counted("step", [OPEN, OPEN], " inside proofs")
    ('Of 3 claims, 2 are proved and 1 is false.', 'Both steps inside proofs are not settled.')
    """
    counts = Counter(fates)
    if len(counts) == 1:
        subject = {1: f"The one {noun}", 2: f"Both {noun}s"}.get(len(fates), f"All {len(fates):,} {noun}s")
        return f"{subject}{where} {fates[0].after(len(fates))}."
    parts = [f"{counts[fate]:,} {fate.after(counts[fate])}" for fate in AS_SHOWN if fate in counts]
    return f"Of {number_of(len(fates), noun)}{where}, {plain(joined(parts, last=' and '))}."


def named(items: Iterable[Item]) -> Words:
    """Name statements as in "Theorems 1 and 2; Lemma 3"."""

    def order(item: Item) -> tuple[int, str]:
        heading = _heading(item)
        return _HEADINGS.index(heading) if heading in _HEADINGS else len(_HEADINGS), heading

    words: Words = []
    for heading, group in groupby(sorted(items, key=order), _heading):
        links = [Link(item.name, item.id) for item in group]
        if words:
            words.append("; ")
        if heading and len(links) > 1:
            words.append(f"{heading[:-1]}ies " if heading.endswith("y") else f"{heading}s ")
            links = [Link(link.text.removeprefix(f"{heading} "), link.id) for link in links]
        words += joined(links, last=" and ")
    return words


def _heading(item: Item) -> str:
    """The word before a statement's number, if its name is just those two."""
    word, _, number = item.name.rpartition(" ")
    return word if item.is_numbered and word and " " not in word and number[-1].isdigit() else ""

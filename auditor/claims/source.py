"""Where a claim is printed."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple


class Run(NamedTuple):
    """A stretch of text, a formula in LaTeX, or the start of a paragraph or of an item."""

    kind: Literal["text", "inline", "display", "break", "item"]
    text: str


@dataclass(frozen=True)
class Excerpt:
    """A statement in a paper's LaTeX. ``stem`` tells it from the others, and the lock pins its ``digest``."""

    stem: str
    heading: str
    number: str
    title: str
    place: str
    runs: tuple[Run, ...]
    digest: str
    asserts: bool

    @property
    def name(self) -> str:
        return f"{self.heading} {self.number}".strip()

    def id_beside(self, other: str) -> str:
        """The id that it has by default, in the pack of another."""
        return f"{other.partition('.')[0][:30]}.{self.stem}"


@dataclass(frozen=True)
class Paper:
    """A paper. ``text`` says which version or transcription was audited.

    One that was read from LaTeX knows its statements. ``unread`` has a message for each part of its source that could
    not be read, such as a missing file.
    """

    title: str
    citation: str = ""
    text: str = ""
    statements: tuple[Excerpt, ...] = field(default=(), compare=False, repr=False)
    files: tuple[Path, ...] = field(default=(), compare=False, repr=False)
    unread: tuple[str, ...] = field(default=(), compare=False, repr=False)

    @cached_property
    def stems(self) -> dict[str, int]:
        """The position of each statement, by its stem."""
        return {statement.stem: position for position, statement in enumerate(self.statements)}

    def at(self, place: str, *, reconstructed: bool = False) -> "Source":
        """A place in this paper. ``reconstructed`` marks a formula that is damaged in the audited text."""
        return Source(place, self, reconstructed)


@dataclass(frozen=True)
class Source:
    """The place in a paper at which a claim is printed.

    ``unconfirmed`` is our reading of the excerpt, for as long as its author has not confirmed that.

    Until then, ``doubts`` say why the reading may not be all that the excerpt means, and ``confirmation`` is the text
    that would confirm it. A claim with doubts waits, even if its reading is proved. ``omitted`` lists the premises
    that the reading left out, confirmed or not.

    A statement that has no entry in the draft is "undeclared", and an entry that has no statement is "missing".
    """

    place: str
    paper: Paper | None = None
    reconstructed: bool = False
    excerpt: Excerpt | None = None
    unconfirmed: str = ""
    standing: Literal["declared", "undeclared", "missing"] = "declared"
    doubts: tuple[str, ...] = ()
    confirmation: str = ""
    omitted: str = ""

    @property
    def without_place(self) -> "Source":
        """The source of a claim that is derived from this one's reading, and is printed nowhere."""
        return replace(self, place="", paper=None, reconstructed=False, excerpt=None)

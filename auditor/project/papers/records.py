"""All that the check of a paper finds. The terminal, the JSON, the page and the lock are made from this alone."""

from collections import Counter
from typing import Any, Literal, get_args

from pydantic import Field

from auditor.schema import Record
from auditor.tex.lines.results import Decision, Status

STATUSES: tuple[Status, ...] = get_args(Status)
FLAGS = ("false", "suspect")


class Line(Decision):
    """One relation with its decision.

    Attributes
    ----------
    tex, read_as
        Its two sides as the author typed them, and with the macros expanded.
    typed
        The line of the source on which its sign stands.
    accepted
        Whether the author's comment accepts it.
    stopped
        Whether a time limit or a crash ended the work on it.
    """

    file: str
    line: int
    tex: str
    read_as: str
    statement: str | None
    in_proof: bool
    displayed: bool
    typed: str
    accepted: bool = False
    stopped: Literal["time-limit", "crash"] | None = None

    @property
    def fails(self) -> bool:
        return self.status in FLAGS and not self.accepted


class Gap(Record):
    """A relation that does not follow, and on which a statement rests. One of the running text has no ``index``."""

    file: str
    line: int
    tex: str
    read_as: str
    statement: str | None
    status: Status
    index: int | None


class Stretch(Record):
    """Some text, a formula or a row of a display. ``lines`` are the indices of the lines whose signs stand in it."""

    kind: Literal["text", "inline", "display", "break", "item"]
    text: str
    lines: list[int] = Field(default_factory=list)


class Statement(Record):
    """A theorem-like environment.

    Attributes
    ----------
    identity
        Its label, or else a digest of its text. Renumbering changes neither.
    asserts
        Whether it is a result, and not a definition, an assumption or a remark.
    reached
        Whether it has obligations of its own, and they all follow.
    lines
        The indices of its own lines and of those of its proofs.
    """

    label: str
    identity: str
    name: str
    title: str
    file: str
    line: int
    asserts: bool
    has_proof: bool
    reached: bool
    rests_on: list[Gap]
    lines: list[int]
    body: list[Stretch]
    proofs: list[list[Stretch]]


class PassedOver(Record):
    """A part of the paper in which nothing was checked, and ``why``."""

    kind: Literal["proof", "display", "statement"]
    file: str
    line: int
    why: str


class CheckedPaper(Record):
    """``missing`` has a message for each part of the source that was not read, and ``remarks`` any others."""

    main: str
    title: str
    lines: list[Line]
    statements: list[Statement]
    passed_over: list[PassedOver]
    missing: list[str]
    remarks: list[str]

    @property
    def counts(self) -> dict[Status, int]:
        """How many lines have each status, from the worst to the best."""
        found = Counter(line.status for line in self.lines)
        return {status: found[status] for status in STATUSES}

    def to_data(self) -> dict[str, Any]:
        """What --json prints. It leaves out what only the page and the lock need."""
        lines = [line.model_dump(exclude_none=True, exclude={"typed"}) for line in self.lines]
        return {
            "main": self.main,
            "lines": [data | {"statement": line.statement} for line, data in zip(self.lines, lines, strict=True)],
            "statements": [own.model_dump(exclude={"identity", "body", "proofs"}) for own in self.statements],
            "counts": self.counts,
            **self.model_dump(include={"passed_over", "missing", "remarks"}),
        }

"""A finding: everything that an audit says about one claim, as plain data."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias, final

from pydantic import ConfigDict, Field, field_validator

from auditor.claims.declaring import ID_PATTERN
from auditor.displayed import Displayed, as_text
from auditor.judge.description import Description
from auditor.judge.details import Constant, Example, FailingLine, Frame, Question, Region, Reliance, WorkedSum
from auditor.notes import Note, StoredNote
from auditor.replay.witness import Witness
from auditor.schema import Record
from auditor.search.figures import HeatMap, Plot
from auditor.tactics.lines import ProofLine
from auditor.tactics.stored import Certificate
from auditor.theory.kinds import KINDS, Quantifier, Space

ALSO_UNALTERED = "the counterexample also refutes the unaltered claim"
"""The reason of a refutation that owes nothing to the alteration."""

Verdict: TypeAlias = Literal[
    "refuted", "rejected", "proved", "measured", "unchecked", "undecided", "vacuous", "survived"
]

Exhibit: TypeAlias = Witness | Certificate
"""What a finding leaves for anyone to check: a counterexample or a stored proof."""

FALSE_LABELS = ("refuted", "rejected", "measured (grows)")
STANDING_LABELS = ("proved", "survived", "measured (bounded)", "measured (agrees)")


class WithVerdict:
    """What follows from a verdict and its reason, in a decision, a finding or an entry of the lock."""

    if TYPE_CHECKING:  # at run time they would become the first two keys of each stored record
        verdict: str
        reason: str | None

    @property
    def label(self) -> str:
        """The verdict with its reason, if that is one word."""
        return f"{self.verdict} ({self.reason})" if self.reason and " " not in self.reason else self.verdict

    @property
    def is_false(self) -> bool:
        return self.label in FALSE_LABELS

    @property
    def stands(self) -> bool:
        return self.label in STANDING_LABELS

    @property
    def is_refuted(self) -> bool:
        """A constant that grows fails an audit too, but only these may be called false."""
        return self.verdict in ("refuted", "rejected")

    @property
    def is_open(self) -> bool:
        return self.verdict in ("vacuous", "undecided")

    @property
    def has_a_failed_proof(self) -> bool:
        return self.label == "undecided (proof)"


@final
class Finding(Displayed, WithVerdict, Record):
    """The verdict on a claim, with all that supports it. ``verdict`` is "error" if the audit of the claim crashed.

    ``tightness`` is the largest share of its room that the smaller side took, where the bound was informative.
    The ``notes`` say what was done, and ``caught`` is the mildest planted error that the search caught. Files have
    both as sentences, under the keys `scopes` and `control`.
    A proved claim has the lines of its ``proof``, for its first agent if it has several.

    What depends on where a finding is shown is attached to a copy: the description of its ``claim``, the paths of its
    ``witness`` or ``certificate``, and the false statements that it ``rests_on``.
    """

    model_config = ConfigDict(frozen=True, validate_by_name=True, serialize_by_alias=True)

    id: str = Field(pattern=f"^{ID_PATTERN}$")
    kind: str
    verdict: Verdict | Literal["error"]
    reason: str | None = None
    witness: str | None = None
    certificate: str | None = None
    tightness: float | None = None
    bites_from: int | None = None
    caught: StoredNote | None = Field(default=None, validation_alias="control", serialization_alias="control")
    ranges: dict[str, tuple[float, float]] = Field(default_factory=dict)
    notes: list[StoredNote] = Field(default_factory=list, validation_alias="scopes", serialization_alias="scopes")
    example: Example | None = None
    question: Question | None = None
    proof: list[ProofLine] = Field(default_factory=list)
    failing_lines: list[FailingLine] = Field(default_factory=list)
    sums: list[WorkedSum] = Field(default_factory=list)
    axioms: list[str] = Field(default_factory=list)
    oracles: list[str] = Field(default_factory=list)
    constants: list[Constant] = Field(default_factory=list)
    plots: list[Plot] = Field(default_factory=list)
    heat_maps: list[HeatMap] = Field(default_factory=list)
    region: Region | None = None
    frames: list[Frame] = Field(default_factory=list)
    rests_on: list[Reliance] = Field(default_factory=list)
    fingerprint: str = ""
    claim: Description = Field(default_factory=Description)

    @field_validator("kind")
    @classmethod
    def _check_kind(cls, kind: str) -> str:
        if kind not in KINDS:
            raise ValueError(f"{kind!r} is no kind of claim that this release knows")
        return kind

    def __str__(self) -> str:
        return as_text(self)

    @property
    def name(self) -> str:
        return self.claim.name or self.id

    @property
    def space(self) -> Space:
        return KINDS[self.kind][0]

    @property
    def quantifier(self) -> Quantifier:
        return KINDS[self.kind][1]

    @property
    def scopes(self) -> list[str]:
        """What was done, in sentences."""
        return list(map(str, self.notes))

    @property
    def control(self) -> str | None:
        """The mildest planted error that was caught, in words."""
        return str(self.caught) if self.caught else None

    @property
    def failure(self) -> Note:
        """Why the audit crashed, or why the claim's written proof fails. No other finding has one."""
        return next(note for note in self.notes if self.verdict == "error" or note.topic == "proof.fails")

    @property
    def tone(self) -> Literal["false", "proved", "stands", "open"]:
        """Which of four looks the verdict has on a page."""
        if self.is_refuted:
            return "false"
        if self.verdict == "proved":
            return "proved"
        return "stands" if self.stands else "open"


@dataclass(frozen=True)
class Result:
    """A finding with its exhibit.

    ``replayed`` says that the exhibit is the stored one. ``is_cut_short`` says that a time limit stopped some work.
    """

    finding: Finding
    exhibit: Exhibit | None = None
    replayed: bool = False
    is_cut_short: bool = False

    @property
    def depends_on_the_machine(self) -> bool:
        """Whether more time might give another verdict. A proof or a counterexample stands, however it was found."""
        return self.is_cut_short and self.finding.verdict != "proved" and not self.witness

    @property
    def can_be_pinned(self) -> bool:
        return not (self.depends_on_the_machine or self.finding.has_a_failed_proof)

    @property
    def witness(self) -> Witness | None:
        return self.exhibit if isinstance(self.exhibit, Witness) else None

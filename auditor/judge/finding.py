"""A finding: everything that an audit says about one claim, as plain data."""

import shlex
from pathlib import Path
from typing import Any, Literal, TypeAlias, final

from pydantic import Field

from auditor.claims.claim import ID_PATTERN
from auditor.claims.source import Run
from auditor.displayed import Displayed, as_text
from auditor.files import write_json
from auditor.replay.outcome import Violation
from auditor.schema import Record, read_record
from auditor.search.figures import Constant, Frame, Grid, HeatMap, Plot, Region, Typeset, WorkedSum
from auditor.theory.instance import Ties

KIND, VERSION = "findings", 2

# Reasons for the verdict "undecided".
FAILED_PROOF, TIME_LIMIT = "proof", "time-limit"

ALSO_UNALTERED = "the counterexample also refutes the unaltered claim"
"""The reason of a refutation that owes nothing to the alteration."""

Verdict: TypeAlias = Literal[
    "refuted", "rejected", "proved", "measured", "unchecked", "undecided", "vacuous", "survived"
]


class Assertion(Record):
    holds: Typeset
    given: list[Typeset] = Field(default_factory=list)


@final
class Citation(Record):
    """``statements`` counts the numbered ones: all if the paper ``is_read`` from LaTeX, or else those declared."""

    title: str
    citation: str
    text: str
    statements: int | None = None
    is_read: bool = False


class Quotation(Record):
    """A statement as the paper's LaTeX has it, and where. Of the ``runs``, the formulas are LaTeX."""

    place: str
    runs: list[Run]
    asserts: bool = True
    position: int = 0


class Remedy(Record):
    """The repair that is declared for a claim, whether or not it was audited too."""

    id: str
    change: str
    one_symbol: bool


class Alteration(Record):
    """How an explored claim differs from the one called ``name``. A value has a name, the old and the new."""

    name: str
    values: list[tuple[str, str | None, str]] = Field(default_factory=list)
    dropped: list[Typeset] = Field(default_factory=list)


class Description(Record):
    """A claim as a reader sees it, with its printed constants in place.

    It is one of ``parts`` claims that make up the statement that is ``numbered`` so. Claims of one ``form`` differ only
    in their constants. ``setting`` has the definitions that its agent and its event need.
    """

    pack: str = ""
    name: str = ""
    numbered: str | None = None
    parts: int = 1
    form: str = ""
    file: str | None = None
    title: str = ""
    paper: Citation | None = None
    place: str = ""
    quotation: Quotation | None = None
    unconfirmed: str = ""
    is_declared: bool = True
    reconstructed: bool = False
    headline: bool = False
    mentions_pruning: bool = False
    runs_python: bool = False
    reading: str = ""
    statements: list[Assertion] = Field(default_factory=list)
    assumptions: list[Assertion] = Field(default_factory=list)
    definitions: list[Typeset] = Field(default_factory=list)
    agents: list[str] = Field(default_factory=list)
    bonuses: list[Typeset] = Field(default_factory=list)
    event: str | None = None
    event_parts: list[Assertion] = Field(default_factory=list)
    setting: list[Typeset] = Field(default_factory=list)
    notation: list[str] = Field(default_factory=list)
    allowance: Typeset | None = None
    uses: list[str] = Field(default_factory=list)
    is_used: bool = False
    script: str | None = None
    remedy: Remedy | None = None
    altered: Alteration | None = None
    part_of: str | None = None
    use_of: str | None = None
    repairs: str | None = None
    change: str = ""
    one_symbol: bool = False
    uses_made: list[str] | None = None

    @property
    def is_printed(self) -> bool:
        """A repair, and a use made of one and an altered claim are the auditor's own statements."""
        return not (self.repairs or self.use_of or self.altered)

    @property
    def parent(self) -> str | None:
        return self.part_of or self.repairs or self.use_of


class Shaped(Record):
    """An MDP whose pruning sets are drawn, laid out as in an MDP file."""

    mdp: dict[str, Any]
    name: str = ""
    beta: str = "1"
    gap: str | None = None


class WorkedTerm(Record):
    """A side of the comparison that fails, or at a ``depth`` above 0 a part of the one before."""

    formula: Typeset
    value: str
    depth: int = 0


class Example(Record):
    """A case as a worked example. ``mdp`` is laid out as in an MDP file.

    ``order`` is that of the episodes in ``history``, and ``cell`` has the step, state and action that fail.
    """

    values: str
    violation: Violation
    agent: str | None = None
    ties: Ties | None = None
    mdp: dict[str, Any] | None = None
    episodes: int | None = None
    given: list[Typeset] = Field(default_factory=list)
    model: list[Grid] = Field(default_factory=list)
    history: Grid | None = None
    order: str = ""
    is_sampled: bool | None = None
    tables: list[Grid] = Field(default_factory=list)
    cell: dict[str, int] = Field(default_factory=dict)
    claimed: Typeset | None = None
    terms: list[WorkedTerm] = Field(default_factory=list)
    omitted: list[str] = Field(default_factory=list)
    shaped: Shaped | None = None


class Question(Record):
    """The simplest ``premises`` that rule a counterexample out. They ``suffice`` if no other was found under them."""

    reading: str
    premises: list[Typeset]
    suffices: bool


class Reliance(Record):
    """A false statement under a proof. ``route`` leads from it to the claim that rests on it."""

    route: list[str]
    repair: str | None
    repair_is_enough: bool | None


@final
class Finding(Displayed, Record):
    """``verdict`` is "error" if the audit of the claim crashed. ``witness`` is a file's path.

    ``tightness`` is the largest share of its room that the smaller side took, where the bound was informative.
    """

    id: str = Field(pattern=f"^{ID_PATTERN}$")
    kind: str
    verdict: Verdict | Literal["error"]
    reason: str | None = None
    witness: str | None = None
    certificate: str | None = None
    tightness: float | None = None
    bites_from: int | None = None
    control: str | None = None
    ranges: dict[str, tuple[float, float]] = Field(default_factory=dict)
    scopes: list[str] = Field(default_factory=list)
    example: Example | None = None
    question: Question | None = None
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

    def __str__(self) -> str:
        return as_text(self)

    @property
    def name(self) -> str:
        return self.claim.name or self.id

    @property
    def is_false(self) -> bool:
        return is_false(self.verdict, self.reason)

    @property
    def is_refuted(self) -> bool:
        """A constant that grows fails an audit too, but only these may be called false."""
        return self.verdict in ("refuted", "rejected")

    @property
    def is_open(self) -> bool:
        return self.verdict in ("vacuous", "undecided")

    @property
    def has_a_failed_proof(self) -> bool:
        return (self.verdict, self.reason) == ("undecided", FAILED_PROOF)

    @property
    def stands(self) -> bool:
        return self.verdict in ("proved", "survived") or self.label in ("measured (bounded)", "measured (agrees)")

    @property
    def tone(self) -> str:
        """The four looks of a verdict."""
        return (
            "false"
            if self.is_refuted
            else "proved"
            if self.verdict == "proved"
            else "stands"
            if self.stands
            else "open"
        )

    @property
    def label(self) -> str:
        return label(self.verdict, self.reason)


class ProofLine(Record):
    """``uses`` pairs a name with the script or the claim that it is, if any. ``lines`` prove this one."""

    word: str
    number: int | None = None
    formula: Typeset | None = None
    uses: list[tuple[str, str]] = Field(default_factory=list)
    arithmetic: list[Typeset] = Field(default_factory=list)
    lines: list["ProofLine"] = Field(default_factory=list)


class Script(Record):
    """A written proof, or a lemma in one."""

    name: str
    place: str
    summary: str = ""
    lines: list[ProofLine]


class Findings(Record):
    """One audit. ``drift`` lists how it differs from the lock, and ``accept`` is the command that pins that.

    ``request`` is "check", or else the exploration, reproduction or comparison that was asked for. ``options`` are
    those of the check that decide its result, and ``shaped`` is the MDP among them. ``exports`` name files beside it.
    """

    findings: list[Finding]
    profile: str = "standard"
    seed: int = 0
    versions: dict[str, str] = Field(default_factory=dict)
    drift: list[str] = Field(default_factory=list)
    accept: str | None = None
    request: str = "check"
    options: list[str] = Field(default_factory=list)
    shaped: Shaped | None = None
    exports: list[str] = Field(default_factory=list)
    scripts: dict[str, Script] = Field(default_factory=dict)

    def command(self, finding: Finding) -> str:
        """The one that makes this finding again."""
        if self.request != "check":
            return f"auditor {self.request}"
        seed = ["--seed", str(self.seed)] * bool(self.seed)
        options = [*["--profile", self.profile] * (self.profile != "standard"), *self.options]
        verb, options = ("reproduce", []) if finding.kind == "experiment" else ("check", options)
        return shlex.join(["auditor", verb, *filter(None, [finding.claim.file]), finding.id, *options, *seed])

    def to_data(self) -> dict[str, Any]:
        return {"format": f"{KIND}/{VERSION}", **self.model_dump(mode="json")}


def label(verdict: str, reason: str | None) -> str:
    """A verdict with its reason, if that is one word."""
    return f"{verdict} ({reason})" if reason and " " not in reason else verdict


def is_false(verdict: str, reason: str | None) -> bool:
    return label(verdict, reason) in ("refuted", "rejected", "measured (grows)")


def read_findings(path: Path) -> Findings:
    return read_record(path, Findings, KIND, VERSION)


def write_findings(path: Path, findings: Findings) -> None:
    write_json(path, findings.to_data())

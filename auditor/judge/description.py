"""A claim as a reader sees it. `auditor.report.describing` makes it from the declaration."""

from typing import final

from pydantic import Field

from auditor.claims.source import Run
from auditor.judge.typeset import Typeset
from auditor.schema import Record


class Assertion(Record):
    """A formula that ``holds`` wherever those that are ``given`` do."""

    holds: Typeset
    given: list[Typeset] = Field(default_factory=list)


@final
class Citation(Record):
    """A paper. ``statements`` counts its numbered ones: all if it ``is_read`` from LaTeX, or else those declared."""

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
        """Whether it is the paper's own statement. A repair, a use made of one and an altered claim are not."""
        return not (self.repairs or self.use_of or self.altered)

    @property
    def parent(self) -> str | None:
        return self.part_of or self.repairs or self.use_of

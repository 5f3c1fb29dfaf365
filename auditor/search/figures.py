"""What the methods draw and tabulate for a reader, as plain data."""

from typing import TypeAlias

from pydantic import Field

from auditor.schema import Record
from auditor.terms.expressions import Expr
from auditor.terms.names import latex_of_name
from auditor.terms.notation import to_latex, to_text


class Typeset(Record):
    text: str
    latex: str

    @classmethod
    def of(cls, formula: Expr) -> "Typeset":
        return cls(text=to_text(formula), latex=to_latex(formula))

    @classmethod
    def named(cls, name: str) -> "Typeset":
        return cls(text=name, latex=latex_of_name(name))


Part: TypeAlias = str | Typeset
"""Words, or a formula."""


class Grid(Record):
    """A table. Its first ``keys`` columns say which cell a row is about, and ``depths`` indent the next one."""

    caption: str
    head: list[Part]
    rows: list[list[Part]]
    keys: int = 1
    depths: list[int] = Field(default_factory=list)


class Series(Record):
    """``margins`` are the half-widths of a band around the points, if there is one."""

    name: str
    points: list[tuple[float, float]]
    margins: list[float] = Field(default_factory=list)


class Plot(Record):
    """``peak`` is the x at which the tightness was reached."""

    title: str
    x: str
    y: str
    log_x: bool = False
    log_y: bool = False
    series: list[Series]
    peak: float | None = None


class HeatMap(Record):
    """Each cell is a row, a column and a count."""

    title: str
    cells: list[tuple[int, int, float]]


class WorkedSum(Record):
    """One case of a certificate: ``goal`` is the sum of the terms, and each comes with why it is at least 0.

    One that ``is_auxiliary`` shows a statement that the certificate proves on the way.
    """

    statement: Part
    case: Part
    goal: Part
    terms: list[tuple[Part, str]]
    is_auxiliary: bool = False


class Constant(Record):
    """A named constant: as printed, the best value that is proved, and the nearest to that which is refuted.

    The best is the smallest, unless a ``larger_is_stronger``.
    """

    name: str
    printed: str
    proved: str | None = None
    refuted: str | None = None
    searched: bool = False
    larger_is_stronger: bool = False


class Region(Record):
    """What becomes of a claim at fixed values of one or two of its numbers. With one, ``y`` is empty.

    ``cells[y][x]`` is "violates", "proved", "unseen" if it is neither, or "outside" if no case met the premises.
    """

    x: str
    y: str
    xs: list[str]
    ys: list[str]
    cells: list[list[str]]
    centre: list[str]
    method: str


class NodeRow(Record):
    """The counts and Q of each action at one node. ``failing`` is an action, or -1 for the node itself."""

    step: int
    state: int
    counts: list[int]
    q: list[str]
    played: int | None = None
    failing: int | None = None


class Frame(Record):
    """One episode of a violating run."""

    episode: int
    path: str
    left: str
    right: str
    rows: list[NodeRow] = Field(default_factory=list)

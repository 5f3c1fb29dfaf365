"""What the methods draw and tabulate for a reader, as plain data."""

from pydantic import Field

from auditor.schema import Record


class Series(Record):
    """``margins`` are the half-widths of a band around the points, if there is one."""

    name: str
    points: list[tuple[float, float]]
    margins: list[float] = Field(default_factory=list)


class Plot(Record):
    title: str
    x: str
    y: str
    log_x: bool = False
    log_y: bool = False
    series: list[Series]


class HeatMap(Record):
    """Each cell is a row, a column and a count."""

    title: str
    cells: list[tuple[int, int, float]]


class WorkedSum(Record):
    """One case of a certificate: ``goal`` is the sum of the terms, and each comes with why it is at least 0."""

    statement: str
    case: str
    goal: str
    terms: list[tuple[str, str]]


class Constant(Record):
    """A named constant: as printed, the smallest value that is proved, and the largest that is refuted."""

    name: str
    printed: str
    proved: str | None = None
    refuted: str | None = None
    searched: bool = False


class Region(Record):
    """What becomes of a counterexample as two of its numbers vary: ``cells[y][x]`` is a replay's status."""

    x: str
    y: str
    xs: list[str]
    ys: list[str]
    cells: list[list[str]]
    centre: list[str]
    method: str


class Frame(Record):
    """One episode of a violating run."""

    episode: int
    path: str
    left: str
    right: str

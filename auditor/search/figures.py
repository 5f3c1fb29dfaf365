"""What a search or an experiment plots, as plain data."""

from pydantic import ConfigDict, Field

from auditor.notes import StoredNote
from auditor.schema import Record


class Series(Record):
    """``margins`` are the half-widths of a band around the points, if there is one."""

    name: str
    points: list[tuple[float, float]]
    margins: list[float] = Field(default_factory=list)


class Plot(Record):
    """``peak`` is the x at which the tightness was reached."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    heading: StoredNote = Field(validation_alias="title", serialization_alias="title")
    x: str
    y: str
    log_x: bool = False
    log_y: bool = False
    series: list[Series]
    peak: float | None = None

    @property
    def title(self) -> str:
        return str(self.heading)


class HeatMap(Record):
    """Each cell is a row, a column and a count."""

    title: str
    cells: list[tuple[int, int, float]]

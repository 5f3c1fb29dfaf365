"""What a check has to say, as data. The package `auditor.report` has the sentences."""

import math
from typing import TypeAlias

from pydantic import Field

from auditor.displayed import as_text
from auditor.schema import Record


class Note(Record):
    """``topic`` names a sentence in `auditor.report.sentences`, and ``values`` fill its gaps."""

    topic: str
    values: "dict[str, int | float | str | Note | list[str | Note]]" = Field(default_factory=dict)

    def __str__(self) -> str:
        return as_text(self)


Value: TypeAlias = int | float | str | Note | list[str | Note]


def note(topic: str, /, **values: Value) -> Note:
    """Make a note. A number that is not finite is kept as text, since JSON has no such numbers."""
    for name, value in values.items():
        if isinstance(value, float) and not math.isfinite(value):
            values[name] = str(value)
    return Note(topic=topic, values=values)

"""What a check has to say, as data. The package `auditor.report` has the sentences."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, TypeAlias

from pydantic import BeforeValidator, Field, SerializationInfo, SerializerFunctionWrapHandler, WrapSerializer

from auditor.displayed import as_text
from auditor.schema import Record


class Note(Record):
    """``topic`` names a sentence in `auditor.report.sentences`, and ``values`` fill its gaps."""

    topic: str
    values: "dict[str, int | float | str | Note | list[str | Note]]" = Field(default_factory=dict)

    def __str__(self) -> str:
        return as_text(self)


Value: TypeAlias = int | float | str | Note | Sequence[str | Note]


def note(topic: str, /, **values: Value) -> Note:
    """Make a note. A number that is not finite is kept as text, since JSON has no such numbers."""
    for name, value in values.items():
        if isinstance(value, float) and not math.isfinite(value):
            values[name] = str(value)
    return Note.model_validate({"topic": topic, "values": values})


def verbatim(text: str) -> Note:
    """Make a note of words that come from elsewhere, such as the message of an error."""
    return note("text", text=text)


def several(notes: Sequence[Note]) -> Note:
    """Make one note that says all of these, one after the other."""
    return notes[0] if len(notes) == 1 else note("several", notes=notes)


def _read(stored: object) -> object:
    """Take a sentence as it stands, and refuse a stored note that no sentence fits."""
    if isinstance(stored, str):
        return verbatim(stored)
    if isinstance(stored, dict):
        try:
            str(Note.model_validate(stored))
        except (LookupError, TypeError) as error:
            raise ValueError("no sentence fits this note") from error
    return stored


def _written(stored: Note, as_data: SerializerFunctionWrapHandler, info: SerializationInfo) -> Any:
    return as_data(stored) if info.round_trip else str(stored)


StoredNote: TypeAlias = Annotated[Note, BeforeValidator(_read), WrapSerializer(_written)]
"""A note in a record. It is written as its sentence, unless the record is dumped with ``round_trip``."""

"""Standard output and error that cannot end a command, so that its files are written whatever becomes of them."""

import io
import os
from typing import Any, TextIO


class _Descriptor(io.FileIO):
    """A file descriptor that drops whatever it is given after its first failure."""

    failure: OSError | None = None

    def write(self, data: Any, /) -> int:
        try:
            return len(data) if self.failure else super().write(data)
        except OSError as error:
            self.failure = error
            return len(data)


def unfailing(stream: TextIO | None, descriptor: int | None = None) -> TextIO:
    """A stream like this one, that escapes what its encoding lacks. Python gives None for one that is closed."""
    if stream is None:
        return unfailing(io.StringIO(), os.open(os.devnull, os.O_WRONLY))
    stream.flush()
    raw = _Descriptor(stream.fileno() if descriptor is None else descriptor, "w", closefd=False)
    return io.TextIOWrapper(io.BufferedWriter(raw), stream.encoding, "backslashreplace", line_buffering=True)


def failure_of(stream: TextIO) -> OSError | None:
    """Why part of what was written to an `unfailing` stream was dropped."""
    stream.flush()
    failure: OSError | None = stream.buffer.raw.failure  # type: ignore[attr-defined]
    return failure

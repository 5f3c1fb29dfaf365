"""Telling a reader, or a log, that long work goes on."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TypeAlias

Progress: TypeAlias = Callable[[int], AbstractContextManager[Callable[[float], None]]]
"""Given an amount of work, it opens a display. That gives a function, to be called with each amount that is done."""

# In seconds: the shortest and the longest time between two remarks.
PATIENCE_SECONDS = 5
LONGEST_SILENCE = 300


def _pause_after(seconds: float) -> float:
    """How long to stay silent after waiting so long. The pauses double, so that a log stays short."""
    return min(max(PATIENCE_SECONDS, seconds), LONGEST_SILENCE)


@contextmanager
def heartbeat(beat: Callable[[float], object]) -> Iterator[None]:
    """Within this, another thread now and then calls ``beat`` with the seconds so far."""
    began = time.monotonic()
    has_ended = threading.Event()

    def keep_beating() -> None:
        while not has_ended.wait(_pause_after(time.monotonic() - began)):
            beat(time.monotonic() - began)

    thread = threading.Thread(target=keep_beating, daemon=True)
    thread.start()
    try:
        yield
    finally:
        has_ended.set()
        thread.join()


def duration(seconds: float) -> str:
    """A length of time in round words.

    >>> duration(7.2), duration(540), duration(20_000)
    ('7 seconds', '9 minutes', '6 hours')
    """
    if seconds < 1.5:
        return "a second"
    if seconds < 120:
        return f"{seconds:.0f} seconds"
    if seconds < 7200:
        return f"{seconds / 60:.0f} minutes"
    return f"{seconds / 3600:.0f} hours"

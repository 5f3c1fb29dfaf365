"""Telling a reader, or a log, that long work goes on."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

PATIENCE_SECONDS, LONGEST_SILENCE = 5, 300


def pause_after(seconds: float) -> float:
    """The pauses double, so that a log stays short."""
    return min(max(PATIENCE_SECONDS, seconds), LONGEST_SILENCE)


@contextmanager
def heartbeat(beat: Callable[[float], object]) -> Iterator[None]:
    """Within this, another thread now and then calls ``beat`` with the seconds so far."""
    began, has_ended = time.monotonic(), threading.Event()

    def keep_beating() -> None:
        while not has_ended.wait(pause_after(time.monotonic() - began)):
            beat(time.monotonic() - began)

    (thread := threading.Thread(target=keep_beating, daemon=True)).start()
    try:
        yield
    finally:
        has_ended.set()
        thread.join()


def duration(seconds: float) -> str:
    """
    >>> duration(7.2), duration(540), duration(20_000)
    ('7 seconds', '9 minutes', '6 hours')
    """
    unit, size = ("hours", 3600) if seconds >= 7200 else ("minutes", 60) if seconds >= 120 else ("seconds", 1)
    return "a second" if seconds < 1.5 else f"{seconds / size:.0f} {unit}"

"""Printing. Results go to standard output, and progress to standard error."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stdout
from contextvars import ContextVar
from typing import Any, TextIO, TypeAlias

from auditor.progress import duration, heartbeat

Advance: TypeAlias = Callable[[float], None]
"""Moves a progress bar on by this much."""

_RESULTS = ContextVar[TextIO]("results")


@contextmanager
def only_json(results: TextIO) -> Iterator[None]:
    """Within this, whatever is printed goes to standard error, but for `print_json`."""
    token = _RESULTS.set(results)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        _RESULTS.reset(token)


def print_json(data: Any) -> None:
    print(json.dumps(data, allow_nan=False), file=_RESULTS.get(sys.stdout), flush=True)


def warn(message: object) -> None:
    print(message, file=sys.stderr)


def progress_bar(title: str, total: float | None, *, in_a_log: bool = True) -> AbstractContextManager[Advance]:
    """Within this, a terminal shows a bar. A log gets a line now and then instead, if that is wanted ``in_a_log``."""
    if sys.stderr.isatty():
        return _drawn(title, total)
    if in_a_log:
        return _logged(title, total)
    return nullcontext(lambda _: None)


@contextmanager
def _drawn(title: str, total: float | None) -> Iterator[Advance]:
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True, soft_wrap=True)
    columns = (progress.TextColumn(title, markup=False), progress.BarColumn(), progress.TaskProgressColumn())
    with progress.Progress(
        *columns,
        progress.TimeElapsedColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task(title, total=total)
        yield lambda amount: bar.advance(task, amount)


@contextmanager
def _logged(title: str, total: float | None) -> Iterator[Advance]:
    done = 0.0

    def advance(amount: float) -> None:
        nonlocal done
        done += amount

    def beat(seconds: float) -> None:
        share = f"{min(done / total, 1):.0%}" if total and done else "still going"
        warn(f"{title}: {share} after {duration(seconds)}.")

    with heartbeat(beat):
        yield advance

"""Printing. Results go to standard output, and progress to standard error."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from typing import Any, TextIO

from rich import progress
from rich.console import Console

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


def warn(message: str) -> None:
    print(message, file=sys.stderr)


@contextmanager
def progress_bar(title: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Yields a function that advances the bar. Nothing is drawn unless standard error is a terminal."""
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

"""The errors that a user can cause, each with a message that names the cause, and the exit codes of a command."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum


class ExitCode(IntEnum):
    AS_EXPECTED = 0
    DRIFT = 1  # a result differs from what was accepted
    BAD_INPUT = 2
    CRASH = 3
    OPEN = 4  # nothing failed, but something was not settled
    INTERRUPTED = 130
    CLOSED_PIPE = 141


class InputError(ValueError):
    """A file, an option or an MDP cannot be used. The command line prints it as one line and exits with 2."""


class DeclarationError(InputError):
    """A claim or an agent is declared wrongly."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Within this, the message of an `InputError` begins with the file or the option that it is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


class Crash(BaseException):
    """A user's code tried to end the program, or never returned. The command line prints it and exits with 3.

    It is no `Exception`, which Hypothesis would answer by running that code again.
    """

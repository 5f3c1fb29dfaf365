"""What is known of one line of a paper once it has been checked."""

from typing import Literal, TypeAlias

from pydantic import Field

from auditor.schema import Record

Status: TypeAlias = Literal["false", "suspect", "needs", "open", "unread", "follows", "given"]
"""From the worst to the best."""


class Use(Record):
    """A fact that a line rests on. One of the paper has a place, and a convention or a lemma has a ``name``.

    ``tex`` is as the author typed it, and ``read_as`` has the macros expanded.
    """

    tex: str
    read_as: str | None = None
    file: str | None = None
    line: int | None = None
    name: str | None = None


class Decision(Record):
    """A line's ``status``, with whichever of the other fields belongs to that.

    Attributes
    ----------
    uses
        The facts from which it follows, or would after its ``edit`` or with what it ``needs``.
    witness
        Exact values of its symbols at which it is false.
    edit
        The line as it would follow, in LaTeX.
    needs
        The side condition under which it follows, in LaTeX.
    cause
        Why it was not read.
    """

    status: Status
    uses: list[Use] = Field(default_factory=list)
    witness: dict[str, str] | None = None
    edit: str | None = None
    needs: str | None = None
    cause: str | None = None

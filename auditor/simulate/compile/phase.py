"""A phase: one part of a compiled routine."""

from dataclasses import dataclass

from auditor.terms.canonical import TRUE, Term


@dataclass(frozen=True)
class Phase:
    """Writes each term of ``outputs`` into the table that it is paired with, if ``only_if`` holds in some lane.

    ``meanings`` pairs an input with the term that it stands for here. The terms in ``given`` are read from their own
    tables, which an earlier phase has filled. With ``visited_only``, only the last episode's pairs are written.

    ``updates`` pairs a table of the run with its update, which is applied at each step of the last episode in turn.
    """

    outputs: tuple[tuple[Term, Term], ...] = ()
    meanings: tuple[tuple[Term, Term], ...] = ()
    given: frozenset[Term] = frozenset()
    only_if: Term = TRUE
    visited_only: bool = False
    updates: tuple[tuple[Term, Term], ...] = ()

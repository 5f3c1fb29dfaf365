"""The lines of a proof that fail, as data."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from auditor.claims.claim import Claim
from auditor.errors import DeclarationError
from auditor.logic.sequents import NotDerived
from auditor.proofs.language.outline import Block, Line
from auditor.theory.problem import Problem

Cause: TypeAlias = Literal["open", "unproved", "undefined", "cited"]
"""The line was left open; the prover did not close it; it may be undefined; or a claim that it cites is not proved."""


@dataclass(frozen=True)
class Failure:
    """A ``line`` that fails in the proof of a claim or a lemma, inside some ``blocks``.

    The ``goal`` and the ``facts`` in hand are as they were typed.
    ``missing`` has what else was needed and not shown: a premise of something that it cites, what makes it defined,
    or the claim that is not proved. ``suggest`` takes lemmas, and names those and the principles that would close it.
    """

    claim: Claim
    problem: Problem
    line: Line
    blocks: tuple[Block, ...]
    cause: Cause
    goal: str
    facts: Sequence[str]
    missing: Sequence[str]
    suggest: Callable[[Iterable[Claim]], Iterator[str]]


class LinesFail(NotDerived):
    """Every line of a proof has been checked, and some fail."""

    def __init__(self, failures: Sequence[Failure]) -> None:
        super().__init__("; ".join(f"{failure.line.place}: {failure.goal} is {failure.cause}" for failure in failures))
        self.failures = failures


class MistakenLine(DeclarationError):
    """A line that has no meaning in its proof, or names a reason in a way that has none."""

    def __init__(self, place: str, message: str) -> None:
        super().__init__(message)
        self.place = place

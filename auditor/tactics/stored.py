"""Proofs as they are stored. None of this is trusted: it counts only once the rules have been applied again."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import final

from auditor.tactics.certificates.derivation import Derivation
from auditor.tactics.lines import ProofLine
from auditor.theory.problem import Problem


@final
@dataclass(frozen=True)
class Trace:
    """A proof by the rules of the logic, as the compressed list of their applications.

    Its ``lines`` are for a reader, and replay does not look at them.
    """

    packed: str
    lines: tuple[ProofLine, ...] = field(default=(), compare=False)


@final
@dataclass(frozen=True)
class Certificate:
    """The stored proof of a claim, with a derivation for each agent. One for a draft carries its ``problems``."""

    claim: str
    derivations: Mapping[str | None, Derivation | Trace]
    problems: Mapping[str | None, Problem] | None = None
    is_of_first_format: bool = False

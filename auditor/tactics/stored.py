"""Proofs as they are stored. None of this is trusted: it counts only once the rules have been applied again."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import final

from auditor.tactics.certificates.derivation import Derivation
from auditor.theory.problem import Problem


@final
@dataclass(frozen=True)
class Trace:
    """A proof by the rules of the logic, as the compressed list of their applications."""

    packed: str


@final
@dataclass(frozen=True)
class Certificate:
    """The stored proof of a claim, with a derivation for each agent. One for a draft carries its ``problems``."""

    claim: str
    derivations: Mapping[str | None, Derivation | Trace]
    problems: Mapping[str | None, Problem] | None = None
    is_of_first_format: bool = False

"""A witness: a case on which a claim fails, in integers and rationals."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias, final

from auditor.theory.history import History
from auditor.theory.instance import Instance
from auditor.theory.problem import Problem
from auditor.theory.streams import derive

Root: TypeAlias = tuple[int | str, ...]


@dataclass(frozen=True)
class PointCase:
    """Numbers, and vectors over the atoms of a finite law. A bound on samples is followed up to ``samples``."""

    values: Mapping[str, Fraction | tuple[Fraction, ...]]
    samples: int = 0

    @property
    def numbers(self) -> list[Fraction]:
        """Each scalar, and each entry of each vector."""
        return [entry for each in self.values.values() for entry in (each if isinstance(each, tuple) else (each,))]

    def describe(self) -> str:
        def show(value: Fraction | tuple[Fraction, ...]) -> str:
            return f"({', '.join(map(str, value))})" if isinstance(value, tuple) else str(value)

        return ", ".join(f"{name} = {show(value)}" for name, value in self.values.items())


@dataclass(frozen=True)
class MdpCase:
    """An instance and, unless the claim is about the MDP alone, a history up to the violation."""

    instance: Instance
    history: History | None = None
    tie_seed: int = 0

    def describe(self) -> str:
        return self.instance.describe()


@dataclass(frozen=True)
class Tally:
    """A frozen instance, a number of runs, and those of them that failed. Seeds cannot be picked, only their root."""

    instance: Instance
    root: Root
    runs: int
    failed: tuple[int, ...]

    @property
    def seeds(self) -> list[int]:
        return [derive(*self.root, run) for run in range(self.runs)]

    def describe(self) -> str:
        return self.instance.describe()


Case: TypeAlias = PointCase | MdpCase | Tally


@final
@dataclass(frozen=True)
class Witness:
    """``fingerprint`` is that of the problem, if known. A witness for a draft carries the ``problem`` itself."""

    claim: str
    agent: str | None
    fingerprint: str | None
    case: Case
    problem: Problem | None = None

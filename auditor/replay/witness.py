"""The forms of a case, in integers and rationals. A witness is a stored counterexample: a case that breaks a claim."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias, final

from auditor.theory.history import History
from auditor.theory.instance import Instance
from auditor.theory.problem import Problem
from auditor.theory.streams import derive

Root: TypeAlias = tuple[int | str, ...]

_INDEX = r"(?:0|-?[1-9]\d{0,17})"
_ENTRY = re.compile(rf"(.+)\[({_INDEX}(?:,{_INDEX})*)\]")


@dataclass(frozen=True)
class PointCase:
    """Numbers, entries of families such as z[3], and vectors over the atoms of a finite law.

    A bound on samples is followed up to ``samples``.
    """

    values: Mapping[str, Any]  # each a Fraction, or a tuple of them
    samples: int = 0

    @property
    def numbers(self) -> list[Fraction]:
        """Each scalar, and each entry of each vector."""
        vectors = (value if isinstance(value, tuple) else (value,) for value in self.values.values())
        return [entry for vector in vectors for entry in vector]

    def describe(self) -> str:
        plain, families = [], dict[tuple[str, int], dict[tuple[int, ...], Any]]()
        for name, value in self.values.items():
            if place := place_of(name):
                family, indices = place
                families.setdefault((family, len(indices)), {})[indices] = value
            else:
                plain.append(f"{name} = {_nested(value)}")
        return ", ".join([*plain, *(_family(name, entries) for (name, _), entries in families.items())])


@lru_cache(maxsize=1 << 14)
def place_of(name: str) -> tuple[str, tuple[int, ...]] | None:
    """The family and the indices of an entry, such as z[3,1]. Any other name has none."""
    found = _ENTRY.fullmatch(name)
    return (found[1], tuple(map(int, found[2].split(",")))) if found else None


def _family(name: str, entries: Mapping[tuple[int, ...], Fraction]) -> str:
    """The entries of a family as nested lists, or one by one if they are sparse."""
    ranges = [range(min(indices), max(indices) + 1) for indices in zip(*entries, strict=True)]
    if len(entries) == 1 or math.prod(map(len, ranges)) > 4 * len(entries):
        return ", ".join(f"{name}[{', '.join(map(str, place))}] = {value}" for place, value in entries.items())

    def below(place: tuple[int, ...]) -> Any:
        if len(place) == len(ranges):
            return entries.get(place, 0)
        return tuple(below((*place, index)) for index in ranges[len(place)])

    spans = (f"{span[0]}..{span[-1]}" if len(span) > 1 else str(span[0]) for span in ranges)
    return f"{name}[{', '.join(spans)}] = {_nested(below(()))}"


def _nested(value: Any) -> str:
    return f"({', '.join(map(_nested, value))})" if isinstance(value, tuple) else str(value)


@dataclass(frozen=True)
class MdpCase:
    """An instance and, unless the claim is about the MDP alone, a history up to the violation.

    One that ``is_sampled`` came from a plain run, and was not steered. Files of the first format do not say.
    """

    instance: Instance
    history: History | None = None
    tie_seed: int = 0
    is_sampled: bool | None = field(default=None, compare=False)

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
    """A counterexample, with the claim that it breaks.

    ``fingerprint`` is that of the problem, if known. A witness for a draft carries the ``problem`` itself.
    One that ``needs_enclosing`` has a value that it does not list exactly, or more cases than can be gone through.
    """

    claim: str
    agent: str | None
    fingerprint: str | None
    case: Case
    problem: Problem | None = None
    needs_enclosing: bool = False

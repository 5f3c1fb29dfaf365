"""What the optimiser and the shrinker need of a space of cases, and what they learn of a case."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeAlias, TypeVar

from auditor.mdp.draws import Draw

C = TypeVar("C")
R = TypeVar("R")


@dataclass(frozen=True)
class Growth(Generic[C]):
    """One way in which a case can grow. ``member`` gives the case at a size, or None if that is too much work.

    Sizes between the listed ones are allowed too. A growth that ``is_cheap`` is followed to its end, since two sides
    may move apart for long before they cross.
    """

    sizes: Sequence[int]
    member: Callable[[int], C | None]
    is_cheap: bool = False

    def mapped(self, convert: Callable[[C], R | None]) -> "Growth[R]":
        """Make the same growth in a space whose cases are made from these."""

        def member(size: int) -> R | None:
            case = self.member(size)
            return None if case is None else convert(case)

        return Growth(self.sizes, member, self.is_cheap)


class Space(Protocol[C]):
    """The cases of a problem. A case need not meet the premises, but the more do, the further a search gets."""

    def draw(self, draw: Draw) -> C:
        """Make a case from random choices. Lower choices should give simpler cases."""

    def move(self, case: C, draw: Draw) -> C | None:
        """Change a case a little. The same choices should change the result again in the same direction."""

    def grow(self, case: C) -> Iterable[Growth[C]]:
        """List the ways in which a case can get larger, or its numbers more extreme."""

    def shrink(self, case: C) -> Iterable[Iterable[C]]:
        """For each part of a case, give the cases in which that part is simpler, the simplest first."""

    def size(self, case: C) -> tuple[float, ...]:
        """Say how hard a case is to read. The first number is its size, and the others break ties."""

    def key(self, case: C) -> Hashable:
        """Identify a case, so that it is not tried twice."""


@dataclass(frozen=True)
class Tried(Generic[C, R]):
    """A case and what came of it. The ``score`` is 0 where the two sides meet, and higher is nearer to failing.

    The score is minus infinity where the sides cannot be compared. A case ``is_informative`` if the claim could have
    failed there. ``choices`` are those that it was drawn from, if it was drawn.
    """

    case: C
    result: R
    score: float
    fails: bool
    is_informative: bool = True
    choices: tuple[int, ...] | None = None


Attempt: TypeAlias = Callable[[C], Tried[C, R] | None]
"""Tries a case. It returns None if the case misses a premise."""


def spread(ranked: Sequence[R], count: int) -> list[R]:
    """Take the first so many, and at most as many more from all through the rest."""
    return [*ranked[:count], *ranked[count :: len(ranked) // count + 1]]

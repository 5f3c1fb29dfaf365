"""Hooks: how a package above the search adds quantities of its own to the space of MDPs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from auditor.claims.domain import Domain
from auditor.mdp.draws import Draw
from auditor.mdp.model import MDP
from auditor.notes import Note
from auditor.terms.canonical import Term
from auditor.theory.instance import Instance
from auditor.theory.problem import Problem


class Place(NamedTuple):
    """Where an entry of a table stands. An index that the table lacks is 0."""

    step: int = 0
    state: int = 0
    action: int = 0


Origin: TypeAlias = Callable[[Place], Place]
"""Maps a place in a changed MDP to the place in the earlier one that it stands for."""


@dataclass(frozen=True)
class Usual:
    """The ``values`` that a built-in parameter takes if the domain gives it none.

    They stand for the range from ``least`` to ``most``. A premise that only excludes one of the ``open_ends``, such as
    delta > 0, adds no value to them.
    """

    values: Sequence[Fraction]
    least: Fraction
    most: Fraction
    open_ends: Sequence[int] = ()


class Numbers(NamedTuple):
    """Numbers of an instance that a claim reads through one ``symbol``. ``put`` gives None if they are impossible."""

    symbol: Term
    values: Sequence[Fraction]
    put: Callable[[Sequence[Fraction]], Instance | None]


@dataclass(frozen=True)
class Direction:
    """One way in which an instance grows. ``member`` gives it at a size t >= 1, or None if there is no such instance.

    It changes the ``parameter``, or else the MDP. If it multiplies one of K, H, S and A, ``raises`` names that.
    It multiplies steps times transitions by t to the ``power``.
    A search for a counterexample follows those that are ``searched``, and a big-O claim those that are ``tracked``.
    """

    name: str
    member: Callable[[int], Instance | None]
    parameter: Term | None = None
    raises: str = ""
    power: int = 0
    searched: bool = True
    tracked: bool = True


class PlantedError(NamedTuple):
    """A variant of a problem that is meant to be false."""

    description: Note
    problem: Problem


class Hooks:
    """These add nothing. A subclass overrides them."""

    def usual(self) -> Mapping[str, Usual]:
        """Give the usual values of the added parameters, by name."""
        return {}

    def with_tables(self, draw: Draw, domain: Domain, problem: Problem, instance: Instance) -> Instance:
        """Draw the added tables that the problem reads and the instance lacks."""
        return instance

    def dependent_values(self, problem: Problem, instance: Instance) -> Mapping[Term, Sequence[Fraction]]:
        """Give the values to try for each parameter whose telling values depend on the instance, the best first."""
        return {}

    def adapted(self, before: Instance, after: Instance, origin: Origin) -> Instance:
        """Carry the added tables over to an instance with another MDP, or with other parameters."""
        return after

    def numbers(self, instance: Instance, held_mdps: Sequence[MDP]) -> Iterable[Numbers]:
        """List the added numbers that may be changed in order to break a premise. The user's ``held_mdps`` may not."""
        return ()

    def directions(self, instance: Instance) -> Iterable[Direction]:
        """List the ways in which the added parameters grow."""
        return ()

    def planted_errors(self, problem: Problem) -> Iterable[PlantedError]:
        """Plant errors in the added quantities."""
        return ()

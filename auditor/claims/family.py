"""A family: a construction that a big-O claim brings along, as a referee would."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

from auditor.errors import DeclarationError
from auditor.mdp.model import MDP
from auditor.numbers.exact import exact
from auditor.terms.expressions import Expr, lower, name_of
from auditor.theory.instance import EPISODES, Instance

FEWEST_SIZES = 4


@dataclass(frozen=True)
class Family:
    """``member(t)`` returns an MDP, and a dict of values for `episodes` and for the claim's parameters.

    A free table's value is nested lists, by step, state and action. What has no value is drawn from the domain.
    """

    name: str
    sizes: Sequence[int]
    member: Callable[[int], tuple[MDP, Mapping[Expr, Any]]]

    def __post_init__(self) -> None:
        if len(self.sizes) < FEWEST_SIZES or any(low >= high for low, high in pairwise([0, *self.sizes])):
            raise DeclarationError(f"the family {self.name} needs at least {FEWEST_SIZES} positive sizes that rise")

    def instance(self, size: int) -> Instance:
        """Make the member of this size, with only the values that it brings."""
        match self.member(size):
            case MDP() as mdp, Mapping() as values if EPISODES in map(name_of, values):
                parameters, tables = {}, {}
                for symbol, value in values.items():
                    if lower(symbol).axes:
                        tables[name_of(symbol)] = tuple(_flat(value))
                    else:
                        parameters[name_of(symbol)] = exact(value)
                return Instance(mdp, parameters, tables)
        raise DeclarationError(f"a member of the family {self.name} is a pair, such as (mdp, {{episodes: 1000}})")


def _flat(table: Any) -> Iterator[Fraction]:
    if isinstance(table, str) or not hasattr(table, "__iter__"):
        yield exact(table)
    else:
        yield from (entry for row in table for entry in _flat(row))

"""An instance: an MDP, and everything else that is fixed before a run starts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np

from auditor.errors import DeclarationError, InputError
from auditor.mdp.model import MDP, Pair
from auditor.numbers.arithmetic import Array
from auditor.terms.axes import CELL, Axis
from auditor.terms.canonical import Term, inputs_of
from auditor.terms.expressions import lower, name_of
from auditor.theory import quantities as q
from auditor.theory.layout import Layout

Ties: TypeAlias = Literal["first", "last", "random"]

MOST_CELLS_NOT_KEPT = 2000
EPISODES = name_of(q.episodes)


@dataclass(frozen=True)
class Instance:
    """An MDP with values for a claim's parameters. ``tables`` has those of free tables, in the order of `Layout`."""

    mdp: MDP
    parameters: Mapping[str, Fraction] = field(default_factory=dict)
    tables: Mapping[str, Sequence[Fraction]] = field(default_factory=dict)
    ties: Ties = "first"

    @cached_property
    def layout(self) -> Layout:
        return self.mdp.kept(Layout, lambda: Layout(self.mdp))

    @property
    def episodes(self) -> int:
        return int(self._parameter(EPISODES))

    def with_parameters(self, values: Mapping[str, Fraction]) -> "Instance":
        return replace(self, parameters={**self.parameters, **values})

    def describe(self) -> str:
        mdp = self.mdp
        sizes = {"S": mdp.n_states, "A": mdp.n_actions, "H": mdp.horizon}
        return ", ".join(f"{name} = {value}" for name, value in {**sizes, **self.parameters}.items())

    def size(self, table: Term) -> int:
        """How many entries a free table has."""
        return self.episodes if table.axes & Axis.EPISODE else self.layout.decided(table.axes)

    def entries(self, table: Term) -> Array:
        """An input that does not depend on the run, as a flat array of rationals."""
        if table in _MODEL_TABLES:
            known = list(_MODEL_TABLES[table](self))
        elif not table.axes:
            known = [self._parameter(table.value.name)]
        else:
            known = self._free_entries(table)
        return np.array(known + [0] * (self.layout.size(table.axes) - len(known)), dtype=object)

    def kept(self, key: object, terms: Sequence[Term], compute: Callable[[], Any]) -> Any:
        """Cache a result that depends only on these terms with a large MDP, for other instances that agree on them."""
        read = [symbol for symbol in inputs_of(*terms) if symbol not in _MODEL_TABLES]
        if self.layout.size(CELL) <= MOST_CELLS_NOT_KEPT or any(symbol.axes for symbol in read):
            return compute()
        return self.mdp.kept((key, *terms, *(self.parameters.get(symbol.value.name) for symbol in read)), compute)

    def _free_entries(self, table: Term) -> list[Fraction | int]:
        name, size = table.value.name, self.size(table)
        if not table.value.own or name not in self.tables:
            raise DeclarationError(f"the table {table} has no values; give it some in the claim's domain")
        given = self.tables[name]
        with_last_row = max(size, self.layout.size(table.axes))  # witness/1 has a row after the last step
        if len(given) not in (size, with_last_row):
            raise InputError(f"the table {name} has {len(given)} entries, not {size}")
        return list(given[:size])

    def _parameter(self, name: str) -> Fraction:
        if name not in self.parameters:
            raise DeclarationError(f"the parameter {name} has no value")
        return self.parameters[name]


_Entries: TypeAlias = Callable[[Instance], Sequence[Fraction | int]]


def _by_pair(entry: Callable[[Pair], Fraction | int]) -> _Entries:
    """A table with an entry for each pair. Many layers are often one object, which is then read only once."""

    def entries(instance: Instance) -> list[Fraction | int]:
        distinct = {id(stage): stage for stage in instance.mdp.stages}
        rows = {key: list(map(entry, stage.flat)) for key, stage in distinct.items()}
        return [value for stage in instance.mdp.stages for value in rows[id(stage)]]

    return entries


def _start_row(instance: Instance) -> list[Fraction | int]:
    chances = dict(instance.mdp.start)
    return [chances.get(state, 0) for state in range(instance.mdp.layer_size(0))]


_MODEL_TABLES: dict[Term, _Entries] = {
    lower(q.n_states): lambda instance: [instance.mdp.n_states],
    lower(q.n_actions): lambda instance: [instance.mdp.n_actions],
    lower(q.horizon): lambda instance: [instance.mdp.horizon],
    lower(q.step): lambda instance: range(instance.mdp.horizon + 1),
    lower(q.state): lambda instance: [state for stage in instance.mdp.stages for state in range(len(stage.pairs))],
    lower(q.action): lambda instance: list(range(instance.mdp.n_actions)) * instance.mdp.n_states,
    lower(q.successor): lambda instance: instance.layout.successors.tolist(),
    lower(q.probability): lambda instance: [chance for pair in instance.mdp.flat for _, chance in pair.successors],
    lower(q.reward): _by_pair(lambda pair: pair.mean_reward),
    lower(q.least_reward): _by_pair(lambda pair: min(pair.rewards)[0]),
    lower(q.largest_reward): _by_pair(lambda pair: max(pair.rewards)[0]),
    lower(q.support): _by_pair(lambda pair: len(pair.successors)),
    lower(q.start_probability): _start_row,
    lower(q.shaping): lambda instance: [entry for row in instance.mdp.shaping_or_optimum for entry in row],
}

SIZES = frozenset(map(lower, (q.n_states, q.n_actions, q.horizon)))
MODEL_INPUTS = frozenset(_MODEL_TABLES)
DYNAMICS = MODEL_INPUTS - {lower(q.shaping)}
"""The inputs that the sizes, the transitions, the rewards and the start distribution fix."""

"""Changing one part of an instance, so that the other parts still fit it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import cycle, islice

from auditor.mdp.model import MDP
from auditor.search.evidence import Job
from auditor.search.hooks import Origin, Place
from auditor.search.spaces.mdps.drawing import units_of
from auditor.terms.axes import Axis
from auditor.terms.canonical import Term
from auditor.theory.instance import EPISODES, Instance


def _same(place: Place) -> Place:
    return place


def with_mdp(job: Job, instance: Instance, mdp: MDP, origin: Origin = _same) -> Instance:
    """Put another MDP in. A new state or action copies the entries of an old one, and a new step those of the last."""
    old = instance.mdp

    def old_place(place: Place) -> Place:
        step, state, action = origin(place)
        step = min(step, old.horizon - 1)
        return Place(step, state % old.layer_size(step), action % old.n_actions)

    changed = replace(instance, mdp=mdp)
    tables = dict(instance.tables)
    for table in _tables(job, instance):
        if not table.axes & Axis.EPISODE:
            entries = dict(zip(places(instance, table), tables[table.value.name], strict=False))
            # An index that the table lacks stays 0, wherever the origin takes it.
            extent = Place(*map(max, zip(*entries, strict=True)))
            origins = (Place(*map(min, old_place(place), extent)) for place in places(changed, table))
            tables[table.value.name] = tuple(entries[place] for place in origins)
    changed = job.hooks.adapted(instance, replace(changed, tables=tables), old_place)
    return changed.with_parameters(_dependent_parameters(job, instance, changed))


def retuned(job: Job, instance: Instance, values: Mapping[str, Fraction]) -> Instance:
    """Put other parameters in. A table that one of them bounds is scaled with it."""
    if EPISODES in values:
        instance = with_episodes(job, instance, range(instance.episodes), int(values[EPISODES]))
    tables = dict(instance.tables)
    for table in _tables(job, instance):
        name = table.value.name
        if name in job.claim.domain.named or table.sort == "integer":
            continue
        for unit in set(units_of(job.problem, table)) & values.keys():
            if old := instance.parameters.get(unit):
                tables[name] = tuple(entry * values[unit] / old for entry in tables[name])
    return job.hooks.adapted(instance, replace(instance.with_parameters(values), tables=tables), _same)


def with_episodes(job: Job, instance: Instance, kept: Sequence[int], count: int) -> Instance:
    """Make a run of ``count`` episodes. A table over episodes goes round its entries for the ``kept`` ones."""
    tables = dict(instance.tables)
    for table in _tables(job, instance):
        if table.axes & Axis.EPISODE:
            entries = tables[table.value.name]
            tables[table.value.name] = tuple(entries[episode] for episode in islice(cycle(kept), count))
    return replace(instance.with_parameters({EPISODES: Fraction(count)}), tables=tables)


def _tables(job: Job, instance: Instance) -> list[Term]:
    return [symbol for symbol in job.problem.free_inputs if symbol.axes and symbol.value.name in instance.tables]


def places(instance: Instance, table: Term) -> Iterable[Place]:
    """List the places of a free table's entries, in order."""
    mdp, axes = instance.mdp, instance.layout.axes(table.axes)
    for step in instance.layout.steps(axes):
        for state in range(mdp.layer_size(step) if axes & Axis.STATE else 1):
            for action in range(mdp.n_actions if axes & Axis.ACTION else 1):
                yield Place(step, state, action)


def _dependent_parameters(job: Job, before: Instance, after: Instance) -> dict[str, Fraction]:
    """A parameter that was drawn from values that depend on the instance keeps its rank among them."""
    parameters = {}
    for symbol, old_values in job.hooks.dependent_values(job.problem, before).items():
        name = symbol.value.name
        if name not in job.claim.domain.named and before.parameters.get(name) in old_values:
            new_values = job.hooks.dependent_values(job.problem, after)[symbol]
            parameters[name] = new_values[min(old_values.index(before.parameters[name]), len(new_values) - 1)]
    return parameters

"""Drawing an instance from a claim's domain."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from auditor.mdp.draws import Draw, pick
from auditor.mdp.model import MDP
from auditor.mdp.recipes import Recipe
from auditor.search.evidence import Job
from auditor.search.hooks import Usual
from auditor.terms.canonical import TRUE, Term, inputs_of
from auditor.terms.expressions import name_of
from auditor.theory import quantities as q
from auditor.theory.instance import EPISODES, Instance
from auditor.theory.problem import Problem

_USUAL_DELTA = Usual(
    values=(Fraction(1, 10), Fraction(1, 2), Fraction(1, 100)),
    least=Fraction(1, 100),
    most=Fraction(1, 2),
    open_ends=(0, 1),
)
_SHARES = [Fraction(text) for text in ("1", "-1", "0", "1/2")]
_ANY_VALUES = [*_SHARES, *(Fraction(text) for text in ("2", "1/10", "10", "1/100", "100"))]


class _Pattern(NamedTuple):
    """Most tables have one ``usual`` entry in every place but one, which independent draws would hardly ever give."""

    kind: str
    usual: Fraction
    odd: Fraction


def drawn(job: Job, draw: Draw, episodes: int, mdps: Sequence[MDP | Recipe]) -> Instance:
    """Draw an instance with one of these MDPs."""
    parameters = {name: pick(draw, values) for name, values in sorted(values_to_try(job).items())}
    if job.problem.space.has_episodes:
        parameters[EPISODES] = Fraction(episodes)
    ties = pick(draw, job.claim.domain.ties) if job.problem.plan else "first"
    # The MDP takes a varying number of choices. It comes later, so that a search can change it and keep the patterns.
    patterns = _patterns(job, draw, parameters)
    source = pick(draw, mdps)
    mdp = source if isinstance(source, MDP) else source(draw)
    return completed(job, draw, Instance(mdp, parameters, ties=ties), patterns)


def completed(job: Job, draw: Draw, instance: Instance, patterns: Mapping[Term, _Pattern] | None = None) -> Instance:
    """Give an instance the form that the problem asks for, and draw the parameters and tables that it lacks."""
    instance = job.hooks.with_tables(draw, job.claim.domain, job.problem, instance)
    if job.problem.layered:
        instance = replace(instance, mdp=instance.mdp.layered(reachable_only=True))
    for symbol, values in job.hooks.dependent_values(job.problem, instance).items():
        if symbol.value.name not in instance.parameters:
            value = pick(draw, [*values, *_at_the_bounds(job, symbol)])
            instance = instance.with_parameters({symbol.value.name: value})
    tables = {
        table.value.name: _table(draw, _entries(job, table, instance.parameters), instance.size(table), pattern)
        for table, pattern in (patterns or _patterns(job, draw, instance.parameters)).items()
    }
    return replace(instance, tables={**tables, **instance.tables})


def values_to_try(job: Job) -> dict[str, list[Fraction]]:
    """Give the values of each parameter, but for those that depend on the instance."""
    values = {}
    for symbol in job.problem.free_inputs:
        if symbol.axes:
            continue
        name = symbol.value.name
        if name in job.claim.domain.named:
            values[name] = job.claim.domain.named[name]
        elif symbol.value.own:
            values[name] = [value for value in _ANY_VALUES if symbol.sort != "integer" or value.denominator == 1]
        elif (usual := _usual(job, symbol)) and usual.values:
            values[name] = [*usual.values, *_at_the_bounds(job, symbol)]
    return values


def units_of(problem: Problem, table: Term) -> Iterator[str]:
    """Name the symbols that share a premise with a table, as eps does in abs(table) <= eps."""
    for premise in problem.assumptions:
        if table in (inputs := inputs_of(*premise.parts)):
            yield from (symbol.value.name for symbol in inputs)


def _usual(job: Job, symbol: Term) -> Usual | None:
    return {name_of(q.delta): _USUAL_DELTA, **job.hooks.usual()}.get(symbol.value.name)


def _at_the_bounds(job: Job, symbol: Term) -> Iterator[Fraction]:
    """Give the unusual values of a built-in parameter that a premise such as delta <= 9/10 allows."""
    usual = _usual(job, symbol)
    is_failure_probability = job.problem.allowance is not None and symbol is q.delta.term
    if usual is None or is_failure_probability:
        return
    for premise in job.problem.assumptions:
        bound = premise.holds
        if premise.guard is not TRUE or bound.op not in ("lt", "le", "eq") or symbol not in bound.args:
            continue
        is_upper = bound.args[0] is symbol
        end = bound.args[1] if is_upper else bound.args[0]
        if end.op != "const" or (bound.op != "eq" and usual.least <= end.value <= usual.most):
            continue
        if bound.op != "lt":
            yield end.value
        elif end.value not in usual.open_ends:
            margin = Fraction(abs(end.value) or 1, 100)
            yield end.value - margin if is_upper else end.value + margin


def _entries(job: Job, table: Term, parameters: Mapping[str, Fraction]) -> list[Fraction]:
    """Give the values of a table's entries. Unless the domain names them, they are in the table's units."""
    if table.value.name in job.claim.domain.named:
        return job.claim.domain.named[table.value.name]
    units = [parameters[name] for name in units_of(job.problem, table) if name in parameters]
    return [unit * share for unit in units for share in _SHARES] or _ANY_VALUES


def _patterns(job: Job, draw: Draw, parameters: Mapping[str, Fraction]) -> dict[Term, _Pattern]:
    patterns = {}
    for table in job.problem.free_inputs:
        if table.axes:
            kind = pick(draw, ["odd first", "odd anywhere", "independent"])
            values = _entries(job, table, parameters)
            patterns[table] = _Pattern(kind, pick(draw, values), pick(draw, values))
    return patterns


def _table(draw: Draw, values: Sequence[Fraction], size: int, pattern: _Pattern) -> tuple[Fraction, ...]:
    if pattern.kind == "independent":
        return tuple(pick(draw, values) for _ in range(size))
    odd_place = draw(0, size - 1) if pattern.kind == "odd anywhere" else 0
    return tuple(pattern.odd if place == odd_place else pattern.usual for place in range(size))

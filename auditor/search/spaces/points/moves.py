"""Small changes to the numbers of a point. Each returns the values that it changes."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TypeAlias

from auditor.mdp.draws import Draw, pick
from auditor.replay.witness import PointCase, place_of
from auditor.search.spaces.points.interval import fractions
from auditor.search.spaces.points.numbers import Values

_FACTORS = fractions("2 1/2 0 -1 3/2 2/3 10 1/10 11/10 9/10")

_Move: TypeAlias = Callable[[Values, str, Draw], Values]


def moved(values: Values, names: Sequence[str], draw: Draw) -> Values:
    """Change one of these numbers. A family is picked first, so that a number gets as many turns as a table does."""
    family = pick(draw, list(dict.fromkeys(map(_family_of, names))))
    name = pick(draw, [name for name in names if _family_of(name) == family])
    if isinstance(vector := values[name], tuple):
        return {name: _with_outcomes_moved(values, vector, draw)}
    return pick(draw, _OF_AN_ENTRY if place_of(name) else _OF_A_NUMBER)(values, name, draw)


def _with_outcomes_moved(values: Values, vector: tuple[Fraction, ...], draw: Draw) -> tuple[Fraction, ...]:
    """Outcomes that are alike in every vector move together, so a grown case has as few moves as a small one."""
    outcomes = list(zip(*(value for value in values.values() if isinstance(value, tuple)), strict=True))
    chosen = pick(draw, list(dict.fromkeys(outcomes)))
    entry = pick(draw, _OF_AN_OUTCOME)({"": vector[outcomes.index(chosen)]}, "", draw)[""]
    return tuple(entry if outcome == chosen else old for outcome, old in zip(outcomes, vector, strict=True))


def _family_of(name: str) -> str:
    place = place_of(name)
    return place[0] if place else name


def _members(values: Values, name: str) -> list[str]:
    return [other for other in values if _family_of(other) == _family_of(name)]


def _scaled(values: Values, name: str, draw: Draw) -> Values:
    return {name: values[name] * pick(draw, _FACTORS) if values[name] else Fraction(1)}


def _shifted(values: Values, name: str, draw: Draw) -> Values:
    return {name: values[name] + pick(draw, [1, -1]) * Fraction(10) ** draw(-3, 2)}


def _scaled_around_one(values: Values, name: str, draw: Draw) -> Values:
    """For a number such as a discount, whose distance from 1 is what matters."""
    return {name: 1 - (1 - values[name]) * pick(draw, _FACTORS)}


def _as_any_number(values: Values, name: str, draw: Draw) -> Values:
    return {name: pick(draw, PointCase(values).numbers)}


def _as_another_entry(values: Values, name: str, draw: Draw) -> Values:
    return {name: values[pick(draw, _members(values, name))]}


def _family_scaled(values: Values, name: str, draw: Draw) -> Values:
    factor = pick(draw, _FACTORS)
    return {member: values[member] * factor for member in _members(values, name)}


def _as_another_family(values: Values, name: str, draw: Draw) -> Values:
    """In this entry's row, or everywhere."""
    family = _family_of(name)
    other = pick(draw, list(dict.fromkeys(_family_of(entry) for entry in values if place_of(entry))))
    row = name[: name.rfind(",") + 1] if draw(0, 1) else ""
    members = [member for member in _members(values, name) if member.startswith(row)]
    return {member: values.get(other + member.removeprefix(family), values[member]) for member in members}


_OF_AN_OUTCOME: list[_Move] = [_scaled, _scaled, _shifted]
_OF_A_NUMBER: list[_Move] = [*_OF_AN_OUTCOME, _scaled, _shifted, _scaled_around_one, _as_any_number]
_OF_AN_ENTRY: list[_Move] = [*_OF_AN_OUTCOME, _scaled, _shifted, _as_another_entry, _family_scaled, _as_another_family]

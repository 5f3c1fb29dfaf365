"""Meeting a premise about many entries at once, such as definiteness, which entries drawn one by one seldom do."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any

from flint import fmpq

from auditor.numbers.arithmetic import BALLS, FLOATS, as_fraction
from auditor.replay.points import Point
from auditor.replay.tails import OutOfReach
from auditor.search.spaces.points.families.grid import Grid, Joint
from auditor.search.spaces.points.numbers import Values

Move = Callable[[Values, Fraction], Values]

_GRAIN = 10  # a point of a sphere is aimed at in tenths of the radius, so that its fractions stay short
_ROUNDING = 1e-9
# The sizes of the moves that are tried: these digits, times so many powers of ten.
_DIGITS = (1, Fraction(3, 2), 2, 3, 4, 5, 7)
_DECADES = 20


def mended(grid: Grid, values: Values) -> Values:
    """Meet each premise that fails by one move that keeps the earlier ones: along a diagonal, or toward 0.

    Floats suffice, since the case is judged exactly afterwards.
    """
    for sphere in grid.spheres:
        with suppress(OutOfReach, OverflowError, ZeroDivisionError):
            values = _on_the_sphere(sphere, values)
    for place, joint in enumerate(grid.joints):
        with suppress(OutOfReach, OverflowError):
            if not _is_met(joint, values):
                for move in _moves(grid, joint):
                    moved = _to_the_edge(joint, values, move)
                    if moved and all(_is_met(earlier, moved) for earlier in grid.joints[: place + 1]):
                        values = moved
                        break
    return values


def _excess(joint: Joint, values: Mapping[str, Any]) -> float:
    return float(Point(FLOATS, values)(joint.excess).max())


def _scale(joint: Joint, values: Mapping[str, Any]) -> float:
    return float(max(abs(values.get(name, 0)) for name in joint.entries))


def _is_met(joint: Joint, values: Mapping[str, Any]) -> bool:
    excess, noise = _excess(joint, values), _ROUNDING * _scale(joint, values)
    return excess < -noise if joint.is_strict else excess <= noise


def _moves(grid: Grid, joint: Joint) -> Iterator[Move]:
    families: dict[str, list[str]] = {}
    for name in joint.entries:
        families.setdefault(grid.places[name][0], []).append(name)
    for names in reversed(families.values()):
        if diagonal := [name for name in names if len(at := grid.places[name][1]) > 1 and at[-1] == at[-2]]:
            yield from (partial(_shifted, diagonal, way) for way in (1, -1))
    yield from (partial(_shrunk, names) for names in reversed(families.values()))


def _shifted(names: Sequence[str], way: int, values: Values, amount: Fraction) -> Values:
    return values | {name: values.get(name, 0) + way * amount for name in names}


def _shrunk(names: Sequence[str], values: Values, amount: Fraction) -> Values:
    return values | {name: values.get(name, 0) / (1 + amount) for name in names}


def _to_the_edge(joint: Joint, values: Values, move: Move) -> Values | None:
    """Make the least move, among round numbers, by which the premise is met."""
    scale = _scale(joint, values) or 1
    low = math.floor(math.log10(min(scale, 1))) - 2
    amounts = [digit * Fraction(10) ** power for power in range(low, low + _DECADES) for digit in _DIGITS]
    place = bisect_left(amounts, True, key=lambda amount: _is_met(joint, move(values, amount)))
    return move(values, amounts[place]) if place < len(amounts) else None


def _on_the_sphere(sphere: Joint, values: Values) -> Values:
    """Find a rational point near the same direction. A line through one such point meets a quadric in another."""

    def residual(point: Sequence[Fraction]) -> Fraction:
        exact = Point(BALLS, values | dict(zip(sphere.entries, point, strict=True)))(sphere.excess).item()
        if not isinstance(exact, fmpq):
            raise OutOfReach("it is not rational")
        return as_fraction(exact)

    drawn = [Fraction(values.get(name, 0)) for name in sphere.entries]
    if residual(drawn) == 0:
        return values
    axis = max(range(len(drawn)), key=lambda place: abs(drawn[place]))
    unit, centre = [Fraction(place == axis) for place in range(len(drawn))], residual([Fraction(0)] * len(drawn))
    reach, stretch = (centre / (centre - residual(point)) for point in (unit, drawn))
    if min(reach, stretch) <= 0:
        return values
    radius = Fraction(math.isqrt(reach.numerator), math.isqrt(reach.denominator))
    pole = [entry * radius * (-1 if drawn[axis] > 0 else 1) for entry in unit]
    aim = [radius * Fraction(round(entry * math.sqrt(stretch) / radius * _GRAIN), _GRAIN) for entry in drawn]

    def along(share: Fraction) -> list[Fraction]:
        return [start + share * (end - start) for start, end in zip(pole, aim, strict=True)]

    ahead, behind = residual(along(Fraction(1))), residual(along(Fraction(-1)))
    return values | dict(zip(sphere.entries, along((behind - ahead) / (behind + ahead)), strict=True))

"""A track: the implied constant of a big-O claim along one direction of growth, and whether it grows."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import chain, pairwise, product
from typing import NamedTuple

from auditor.terms.canonical import Term, multiply, operands_of
from auditor.theory.instance import Instance

# On log scales, a logarithm's slope is below LEAST_SLOPE, or falls to less than STEADY times what it was.
LEAST_SLOPE = 0.2
STEADY = 0.9
# What a run measures is linear in K until the agent has learnt, so a true bound's constant can rise for a long time.
# While the slope is LINEAR, a constant grows only if it is LARGE, and RISE times its first value.
LINEAR = 0.85
LARGE = 1e4
RISE = 1e3


class Reading(NamedTuple):
    """The ``constant`` is the measured side over the order. ``summands`` holds the value of each term of the order."""

    size: float
    constant: float
    measured: float
    instance: Instance
    summands: Mapping[Term, float]


@dataclass(frozen=True)
class Track:
    """The readings along the direction of this ``name``, which ``raises`` one of K, H, S and A, or none.

    It ``may_be_learning`` if its sizes are the lengths of a run that is measured.
    It ends at a ``pole`` if the order is not positive at that size.
    """

    name: str
    raises: str
    may_be_learning: bool
    readings: list[Reading] = field(default_factory=list)
    pole: float | None = None

    @property
    def points(self) -> list[tuple[float, float]]:
        return [(reading.size, reading.constant) for reading in self.readings]

    @property
    def largest(self) -> float:
        return max(reading.constant for reading in self.readings)

    @property
    def slope(self) -> float:
        """The slope on log scales between the last two sizes, or 0 if there are fewer."""
        return _slopes(self.points)[-1] if len(self.readings) > 1 else 0.0

    @property
    def is_rising(self) -> bool:
        return self.pole is None and self.slope >= LEAST_SLOPE

    @property
    def ends_above_one(self) -> bool:
        """A constant that is still below 1 meets the bound as it is written, however it has risen."""
        return self.readings[-1].constant > 1

    @property
    def grows(self) -> bool:
        """Whether the slope persists over the last three steps."""
        slopes = _slopes(self.points)[-3:]
        if not self.is_rising or len(slopes) < 3 or min(slopes) < LEAST_SLOPE or slopes[-1] < STEADY * max(slopes):
            return False
        measured = [(reading.size, reading.measured) for reading in self.readings]
        if self.may_be_learning and _slopes(measured)[-1] >= LINEAR:
            return self.readings[-1].constant > max(LARGE, RISE * self.readings[0].constant)
        return True

    def outgrows(self, summands: Sequence[Term]) -> bool:
        """Say whether it grows against each term alone. Against their sum it can, while it only catches up with one."""
        positive = [term for term in summands if all(reading.summands[term] > 0 for reading in self.readings)]
        if not (positive and self.is_rising):
            return False
        return min(map(self._against, positive), key=lambda track: track.slope).grows

    def with_order_divided(self, power: Fraction) -> "Track":
        """Make the track of an order that is too small, by this power of the size."""
        return self._with_constants(lambda reading: reading.constant * reading.size ** float(power))

    def _against(self, term: Term) -> "Track":
        return self._with_constants(lambda reading: reading.measured / reading.summands[term])

    def _with_constants(self, constant: Callable[[Reading], float]) -> "Track":
        return replace(self, readings=[reading._replace(constant=constant(reading)) for reading in self.readings])


def branches(order: Term) -> list[list[Term]]:
    """Write an order as a minimum of sums, and list the terms of each sum."""
    if order.op == "min":
        return [branch for part in order.args for branch in branches(part)]
    if order.op == "add" and not any(map(_has_a_minus, order.args)):
        return [list(chain(*sums)) for sums in product(*map(branches, order.args))]
    if order.op == "mul":
        return [list(map(multiply, product(*sums))) for sums in product(*map(branches, order.args))]
    return [[order]]


def _has_a_minus(summand: Term) -> bool:
    return any(factor.op == "const" and factor.value < 0 for factor in operands_of("mul", summand))


def _slopes(points: list[tuple[float, float]]) -> list[float]:
    return [
        math.log(value / earlier_value) / math.log(size / earlier_size) if earlier_value and value else 0.0
        for (earlier_size, earlier_value), (size, value) in pairwise(points)
    ]

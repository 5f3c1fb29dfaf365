"""A track: the implied constant of a big-O claim along one family, and whether it grows."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import chain, pairwise, product
from typing import NamedTuple

from auditor.terms.canonical import Term, multiply, operands_of
from auditor.theory.instance import Instance

# A logarithm's slope is below the first figure, or falls by more than the second.
LEAST_SLOPE, STEADY = 0.2, 0.9
# What a run measures is linear in K until the agent has learnt, so a true bound's constant can rise for a long time.
# While it is that steep, only a constant this large, and this many times its first value, counts as growth.
LINEAR, LARGE, RISE = 0.85, 1e4, 1e3


class Reading(NamedTuple):
    """``summands`` holds the value of each term of the order."""

    size: float
    constant: float
    measured: float
    instance: Instance
    summands: Mapping[Term, float]


@dataclass(frozen=True)
class Track:
    """``may_be_learning`` if its sizes are lengths of a run that is measured. At ``pole`` the order is not positive."""

    family: str
    size: str
    may_be_learning: bool
    readings: list[Reading] = field(default_factory=list)
    pole: float | None = None

    @property
    def points(self) -> list[tuple[float, float]]:
        return [(each.size, each.constant) for each in self.readings]

    @property
    def largest(self) -> float:
        return max(each.constant for each in self.readings)

    @property
    def slope(self) -> float:
        """On log scales, between the last two sizes."""
        return [0.0, *_slopes(self.points)][-1]

    @property
    def is_rising(self) -> bool:
        return self.pole is None and self.slope >= LEAST_SLOPE

    @property
    def grows(self) -> bool:
        """Whether the slope persists over the last three steps."""
        slopes = _slopes(self.points)[-3:]
        if not self.is_rising or len(slopes) < 3 or min(slopes) < LEAST_SLOPE or slopes[-1] < STEADY * max(slopes):
            return False
        is_early = (
            self.may_be_learning and _slopes([(each.size, each.measured) for each in self.readings])[-1] >= LINEAR
        )
        return not is_early or self.readings[-1].constant > max(LARGE, RISE * self.readings[0].constant)

    def outgrows(self, summands: Sequence[Term]) -> bool:
        """Whether it grows against each term alone. Against their sum it can, while it only catches up with one."""
        tracks = [
            replace(
                self, readings=[each._replace(constant=each.measured / each.summands[term]) for each in self.readings]
            )
            for term in summands
            if all(each.summands[term] > 0 for each in self.readings)
        ]
        return bool(tracks) and self.is_rising and min(tracks, key=lambda track: track.slope).grows

    def with_order_divided(self, power: Fraction) -> "Track":
        readings = [each._replace(constant=each.constant * each.size ** float(power)) for each in self.readings]
        return replace(self, readings=readings)


def branches(order: Term) -> list[list[Term]]:
    """An order as a minimum of sums."""
    if order.op == "min":
        return [each for part in order.args for each in branches(part)]
    is_difference = order.op == "add" and any(map(_has_a_minus, order.args))
    if order.op not in ("add", "mul") or is_difference:
        return [[order]]
    choices = product(*map(branches, order.args))
    return [list(chain(*each) if order.op == "add" else map(multiply, product(*each))) for each in choices]


def _has_a_minus(summand: Term) -> bool:
    return any(each.op == "const" and each.value < 0 for each in operands_of("mul", summand))


def _slopes(points: list[tuple[float, float]]) -> list[float]:
    return [math.log(c1 / c0) / math.log(t1 / t0) if c0 and c1 else 0.0 for (t0, c0), (t1, c1) in pairwise(points)]

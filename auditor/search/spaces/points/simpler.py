"""Simpler numbers and distributions to try in place of a counterexample's, so that it can be checked on paper."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any

from auditor.search.spaces.points.interval import fractions
from auditor.search.spaces.points.numbers import normalised

_PLAIN = fractions("0 1 -1 2 1/2 -2 3 4 1/3 1/4 5 3/2 2/3 3/4 10 1/10")
_GRAINS = (1, 2, 3, 4, 5, 10, 100, 1000)
# So many of the shortest numbers are tried, then of the shortest that are near, and then of the nearest.
_SHORTEST, _NEAR, _NEAREST = 6, 4, 2


def length_of(numbers: Iterable[Fraction]) -> float:
    """Count about how many characters it takes to write some numbers. Zeros at the end cost little."""
    return sum(1 + _digits(number.numerator) + _digits(number.denominator) + (number < 0) / 10 for number in numbers)


def _digits(number: int) -> float:
    """Count without writing the number out, which Python refuses to do for a very long one."""
    head, zeros = abs(number), 0
    while head and head % 10 == 0:
        head, zeros = head // 10, zeros + 1
    return math.log10(1 + head) + zeros * 0.45


def simpler_numbers(value: Fraction, *, whole: bool) -> list[Fraction]:
    unit = Fraction(10) ** math.floor(math.log10(abs(value.numerator) or 1) - math.log10(value.denominator))
    grains = (unit * 10, unit, unit / 10, unit / 100)
    rounded = {way(value / grain) * grain for grain in grains for way in (math.floor, math.ceil)}
    options = {*_PLAIN, *rounded, value.limit_denominator(5), value.limit_denominator(10)}
    lengths = {option: length_of([option]) for option in sorted(options) if option.denominator == 1 or not whole}
    shorter = sorted((option for option in lengths if lengths[option] < length_of([value])), key=lengths.__getitem__)
    near = [option for option in shorter[_SHORTEST:] if abs(option - value) <= abs(value) / 2]
    nearest = sorted(shorter, key=lambda option: abs(option - value))
    return list(dict.fromkeys([*shorter[:_SHORTEST], *near[:_NEAR], *nearest[:_NEAREST]]))


def simpler_distributions(weights: Sequence[Fraction]) -> Iterator[tuple[Fraction, ...]]:
    """Round to ever finer grains, both plainly and so that no outcome is lost. Then round the weights' ratios."""
    if not any(weights):
        return
    for grain in _GRAINS:
        yield rounded_distribution(weights, grain)
        yield rounded_distribution(weights, grain, keeps_outcomes=True)
    least = min(filter(None, weights))
    for digits in (1, 2):
        yield normalised([Fraction(f"{float(weight / least):.{digits}g}") for weight in weights])


def rounded_distribution(weights: Sequence[Any], grain: int, *, keeps_outcomes: bool = False) -> tuple[Fraction, ...]:
    """Give multiples of 1/grain that add up to 1. With ``keeps_outcomes``, a rare outcome is rounded up."""
    if keeps_outcomes:
        least = sum(weights) / grain * 6 / 5
        weights = [weight and max(weight, least) for weight in weights]
    whole = sum(weights)
    totals = [round(part / whole * grain) for part in accumulate(weights, initial=0)]
    return tuple(Fraction(after - before, grain) for before, after in pairwise(totals))

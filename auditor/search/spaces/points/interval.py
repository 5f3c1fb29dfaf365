"""The values that the premises leave to one number, and drawing among them: simple numbers, ends and extreme scales."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from flint import fmpq

from auditor.mdp.draws import Draw, pick
from auditor.numbers.arithmetic import as_fraction


def fractions(text: str) -> list[Fraction]:
    return [Fraction(word) for word in text.split()]


# Both lists have the simplest first.
_DISTANCES = fractions(
    "0 1 2 1/2 3 4 1/4 3/2 5 3/4 7 10 1/10 16 30 100 1/100 1000 1/1000 1e4 1e6 1e-6 1e9 1e-9 1e15 1e-15"
)
_SHARES = fractions("1 0 1/2 1/4 3/4 1/3 2/3 1/10 9/10 1/100 99/100 1e-4 0.9999 1e-9")
# An irrational bound is moved inward by this share, so that it can be rounded.
_INWARD = 1e-5


@dataclass(frozen=True)
class Interval:
    """An end that is None is infinite."""

    low: Fraction | None = None
    high: Fraction | None = None
    excludes_low: bool = False
    excludes_high: bool = False

    def narrowed(self, bound: Any, *, is_upper: bool, is_strict: bool) -> "Interval":
        """Add a bound, which is a rational or a ball. One that is not finite changes nothing."""
        end = _as_end(bound, is_upper)
        if end is None:
            return self
        if is_upper and (self.high is None or end <= self.high):
            return replace(self, high=end, excludes_high=is_strict or (end == self.high and self.excludes_high))
        if not is_upper and (self.low is None or end >= self.low):
            return replace(self, low=end, excludes_low=is_strict or (end == self.low and self.excludes_low))
        return self

    def of_integers(self) -> "Interval":
        """Round each end inward to the first integer that it allows."""
        low, high = self.low, self.high
        if low is not None:
            low = Fraction(math.floor(low) + 1 if self.excludes_low else math.ceil(low))
        if high is not None:
            high = Fraction(math.ceil(high) - 1 if self.excludes_high else math.floor(high))
        return Interval(low, high)

    def nearest(self, value: Fraction, *, whole: bool) -> Fraction:
        """Bring a value inside. Past an end that is excluded there is no nearest value, so it stays where it is."""
        if whole:
            return self.of_integers().nearest(Fraction(round(value)), whole=False)
        if self.low is not None and value < self.low and not self.excludes_low:
            value = self.low
        if self.high is not None and value > self.high and not self.excludes_high:
            value = self.high
        return value

    def draw(self, draw: Draw, *, whole: bool) -> Fraction:
        if whole:
            distances = [distance for distance in _DISTANCES if distance.denominator == 1]
            return Fraction(round(self.of_integers()._draw(draw, distances)))
        return self._draw(draw, _DISTANCES[1:] if self.excludes_low or self.excludes_high else _DISTANCES)

    def _draw(self, draw: Draw, distances: list[Fraction]) -> Fraction:
        if self.low is not None and self.high is not None:
            excluded = {0: self.excludes_low, 1: self.excludes_high}
            share = pick(draw, [share for share in _SHARES if share not in (0, 1) or not excluded[int(share)]])
            stretch = _stretch(draw)
            return self.low + (self.high - self.low) * (share * stretch if share * stretch < 1 else share / stretch)
        distance = pick(draw, distances) * _stretch(draw)
        if self.low is not None:
            return self.low + distance
        if self.high is not None:
            return self.high - distance
        return distance * pick(draw, [1, -1])


def _stretch(draw: Draw) -> Fraction:
    """Draw a factor that is 1 half of the time, and otherwise up to 2."""
    return Fraction(max(draw(1, 64), 32), 32)


def _as_end(bound: Any, is_upper: bool) -> Fraction | None:
    if isinstance(bound, fmpq):
        return as_fraction(bound)
    if not bound.is_finite() or not math.isfinite(value := float(bound)):
        return None
    inward = abs(value) * (-_INWARD if is_upper else _INWARD)
    return Fraction(f"{value + inward:.6g}")

"""Where the entries of a family come from: from drawn patterns, or from the values that a case has already."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple, Protocol

from auditor.mdp.draws import Draw, pick
from auditor.replay.witness import place_of
from auditor.search.spaces.points.interval import Interval, fractions
from auditor.theory.problem import Problem

# Entries whose indices agree in this are drawn alike. Most often no two are.
_PATTERNS: list[Callable[[tuple[int, ...]], tuple[int, ...]]] = [
    lambda place: (),
    lambda place: place,
    lambda place: place[:1],
    lambda place: place[-1:],
    lambda place: (len(set(place[-2:])),),
    lambda place: (max(place) <= 1,),
    lambda place: (place[0] % 2,),
    lambda place: place,
    lambda place: place,
]
# Among how many of the simplest values an entry is drawn, and among which weights the entries of a row.
_PALETTES = [(3, [0]), (2, [0, 1]), (5, [1, 2, 3]), (8, [0, 0, 1, 9, 99]), (64, [1, 1, 10, 1000])]
_OWN_SHARES = fractions("1 1 1 1 0 1/10 1/100")
# A tight number stays this share away from a bound that it may not reach.
_CLEARANCE = Fraction(1, 50)


class Twin(NamedTuple):
    """Another family that one is to be near, and the share of its own choice that it keeps."""

    family: str
    own_share: Fraction


class Chooser(Protocol):
    @property
    def twins(self) -> Mapping[str, Twin]: ...

    def number(self, name: str, interval: Interval, *, whole: bool) -> Fraction: ...

    def weights(self, names: Sequence[str]) -> Sequence[Fraction]:
        """Give the entries of a row weights that are at least 0, and not all 0."""


class _Style(NamedTuple):
    pattern: Callable[[tuple[int, ...]], tuple[int, ...]]
    width: int
    weights: list[int]
    seed: int

    def generator(self, place: tuple[int, ...]) -> random.Random:
        return random.Random(hash((self.seed, *self.pattern(place))))


@dataclass(frozen=True)
class Patterned:
    """Each family has a style, which extends to any size. So has each number that is chosen after the entries."""

    styles: Mapping[str, _Style]
    twins: Mapping[str, Twin]

    @classmethod
    def drawn(cls, draw: Draw, problem: Problem, numbers: Iterable[str]) -> "Patterned":
        names = [*(family.name for family in problem.families), *numbers]
        styles = {name: _Style(pick(draw, _PATTERNS), *pick(draw, _PALETTES), draw(0, 9999)) for name in names}
        entries = (term for term in problem.subterms if term.op == "entry" and term.value.sort == "real")
        n_indices = {entry.value.name: len(entry.args) for entry in entries}
        twins = {}
        for name, count in n_indices.items():
            if alike := [other for other in n_indices if other != name and n_indices[other] == count]:
                twins[name] = Twin(pick(draw, alike), pick(draw, _OWN_SHARES))
        return cls(styles, {name: twin for name, twin in twins.items() if twin.own_share < 1})

    def number(self, name: str, interval: Interval, *, whole: bool) -> Fraction:
        family, place = place_of(name) or (name, (0,))
        style = self.styles[family]
        generator = style.generator(place)
        return interval.draw(lambda low, high: generator.randint(low, min(high, low + style.width - 1)), whole=whole)

    def weights(self, names: Sequence[str]) -> Sequence[Fraction]:
        family, place = place_of(names[0]) or ("", ())
        style = self.styles[family]
        generator = style.generator(place[:-1] or place)
        weights = [Fraction(generator.choice(style.weights)) for _ in names]
        if not any(weights):
            weights[generator.randrange(len(names))] = Fraction(1)
        return weights


@dataclass(frozen=True)
class Kept:
    """Given values, moved inside their bounds. If ``tight``, a number that the entries bound goes to that bound."""

    values: Mapping[str, Any]
    tight: bool

    @property
    def twins(self) -> Mapping[str, Twin]:
        return {}

    def number(self, name: str, interval: Interval, *, whole: bool) -> Fraction:
        value: Fraction = self.values.get(name, Fraction(0))
        if self.tight and not place_of(name):
            if interval.low is not None:
                value = interval.low + _clearance(interval.low, interval.excludes_low)
            elif interval.high is not None:
                value = interval.high - _clearance(interval.high, interval.excludes_high)
        return interval.nearest(value, whole=whole)

    def weights(self, names: Sequence[str]) -> Sequence[Fraction]:
        weights = [Fraction(max(self.values.get(name, 0), 0)) for name in names]
        return weights if any(weights) else [Fraction(1), *weights[1:]]


def _clearance(end: Fraction, is_excluded: bool) -> Fraction:
    return (abs(end) or 1) * _CLEARANCE if is_excluded else Fraction(0)

"""Making a counterexample's numbers simple enough to check on paper."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Any

from auditor.replay.witness import PointCase
from auditor.search.spaces.points.recipe import PointRecipe

MOST_TRIES = 300
_PLAIN = list(map(Fraction, "0 1 -1 2 1/2 -2 3 4 1/3 1/4 5 3/2 2/3 3/4 10 1/10".split()))


def simplest(
    recipe: PointRecipe, case: PointCase, fails: Callable[[PointCase], bool], tries: int = MOST_TRIES
) -> PointCase:
    """One change at a time, for as long as the case still fails."""
    seen = {case.describe()}
    while True:
        changed = (recipe.settled(values, name) for name, values in _changes(recipe, case))
        for candidate in sorted((each for each in changed if length_of(each) < length_of(case)), key=length_of):
            if candidate.describe() not in seen:
                seen.add(candidate.describe())
                if len(seen) > tries:
                    return case
                if fails(candidate):
                    case = candidate
                    break
        else:
            return case


def rounded_law(weights: Any, grain: int) -> tuple[Fraction, ...]:
    totals = [round(sum(weights[:place]) / sum(weights) * grain) for place in range(len(weights) + 1)]
    return tuple(Fraction(after - before, grain) for before, after in pairwise(totals))


def length_of(case: PointCase) -> float:
    return sum(1 + _digits(each.numerator) + _digits(each.denominator) + (each < 0) / 10 for each in case.numbers)


def _digits(number: int) -> float:
    """Zeros at the end cost little."""
    text = str(abs(number))
    return math.log10(1 + int(text.rstrip("0") or 0)) + (len(text) - len(text.rstrip("0") or "0")) * 0.45


def _changes(recipe: PointRecipe, case: PointCase) -> Iterator[tuple[str, dict[str, Any]]]:
    laws = {each.value.name for each in recipe.order if each.value.sort == "probability"}
    vectors = {name: each for name, each in case.values.items() if isinstance(each, tuple)}
    n_atoms = max(map(len, vectors.values()), default=0)
    for dropped in range(min(n_atoms, 8)) if n_atoms > 2 else ():
        rest = {name: each[:dropped] + each[dropped + 1 :] for name, each in vectors.items()}
        if all(sum(rest[name]) for name in laws):
            yield "", {**case.values, **rest, **{name: tuple(p / sum(rest[name]) for p in rest[name]) for name in laws}}
    for variable in recipe.order:
        value = case.values[name := variable.value.name]
        options: list[Any] = []
        if name in laws:
            options = [rounded_law(value, grain) for grain in (n_atoms, 3, 4, 5, 10, 100, 1000)]
        elif not isinstance(value, tuple):
            options = numbers_near(value, variable.sort)
        elif n_atoms <= 8:
            options = [
                (*value[:i], new, *value[i + 1 :])
                for i, old in enumerate(value)
                for new in numbers_near(old, variable.sort)
            ]
        yield from ((name, {**case.values, name: each}) for each in options)


def numbers_near(value: Fraction, sort: str) -> list[Fraction]:
    unit = Fraction(10) ** math.floor(math.log10(abs(value.numerator) or 1) - math.log10(value.denominator))
    rounded = [
        way(value / unit * grain) * unit / grain
        for grain in (Fraction(1, 10), 1, 10, 100)
        for way in (math.floor, math.ceil)
    ]
    options = {*_PLAIN, *rounded, *(value.limit_denominator(most) for most in (5, 10))}
    return sorted(each for each in options if sort == "real" or each.denominator == 1)

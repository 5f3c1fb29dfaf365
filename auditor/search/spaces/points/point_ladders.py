"""The ways in which a point can grow: in each magnitude, in all at once, and in its atoms."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import partial
from typing import Any

from auditor.replay.witness import PointCase
from auditor.search.climbing import Ladder
from auditor.search.spaces.points.recipe import PointRecipe
from auditor.terms.canonical import Term

MAGNITUDES = tuple(10**power for power in (0, 1, 3, 9, 27, 81, 250))
TERMS = tuple(4**power for power in range(9))
COPIES = tuple(2**power for power in range(9))
LARGEST = 10**280


def ladders(recipe: PointRecipe, start: PointCase) -> Iterator[Ladder[PointCase]]:
    numbers = [each for each in recipe.order if each.value.sort != "probability"]
    for variable in numbers:
        (low, high), _ = recipe.interval(variable, start.values)
        name, sizes = variable.value.name, TERMS if variable in recipe.caps else MAGNITUDES
        outward = [sign for sign, end in ((-1, low), (1, high)) if end is None and (sign > 0 or sizes is MAGNITUDES)]
        yield from (
            Ladder(sizes, partial(_outward, recipe, start, variable, sign), sizes is MAGNITUDES) for sign in outward
        )
        for end in {Fraction(each or 0) for each in (low, high)} if variable.sort == "real" else ():
            yield Ladder(MAGNITUDES, partial(_toward, recipe, start, name, end), is_cheap=True)
    if len(scaled := [each.value.name for each in numbers if each not in recipe.caps]) > 1:
        yield Ladder(MAGNITUDES, partial(_together, recipe, start, scaled), is_cheap=True)
    if any(each.axes for each in recipe.order):
        yield Ladder(COPIES, partial(with_split_atoms, recipe, start))


def with_split_atoms(recipe: PointRecipe, start: PointCase, copies: int) -> PointCase:
    laws = {each.value.name for each in recipe.order if each.value.sort == "probability"}
    split = {
        name: tuple(entry / (copies if name in laws else 1) for entry in value for _ in range(copies))
        for name, value in start.values.items()
        if isinstance(value, tuple)
    }
    return PointCase({**start.values, **split})


def _outward(recipe: PointRecipe, start: PointCase, variable: Term, sign: int, size: int) -> PointCase | None:
    """Of a vector, only the entry that is already furthest out moves."""
    value: Any = start.values[name := variable.value.name]
    furthest = max(value, key=lambda entry: sign * entry) if variable.axes else value
    moved = furthest + sign * max(abs(furthest), 1) * (size - 1)
    if variable.axes:
        moved = tuple(moved if place == value.index(furthest) else entry for place, entry in enumerate(value))
    elif variable in recipe.caps and moved > recipe.caps[variable] ** 2 // 2:
        return None
    return _within_limits(recipe, {**start.values, name: moved}, name)


def _toward(recipe: PointRecipe, start: PointCase, name: str, end: Fraction, size: int) -> PointCase | None:
    return _within_limits(recipe, {**start.values, name: _mapped(start.values[name], Fraction(1, size), end)}, name)


def _together(recipe: PointRecipe, start: PointCase, names: list[str], size: int) -> PointCase | None:
    scaled = {name: _mapped(start.values[name], Fraction(size), Fraction(0)) for name in names}
    return _within_limits(recipe, {**start.values, **scaled}, "")


def _mapped(value: Any, factor: Fraction, centre: Fraction) -> Any:
    return (
        tuple(_mapped(each, factor, centre) for each in value)
        if isinstance(value, tuple)
        else centre + (value - centre) * factor
    )


def _within_limits(recipe: PointRecipe, values: Mapping[str, Any], moved: str) -> PointCase | None:
    case = recipe.settled(values, moved)
    return case if fits_a_file(case) else None


def fits_a_file(case: PointCase) -> bool:
    """Whether its numbers are short enough to be stored as a counterexample."""
    return all(max(abs(number.numerator), number.denominator) < LARGEST for number in case.numbers)

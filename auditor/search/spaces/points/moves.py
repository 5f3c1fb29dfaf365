"""Tuning the entries of families towards a violation, and then making them simple enough to check on paper."""

import random
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any, TypeVar

from auditor.replay.witness import PointCase, place_of
from auditor.search.climbing import Attempt
from auditor.search.searching import Judged
from auditor.search.spaces.points.families import FamilyRecipe
from auditor.search.spaces.points.simplest import length_of, numbers_near, rounded_law

T = TypeVar("T")

MOST_TRIES, LONGEST_NUMBER = 500, 400
# Simplifying stops once it has filled in this many entries, since a large case takes long to fill.
MOST_ENTRIES_SETTLED = 40_000
_FACTORS = list(map(Fraction, "0 -1 2 1/2 3/2 2/3 10 1/10 11/10 9/10".split()))


def tune(
    settled: Callable[[dict[str, Any]], PointCase],
    names: Sequence[str],
    case: PointCase,
    attempt: Attempt[PointCase, T],
    tries: int,
    seed: int,
) -> list[Judged[T]]:
    """Hill climbing on the named numbers, which also walks along plateaus. If a case fails, it is the last."""
    generator, found = random.Random(seed), list(filter(None, [attempt(case)]))
    best, seen = found[0].score if found else -1.0, {case.describe()}
    for _ in range(tries):
        values = dict(case.values)
        if not (present := [name for name in names if name in values]):  # a move can lower a size
            break
        for _ in range(generator.choice([1, 1, 2])):
            values |= _moved(values, present, generator)
        moved = settled(values)
        is_small = all(max(abs(n.numerator), n.denominator).bit_length() < LONGEST_NUMBER for n in moved.numbers)
        if is_small and (text := moved.describe()) not in seen and (judged := attempt(moved)):
            seen.add(text)
            found.append(judged)
            if judged.fails:
                break
            if judged.score >= best:
                case, best = moved, judged.score
    return found


def _moved(values: dict[str, Any], names: Sequence[str], generator: random.Random) -> dict[str, Any]:
    """One family is picked, so that a number gets as many turns as a table does."""
    families: dict[str, list[str]] = {}
    for each in names:
        families.setdefault((place_of(each) or (each,))[0], []).append(each)
    members = generator.choice(list(families.values()))
    name, factor, kind = generator.choice(members), generator.choice(_FACTORS), generator.randrange(8)
    place = place_of(name)
    if isinstance(atoms := values[name], tuple):
        at = generator.randrange(len(atoms))
        return {name: (*atoms[:at], atoms[at] * factor if atoms[at] else Fraction(1), *atoms[at + 1 :])}
    if kind == 5 and not place:  # as another number is
        return {name: generator.choice(PointCase(values).numbers)}
    if kind == 0 and place:  # as another family has it, in this row or everywhere
        other, depth = generator.choice(list(families)), generator.choice([0, len(place[1]) - 1])
        row = [each for each in members if (place_of(each) or place)[1][:depth] == place[1][:depth]]
        return {each: values.get(other + each.removeprefix(place[0]), values[each]) for each in row}
    if kind == 1:
        return {each: values[each] * factor for each in members}
    if kind == 2:
        return {name: values[generator.choice(members)] if place else 1 - (1 - values[name]) * factor}
    if kind in (3, 4):
        return {name: values[name] + generator.choice([1, -1]) * Fraction(10) ** generator.randint(-3, 2)}
    return {name: values[name] * factor if values[name] else Fraction(1)}


def simplest_entries(recipe: FamilyRecipe, case: PointCase, fails: Callable[[PointCase], bool]) -> PointCase:
    """One change at a time, for as long as the case still fails."""
    seen, stage, is_better = {case.describe()}, 0, False
    entries_settled = 0
    while len(seen) < MOST_TRIES and entries_settled < MOST_ENTRIES_SETTLED:
        stages = [*recipe.sizes, *recipe.chosen(case)]
        if stage >= len(stages):
            if not is_better:
                break
            stage, is_better = 0, False
        name, stage = stages[stage], stage + 1
        changes = _smaller(recipe, case, name) if name in recipe.sizes else _plainer(recipe, case, name)
        for values, tight in (
            (values, tight) for values in changes for tight in (False, True)[: 1 + _has_late(recipe, case)]
        ):
            changed = recipe.settled(values, tight=tight)
            entries_settled += len(changed.values)
            if _cost(recipe, changed) < _cost(recipe, case) and changed.describe() not in seen:
                seen.add(changed.describe())
                if fails(changed):
                    case, is_better, stage = changed, True, stage - (name in recipe.sizes)
                    break
    return case


def _has_late(recipe: FamilyRecipe, case: PointCase) -> bool:
    return bool(recipe.grid(case.values).late)


def _cost(recipe: FamilyRecipe, case: PointCase) -> tuple[Any, ...]:
    chosen = PointCase({name: case.values[name] for name in recipe.chosen(case)})
    return sum(abs(case.values[name]) for name in recipe.sizes), length_of(chosen)


def _smaller(recipe: FamilyRecipe, case: PointCase, size: str) -> Iterator[dict[str, Any]]:
    """Without one index along the axes that this size measures: first the last, and then each other."""
    less = {**case.values, size: case.values[size] - 1}
    yield from ({**case.values, size: case.values[size] // 2}, less)
    before, after = (recipe.extents(values) for values in (case.values, recipe.plain.settled(less).values))
    axes = {axis: top for axis, top in before.items() if after.get(axis, top) < top}
    for back in range(1, min(int(case.values[size]), 6)):
        values = {name: value for name, value in less.items() if not place_of(name)}
        for name, (family, place) in recipe.grid(case.values).places.items():
            dropped = [axes[family, at] - back if (family, at) in axes else None for at in range(len(place))]
            if name in case.values and all(index != gone for index, gone in zip(place, dropped, strict=True)):
                moved = (
                    index - (gone is not None and index > gone) for index, gone in zip(place, dropped, strict=True)
                )
                values[recipe.grid(case.values).keys[family].at(moved)] = case.values[name]
        yield values


def _plainer(recipe: FamilyRecipe, case: PointCase, name: str) -> Iterator[dict[str, Any]]:
    grid, value = recipe.grid(case.values), case.values[name]
    if name in grid.rows:
        names, _ = grid.rows[name]
        weights = [case.values.get(each, 0) for each in names]
        grains = (1, 2, 4, 10, 100) if name == names[0] and any(weights) else ()
        raised = {grain: [max(each, Fraction(1, grain)) if each else 0 for each in weights] for grain in grains}
        laws = [rounded_law(each, grain) for grain in grains for each in (weights, raised[grain])]
        yield from ({**case.values, **dict(zip(names, law, strict=True))} for law in laws)
        return
    shorter = [(length_of(PointCase({name: each})), each) for each in numbers_near(value, "real")]
    shorter = sorted(each for each in shorter if each[0] < length_of(PointCase({name: value})))
    nearest = sorted(shorter[3:], key=lambda each: (abs(each[1] - value) > abs(value) / 2, each[0]))
    is_whole = getattr(grid.key_of(name), "sort", "") == "integer"
    closest = sorted(shorter, key=lambda each: abs(each[1] - value))
    options = (each for _, each in (*shorter[:3], *nearest[:4], *closest[:2]) if each.denominator == 1 or not is_whole)
    yield from ({**case.values, name: each} for each in options)

"""The ways in which the numbers of a point can grow: outward, toward an end, all at once, and in their outcomes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain
from typing import Any

from auditor.search.space import Growth
from auditor.search.spaces.points.numbers import MOST_OUTCOMES, Numbers, Values
from auditor.terms.canonical import Term

MAGNITUDES = [10**power for power in (0, 1, 3, 9, 27, 81, 250)]
TERMS = [4**power for power in range(9)]
COPIES = [1, 4, 16, 64, 256, 1000]
MOST_SPLIT_OUTCOMES = 1024


def magnitudes(numbers: Numbers, start: Mapping[str, Any]) -> Iterator[Growth[Values]]:
    """Each number that is no size goes toward the ends of its range and toward 0, and then all grow together."""
    free = [v for v in numbers.order if v not in numbers.sizes and v.value.name not in numbers.distributions]
    for variable in free:
        name, interval = variable.value.name, numbers.interval(variable, start)
        changes: list[Callable[[Any, int], Any]] = []
        if interval.low is None:
            changes.append(partial(_outward, -1))
        if interval.high is None:
            changes.append(partial(_outward, 1))
        if variable.sort == "real":
            ends = {interval.low or Fraction(0), interval.high or Fraction(0)}
            changes += [partial(_toward, end) for end in sorted(ends)]
        for change in changes:
            yield Growth(MAGNITUDES, partial(_changed, numbers, start, [name], change), is_cheap=True)
    if len(free) > 1:
        names = [variable.value.name for variable in free]
        yield Growth(MAGNITUDES, partial(_changed, numbers, start, names, _scaled), is_cheap=True)


def lengths(numbers: Numbers, start: Mapping[str, Any]) -> Iterator[Growth[Values]]:
    """Each sum gets more terms, and the distributions more outcomes."""
    for size in numbers.sizes:
        if numbers.interval(size, start).high is None:
            yield Growth(TERMS, partial(_longer, numbers, start, size))
    if count := n_outcomes(start):
        groups = [range(count), *([outcome] for outcome in range(min(count, MOST_OUTCOMES)))]
        yield from (Growth(COPIES, partial(with_split_outcomes, numbers, start, group)) for group in groups)


def n_outcomes(values: Mapping[str, Any]) -> int:
    return max((len(value) for value in values.values() if isinstance(value, tuple)), default=0)


def with_split_outcomes(
    numbers: Numbers, start: Mapping[str, Any], outcomes: Sequence[int], copies: int
) -> Values | None:
    """Replace each of these outcomes by so many equal ones."""
    counts = [copies if outcome in outcomes else 1 for outcome in range(n_outcomes(start))]
    if sum(counts) > MOST_SPLIT_OUTCOMES:
        return None
    split = dict(start)
    for name, value in start.items():
        if isinstance(value, tuple):
            is_shared = name in numbers.distributions
            entries = (
                ([entry / count] if is_shared else [entry]) * count for entry, count in zip(value, counts, strict=True)
            )
            split[name] = tuple(chain.from_iterable(entries))
    return split


def _longer(numbers: Numbers, start: Mapping[str, Any], size: Term, factor: int) -> Values | None:
    longer = _changed(numbers, start, [size.value.name], partial(_outward, 1), factor)
    return longer if longer[size.value.name] <= numbers.sizes[size] ** 2 // 2 else None


def _changed(
    numbers: Numbers, start: Mapping[str, Any], names: list[str], change: Callable[[Any, int], Any], factor: int
) -> Values:
    changed = {name: change(start[name], factor) for name in names}
    return numbers.settled({**start, **changed}, keeping=names[0] if len(names) == 1 else "")


def _outward(sign: int, value: Any, factor: int) -> Any:
    """Of a vector, only the entry that is already furthest out moves."""
    if not isinstance(value, tuple):
        return value + sign * max(abs(value), 1) * (factor - 1)
    place = value.index(max(value) if sign > 0 else min(value))
    return (*value[:place], _outward(sign, value[place], factor), *value[place + 1 :])


def _toward(end: Fraction, value: Any, factor: int) -> Any:
    if isinstance(value, tuple):
        return tuple(_toward(end, entry, factor) for entry in value)
    return end + (value - end) / factor


def _scaled(value: Any, factor: int) -> Any:
    return tuple(entry * factor for entry in value) if isinstance(value, tuple) else value * factor

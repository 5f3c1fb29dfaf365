"""What a search covered: the least and the largest value that it gave to each quantity."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import TypeAlias

from auditor.replay.witness import PointCase, place_of
from auditor.theory.instance import Instance

Ranges: TypeAlias = dict[str, tuple[Fraction, Fraction]]


def ranges_of(cases: Iterable[PointCase | Instance]) -> Ranges:
    return joined({name: (min(values), max(values)) for name, values in _values(each) if values} for each in cases)


def joined(parts: Iterable[Ranges]) -> Ranges:
    found: Ranges = {}
    for name, (low, high) in (each for part in parts for each in part.items()):
        least, most = found.get(name, (low, high))
        found[name] = min(least, low), max(most, high)
    return found


def _values(case: PointCase | Instance) -> Iterator[tuple[str, tuple[Fraction, ...]]]:
    if isinstance(case, PointCase):
        by_family: dict[str, list[Fraction]] = {}
        for name, each in case.values.items():
            by_family.setdefault((place_of(name) or (name,))[0], []).extend(each if isinstance(each, tuple) else [each])
        yield from ((name, tuple(values)) for name, values in by_family.items())
        yield "atoms", tuple(Fraction(len(each)) for each in case.values.values() if isinstance(each, tuple))
        yield "samples", (Fraction(1), Fraction(case.samples)) if case.samples else ()
        return
    sizes = {"S": case.mdp.n_states, "A": case.mdp.n_actions, "H": case.mdp.horizon}
    yield from ((name, (Fraction(value),)) for name, value in sizes.items())
    yield from ((name, (value,)) for name, value in case.parameters.items())
    yield "rewards", tuple({paid for pair in case.mdp.flat for paid, _ in (pair.rewards[0], pair.rewards[-1])})
    yield from ((name, tuple(entries)) for name, entries in case.tables.items())

"""What a search covered: the least and the largest value that it gave to each quantity."""

from collections.abc import Iterable
from fractions import Fraction
from typing import TypeAlias

from auditor.replay.witness import PointCase, place_of
from auditor.theory.instance import Instance

Ranges: TypeAlias = dict[str, tuple[Fraction, Fraction]]


def ranges_of(cases: Iterable[PointCase | Instance]) -> Ranges:
    found = (_of_a_point(case) if isinstance(case, PointCase) else _of_an_instance(case) for case in cases)
    return joined({name: (min(values), max(values)) for name, values in case.items() if values} for case in found)


def joined(parts: Iterable[Ranges]) -> Ranges:
    found: Ranges = {}
    for part in parts:
        for name, (low, high) in part.items():
            least, most = found.get(name, (low, high))
            found[name] = min(least, low), max(most, high)
    return found


def _of_a_point(case: PointCase) -> dict[str, list[Fraction]]:
    """The entries of a family are listed under its name."""
    values: dict[str, list[Fraction]] = {}
    for name, value in case.values.items():
        family, _ = place_of(name) or (name, ())
        values.setdefault(family, []).extend(value if isinstance(value, tuple) else [value])
    values["atoms"] = [Fraction(len(value)) for value in case.values.values() if isinstance(value, tuple)]
    if case.samples:
        values["samples"] = [Fraction(1), Fraction(case.samples)]
    return values


def _of_an_instance(instance: Instance) -> dict[str, list[Fraction]]:
    mdp = instance.mdp
    numbers: dict[str, Fraction | int] = {
        "S": mdp.n_states,
        "A": mdp.n_actions,
        "H": mdp.horizon,
        **instance.parameters,
    }
    values = {name: [Fraction(number)] for name, number in numbers.items()}
    values["rewards"] = list({paid for pair in mdp.flat for paid, _ in (pair.rewards[0], pair.rewards[-1])})
    return values | {name: list(entries) for name, entries in instance.tables.items()}

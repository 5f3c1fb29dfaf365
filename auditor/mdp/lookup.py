"""Finding the MDP that an argument on the command line names: a file, a Gymnasium environment or a family."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from pathlib import Path

from auditor.errors import InputError
from auditor.files import read_json
from auditor.mdp import constructions, mazes
from auditor.mdp.base import MAX_TRANSITIONS, BaseMDP, check_size
from auditor.mdp.draws import seeded
from auditor.mdp.npz import read_npz
from auditor.mdp.reading import at
from auditor.mdp.tables import read_json_file
from auditor.mdp.toy_text import make_environment, read_gym
from auditor.mdp.transition_rows import read_csv
from auditor.numbers.exact import brief, whole


@dataclass(frozen=True)
class NamedFamily:
    """A family whose members are named by whole numbers, as in ``dense:3,2,0``.

    ``transitions`` counts those of a member without building it, and ``build`` takes a horizon or None before the
    numbers. The first number is at least ``least``.
    """

    defaults: dict[str, int]
    build: Callable[..., BaseMDP]
    transitions: Callable[..., int]
    least: int = 1

    def usage(self, name: str) -> str:
        return f"{name}:{','.join(self.defaults)}"


def _random(support: int | None) -> NamedFamily:
    def build(horizon: int | None, states: int, actions: int, seed: int) -> BaseMDP:
        horizon = horizon or states
        check_size(horizon, states * actions)
        noisy = support is None
        return constructions.random_mdp(seeded(seed), states, actions, horizon, support=support, noisy=noisy, grain=20)

    defaults = {"STATES": 3, "ACTIONS": 2, "SEED": 0}
    return NamedFamily(defaults, build, lambda states, actions, seed: states * actions * (support or states))


def _line(build: Callable[[int, int], BaseMDP], steps_per_state: int, horizon: int | None, states: int) -> BaseMDP:
    horizon = horizon or steps_per_state * states
    check_size(horizon, 2 * states)
    return build(states, horizon)


def _maze(layout: Callable[[int], mazes.Maze], default: int, least: int) -> NamedFamily:
    return NamedFamily(
        {"SIZE": default}, lambda horizon, size: mazes.maze_mdp(layout(size), horizon), lambda size: 8 * size**2, least
    )


def _evenly(count: int) -> list[Fraction]:
    """So many numbers, evenly spaced strictly between 0 and 1."""
    return [Fraction(rank + 1, count + 1) for rank in range(count)]


FAMILIES = {
    "dense": _random(None),
    "sparse": _random(2),
    "deterministic": _random(1),
    "bandit": NamedFamily(
        {"ARMS": 2}, lambda horizon, arms: constructions.bandit(_evenly(arms), horizon or 1), lambda arms: 2 * arms
    ),
    "fork": NamedFamily(
        {"BRANCHES": 2}, lambda horizon, n: constructions.fork(_evenly(n), horizon or 2), lambda n: n * (n + 1)
    ),
    "tree": NamedFamily(
        {"DEPTH": 3},
        lambda horizon, depth: constructions.tree(depth, lambda leaf: Fraction(leaf + 1, 2**depth), horizon),
        lambda depth: 4 * 2 ** min(depth, 64),
    ),
    "chain": NamedFamily({"LENGTH": 9}, partial(_line, constructions.chain, 1), lambda length: 2 * length),
    "riverswim": NamedFamily({"STATES": 10}, partial(_line, constructions.riverswim, 4), lambda n: 4 * n, least=2),
    "gap": NamedFamily(
        {"SIZE": 1},
        lambda horizon, size: constructions.gap_mdp(size, horizon or 3),
        lambda size: (size + 6) * (size + 1),
    ),
    "open-grid": _maze(mazes.open_grid, 8, least=2),
    "corridor": _maze(mazes.corridor, 10, least=6),
    "double-corridor": _maze(mazes.double_corridor, 10, least=6),
}


def look_up(argument: str, horizon: int | None, layout: str | None) -> BaseMDP:
    """The MDP that the argument names. A ``horizon`` overrides its own, and ``layout`` orders the axes of arrays."""
    if horizon is not None:
        check_size(horizon, 1)
    if layout not in (None, "sas", "ass"):
        raise InputError(f"the layout is sas (state first) or ass (action first), not {brief(layout)}")
    name, _, text = argument.partition(":")
    if name == "gym":
        return read_gym(make_environment(text), horizon)
    if name in FAMILIES:
        return FAMILIES[name].build(horizon, *_numbers(name, text))
    if argument and (Path(argument).suffix or os.path.exists(argument)):  # noqa: PTH110 (it takes any name)
        return _read_file(Path(argument), horizon, layout)
    known = " ".join(family.usage(name) for name, family in FAMILIES.items())
    raise InputError(f"{brief(argument)} is neither a file nor a family; the families are {known}")


def _read_file(path: Path, horizon: int | None, layout: str | None) -> BaseMDP:
    suffix = path.suffix.lower()
    if suffix == ".npz":
        return read_npz(path, horizon, layout)
    if suffix in (".csv", ".tsv"):
        return read_csv(path, horizon)
    if suffix != ".json" and path.is_file() and not _is_json(path):
        raise InputError(f"{path} is in no known format; those that are read are .json, .npz and .csv")
    return read_json_file(path, horizon)


def _is_json(path: Path) -> bool:
    try:
        return bool(read_json(path))
    except InputError:
        return False


def _numbers(name: str, text: str) -> list[int]:
    """The numbers that name a member of a family, with the defaults for those that are left out."""
    family = FAMILIES[name]
    given = [at(family.usage(name), whole, part) for part in text.split(",")] if text else []
    if len(given) > len(family.defaults):
        raise InputError(f"too many numbers for {family.usage(name)}")
    numbers = given + list(family.defaults.values())[len(given) :]
    for label, number, least in zip(family.defaults, numbers, (family.least, 1, 0), strict=False):
        if number < least:
            raise InputError(f"{family.usage(name)} needs {label} of at least {least}, not {number}")
    if family.transitions(*numbers) > MAX_TRANSITIONS:
        raise InputError(f"{name}:{text} has more than the limit of {MAX_TRANSITIONS:,} transitions")
    return numbers

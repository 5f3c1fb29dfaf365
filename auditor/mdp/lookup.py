"""From an MDP argument on the command line to an MDP."""

import os
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from auditor.errors import InputError
from auditor.files import read_json
from auditor.mdp import families, mazes
from auditor.mdp.draws import seeded
from auditor.mdp.model import MAX_TRANSITIONS, MDP, check_size
from auditor.mdp.npz import read_npz
from auditor.mdp.rescaling import rescaled
from auditor.mdp.tables import read_mdp
from auditor.mdp.toy_text import from_gym, make_environment
from auditor.mdp.transition_rows import read_csv
from auditor.numbers.exact import brief, whole


@dataclass(frozen=True)
class NamedFamily:
    """``transitions`` takes the arguments in order, and ``build`` a horizon or None before them.

    ``least`` is the smallest first argument.
    """

    defaults: dict[str, int]
    build: Callable[..., MDP]
    transitions: Callable[..., int]
    least: int = 1

    def usage(self, name: str) -> str:
        return f"{name}:{','.join(self.defaults)}"


def _random(support: int | None) -> NamedFamily:
    def build(horizon: int | None, states: int, actions: int, seed: int) -> MDP:
        check_size(steps := horizon or states, states * actions)
        noisy = support is None
        return families.random_mdp(seeded(seed), states, actions, steps, support=support, noisy=noisy, grain=20)

    defaults = {"STATES": 3, "ACTIONS": 2, "SEED": 0}
    return NamedFamily(defaults, build, lambda states, actions, seed: states * actions * (support or states))


def _line(build: Callable[[int, int], MDP], steps_for_each_state: int) -> Callable[[int | None, int], MDP]:
    def checked(horizon: int | None, states: int) -> MDP:
        check_size(steps := horizon or steps_for_each_state * states, 2 * states)
        return build(states, steps)

    return checked


def _maze(layout: Callable[[int], mazes.Maze], size: int, least: int) -> NamedFamily:
    return NamedFamily({"SIZE": size}, lambda horizon, size: layout(size).mdp(horizon), lambda size: 8 * size**2, least)


def _evenly(count: int) -> list[Fraction]:
    return [Fraction(rank + 1, count + 1) for rank in range(count)]


FAMILIES = {
    "dense": _random(None),
    "sparse": _random(2),
    "deterministic": _random(1),
    "bandit": NamedFamily(
        {"ARMS": 2}, lambda horizon, arms: families.bandit(_evenly(arms), horizon or 1), lambda arms: 2 * arms
    ),
    "fork": NamedFamily(
        {"BRANCHES": 2}, lambda horizon, n: families.fork(_evenly(n), horizon or 2), lambda n: n * (n + 1)
    ),
    "tree": NamedFamily(
        {"DEPTH": 3},
        lambda horizon, depth: families.tree(depth, lambda leaf: Fraction(leaf + 1, 2**depth), horizon),
        lambda depth: 4 << min(depth, 64),
    ),
    "chain": NamedFamily({"LENGTH": 9}, _line(families.chain, 1), lambda length: 2 * length),
    "riverswim": NamedFamily({"STATES": 10}, _line(families.riverswim, 4), lambda n: 4 * n, least=2),
    "gap": NamedFamily(
        {"SIZE": 1}, lambda horizon, size: families.gap_mdp(size, horizon or 3), lambda size: (size + 6) * (size + 1)
    ),
    "open-grid": _maze(mazes.open_grid, 8, least=2),
    "corridor": _maze(mazes.corridor, 10, least=6),
    "double-corridor": _maze(mazes.double_corridor, 10, least=6),
}


def load_mdp(argument: str, horizon: int | None = None, *, layout: str | None = None, rescale: bool = False) -> MDP:
    """The MDP in a file, or the member of a family such as ``riverswim:10``.

    >>> load_mdp("riverswim:10").horizon
    40
    """
    if rescale:
        return rescaled(load_mdp(argument, horizon, layout=layout))
    if horizon is not None:
        check_size(horizon, 1)
    if layout not in (None, "sas", "ass"):
        raise InputError(f"the layout is sas (state first) or ass (action first), not {brief(layout)}")
    name, _, text = argument.partition(":")
    if name == "gym":
        return from_gym(make_environment(text), horizon)
    if name not in FAMILIES:
        if argument and (Path(argument).suffix or os.path.exists(argument)):  # noqa: PTH110 (it takes any name)
            return _read(Path(argument), horizon, layout)
        known = " ".join(family.usage(name) for name, family in FAMILIES.items())
        raise InputError(f"{brief(argument)} is neither a file nor a family; the families are {known}")
    return FAMILIES[name].build(horizon, *_arguments(name, text))


def load_endless(argument: str, *, layout: str | None = None, rescale: bool = False) -> MDP:
    """For values with no horizon, so that the file needs none. A discount in it is left to the caller."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* has the discount ")
        with suppress(InputError):
            return load_mdp(argument, layout=layout, rescale=rescale)
        return load_mdp(argument, 1, layout=layout, rescale=rescale)


def _read(path: Path, horizon: int | None, layout: str | None) -> MDP:
    if path.suffix.lower() == ".npz":
        return read_npz(path, horizon, layout)
    if path.suffix.lower() in (".csv", ".tsv"):
        return read_csv(path, horizon)
    if path.suffix.lower() != ".json" and path.is_file() and not _is_json(path):
        raise InputError(f"{path} is in no known format; those that are read are .json, .npz and .csv")
    return read_mdp(path, horizon)


def _is_json(path: Path) -> bool:
    with suppress(InputError):
        return bool(read_json(path))
    return False


def _arguments(name: str, text: str) -> list[int]:
    family = FAMILIES[name]
    try:
        given = [whole(part) for part in text.split(",")] if text else []
    except InputError as error:
        raise InputError(f"{family.usage(name)}: {error}") from None
    if len(given) > len(family.defaults):
        raise InputError(f"too many numbers for {family.usage(name)}")
    numbers = given + list(family.defaults.values())[len(given) :]
    for label, number, least in zip(family.defaults, numbers, (family.least, 1, 0), strict=False):
        if number < least:
            raise InputError(f"{family.usage(name)} needs {label} of at least {least}, not {number}")
    if family.transitions(*numbers) > MAX_TRANSITIONS:
        raise InputError(f"{name}:{text} has more than the limit of {MAX_TRANSITIONS:,} transitions")
    return numbers

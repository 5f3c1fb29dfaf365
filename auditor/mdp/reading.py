"""What the readers of MDPs share: errors that say where they arose, and the tables of a list of transitions."""

import difflib
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeAlias, TypeVar

import numpy as np

from auditor.errors import InputError
from auditor.mdp.entries import entry
from auditor.numbers.exact import brief

T = TypeVar("T")

Transition: TypeAlias = tuple[int, Any, Any]
"""A next state, a reward and their probability."""
PairData: TypeAlias = tuple[Any, Any]
"""One pair's entries in the transitions and the rewards of an MDP file."""

FORBIDDEN: PairData = (None, None)


class NoHorizon(InputError):
    """A file has no horizon, and none was given. It may have a ``discount`` instead."""

    def __init__(self, path: object, discount: Fraction | None = None) -> None:
        if discount is None:
            told = "has no horizon; add --horizon H, or use `auditor solve` with --discount G or --average"
        else:
            told = (
                f"has the discount {float(discount):g} and no horizon; only `auditor solve` takes a --discount, "
                "so add --horizon H for episodes whose rewards are added without one"
            )
        super().__init__(f"{path} {told}")
        self.discount = discount


def at(place: object, read: Callable[..., T], *arguments: Any) -> T:
    """Call ``read``, and put the ``place`` in front of its message if it refuses the input."""
    try:
        return read(*arguments)
    except NoHorizon:
        raise
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def is_list(data: Any) -> bool:
    return isinstance(data, list | tuple) or (isinstance(data, np.ndarray) and data.ndim > 0)


def check_keys(data: Any, required: Sequence[str], optional: Sequence[str]) -> None:
    """Refuse data that lacks a required key, or that has an unknown one."""
    if not isinstance(data, Mapping):
        raise InputError(f"expected an object with the keys {', '.join(required)}, not {brief(data)}")
    known = sorted({*required, *optional})
    for key in data:
        if key not in known:
            guesses = difflib.get_close_matches(str(key).lower(), known, n=1)
            hint = f"did you mean {guesses[0]!r}?" if guesses else f"the keys are {', '.join(known)}"
            raise InputError(f"unknown key {brief(key)}; {hint}")
    for key in required:
        if key not in data:
            raise InputError(f"the key {key!r} is missing")


def pair_data(transitions: Iterable[Transition]) -> PairData:
    """The entries of the pair with these transitions. Several may lead to one state."""
    payments: dict[int, list[tuple[Any, Fraction]]] = {}
    for to, paid, given in transitions:
        chance = entry(given)
        if chance < 0:
            raise InputError(f"the probability {brief(given)} is outside [0, 1]")
        payments.setdefault(to, [])
        if chance:
            payments[to].append((paid, chance))
    moves = {to: sum((chance for _, chance in law), Fraction(0)) for to, law in payments.items()}
    return moves, {to: [(paid, chance / moves[to]) for paid, chance in law] for to, law in payments.items() if law}


def ended(state: int) -> PairData:
    """The entries of an action in a state at which the episode has ended. It stays there, and pays nothing."""
    return {state: 1}, 0


def tables_of(pairs: Sequence[Sequence[PairData]]) -> dict[str, Any]:
    """The transitions and the rewards of an MDP file, from ``pairs[state][action]``."""
    return {
        "transitions": [[moves for moves, _ in row] for row in pairs],
        "rewards": [[rewards for _, rewards in row] for row in pairs],
    }

"""The class `MDP`, and the types of its parts. The rest of the engine imports them from here."""

import warnings
from contextlib import suppress
from os import PathLike, fspath
from typing import Any, Self

from auditor.displayed import Displayed
from auditor.errors import InputError
from auditor.mdp import arrays, lookup, tables, toy_text
from auditor.mdp.base import BaseMDP, Table
from auditor.mdp.stages import Floats, Integers, Pair, RewardLaw, Stage, StateLaw

__all__ = ["MDP", "Floats", "Integers", "Pair", "RewardLaw", "Stage", "StateLaw", "Table"]


class MDP(BaseMDP, Displayed):
    """An episodic MDP, stationary or layered. Build one with `MDP.from_tables`, or read one with `MDP.load`.

    `BaseMDP` describes its fields and its other methods.
    """

    @classmethod
    def of(cls, built: BaseMDP) -> Self:
        """The MDP that a reader or a construction has built."""
        return cls(**built.__getstate__())

    @classmethod
    def from_data(cls, data: Any) -> Self:
        """An MDP from the contents of an MDP file, as plain data."""
        return cls.of(tables.read_data(data))

    @classmethod
    def from_tables(cls, transitions: Any, rewards: Any, horizon: int, **optional: Any) -> Self:
        """An MDP from nested lists or arrays laid out as in an MDP file. The file's other keys are keywords.

        >>> MDP.from_tables([[["2/3", "1/3"]], [{1: 1}]], [[0], [1]], horizon=4).n_states
        2
        """
        return cls.from_data({"transitions": transitions, "rewards": rewards, "horizon": horizon, **optional})

    @classmethod
    def from_arrays(cls, transitions: Any, rewards: Any, horizon: int, **optional: Any) -> Self:
        """An MDP from numpy or scipy.sparse arrays. ``layout`` and the other keys of an MDP file are keywords."""
        return cls.of(arrays.read_arrays(transitions, rewards, horizon, **optional))

    @classmethod
    def from_gym(cls, source: Any, horizon: int | None = None) -> Self:
        """An MDP from a Gymnasium toy_text environment, or from its table ``P``."""
        return cls.of(toy_text.read_gym(source, horizon))

    @classmethod
    def load(
        cls,
        argument: str | PathLike[str],
        horizon: int | None = None,
        *,
        layout: str | None = None,
        rescale: bool = False,
    ) -> Self:
        """An MDP named as on the command line: a file, a family or ``gym:NAME``.

        With ``rescale``, its rewards are mapped into [0, 1].

        >>> MDP.load("riverswim:10").horizon
        40
        """
        mdp = cls.of(lookup.look_up(fspath(argument), horizon, layout))
        return mdp.rescaled() if rescale else mdp

    @classmethod
    def load_endless(cls, argument: str, *, layout: str | None = None, rescale: bool = False) -> Self:
        """As `load`, for values with no horizon, so that a file needs none. A discount in it is left to the caller."""
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".* has the discount ")
            with suppress(InputError):
                return cls.load(argument, layout=layout, rescale=rescale)
            return cls.load(argument, 1, layout=layout, rescale=rescale)

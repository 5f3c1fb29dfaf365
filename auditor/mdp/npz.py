"""MDPs in .npz files: arrays of probabilities, or the tables of next states of the BRIDGE dataset."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np

from auditor.errors import InputError
from auditor.mdp.arrays import has_step_axis, read_arrays
from auditor.mdp.base import BaseMDP
from auditor.mdp.entries import entry
from auditor.mdp.reading import NoHorizon, at, check_keys, ended, tables_of
from auditor.mdp.tables import read_data

MAX_BYTES = 2_000_000_000
_NAMES = {
    "transitions": ("p", "t", "q", "transition", "transition_matrix"),
    "rewards": ("r", "reward"),
    "horizon": ("h",),
    "discount": ("gamma", "beta", "discount_factor"),
}
_ALIASES = {alias: name for name, aliases in _NAMES.items() for alias in aliases}
_BRIDGE_EXTRAS = {"screens", "screen_mapping", "states", "state_lengths", "prev_state_mapping"}


def read_npz(path: Path, horizon: int | None, layout: str | None) -> BaseMDP:
    """The MDP in a .npz file. ``horizon`` sets or overrides the file's."""
    return at(path, _read, path, horizon, layout)


def _read(path: Path, horizon: int | None, layout: str | None) -> BaseMDP:
    stored = _arrays(path)
    arrays = _named(stored)
    check_keys(arrays, ["transitions", "rewards"], ["horizon", "start", "shaping", "discount"])
    arrays["horizon"] = _own_horizon(arrays) if horizon is None else horizon
    discount = at("the discount", entry, _number(arrays.pop("discount", 1)))
    if arrays["horizon"] is None:
        raise NoHorizon(path, None if discount == 1 else discount)
    if discount != 1:
        told = f"{path} has the discount {float(discount):g}; the rewards of an episode are added without one"
        warnings.warn(f"{told}, and only `auditor solve --discount` takes one", stacklevel=2)
    if np.ndim(arrays["transitions"]) == 2:
        return _deterministic(**arrays)
    if layout is None and "Q" in stored:  # QuantEcon alone calls the transitions Q, and it has the state first
        layout = "sas"
    return read_arrays(**arrays, layout=layout)


def _number(stored: Any) -> Any:
    """A number may have been saved as an array with one entry."""
    return np.ravel(stored)[0] if np.size(stored) == 1 else stored


def _own_horizon(arrays: dict[str, Any]) -> Any:
    """The finite horizon that the file states, or else the length of an array with a step axis, or else None."""
    stated = _number(arrays.get("horizon", np.inf))
    if not (isinstance(stated, np.floating) and stated == np.inf):
        return stated
    transitions, rewards = arrays["transitions"], arrays["rewards"]
    if np.ndim(transitions) == 4:
        return len(transitions)
    if has_step_axis(rewards, transitions):
        return len(rewards)
    return len(arrays["shaping"]) if np.ndim(arrays.get("shaping", 0)) == 2 else None


def _named(stored: dict[str, Any]) -> dict[str, Any]:
    """The arrays under the keys of an MDP file, whichever of the usual names they were saved with."""
    keys: dict[str, str] = {}
    for key, array in stored.items():
        name = "horizon" if key == "T" and not np.ndim(array) else _ALIASES.get(key.lower(), key.lower())
        if keys.setdefault(name, key) != key:
            raise InputError(f"both {keys[name]} and {key} could be the {name}; keep one")
    return {name: stored[key] for name, key in keys.items()}


def _arrays(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as stream, np.lib.npyio.NpzFile(stream, allow_pickle=False) as archive:
            names = [name for name in archive.files if name not in _BRIDGE_EXTRAS]
            sizes = {info.filename.removesuffix(".npy"): info.file_size for info in archive.zip.infolist()}  # type: ignore[union-attr]
            if sum(sizes[name] for name in names) > MAX_BYTES:
                raise InputError(f"its arrays are larger than the limit of {MAX_BYTES // 10**9} GB")
            return {name: np.asarray(archive[name])[()] for name in names}
    except InputError:
        raise
    except Exception as error:  # zipfile, zlib and numpy each have errors of their own
        if isinstance(error, OSError) and error.strerror:
            raise InputError(error.strerror) from None
        raise InputError(f"not a readable .npz file: {error}") from None


def _deterministic(transitions: Any, rewards: Any, **rest: Any) -> BaseMDP:
    """The MDP in a table of next states. A -1 ends the episode, and leads to an added state that pays nothing."""
    if transitions.dtype.kind not in "iu" or np.shape(rewards) != transitions.shape or not transitions.size:
        raise InputError("transitions with two axes must be whole next states, with rewards of the same shape")
    end, n_actions = transitions.shape
    wrong = np.argwhere((transitions >= end) | (transitions < -1))
    if len(wrong):
        state, action = wrong[0]
        raise InputError(f"state {state}, action {action} leads to {transitions[state, action]}, which is no state")
    pairs = [
        [({end if to == -1 else to: 1}, paid) for to, paid in zip(targets, payments, strict=True)]
        for targets, payments in zip(transitions.tolist(), rewards, strict=True)
    ]
    if (transitions == -1).any():
        pairs.append([ended(end)] * n_actions)
    return read_data(tables_of(pairs) | rest)

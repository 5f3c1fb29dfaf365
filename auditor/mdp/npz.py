"""MDPs in .npz files: arrays of probabilities, or the tables of next states of the BRIDGE dataset."""

import warnings
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from auditor.errors import InputError
from auditor.mdp.arrays import from_arrays, has_step_axis
from auditor.mdp.entries import entry
from auditor.mdp.model import MDP, NoHorizon
from auditor.mdp.tables import check_keys, from_data

MAX_BYTES = 2_000_000_000
_NAMES = {
    "transitions": ("p", "t", "q", "transition", "transition_matrix"),
    "rewards": ("r", "reward"),
    "horizon": ("h",),
    "discount": ("gamma", "beta", "discount_factor"),
}
_ALIASES = {alias: name for name, aliases in _NAMES.items() for alias in aliases}
_BRIDGE_EXTRAS = {"screens", "screen_mapping", "states", "state_lengths", "prev_state_mapping"}


def read_npz(path: Path, horizon: int | None = None, layout: str | None = None) -> MDP:
    try:
        stored = _arrays(path)
        arrays = _named(stored)
        check_keys(arrays, ["transitions", "rewards"], ["horizon", "start", "shaping", "discount"])
        own = _own_horizon(arrays)
        arrays["horizon"] = own if horizon is None else horizon
        discount = _discount(arrays.pop("discount", 1))
        if arrays["horizon"] is None:
            raise NoHorizon(path, discount)
        if discount is not None:
            told = f"{path} has the discount {float(discount):g}; the rewards of an episode are added without one"
            warnings.warn(f"{told}, and only `auditor solve --discount` takes one", stacklevel=2)
        if np.ndim(arrays["transitions"]) == 2:
            return _deterministic(**arrays)
        # QuantEcon, which alone calls them Q, has the state first.
        return from_arrays(**arrays, layout=layout or ("sas" if "Q" in stored else None))
    except NoHorizon:
        raise
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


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


def _discount(stored: Any) -> Fraction | None:
    """None for 1, which discounts nothing."""
    try:
        discount = entry(_number(stored))
    except InputError as error:
        raise InputError(f"the discount: {error}") from None
    return None if discount == 1 else discount


def _named(stored: dict[str, Any]) -> dict[str, Any]:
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
        cause = (
            error.strerror if isinstance(error, OSError) and error.strerror else f"not a readable .npz file: {error}"
        )
        raise InputError(cause) from None


def _deterministic(transitions: Any, rewards: Any, **rest: Any) -> MDP:
    """A next state of -1 ends the episode, and leads here to an added state that pays nothing."""
    if transitions.dtype.kind not in "iu" or np.shape(rewards) != transitions.shape or not transitions.size:
        raise InputError("transitions with two axes must be whole next states, with rewards of the same shape")
    end, n_actions = transitions.shape
    for state, action in np.argwhere((transitions >= end) | (transitions < -1)):
        raise InputError(f"state {state}, action {action} leads to {transitions[state, action]}, which is no state")
    ends = bool((transitions == -1).any())
    rows = [[{end if to == -1 else to: 1} for to in row] for row in transitions.tolist()] + [
        [{end: 1}] * n_actions
    ] * ends
    return from_data({"transitions": rows, "rewards": [*map(list, rewards), *[[0] * n_actions] * ends], **rest})

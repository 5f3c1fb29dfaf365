"""MDPs from numpy and scipy.sparse arrays. Sparse input is never made dense."""

from itertools import pairwise
from typing import Any

import numpy as np

from auditor.deferring import Deferred
from auditor.errors import InputError
from auditor.mdp.base import BaseMDP
from auditor.mdp.reading import is_list
from auditor.mdp.tables import read_data, to_data
from auditor.numbers.exact import whole

sparse = Deferred("scipy.sparse")

_LAYOUTS = '"sas" for (state, action, next state), or "ass" for pymdptoolbox\'s (action, state, next state)'


def read_arrays(transitions: Any, rewards: Any, horizon: int, *, layout: str | None = None, **optional: Any) -> BaseMDP:
    """The MDP in some arrays. Transitions are one array with three axes, or a list of matrices, dense or sparse.

    Rewards have shape (state, action) or (state,), or are laid out like the transitions. A reward of -inf forbids
    its action. A dense array may have one more axis in front, for the step.
    """
    moves_vary, rewards_vary = getattr(transitions, "ndim", 0) == 4, has_step_axis(rewards, transitions)
    if not (moves_vary or rewards_vary):
        return read_data({**_stage(transitions, rewards, layout), "horizon": horizon, **optional})
    steps = whole(horizon)
    lengths = {len(array) for array, varies in ((transitions, moves_vary), (rewards, rewards_vary)) if varies}
    if lengths != {steps}:
        raise InputError(f"the arrays have {' and '.join(map(str, lengths))} steps, so the horizon cannot be {horizon}")
    layers = [
        _stage(transitions[step] if moves_vary else transitions, rewards[step] if rewards_vary else rewards, layout)
        for step in range(steps)
    ]
    # The last layer of a layered MDP leads to one dummy state.
    last = read_data({**layers[-1], "horizon": 1}).layered()
    return read_data({"layers": [*layers[:-1], *to_data(last)["layers"]], **optional})


def has_step_axis(rewards: Any, transitions: Any) -> bool:
    """Whether the first axis of the rewards is the step. Those with the shape of a step's transitions have none."""
    shape, of_moves = getattr(rewards, "shape", ()), getattr(transitions, "shape", ())
    if len(shape) == 3 and len(of_moves) == 4 and shape == of_moves[:3] == of_moves[1:]:
        return True
    return len(shape) == 4 or (len(shape) == 3 and len(of_moves) >= 3 and shape != of_moves[-3:])


def _stage(transitions: Any, rewards: Any, layout: str | None) -> dict[str, Any]:
    matrices = _matrices(transitions, "transitions")
    layout = _layout(matrices, layout)
    rows = _rows(matrices, layout)
    return {"transitions": rows, "rewards": _rewards(rewards, rows, matrices, layout)}


def _matrices(data: Any, name: str) -> list[Any]:
    """The slices along the first of three axes."""
    if sparse.issparse(data) and data.ndim == 3:
        data = [data[first] for first in range(data.shape[0])]
    if not is_list(data):
        raise InputError(f"{name} need three axes: one array, or a list of matrices")
    matrices = [sparse.csr_array(matrix) if sparse.issparse(matrix) else _dense(matrix, name) for matrix in data]
    if len({matrix.shape for matrix in matrices}) != 1 or matrices[0].ndim != 2 or 0 in matrices[0].shape:
        raise InputError(f"{name} need three axes: one array, or a list of matrices of one shape")
    return matrices


def _dense(data: Any, name: str) -> Any:
    try:
        values = data.toarray() if sparse.issparse(data) else np.asarray(data)
    except ValueError:
        raise InputError(f"{name} have rows of different lengths") from None
    if values.dtype.kind not in "biufOU":
        raise InputError(f"{name} must be real numbers, not {values.dtype}")
    return values.astype(int) if values.dtype.kind == "b" else values


def _layout(matrices: list[Any], given: str | None) -> str:
    """The order of the axes: the one that is ``given``, or the only one that fits."""
    shape = (len(matrices), *matrices[0].shape)
    fitting = [name for name, axis in (("sas", 0), ("ass", 1)) if shape[axis] == shape[2]]
    if given is not None and given not in fitting:
        raise InputError(f"transitions of shape {shape} do not fit the layout {given!r}; use {_LAYOUTS}")
    if not fitting:
        raise InputError(f"transitions of shape {shape} fit neither {_LAYOUTS}")
    if given is None and len(fitting) == 2 and shape[2] > 1:
        raise InputError(f"with {shape[2]} states and as many actions the layout is ambiguous; name it: {_LAYOUTS}")
    return given or fitting[0]


def _rows(matrices: list[Any], layout: str) -> list[list[dict[int, Any]]]:
    """The entries that are not 0, as ``rows[state][action][next state]``."""

    def entries(matrix: Any) -> list[dict[int, Any]]:
        if not sparse.issparse(matrix):
            return [{int(to): row[to] for to in np.flatnonzero(row != 0)} for row in matrix]
        matrix = matrix.copy()
        matrix.sum_duplicates()
        columns, values, ends = matrix.indices.tolist(), list(_dense(matrix.data, "entries")), matrix.indptr.tolist()
        return [dict(zip(columns[start:end], values[start:end], strict=True)) for start, end in pairwise(ends)]

    blocks = list(map(entries, matrices))
    return blocks if layout == "sas" else list(map(list, zip(*blocks, strict=True)))


def _rewards(data: Any, rows: list[list[dict[int, Any]]], matrices: list[Any], layout: str) -> list[list[Any]]:
    """The rewards of an MDP file, for the transitions ``rows`` that were read from ``matrices``."""
    shape = (len(rows), len(rows[0]))
    if is_list(data) and len(data) and (sparse.issparse(data[0]) or _dense(data[0], "rewards").ndim == 2):
        paid = _matrices(data, "rewards")
        if (len(paid), paid[0].shape) != (len(matrices), matrices[0].shape):
            raise InputError("rewards with three axes must have the shape of the transitions")
        by_state = zip(rows, _rows(paid, layout), strict=True)
        return [list(map(_by_next_state, moves, amounts)) for moves, amounts in by_state]
    values = _dense(data, "rewards")
    if values.shape not in (shape, shape[:1]):
        raise InputError(f"rewards have shape {values.shape}, not {shape} or {shape[:1]}")
    return list(map(list, np.broadcast_to(values.reshape(shape[0], -1), shape)))


def _by_next_state(moves: dict[int, Any], amounts: dict[int, Any]) -> Any:
    """The reward that comes with each next state of one pair, or -inf if the action is forbidden."""
    paid = {to: amounts.get(to, 0) for to in moves or amounts}
    return -np.inf if -np.inf in paid.values() else paid

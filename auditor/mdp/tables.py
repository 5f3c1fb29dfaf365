"""Reading and writing the MDP file, whose nested tables the other readers produce too."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from auditor.errors import InputError
from auditor.files import check_format, read_json, write_json
from auditor.mdp.base import MAX_CELLS, BaseMDP, Table
from auditor.mdp.entries import entry, rounding_of
from auditor.mdp.reading import FORBIDDEN, NoHorizon, PairData, at, check_keys, is_list, tables_of
from auditor.mdp.stages import Outcome, Pair, RewardLaw, Stage, StateLaw, surely
from auditor.numbers.exact import brief, spelled, whole

KIND = "mdp"
VERSION = 2

# Rows rounded to six digits or to float32 are meant to sum to 1, and are rescaled so that they do.
ROUNDING = Fraction(1, 100_000)

_TABLES = ("transitions", "rewards")
_OPTIONAL = ("format", "horizon", "start", "shaping")


def read_json_file(path: Path, horizon: int | None) -> BaseMDP:
    """The MDP in an MDP file. ``horizon`` sets or overrides the file's."""
    data = read_json(path, parse_float=Decimal)
    return at(path, read_with_horizon, data, horizon, path)


def read_with_horizon(data: Any, horizon: int | None, path: Path) -> BaseMDP:
    """The MDP in the data from a file, which needs a horizon of its own only if none is given."""
    if isinstance(data, dict) and horizon is not None:
        return read_data(data | {"horizon": horizon})
    if isinstance(data, dict) and "horizon" not in data and data.keys() - _OPTIONAL == set(_TABLES):
        raise NoHorizon(path)
    return read_data(data)


def read_data(data: Any) -> BaseMDP:
    """The MDP in the contents of an MDP file."""
    is_layered = isinstance(data, Mapping) and "layers" in data
    check_keys(data, ["layers"] if is_layered else ["horizon", *_TABLES], _OPTIONAL)
    if "format" in data:
        check_format(data, KIND, VERSION)
    stages = _layers(data["layers"]) if is_layered else [_stage(data, None)]
    widths = {len(row) for stage in stages for row in stage.pairs}
    if len(widths) > 1:
        stages = [_padded(stage, max(widths)) for stage in stages]
    shaping = data.get("shaping")
    return BaseMDP(
        stages=tuple(stages),
        horizon=at("horizon", whole, data.get("horizon", len(stages))),
        start=at("start", _start, data.get("start", 0), len(stages[0].pairs)),
        is_layered=is_layered,
        shaping=None if shaping is None else at("shaping", _table, shaping),
    )


def write_mdp(path: Path, mdp: BaseMDP) -> None:
    write_json(path, to_data(mdp))


def to_data(mdp: BaseMDP) -> dict[str, Any]:
    """Plain JSON data that `MDP.from_data` reads back to an equal MDP."""
    stages = [tables_of([list(map(_pair_data, row)) for row in stage.pairs]) for stage in mdp.stages]
    start = mdp.start[0][0] if len(mdp.start) == 1 else _row_data(mdp.start)
    # The first version is written where it suffices, so that older releases can read the file.
    version = VERSION if any(pair.coupled or pair.is_forbidden for pair in mdp.flat) else 1
    data = {"format": f"{KIND}/{version}", "horizon": mdp.horizon, "start": start}
    data |= {"layers": stages} if mdp.is_layered else stages[0]
    if mdp.shaping is not None:
        data["shaping"] = [[spelled(value) for value in row] for row in mdp.shaping]
    return data


def _items(data: Any, what: str, count: int | None = None) -> list[Any]:
    """The items of a list that must not be empty. ``what`` names them in an error."""
    if not is_list(data) or len(data) == 0:
        raise InputError(f"expected a list of {what}, not {brief(data)}")
    if count is not None and len(data) != count:
        raise InputError(f"found {len(data)} {what} where {count} are needed")
    return list(data)


def _layers(data: Any) -> list[Stage]:
    """The stages are read from the last to the first, since each needs the number of states of the next."""
    layers = at("layers", _items, data, "layers")
    stages: list[Stage] = []
    for step, layer in reversed(list(enumerate(layers))):
        at(f"layer {step}", check_keys, layer, _TABLES, ())
        stages.append(at(f"layer {step}", _stage, layer, len(stages[-1].pairs) if stages else 1))
    return stages[::-1]


def _stage(data: Mapping[str, Any], n_successors: int | None) -> Stage:
    """One stage. With no ``n_successors``, its moves lead to its own states."""
    transitions = at("transitions", _items, data["transitions"], "states")
    rewards = at("rewards", _items, data["rewards"], "states", len(transitions))
    n_successors = n_successors or len(transitions)
    rows = (_actions(state, transitions[state], rewards[state], n_successors) for state in range(len(transitions)))
    return Stage(tuple(rows))


def _actions(state: int, transitions: Any, rewards: Any, n_successors: int) -> tuple[Pair, ...]:
    """The pairs of one state. A forbidden action is a copy of the last allowed one."""
    moves = at(f"transitions of state {state}", _items, transitions, "actions")
    payments = at(f"rewards of state {state}", _items, rewards, "actions", len(moves))
    allowed = {}
    for action, (row, payment) in enumerate(zip(moves, payments, strict=True)):
        if not _is_forbidden(row, payment):
            place = f"state {state}, action {action}"
            successors = at(f"transitions of {place}", _row, row, n_successors)
            allowed[action] = at(f"reward of {place}", _pair, successors, payment)
    if not allowed:
        raise InputError(f"every action of state {state} is forbidden")
    last = allowed[max(allowed)]
    return tuple(allowed.get(action) or replace(last, is_forbidden=True) for action in range(len(moves)))


def _is_forbidden(moves: Any, rewards: Any) -> bool:
    return (moves is None and rewards is None) or (isinstance(rewards, float | np.floating) and rewards == -np.inf)


def _padded(stage: Stage, n_actions: int) -> Stage:
    """A state with fewer actions is filled up with forbidden ones."""
    if len(stage.pairs) * n_actions > MAX_CELLS:
        raise InputError(f"states x actions is above the limit of {MAX_CELLS:,}")
    return Stage(tuple(row + (replace(row[-1], is_forbidden=True),) * (n_actions - len(row)) for row in stage.pairs))


def _state(data: Any, n_states: int) -> int:
    state = whole(data)
    if not 0 <= state < n_states:
        raise InputError(f"there is no state {state}; states run from 0 to {n_states - 1}")
    return state


def _row(data: Any, n_states: int) -> StateLaw:
    if isinstance(data, Mapping):
        return _law((_state(state, n_states), chance) for state, chance in data.items())
    return _law(enumerate(_items(data, "probabilities", n_states)))


def _start(data: Any, n_states: int) -> StateLaw:
    if is_list(data) or isinstance(data, Mapping):
        return _row(data, n_states)
    return surely(0 if data == 0 else _state(data, n_states))


def _pair(successors: StateLaw, rewards: Any) -> Pair:
    """The pair with these rewards. If they are an object, it gives the reward that comes with each next state."""
    if not isinstance(rewards, Mapping):
        return Pair(successors, _reward_law(rewards))
    given = {whole(state): _reward_law(law) for state, law in rewards.items()}
    for to, _ in successors:
        if to not in given:
            raise InputError(f"the next state {to} can follow, and has no reward")
    return Pair.of((to, paid, chance * share) for to, chance in successors for paid, share in given[to])


def _reward_law(data: Any) -> RewardLaw:
    if not is_list(data):
        return ((entry(data), Fraction(1)),)
    outcomes = _items(data, "[value, probability] pairs")
    if not all(is_list(outcome) and len(outcome) == 2 for outcome in outcomes):
        raise InputError(f"expected a number or [value, probability] pairs, not {brief(data)}")
    return _law((entry(value), chance) for value, chance in outcomes)


def _law(outcomes: Iterable[tuple[Outcome, Any]]) -> tuple[tuple[Outcome, Fraction], ...]:
    """A distribution from outcomes and their probabilities, which are corrected if they nearly sum to 1."""
    law: dict[Outcome, Fraction] = {}
    noise = 0.0
    for outcome, given in outcomes:
        chance = entry(given)
        if not 0 <= chance <= 1 + ROUNDING:
            raise InputError(f"the probability {brief(given)} is outside [0, 1]")
        if chance:
            law[outcome] = law[outcome] + chance if outcome in law else chance
            noise += rounding_of(given)
    total = sum(law.values(), Fraction(0))
    if total != 1:
        if abs(total - 1) > ROUNDING:
            raise InputError(f"the probabilities sum to {float(total):.10g}, not 1")
        if abs(total - 1) <= noise and len(set(law.values())) > 1:
            # Rescaling would give each row a denominator of its own, and exact values would grow with all of them.
            law[max(law, key=law.__getitem__)] += 1 - total
        else:
            law = {outcome: chance / total for outcome, chance in law.items()}
    return tuple(sorted(law.items()))


def _table(data: Any) -> Table:
    return tuple(tuple(entry(value) for value in _items(row, "numbers")) for row in _items(data, "steps"))


def _row_data(law: StateLaw) -> dict[str, int | str]:
    return {str(state): spelled(chance) for state, chance in law}


def _pair_data(pair: Pair) -> PairData:
    if pair.is_forbidden:
        return FORBIDDEN
    if not pair.coupled:
        return _row_data(pair.successors), _reward_data(pair.rewards)
    by_successor = zip(pair.successors, pair.coupled, strict=True)
    return _row_data(pair.successors), {str(to): _reward_data(law) for (to, _), law in by_successor}


def _reward_data(law: RewardLaw) -> Any:
    if len(law) == 1:
        return spelled(law[0][0])
    return [[spelled(value), spelled(chance)] for value, chance in law]

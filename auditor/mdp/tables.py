"""MDPs to and from plain data: the nested tables of an MDP file."""

import difflib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from auditor.errors import InputError
from auditor.files import check_format, read_json, write_json
from auditor.mdp.entries import entry, rounding_of
from auditor.mdp.model import CERTAIN_END, MAX_CELLS, MDP, NoHorizon, Pair, RewardLaw, Stage, StateLaw, Table
from auditor.numbers.exact import brief, spelled, whole

KIND, VERSION = "mdp", 2

# Rows rounded to six digits or to float32 are meant to sum to 1, and are rescaled so that they do.
ROUNDING = Fraction(1, 100_000)

_OPTIONAL = ["format", "horizon", "start", "shaping"]

Outcome = TypeVar("Outcome", int, Fraction)
T = TypeVar("T")


def read_mdp(path: Path, horizon: int | None = None) -> MDP:
    """Read an MDP file. ``horizon`` sets or overrides the file's."""
    data = read_json(path, parse_float=Decimal)
    if horizon is not None and isinstance(data, dict):
        data["horizon"] = horizon
    if isinstance(data, dict) and "horizon" not in data and data.keys() - _OPTIONAL == {"transitions", "rewards"}:
        raise NoHorizon(path)
    return _at(str(path), from_data, data)


def write_mdp(path: Path, mdp: MDP) -> None:
    write_json(path, to_data(mdp))


def from_data(data: Any) -> MDP:
    layered = isinstance(data, Mapping) and "layers" in data
    required = ["layers"] if layered else ["horizon", "transitions", "rewards"]
    check_keys(data, required, optional=_OPTIONAL)
    if "format" in data:
        check_format(data, KIND, VERSION)
    stages = _layers(data["layers"]) if layered else [_stage(data, None)]
    widths = {len(row) for stage in stages for row in stage.pairs}
    if len(widths) > 1:
        stages = [_padded(stage, max(widths)) for stage in stages]
    shaping = data.get("shaping")
    return MDP(
        stages=tuple(stages),
        horizon=_at("horizon", whole, data.get("horizon", len(stages))),
        start=_at("start", _start, data.get("start", 0), len(stages[0].pairs)),
        is_layered=layered,
        shaping=None if shaping is None else _at("shaping", _table, shaping),
    )


def to_data(mdp: MDP) -> dict[str, Any]:
    """Plain JSON data that `from_data` reads back to an equal MDP."""
    stages = [
        {
            "transitions": [[None if p.is_forbidden else _row_data(p.successors) for p in row] for row in stage.pairs],
            "rewards": [[None if p.is_forbidden else _rewards_data(p) for p in row] for row in stage.pairs],
        }
        for stage in mdp.stages
    ]
    start = mdp.start[0][0] if len(mdp.start) == 1 else _row_data(mdp.start)
    version = VERSION if any(pair.coupled or pair.is_forbidden for pair in mdp.flat) else 1  # for more readers
    data = {"format": f"{KIND}/{version}", "horizon": mdp.horizon, "start": start}
    data |= {"layers": stages} if mdp.is_layered else stages[0]
    if mdp.shaping is not None:
        data["shaping"] = [[spelled(value) for value in row] for row in mdp.shaping]
    return data


def pair_data(outcomes: Iterable[tuple[int, Any, Any]]) -> tuple[dict[int, Fraction], dict[int, Any]]:
    """One pair's entries in the transitions and the rewards, from triples of a next state, a reward and a chance."""
    laws: dict[int, list[tuple[Any, Fraction]]] = {}
    for to, paid, given in outcomes:
        if (chance := entry(given)) < 0:
            raise InputError(f"the probability {brief(given)} is outside [0, 1]")
        laws.setdefault(to, []).extend([(paid, chance)] if chance else [])
    moves = {to: sum((chance for _, chance in law), Fraction(0)) for to, law in laws.items()}
    return moves, {to: [(paid, chance / moves[to]) for paid, chance in law] for to, law in laws.items() if law}


def _at(place: str, read: Callable[..., T], *arguments: Any) -> T:
    """Read one part, and say where it is if it is wrong."""
    try:
        return read(*arguments)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def check_keys(data: Any, required: list[str], optional: list[str]) -> None:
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


def _is_list(data: Any) -> bool:
    return isinstance(data, list | tuple) or (isinstance(data, np.ndarray) and data.ndim > 0)


def _items(data: Any, what: str, count: int | None = None) -> list[Any]:
    if not _is_list(data) or len(data) == 0:
        raise InputError(f"expected a list of {what}, not {brief(data)}")
    if count is not None and len(data) != count:
        raise InputError(f"found {len(data)} {what} where {count} are needed")
    return list(data)


def _layers(data: Any) -> list[Stage]:
    layers = _at("layers", _items, data, "layers")
    stages: list[Stage] = []
    for step, layer in reversed(list(enumerate(layers))):
        _at(f"layer {step}", check_keys, layer, ["transitions", "rewards"], [])
        stages.append(_at(f"layer {step}", _stage, layer, len(stages[-1].pairs) if stages else 1))
    return stages[::-1]


def _stage(data: Mapping[str, Any], n_successors: int | None) -> Stage:
    transitions = _at("transitions", _items, data["transitions"], "states")
    rewards = _at("rewards", _items, data["rewards"], "states", len(transitions))
    n_successors = n_successors or len(transitions)

    def row(state: int) -> tuple[Pair, ...]:
        moves = _at(f"transitions of state {state}", _items, transitions[state], "actions")
        pays = _at(f"rewards of state {state}", _items, rewards[state], "actions", len(moves))
        pairs = {
            a: _at(f"reward of state {state}, action {a}", _pair, law, pays[a])
            for a, each in enumerate(moves)
            if not _is_forbidden(each, pays[a])
            for law in [_at(f"transitions of state {state}, action {a}", _row, each, n_successors)]
        }
        if not pairs:
            raise InputError(f"every action of state {state} is forbidden")
        copy = None if len(pairs) == len(moves) else replace(pairs[max(pairs)], is_forbidden=True)
        return tuple(pairs.get(a) or cast(Pair, copy) for a in range(len(moves)))

    return Stage(tuple(row(state) for state in range(len(transitions))))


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
    if _is_list(data) or isinstance(data, Mapping):
        return _row(data, n_states)
    return ((_state(data, n_states), Fraction(1)),) if data != 0 else CERTAIN_END


def _pair(successors: StateLaw, rewards: Any) -> Pair:
    """An object gives the reward that comes with each next state."""
    if not isinstance(rewards, Mapping):
        return Pair(successors, _reward_law(rewards))
    given = {whole(state): _reward_law(law) for state, law in rewards.items()}
    for state in (to for to, _ in successors if to not in given):
        raise InputError(f"the next state {state} can follow, and has no reward")
    return Pair.of((to, paid, chance * share) for to, chance in successors for paid, share in given[to])


def _reward_law(data: Any) -> RewardLaw:
    if not _is_list(data):
        return ((entry(data), Fraction(1)),)
    outcomes = _items(data, "[value, probability] pairs")
    if not all(_is_list(outcome) and len(outcome) == 2 for outcome in outcomes):
        raise InputError(f"expected a number or [value, probability] pairs, not {brief(data)}")
    return _law((entry(value), chance) for value, chance in outcomes)


def _law(outcomes: Iterable[tuple[Outcome, Any]]) -> tuple[tuple[Outcome, Fraction], ...]:
    law, noise = dict[Outcome, Fraction](), 0.0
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


def _rewards_data(pair: Pair) -> Any:
    by_successor = zip(pair.successors, pair.coupled, strict=False)
    return {str(to): _reward_data(law) for (to, _), law in by_successor} or _reward_data(pair.rewards)


def _reward_data(law: RewardLaw) -> Any:
    if len(law) == 1:
        return spelled(law[0][0])
    return [[spelled(value), spelled(chance)] for value, chance in law]

"""MDPs from the transition tables of Gymnasium's toy_text environments."""

import warnings
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from auditor.errors import InputError
from auditor.mdp.base import BaseMDP
from auditor.mdp.reading import PairData, ended, pair_data, tables_of
from auditor.mdp.tables import read_data
from auditor.numbers.exact import whole

Change: TypeAlias = Callable[[Any], Any]

_HARMLESS = {
    "OrderEnforcing", "PassiveEnvChecker", "RecordEpisodeStatistics",
    "RecordVideo", "RenderCollection", "HumanRendering",
}  # fmt: skip


def make_environment(name: str) -> Any:
    try:
        import gymnasium
    except ImportError:
        raise InputError("gym: needs Gymnasium; install regret-auditor with its `gym` extra") from None
    try:
        with warnings.catch_warnings(action="ignore"):
            return gymnasium.make(name)
    except (gymnasium.error.Error, ImportError, ValueError) as error:
        raise InputError(f"gym:{name}: {error}") from None


def read_gym(source: Any, horizon: int | None) -> BaseMDP:
    """The MDP of an environment, or of its table of (probability, next state, reward, terminated) entries.

    A terminated entry leads to one added state that pays nothing. The flag belongs to the entry, not the state.
    """
    inner = getattr(source, "unwrapped", None)
    table = source if inner is None else getattr(inner, "P", None)
    if not isinstance(table, Mapping) or set(table) != set(range(len(table))) or not table:
        raise InputError("the environment has no table P with an entry for each state from 0")
    if getattr(inner, "fickle_passenger", False):
        raise InputError("with a fickle passenger, the table of Taxi is not its true dynamics")
    limits, changes = ([], []) if inner is None else _effects(source)
    if horizon is None:
        if not limits:
            raise InputError("the environment has no time limit; add --horizon H")
        horizon = min(limits)
    end = len(table)
    pairs = [[_pair(table, state, action, changes) for action in range(len(table[state]))] for state in range(end)]
    if any(end in moves for row in pairs for moves, _ in row):
        pairs.append([ended(end)])
    start = dict(enumerate(getattr(inner, "initial_state_distrib", [1])))
    return read_data(tables_of(pairs) | {"horizon": horizon, "start": start})


def _effects(environment: Any) -> tuple[list[int], list[Change]]:
    """The time limits of its wrappers, and what they do to a reward, from the inside out."""
    limits: list[int] = []
    changes: list[Change] = []
    while environment is not environment.unwrapped:
        name = type(environment).__name__
        known = name if type(environment).__module__.startswith("gymnasium.wrappers") else None
        if known == "TimeLimit":
            limits.append(environment._max_episode_steps)
        elif known in ("TransformReward", "ClipReward"):
            changes.insert(0, environment.reward)
        elif known not in _HARMLESS:
            raise InputError(
                f"the wrapper {name} may change the model in a way that its table does not show; "
                "take it off, or pass the table P that you mean"
            )
        environment = environment.env
    declared = getattr(getattr(environment, "spec", None), "max_episode_steps", None)
    if declared and not limits:
        limits.append(declared)
    return limits, changes


def _pair(table: Mapping[int, Any], state: int, action: int, changes: list[Change]) -> PairData:
    outcomes = []
    try:
        for chance, to, reward, is_last in table[state][action]:
            if not 0 <= whole(to) < len(table):
                raise InputError(f"there is no state {to}")
            paid = _changed(reward, changes)
            if changes and paid != _changed(reward, changes):
                raise InputError("a wrapper changes one reward in two ways, so it has no table")
            outcomes.append((len(table) if is_last else whole(to), paid, chance))
        return pair_data(outcomes)
    except (ValueError, TypeError, LookupError, ArithmeticError) as error:
        raise InputError(f"state {state}, action {action}: {error}") from None


def _changed(reward: Any, changes: list[Change]) -> Any:
    for change in changes:
        reward = change(reward)
    return reward

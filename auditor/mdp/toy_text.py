"""MDPs from the transition tables of Gymnasium's toy_text environments."""

import warnings
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

from auditor.errors import InputError
from auditor.mdp.model import MDP
from auditor.mdp.tables import from_data, pair_data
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


def from_gym(source: Any, horizon: int | None = None) -> MDP:
    """An environment, or its table of (probability, next state, reward, terminated) entries.

    A terminated entry leads to one added state that pays nothing. The flag belongs to the entry, not the state.
    """
    inner = getattr(source, "unwrapped", None)
    table = source if inner is None else getattr(inner, "P", None)
    if not isinstance(table, Mapping) or set(table) != set(range(len(table))) or not table:
        raise InputError("the environment has no table P with an entry for each state from 0")
    if getattr(inner, "fickle_passenger", False):
        raise InputError("with a fickle passenger, the table of Taxi is not its true dynamics")
    limits, changes = ([], []) if inner is None else _effects(source)
    if horizon is None and (horizon := min(limits, default=None)) is None:
        raise InputError("the environment has no time limit; add --horizon H")
    end = len(table)
    pairs = [[_pair(table, state, action, changes) for action in range(len(table[state]))] for state in range(end)]
    if any(end in moves for row in pairs for moves, _ in row):
        pairs.append([({end: Fraction(1)}, {end: 0})])
    start = dict(enumerate(getattr(inner, "initial_state_distrib", [1])))
    transitions, rewards = ([[pair[part] for pair in row] for row in pairs] for part in (0, 1))
    return from_data({"transitions": transitions, "rewards": rewards, "horizon": horizon, "start": start})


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
    return limits or ([declared] if declared else []), changes


def _pair(table: Mapping[int, Any], state: int, action: int, changes: list[Change]) -> tuple[Any, Any]:
    outcomes = []
    try:
        for chance, to, reward, ended in table[state][action]:
            if not 0 <= whole(to) < len(table):
                raise InputError(f"there is no state {to}")
            paid, again = (reduce(lambda value, change: change(value), changes, reward) for _ in range(2))
            if changes and paid != again:
                raise InputError("a wrapper changes one reward in two ways, so it has no table")
            outcomes.append((len(table) if ended else whole(to), paid, chance))
        return pair_data(outcomes)
    except (ValueError, TypeError, LookupError, ArithmeticError) as error:
        raise InputError(f"state {state}, action {action}: {error}") from None

"""MDPs from the transition tables of Gymnasium's toy_text environments."""

import warnings
from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from auditor.errors import InputError
from auditor.mdp.model import MDP
from auditor.mdp.tables import from_data
from auditor.numbers.exact import brief, exact, whole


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
    if horizon is None and (horizon := getattr(getattr(source, "spec", None), "max_episode_steps", None)) is None:
        raise InputError("the environment has no time limit; add --horizon H")
    end = len(table)
    pairs = [[_pair(table, state, action) for action in range(len(table[state]))] for state in range(end)]
    if any(end in moves for row in pairs for moves, _ in row):
        pairs.append([({end: Fraction(1)}, [[0, 1]])])
    start = dict(enumerate(getattr(inner, "initial_state_distrib", [1])))
    transitions, rewards = ([[pair[part] for pair in row] for row in pairs] for part in (0, 1))
    return from_data({"transitions": transitions, "rewards": rewards, "horizon": horizon, "start": start})


def _pair(table: Mapping[int, Any], state: int, action: int) -> tuple[dict[int, Fraction], list[list[Any]]]:
    moves: dict[int, Fraction] = defaultdict(Fraction)
    try:
        entries = [(exact(chance), whole(to), reward, ended) for chance, to, reward, ended in table[state][action]]
        for chance, to, _, ended in entries:
            if not 0 <= to < len(table):
                raise InputError(f"there is no state {to}")
            moves[len(table) if ended else to] += chance
    except (ValueError, TypeError, LookupError) as error:
        raise InputError(f"state {state}, action {action}: {brief(error)}") from None
    return moves, [[reward, chance] for chance, _, reward, _ in entries]

"""The sparse empirical model that the compiled planners learn from their episodes."""

from typing import Final, TypeAlias

import numpy as np

from auditor.agents.compiling import compiled, inlined
from auditor.mdp.model import Floats, Integers

Model: TypeAlias = tuple[Floats, Floats, Floats, Integers, Integers, Floats]
"""Six arrays, indexed by the constants below. It is a plain tuple, since numba is slow to recognise a named one."""

# Shape (state, action):
VISITS: Final = 0
PAID: Final = 1  # the sum of the rewards
PAID_SQUARES: Final = 2
N_SEEN: Final = 3  # how many different successors were seen
# Shape (state, action, place), in the order in which the successors were first seen:
SUCCESSORS: Final = 4
ARRIVALS: Final = 5


def empty_model(n_states: int, n_actions: int) -> Model:
    pairs, edges = (n_states, n_actions), (n_states, n_actions, 1)
    n_seen, successors = np.zeros(pairs, dtype=np.int64), np.zeros(edges, dtype=np.int64)
    return np.zeros(pairs), np.zeros(pairs), np.zeros(pairs), n_seen, successors, np.zeros(edges)


def widened(model: Model, width: int) -> Model:
    """The model with room for ``width`` successors of each pair. It shares its other arrays with the old one."""
    visits, paid, paid_squares, n_seen, successors, arrivals = model
    room = ((0, 0), (0, 0), (0, width - successors.shape[2]))
    return visits, paid, paid_squares, n_seen, np.pad(successors, room), np.pad(arrivals, room)


def counted(model: Model, states: Integers, actions: Integers, rewards: Floats) -> Model:
    """Add these steps to the model, and return it. It is widened when a pair shows more successors than it holds."""
    done = _count(model, states, actions, rewards, 0)
    while done < len(actions):
        model = widened(model, 2 * model[SUCCESSORS].shape[2])
        done = _count(model, states, actions, rewards, done)
    return model


@compiled
def _count(model: Model, states: Integers, actions: Integers, rewards: Floats, first: int) -> int:
    """Count the steps from ``first`` on. Return the one that finds no room, or else the number of steps."""
    visits, paid, paid_squares, n_seen, successors, arrivals = model
    for step in range(first, len(actions)):
        state, action, place = states[step], actions[step], 0
        while place < n_seen[state, action] and successors[state, action, place] != states[step + 1]:
            place += 1
        if place == successors.shape[2]:
            return step
        n_seen[state, action] = max(n_seen[state, action], place + 1)
        successors[state, action, place] = states[step + 1]
        arrivals[state, action, place] += 1
        visits[state, action] += 1
        paid[state, action] += rewards[step]
        paid_squares[state, action] += rewards[step] ** 2
    return len(actions)


@inlined
def moments(model: Model, state: int, action: int, upper: Floats, lower: Floats, step: int) -> tuple[float, ...]:
    """The means of two tables at the next step, their variances, and the mean square of their difference."""
    visits, _, _, n_seen, successors, arrivals = model
    high = low = high_square = low_square = square_difference = 0.0
    for place in range(n_seen[state, action]):
        weight, to = arrivals[state, action, place], successors[state, action, place]
        up, down = upper[step + 1, to], lower[step + 1, to]
        high += weight * up
        low += weight * down
        high_square += weight * up * up
        low_square += weight * down * down
        square_difference += weight * (up - down) ** 2
    share = 1 / max(visits[state, action], 1)
    high, low = high * share, low * share
    high_variance, low_variance = max(high_square * share - high**2, 0), max(low_square * share - low**2, 0)
    return high, low, high_variance, low_variance, square_difference * share


@inlined
def reward_moments(model: Model) -> tuple[Floats, Floats]:
    """The mean and the variance of the rewards seen; shape (state, action)."""
    visits = np.maximum(model[VISITS], 1)
    means = model[PAID] / visits
    return means, np.maximum(model[PAID_SQUARES] / visits - means**2, 0)

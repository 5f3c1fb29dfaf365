"""The average reward, by policy iteration for several recurrent classes; and the diameter."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csgraph

from auditor.errors import InputError
from auditor.mdp.chains import MOST_EXACT_STATES, TOLERANCE, Endless, TooStiff, from_rows, graph_of
from auditor.mdp.discounted import NEAREST_IN_FLOATS, solve_discounted
from auditor.mdp.model import MDP
from auditor.mdp.stages import Integers, Values

MOST_STATES_FOR_A_DIAMETER = 2500
MOST_STATES_FOR_AN_EXACT_DIAMETER = 120
# In floats, the gain is within this share of the largest reward.
ACCURACY = 1e-6


@dataclass(frozen=True)
class AverageSolution:
    """``gain`` is that from the start, and ``gains`` that from each state. Those and the others have shape (state,).

    The ``bias`` is the policy's, with a mean of 0 in the long run.
    """

    gain: Any
    gains: Values
    bias: Values
    policy: Integers


def solve_average(mdp: MDP, *, exact: bool = False) -> AverageSolution:
    """The best long-run reward a step, and a policy that earns it from every state.

    >>> mdp = MDP.from_tables([[[0, 1]], [["1/2", "1/2"]]], [[0], [1]], horizon=1)
    >>> solve_average(mdp, exact=True).gain
    Fraction(2, 3)
    """
    floats = Endless(mdp, exact=False)
    policy = solve_discounted(mdp, 1 - NEAREST_IN_FLOATS).policy
    with suppress(TooStiff):
        found = _iterated(floats, policy)
        if not exact and _is_accurate(floats, found):
            return found
        policy = found.policy
    if not exact and mdp.n_states > MOST_EXACT_STATES:
        raise InputError(
            "the gain differs between states, or its floats are too coarse, so it needs exact values, "
            f"which are limited to {MOST_EXACT_STATES} states"
        )
    found = _iterated(Endless(mdp, exact=True), policy)
    if exact:
        return found
    return AverageSolution(float(found.gain), found.gains.astype(float), found.bias.astype(float), found.policy)


def _iterated(model: Endless, policy: Integers) -> AverageSolution:
    """Policy iteration from this policy. It improves the gains first, and the bias only where they are the best."""
    seen = set[bytes]()
    while True:
        seen.add(policy.tobytes())
        gains, bias = _evaluated(model, policy)
        is_level = not model.exact and np.ptp(gains) <= ACCURACY * abs(gains).max()
        # Gains that differ only by rounding must not choose between actions.
        best = model.among_the_best(np.zeros(model.rewards.shape) if is_level else model.stage.expect(gains))
        if best[model.states, policy].all():
            best = model.among_the_best(model.rewards + model.stage.expect(bias), best)
        better = model.improved(policy, best)
        if better.tobytes() in seen:
            return AverageSolution(model.mdp.at_start(gains), gains, bias, policy)
        policy = better


def _is_accurate(model: Endless, found: AverageSolution) -> bool:
    """Whether the gain that floats found is surely within `ACCURACY` of the best.

    No policy earns more than the largest rise of the bias in one step, and this one no less than its least.
    That needs one gain for all states. With several, floats could miss a rare way from one to a better one.
    """
    rises = model.rewards + model.stage.expect(found.bias) - found.bias[:, None]
    spread = rises[~model.stage.forbidden].max() - rises[model.states, found.policy].min()
    return bool(spread + TOLERANCE * abs(found.bias).max() <= ACCURACY * abs(model.rewards).max())


def _evaluated(model: Endless, policy: Integers) -> tuple[Values, Values]:
    """The gains and the bias of a policy.

    Each recurrent class is cut at one state. Its gain is what a round from there pays, over the round's length.
    """
    moves = model.moves(policy)
    rows, columns, chances = moves
    zeros, ones = model.lift([0] * len(policy)), model.lift([1] * len(policy))
    _, classes = csgraph.connected_components(graph_of(moves, len(policy)), connection="strong")
    leaves_its_class = classes[rows] != classes[columns]
    is_recurrent = ~np.isin(classes, classes[rows[leaves_its_class]])
    cut = _most_visited(model, policy, classes)[classes]
    is_cut = is_recurrent & (cut == model.states)
    until_a_cut = rows[~is_cut[columns]], columns[~is_cut[columns]], chances[~is_cut[columns]]
    lengths = model.fixed_point(until_a_cut, ones)

    def long_run(values: Values) -> Values:
        of_class = (model.fixed_point(until_a_cut, values) / lengths)[cut]
        return model.fixed_point(from_rows(moves, ~is_recurrent), np.where(is_recurrent, of_class, zeros))

    rewards = model.rewards[model.states, policy]
    gains = long_run(rewards)
    relative = model.fixed_point(from_rows(moves, ~is_cut), np.where(is_cut, zeros, rewards - gains))
    return gains, relative - long_run(relative)


def _most_visited(model: Endless, policy: Integers, classes: Integers) -> Integers:
    """The most visited state of each class. A round from a rare one would be too long for floats."""
    floats = Endless(model.mdp, exact=False) if model.exact else model
    rows, columns, chances = floats.moves(policy)
    visits = floats.fixed_point((columns, rows, chances * (1 - 1e-8)), np.ones(len(policy)))
    order = np.lexsort((-visits, classes))
    return order[np.unique(classes[order], return_index=True)[1]]


def diameter(mdp: MDP, *, exact: bool = False) -> Any:
    """The longest mean time that the best policy needs from one state to another. None if it cannot get there.

    >>> diameter(MDP.from_tables([[[0, 1]], [["1/2", "1/2"]]], [[0], [1]], horizon=1), exact=True)
    Fraction(2, 1)
    """
    model = Endless(mdp, exact)
    graph = graph_of(model.moves(), mdp.n_states)
    if csgraph.connected_components(graph, connection="strong", return_labels=False) > 1:
        return None
    most = MOST_STATES_FOR_AN_EXACT_DIAMETER if exact else MOST_STATES_FOR_A_DIAMETER
    if mdp.n_states > most:
        raise InputError(f"{'an exact' if exact else 'a'} diameter is limited to {most:,} states")
    backwards = graph.T.tocsr()
    distances = (csgraph.shortest_path(backwards, unweighted=True, indices=target) for target in model.states)
    return max(_travel_times(model, to_target).max() for to_target in distances)


def _travel_times(model: Endless, distances: Values) -> Values:
    """The least mean time from each state to the one at distance 0, by policy iteration.

    It starts from a policy that can always get closer, and so arrives.
    """
    stage, is_away = model.stage, distances > 0
    sources, successors, _ = model.moves()
    closer = np.add.reduceat(
        stage.edge_probabilities * (distances[successors] < distances[sources]), stage.first_edge[:-1]
    )
    policy, seen = closer.reshape(model.rewards.shape).argmax(axis=1), set[bytes]()
    while policy.tobytes() not in seen:
        seen.add(policy.tobytes())
        times = model.fixed_point(from_rows(model.moves(policy), is_away), model.lift(is_away.astype(int).tolist()))
        best = model.among_the_best(-model.stage.expect(times)) | ~is_away[:, None]
        is_accurate = model.exact or (times.min() >= 0 and TOLERANCE * times.max() <= 1e3 * ACCURACY)
        if is_accurate and best[model.states, policy].all():
            return times
        policy = model.improved(policy, best)
    raise TooStiff

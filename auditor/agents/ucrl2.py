"""UCRL2 (Jaksch, Ortner and Auer, 2010), with H steps of extended value iteration in each episode.

The radii are the paper's. The finite-horizon form and its two caps are our choice.
"""

import math

import numpy as np

from auditor.agents.compiling import compiled, inlined
from auditor.agents.empirical import PAID, VISITS, Model
from auditor.agents.planning import Learner, Limits, Workspace, greedy, in_forms
from auditor.mdp.model import Floats


class Ucrl2(Learner):
    def radii(self) -> tuple[Floats, Floats]:
        """The radii of the confidence sets of the rewards and of the transitions. Time counts steps, not episodes."""
        horizon, n_states, n_actions = self.shape
        time = self.played * horizon + 1
        of_rewards = math.sqrt(3.5 * math.log(2 * n_states * n_actions * time / self.delta))
        of_moves = math.sqrt(14 * n_states * math.log(2 * n_actions * time / self.delta))
        per_pair = self.scale / np.sqrt(np.maximum(self.model[VISITS], 1))
        return of_rewards * per_pair, of_moves * per_pair

    def update(self) -> None:
        _plan(self.model, *self.radii(), self.limits, self.workspace)


@inlined
def _best_mean(model: Model, state: int, action: int, values: Floats, best: float, movable: float) -> float:
    """The mean next value, once ``movable`` mass has gone from the worst successors to the best state."""
    visits, _, _, n_seen, successors, arrivals = model
    if movable >= 1 or visits[state, action] == 0:
        return best
    mean = 0.0
    for place in range(n_seen[state, action]):
        value, worse = values[successors[state, action, place]], 0.0
        for other in range(n_seen[state, action]):
            rival = values[successors[state, action, other]]
            if rival < value or (rival == value and other < place):
                worse += arrivals[state, action, other]
        chance = arrivals[state, action, place] / visits[state, action]
        moved = min(max(movable - worse / visits[state, action], 0), chance)
        mean += (chance - moved) * value + moved * best
    return mean


@compiled
def _plan(model: Model, reward_radii: Floats, radii: Floats, limits: Limits, workspace: Workspace) -> None:
    """Extended value iteration: each pair takes the best reward and the best transitions in its confidence sets."""
    reward_span, _, caps = limits
    ties, q, values, _, policy = workspace
    rewards = np.minimum(model[PAID] / np.maximum(model[VISITS], 1) + reward_span * reward_radii, reward_span)
    for step in range(len(q) - 1, -1, -1):
        onward, best = values[step + 1], values[step + 1].max()
        for state in range(q.shape[1]):
            for action in range(q.shape[2]):
                hoped = _best_mean(model, state, action, onward, best, radii[state, action] / 2)
                q[step, state, action] = min(rewards[state, action] + hoped, caps[step])
            policy[step, state] = greedy(q, step, state, ties)
            values[step, state] = q[step, state, policy[step, state]]


ucrl2, ucrl2_general, ucrl2_uniform = in_forms("ucrl2", Ucrl2)

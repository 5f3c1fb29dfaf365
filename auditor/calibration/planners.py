"""Mistakes in the backward pass of an agent in Python, which the ready-made claims should notice."""

import numpy as np

from auditor.calibration.answers import with_slips
from auditor.claims.ready_made import optimistic, sublinear_regret
from auditor.mdp.model import Floats
from auditor.simulate.python_agents import python_agent
from auditor.simulate.recordings import Trajectory

# A fault is a number, since an agent's parameters are.
SOUND = 0
NO_BACKUP = 1  # the next step's value is left out
OWN_STATE = 2  # it is read at the same state, and not at the successor
DISCOUNTED = 3  # it is multiplied by a quarter
REVERSED_STEPS = 4  # the plan lists the last step first


class Planner:
    """Value iteration with Hoeffding's bonus, but for one ``fault``."""

    def __init__(self, n_states: int, n_actions: int, horizon: int, fault: float) -> None:
        self.horizon, self.fault, self.played = horizon, fault, 1
        self.arrivals, self.paid = np.zeros((n_states, n_actions, n_states)), np.zeros((n_states, n_actions))

    def plan(self) -> Floats:
        counts = self.arrivals.sum(axis=2)
        visits, values, plan = np.maximum(counts, 1), np.zeros(len(counts)), []
        hope = self.paid / visits + self.horizon * np.sqrt(np.log(100 * self.played) / visits)
        for _ in range(self.horizon):
            onward = values[:, None] if self.fault == OWN_STATE else self.arrivals @ values / visits
            weight = {NO_BACKUP: 0, DISCOUNTED: 0.25}.get(int(self.fault), 1)
            plan.append(np.minimum(hope + weight * onward, self.horizon))
            values = plan[-1].max(axis=1)
        return np.array(plan if self.fault == REVERSED_STEPS else plan[::-1])

    def observe(self, episode: Trajectory) -> None:
        self.played += 1
        for state, action, reward, after in zip(*episode, episode.states[1:], strict=False):
            self.arrivals[state, action, after] += 1
            self.paid[state, action] += reward


def _slips(**faults: int) -> dict[str, dict[str, object]]:
    return {name: {"agent": python_agent("planner", Planner, fault=fault)} for name, fault in faults.items()}


_sound = python_agent("planner", Planner, fault=SOUND)
claims = [
    *with_slips(
        optimistic("calibration.agent.optimistic-planner", _sound),
        **_slips(no_backup=NO_BACKUP, own_state=OWN_STATE, discounted=DISCOUNTED, reversed_steps=REVERSED_STEPS),
    ),
    *with_slips(
        sublinear_regret("calibration.agent.learning-planner", _sound, episodes=8000),
        **_slips(own_state=OWN_STATE, reversed_steps=REVERSED_STEPS),
    ),
]

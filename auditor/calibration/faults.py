"""Faults of kinds seen in public implementations, each beside the sound agent that it spoils."""

import numpy as np

from auditor.calibration.answers import with_slips
from auditor.claims.ready_made import conforms, optimistic
from auditor.mdp.model import Floats
from auditor.simulate.python_agents import PythonAgent, python_agent
from auditor.simulate.recordings import Trajectory
from auditor.terms.functions import Max, log, sqrt
from auditor.theory import quantities as q
from auditor.theory.agent import Agent
from auditor.theory.definitions import empirical_variance, next_step, per_visit

# A fault is a number, since an agent's parameters are.
SOUND = 0
PRODUCTS = 1  # the variance of probability times value, in place of the value's
SWAPPED = 2  # the two constants of the bonus
IN_PLACE = 3  # planning edits the model
STALE = 4  # a step's bonus has the count of its last visit
EPISODE_AS_TIME = 5  # the logarithm counts episodes, and not steps

_confidence = log(2 * q.n_states * q.n_actions * ((q.episode - 1) * q.horizon + 1) / q.delta)
specification = Agent(
    "bernstein",
    bonus=2 * sqrt(Max(empirical_variance(next_step), 0) * _confidence * per_visit)
    + 3 * q.horizon * _confidence * per_visit,
)


class Bernstein:
    """What `specification` declares, but for one ``fault``."""

    def __init__(self, n_states: int, n_actions: int, horizon: int, delta: float, fault: float) -> None:
        self.horizon, self.delta, self.fault, self.played = horizon, delta, fault, 0
        self.arrivals, self.paid = np.zeros((n_states, n_actions, n_states)), np.zeros((n_states, n_actions))
        self.seen_at_step = np.ones((horizon, n_states, n_actions))

    def plan(self) -> Floats:
        counts = self.arrivals.sum(axis=2)
        visits = np.maximum(counts, 1)
        model, values, plan = self.arrivals / visits[..., None], np.zeros(len(counts)), []
        time = self.played * (1 if self.fault == EPISODE_AS_TIME else self.horizon) + 1
        confidence = np.log(2 * counts.size * time / self.delta)
        first, second = (3, 2) if self.fault == SWAPPED else (2, 3)
        for step in reversed(range(self.horizon)):
            onward = model @ values
            if self.fault == PRODUCTS:
                spread = (model * values).var(axis=2)
            else:
                spread = (model * (values - onward[..., None]) ** 2).sum(axis=2)
            n = self.seen_at_step[step] if self.fault == STALE else visits
            bonus = first * np.sqrt(spread * confidence / n) + second * self.horizon * confidence / n
            plan.append(
                np.where(counts > 0, np.minimum(self.paid / visits + bonus + onward, self.horizon), self.horizon)
            )
            values = plan[-1].max(axis=1)
            if self.fault == IN_PLACE:
                model[..., values.argmax()] += 1 / visits
                model /= model.sum(axis=2, keepdims=True)
        return np.array(plan[::-1])

    def observe(self, episode: Trajectory) -> None:
        self.played += 1
        for step, (state, action, reward) in enumerate(
            zip(episode.states, episode.actions, episode.rewards, strict=False)
        ):
            self.arrivals[state, action, episode.states[step + 1]] += 1
            self.paid[state, action] += reward
            self.seen_at_step[step, state, action] = self.arrivals[state, action].sum()


class QLearning:
    """Q-learning with Hoeffding's bonus (Jin et al., 2018), with its two weights ``swapped`` or not."""

    def __init__(
        self, n_states: int, n_actions: int, horizon: int, episodes: int, delta: float, swapped: float
    ) -> None:
        self.q = np.full((horizon, n_states, n_actions), float(horizon))
        self.visits, self.horizon, self.swapped = np.zeros_like(self.q), horizon, swapped
        self.confidence = np.log(self.q.size * episodes / delta)

    def plan(self) -> Floats:
        return self.q

    def observe(self, episode: Trajectory) -> None:
        for step, cell in enumerate(zip(range(self.horizon), episode.states, episode.actions, strict=False)):
            self.visits[cell] += 1
            rate = (self.horizon + 1) / (self.horizon + self.visits[cell])
            rate = 1 - rate if self.swapped else rate
            last = step + 1 == self.horizon
            onward = 0 if last else min(self.horizon, self.q[step + 1, episode.states[step + 1]].max())
            bonus = np.sqrt(self.horizon**3 * self.confidence / self.visits[cell])
            self.q[cell] += rate * (episode.rewards[step] + onward + bonus - self.q[cell])


def _bernstein(fault: int) -> PythonAgent:
    return python_agent("bernstein", Bernstein, fault=fault)


_FAULTS = {
    "variance-of-products": PRODUCTS,
    "swapped-constants": SWAPPED,
    "edits-in-place": IN_PLACE,
    "stale-bonus": STALE,
    "episode-as-time": EPISODE_AS_TIME,
}
claims = [
    conforms("calibration.agent.bernstein", _bernstein(SOUND), specification),
    *(
        conforms(f"calibration.agent.bernstein.slip-{name}", _bernstein(fault), specification)
        for name, fault in _FAULTS.items()
    ),
    *with_slips(
        optimistic("calibration.agent.q-learning", python_agent("q-learning", QLearning, swapped=0)),
        swapped_weights={"agent": python_agent("q-learning", QLearning, swapped=1)},
    ),
]

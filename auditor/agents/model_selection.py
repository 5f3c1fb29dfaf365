"""Choosing beta online: Algorithm 3 of "Unpacking Reward Shaping", over beta = 1, 2, 4, ... with separate counts.

That paper spells out neither master. These follow the log-barrier update of CORRAL (Agarwal et al., 2017) without
the smoothing of its stochastic form, and the balancing and elimination of Pacchiano et al. (2020). Neither is
confirmed at its source.
"""

import math
from typing import Any

import numpy as np

from auditor.agents.compiling import compiled
from auditor.agents.shaped_learner import ShapedLearner
from auditor.mdp.model import Floats
from auditor.simulate.python_agents import python_agent
from auditor.simulate.recordings import Trajectory


class Master:
    """An agent that lets one of several learners play each episode. A subclass says which."""

    def __init__(
        self,
        rewards: Floats,
        shaping: Floats,
        episodes: int,
        delta: float,
        ties: str,
        rng: np.random.Generator,
        candidates: float,
        practical: float,
    ) -> None:
        self.rng, self.delta, self.episodes = rng, delta, episodes
        self.horizon = len(shaping)
        self.betas = 2.0 ** np.arange(max(round(candidates), 1))
        self.learners = [ShapedLearner(rewards, shaping, beta, delta, ties, rng, practical) for beta in self.betas]
        self.chosen = 0
        self.begin(len(self.betas))

    def begin(self, count: int) -> None:
        """Set up what the master keeps about its ``count`` learners."""
        raise NotImplementedError

    def choose(self) -> int:
        """The number of the learner that plays next."""
        raise NotImplementedError

    def update(self, share_won: float) -> None:
        """Learn from the chosen learner's return, as a share of the horizon."""
        raise NotImplementedError

    def plan(self) -> dict[str, Any]:
        self.chosen = self.choose()
        return self.learners[self.chosen].plan()

    def observe(self, trajectory: Trajectory) -> None:
        self.learners[self.chosen].observe(trajectory)
        self.update(trajectory.rewards.sum() / self.horizon)


class Corral(Master):
    """It draws the learner. When a learner's chance falls to a new low, its learning rate rises."""

    def begin(self, count: int) -> None:
        self.chances, self.rates = np.full(count, 1 / count), np.full(count, math.sqrt(count / self.episodes))
        self.floors = self.chances / 2

    def choose(self) -> int:
        return int(self.chances[:-1].cumsum().searchsorted(self.rng.random(), "right"))

    def update(self, share_won: float) -> None:
        stepped = log_barrier_step(self.chances, self.rates, self.chosen, (1 - share_won) / self.chances[self.chosen])
        self.chances = stepped + (1 / len(stepped) - stepped) / self.episodes
        fallen = self.chances < self.floors
        if fallen.any():
            self.floors[fallen] = self.chances[fallen] / 2
            self.rates[fallen] *= math.exp(1 / math.log(self.episodes + 1))


class Balancing(Master):
    """A learner is presumed to have regret beta * sqrt(n), in units of H, until its returns show otherwise."""

    def begin(self, count: int) -> None:
        self.plays, self.won, self.active = np.zeros(count), np.zeros(count), np.ones(count, dtype=bool)

    def choose(self) -> int:
        return int(np.where(self.active, self.betas * np.sqrt(self.plays), np.inf).argmin())

    def update(self, share_won: float) -> None:
        self.plays[self.chosen] += 1
        self.won[self.chosen] += share_won
        plays = np.maximum(self.plays, 1)
        means = self.won / plays
        noise = np.sqrt(math.log(2 * len(plays) * self.episodes / self.delta) / (2 * plays))
        self.active &= means + noise + self.betas / np.sqrt(plays) >= (means - noise)[self.active].max()


@compiled
def log_barrier_step(chances: Floats, rates: Floats, chosen: int, loss: float) -> Floats:
    """One step of mirror descent. Bisection finds the shift at which the new chances sum to 1."""
    inverses = 1 / chances
    inverses[chosen] += rates[chosen] * loss
    low, high = min(loss, 0.0), max(loss, 0.0)
    for _ in range(50):
        shift, total = (low + high) / 2, 0.0
        for learner in range(len(chances)):
            total += 1 / max(inverses[learner] - rates[learner] * shift, 1e-300)
        low, high = (shift, high) if total < 1 else (low, shift)
    stepped: Floats = 1 / (inverses - rates * low)
    return stepped / float(stepped.sum())


corral = python_agent("ucbvi-shaped-corral", Corral, candidates=3, practical=0)
balancing = python_agent("ucbvi-shaped-balancing", Balancing, candidates=3, practical=0)

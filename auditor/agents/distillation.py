"""Pseudo-counts by random network distillation (Burda et al., 2019), in the practical shaped bonus.

A predictor learns to copy a fixed random network on the visited pairs, and its error stands in for 1/sqrt(N).
"""

import numpy as np

from auditor.agents.compiling import compiled
from auditor.agents.shaped_learner import ShapedLearner
from auditor.mdp.model import Floats, Integers
from auditor.simulate.python_agents import python_agent
from auditor.simulate.recordings import Trajectory

HIDDEN = 16
OUTPUTS = 4


class Distilled(ShapedLearner):
    """Both networks have one hidden layer. Their input is the state and the action, each one-hot."""

    def __init__(self, rewards: Floats, shaping: Floats, ties: str, rng: np.random.Generator, rate: float) -> None:
        super().__init__(rewards, shaping, beta=1, delta=1, ties=ties, rng=rng, practical=True)
        self.ceiling = np.full(self.ceiling.shape, np.inf)  # only the bonus is shaped
        self.rate = rate
        n_states, n_actions = rewards.shape
        self.targets = _outputs(*_random_network(rng, n_states + n_actions), n_states)
        self.network = _random_network(rng, n_states + n_actions)
        self.first_error = self._errors().mean()

    def novelty(self) -> Floats:
        return np.tile(self._errors() / self.first_error, (len(self.q), 1))

    def observe(self, trajectory: Trajectory) -> None:
        super().observe(trajectory)
        _descend(*self.network, self.targets, trajectory.states, trajectory.actions, self.rate)

    def _errors(self) -> Floats:
        """How far the predictor is from the fixed network; shape (state, action)."""
        return np.asarray(np.sqrt(((_outputs(*self.network, len(self.targets)) - self.targets) ** 2).sum(axis=2)))


def _random_network(rng: np.random.Generator, n_inputs: int) -> tuple[Floats, Floats]:
    """The weights of the two layers."""
    return rng.normal(size=(n_inputs, HIDDEN)), rng.normal(size=(HIDDEN, OUTPUTS)) / np.sqrt(HIDDEN)


@compiled
def _outputs(first: Floats, second: Floats, n_states: int) -> Floats:
    """What the network with these layers gives at each pair; shape (state, action, output)."""
    outputs = np.zeros((n_states, len(first) - n_states, OUTPUTS))
    for state, action, unit in np.ndindex(n_states, len(first) - n_states, HIDDEN):
        hidden = max(first[state, unit] + first[n_states + action, unit], 0)
        for output in range(OUTPUTS):
            outputs[state, action, output] += hidden * second[unit, output]
    return outputs


@compiled
def _descend(first: Floats, second: Floats, targets: Floats, states: Integers, actions: Integers, rate: float) -> None:
    """One gradient step on half the squared error, for each step of the episode."""
    for step in range(len(actions)):
        state, row = states[step], len(targets) + actions[step]
        hidden = np.maximum(first[state] + first[row], 0).reshape(-1, 1)
        error = (hidden * second).sum(axis=0) - targets[state, actions[step]]
        back = rate * (second * error).sum(axis=1) * (hidden[:, 0] > 0)
        second -= rate * hidden * error
        first[state] -= back
        first[row] -= back


distilled = python_agent("ucbvi-shaped-bs-rnd", Distilled, rate="1/100")

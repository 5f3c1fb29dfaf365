"""MVP (Zhang, Ji and Du, 2021), rescaled from returns in [0, 1] to returns in [0, H].

Its three constants are confirmed. The reward term of the bonus and the rule for the mean reward are not, and the
other two terms only in a restatement.
"""

import math
from functools import cached_property

import numpy as np

from auditor.agents.compiling import compiled
from auditor.agents.empirical import PAID, SUCCESSORS, VISITS, Model, counted, empty_model, moments, widened
from auditor.agents.planning import GENERAL, Learner, Limits, Workspace, greedy, in_forms
from auditor.mdp.model import Floats, Integers
from auditor.simulate.recordings import Trajectory

C1 = 460 / 9
C2 = 2 * math.sqrt(2)
C3 = 544 / 9


class Mvp(Learner):
    """A pair's estimates are frozen whenever its count reaches a power of two, and only then is there a new plan."""

    is_stale = True

    @cached_property
    def frozen(self) -> Model:
        """Each pair's part of the model, as it stood at the pair's last refresh."""
        return empty_model(*self.shape[1:])

    @cached_property
    def frozen_rewards(self) -> Floats:
        """The mean reward between each pair's last two refreshes; shape (state, action)."""
        return np.zeros(self.shape[1:])

    def update(self) -> None:
        if self.is_stale:
            logarithm = math.log(2 / self.delta)
            _plan(self.frozen, self.frozen_rewards, logarithm, self.scale, self.limits, self.workspace)
        self.is_stale = False

    def observe(self, trajectory: Trajectory) -> None:
        states, actions, rewards = trajectory
        last_refresh = self.episodes * self.shape[0] / 2
        while len(actions):
            stop = _until_refresh(self.model[VISITS], states, actions, last_refresh)
            self.model = counted(self.model, states[: stop + 2], actions[: stop + 1], rewards[: stop + 1])
            if stop < len(actions):
                self._refresh((states[stop], actions[stop]))
            states, actions, rewards = states[stop + 1 :], actions[stop + 1 :], rewards[stop + 1 :]

    def _refresh(self, pair: tuple[int, int]) -> None:
        model = self.model
        frozen = self.frozen = widened(self.frozen, model[SUCCESSORS].shape[2])
        new_visits = model[VISITS][pair] - frozen[VISITS][pair]
        self.frozen_rewards[pair] = (model[PAID][pair] - frozen[PAID][pair]) / new_visits
        for old, new in zip(frozen, model, strict=True):
            old[pair] = new[pair]
        self.is_stale = True


@compiled
def _until_refresh(visits: Floats, states: Integers, actions: Integers, last_refresh: float) -> int:
    """The first step at which a count reaches a power of two, or the number of steps."""
    counts = visits.astype(np.int64)
    for step in range(len(actions)):
        counts[states[step], actions[step]] += 1
        count = counts[states[step], actions[step]]
        if count & (count - 1) == 0 and count <= max(last_refresh, 1):
            return step
    return len(actions)


@compiled
def _plan(frozen: Model, rewards: Floats, logarithm: float, scale: float, limits: Limits, workspace: Workspace) -> None:
    """Optimistic value iteration on the frozen estimates."""
    reward_span, spans, caps = limits
    ties, q, values, _, policy = workspace
    for step in range(len(q) - 1, -1, -1):
        for state in range(q.shape[1]):
            for action in range(q.shape[2]):
                onward, _, variance, _, _ = moments(frozen, state, action, values, values, step)
                reward, visits = rewards[state, action], frozen[VISITS][state, action]
                rate = logarithm / max(visits, 1)
                bonus = C1 * math.sqrt(variance * rate) + C2 * math.sqrt(max(reward_span * reward * rate, 0))
                bonus += C3 * max(spans[step], 1) * rate
                q[step, state, action] = min(reward + onward + scale * bonus, caps[step]) if visits else caps[step]
            best = greedy(q, step, state, ties)
            policy[step, state], values[step, state] = best, q[step, state, best]


mvp, mvp_general, mvp_uniform = in_forms("mvp", Mvp, published=GENERAL)

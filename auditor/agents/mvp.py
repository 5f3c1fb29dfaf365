"""MVP (Zhang, Ji and Du, 2021), rescaled from returns in [0, 1] to returns in [0, H].

Its three constants are confirmed. The reward term of the bonus and the rule for the mean reward are not, and the
other two terms only in a restatement.
"""

import math
from functools import cached_property
from typing import Any

import numpy as np

from auditor.agents.empirical import GENERAL, Learner, Model, compiled, counted, empty_model, greedy, in_forms, moments
from auditor.mdp.model import Floats, Integers
from auditor.simulate.recordings import Trajectory

C1, C2, C3 = 460 / 9, 2 * math.sqrt(2), 544 / 9


class Mvp(Learner):
    """A pair's estimates are frozen whenever its count reaches a power of two, and only then is there a new plan."""

    is_stale = True

    @cached_property
    def frozen(self) -> list[Any]:
        """A model's arrays, with the mean reward since the last refresh in place of the sum of squares."""
        return list(empty_model(*self.shape[1:]))

    def plan(self) -> dict[str, Any]:
        if self.is_stale:
            limits = self.reward_span, self.spans, self.caps
            _plan(
                tuple(self.frozen),
                math.log(2 / self.delta),
                self.scale,
                *limits,
                self.ties,
                self.q,
                self.upper,
                self.policy,
            )
        self.is_stale = False
        return self.tables

    def observe(self, trajectory: Trajectory) -> None:
        states, actions, rewards = trajectory
        last_refresh = self.episodes * self.shape[0] / 2
        while len(actions):
            stop = _until_refresh(self.model[0], states, actions, last_refresh)
            self.model = counted(self.model, states[: stop + 2], actions[: stop + 1], rewards[: stop + 1])
            if stop < len(actions):
                self._refresh((states[stop], actions[stop]))
            states, actions, rewards = states[stop + 1 :], actions[stop + 1 :], rewards[stop + 1 :]

    def _refresh(self, pair: tuple[int, int]) -> None:
        frozen, model, self.is_stale = self.frozen, self.model, True
        frozen[2][pair] = (model[1][pair] - frozen[1][pair]) / (model[0][pair] - frozen[0][pair])
        for part in (4, 5):
            frozen[part] = np.pad(frozen[part], ((0, 0), (0, 0), (0, model[part].shape[2] - frozen[part].shape[2])))
        for part in (0, 1, 3, 4, 5):
            frozen[part][pair] = model[part][pair]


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
def _plan(
    frozen: Model, iota: float, scale: float, reward_span: float, spans: Floats, caps: Floats, ties: Integers,
    q: Floats, values: Floats, policy: Integers,
) -> None:  # fmt: skip
    for step in range(len(q) - 1, -1, -1):
        for state in range(q.shape[1]):
            for action in range(q.shape[2]):
                onward, _, spread, _, _ = moments(frozen, state, action, values, values, step)
                reward, rate = frozen[2][state, action], iota / max(frozen[0][state, action], 1)
                bonus = C1 * math.sqrt(spread * rate) + C2 * math.sqrt(max(reward_span * reward * rate, 0))
                bonus += C3 * max(spans[step], 1) * rate
                estimate = min(reward + onward + scale * bonus, caps[step])
                q[step, state, action] = estimate if frozen[0][state, action] else caps[step]
            policy[step, state] = greedy(q, step, state, ties)
            values[step, state] = q[step, state, policy[step, state]]


mvp, mvp_general, mvp_uniform = in_forms("mvp", Mvp, published=GENERAL)

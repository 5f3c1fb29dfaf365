"""An MDP as a Gymnasium environment, for a library that owns its loop."""

from collections.abc import Callable
from typing import Any

import gymnasium

from auditor.errors import InputError
from auditor.simulate.session import Session

# Enough for an environment checker, and too few to learn from.
MOST_TRIAL_STEPS = 30


class AuditedEnv(gymnasium.Env):  # type: ignore[misc]
    """Observations are states, and an episode is truncated after ``horizon`` steps. The model stays hidden.

    A few steps may be taken before `watch`, or be abandoned in the first episode. They are no part of the run.
    """

    def __init__(self, session: Session) -> None:
        self.horizon, n_states, n_actions = session.shape
        self.observation_space = gymnasium.spaces.Discrete(n_states)
        self.action_space = gymnasium.spaces.Discrete(n_actions)
        self.action_space.seed(session.seed)
        self._session, self._step, self._state = session, self.horizon, 0
        self._read: Callable[[], Any] | None = None
        self._trial_steps = 0

    def watch(self, read: Callable[[], Any]) -> None:
        """``read`` returns the learner's Q or policy. It is called once an episode, at the first step."""
        if self._read is None and self._step:
            self._step = self.horizon
        self._read = read

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[int, dict[str, Any]]:
        """The audit chooses the outcomes, so ``seed`` sets only `np_random`."""
        super().reset(seed=seed)
        if self._read and 0 < self._step < self.horizon:
            self._trial_steps += self._step
            if self._session.played or self._trial_steps > MOST_TRIAL_STEPS:
                raise InputError(f"it reset the environment after {self._step} of {self.horizon} steps")
        self._step, self._state = 0, self._session.start()
        return self._state, {}

    def step(self, action: Any) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if self._read is None:
            self._trial_steps += 1
        if self._step == self.horizon or self._trial_steps > MOST_TRIAL_STEPS:
            raise InputError(f"it must call env.{'reset()' if self._read else 'watch(...)'} before env.step(...)")
        if not 0 <= int(action) < self.action_space.n:
            raise InputError(f"there is no action {action}")
        if self._read and self._step == 0:
            self._session.announce(self._read())
        self._state, reward = self._session.move(self._step, self._state, int(action))
        self._step += 1
        is_over = self._step == self.horizon
        if self._read is None:  # checkers refuse a truncation at the first step, as H = 1 would give
            return self._state, reward, is_over, False, {}
        if is_over:
            self._session.finish()
        return self._state, reward, False, is_over, {}

    def __deepcopy__(self, memo: Any) -> "AuditedEnv":
        """Libraries copy their environment, and a copy would play unobserved."""
        return self

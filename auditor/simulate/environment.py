"""An MDP as a Gymnasium environment, for a library that owns its loop."""

from collections.abc import Callable
from typing import Any

import gymnasium

from auditor.errors import InputError
from auditor.simulate.session import Session


class AuditedEnv(gymnasium.Env):  # type: ignore[misc]
    """Observations are states, and an episode is truncated after ``horizon`` steps. The model stays hidden."""

    def __init__(self, session: Session) -> None:
        self.horizon, n_states, n_actions = session.shape
        self.observation_space = gymnasium.spaces.Discrete(n_states)
        self.action_space = gymnasium.spaces.Discrete(n_actions)
        self.action_space.seed(session.seed)
        self._session, self._step, self._state = session, self.horizon, 0
        self._read: Callable[[], Any] | None = None

    def watch(self, read: Callable[[], Any]) -> None:
        """``read`` returns the learner's Q or policy. It is called once an episode, at the first step."""
        self._read = read

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[int, dict[str, Any]]:
        """The audit chooses the seed, so that a library's own has no effect."""
        if 0 < self._step < self.horizon:
            raise InputError(f"it reset the environment after {self._step} of {self.horizon} steps")
        self._step, self._state = 0, self._session.start()
        return self._state, {}

    def step(self, action: Any) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if self._read is None or self._step == self.horizon:
            raise InputError(f"it must call env.{'reset()' if self._read else 'watch(...)'} before env.step(...)")
        if not 0 <= int(action) < self.action_space.n:
            raise InputError(f"there is no action {action}")
        if self._step == 0:
            self._session.announce(self._read())
        self._state, reward = self._session.move(self._step, self._state, int(action))
        self._step += 1
        if self._step == self.horizon:
            self._session.finish()
        return self._state, reward, False, self._step == self.horizon, {}

    def __deepcopy__(self, memo: Any) -> "AuditedEnv":
        """Libraries copy their environment, and a copy would play unobserved."""
        return self

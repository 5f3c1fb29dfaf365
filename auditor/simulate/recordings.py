"""What passes between a session and an agent that is Python code."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from auditor.mdp.model import Floats, Integers


class Trajectory(NamedTuple):
    """One episode. ``states`` has one entry more than the others, for where the last step led."""

    states: Integers
    actions: Integers
    rewards: Floats


class Recording(NamedTuple):
    """Consecutive episodes. Shapes are (episode, step, state[, action]); a table that was not given has no states."""

    policy: NDArray[np.int32]
    v: Floats
    q: Floats
    trace: NDArray[np.uint64]  # shape (episode, step, part), as in the kernel

    @property
    def plans(self) -> list[NDArray[Any]]:
        return [self.policy, self.v, self.q]

    def part(self, first: int, stop: int) -> "Recording":
        return Recording._make(table[first:stop] for table in self)


class Finished(BaseException):
    """The run is over. It is no `Exception`, so that it passes through a library's own handlers."""

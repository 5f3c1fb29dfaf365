"""Steering: histories that lie inside a good event, and that sampling would never reach.

The environment is steered, so that each pair shows its outcomes in shares of our choice. An event's bounds
narrow as counts grow, so a steered run drifts to the event's edge and then out of it, and the monitors stop
there. The lanes of a trial are steered with different strengths, and so meet the edge at different counts.
"""

from dataclasses import dataclass

import numpy as np

from auditor.mdp.model import Floats


@dataclass(frozen=True)
class Tilt:
    """A steering toward the ``outcome`` with this index, or toward equal shares if there is none.

    The index moves on by the ``scrambling`` times a distribution's first chance, so that pairs lean different ways.
    """

    outcome: int | None
    scrambling: int = 0

    def __call__(self, chances: Floats, lane: int) -> Floats:
        """The first lane sees the target's shares, and each further lane is tilted half as far."""
        count = len(chances)
        if self.outcome is None:
            target = np.full(count, 1 / count)
        else:
            target = np.eye(count)[(self.outcome + int(chances[0] * self.scrambling)) % count]
        return np.asarray(chances + (target - chances) / 2**lane)


TO_EQUAL_SHARES = Tilt(None)
PLAIN_TILTS = (TO_EQUAL_SHARES, Tilt(0), Tilt(-1))
TILTS = (*PLAIN_TILTS, Tilt(3, scrambling=2991), Tilt(4, scrambling=3988))

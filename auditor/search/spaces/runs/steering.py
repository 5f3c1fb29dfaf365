"""Steering: histories that lie inside a good event, and that sampling would never reach.

The environment is steered, so that each pair shows its outcomes in shares of our choice. An event's bounds
narrow as counts grow, so a steered run drifts to the event's edge and then out of it, and the monitors stop
there. The lanes of a trial are steered with different strengths, and so meet the edge at different counts.
"""

from dataclasses import dataclass

import numpy as np

from auditor.mdp.model import Floats

_SCRAMBLING_PRIME = 997


@dataclass(frozen=True)
class Tilt:
    """A steering toward the ``outcome`` with this index, or toward equal shares if there is none.

    If it ``is_scrambled``, the index is mixed with a distribution's chances, so that pairs lean different ways.
    """

    outcome: int | None
    is_scrambled: bool = False

    def __call__(self, chances: Floats, lane: int) -> Floats:
        """The first lane sees the target's shares, and each further lane is tilted half as far."""
        return np.asarray(chances + (self._target(chances) - chances) / 2**lane)

    def _target(self, chances: Floats) -> Floats:
        if self.outcome is None:
            return np.full(len(chances), 1 / len(chances))
        index = self.outcome
        if self.is_scrambled:
            index += int(chances[0] * _SCRAMBLING_PRIME * self.outcome)
        return np.asarray(np.eye(len(chances))[index % len(chances)])


TO_EQUAL_SHARES = Tilt(None)
PLAIN_TILTS = (TO_EQUAL_SHARES, Tilt(0), Tilt(-1))
TILTS = (*PLAIN_TILTS, Tilt(3, is_scrambled=True), Tilt(4, is_scrambled=True))

"""From a coordinate of the unit cube to a number within its bounds, in floats."""

from typing import Any

import numpy as np

from auditor.mdp.model import Floats

# So many powers of ten are usually spanned by a number, by the weights in a row, and by a row's distance from its twin.
DECADES = 4
# The share of each coordinate that maps to its very end, where violations tend to lie.
MARGIN = 0.08


def stretched(share: Floats) -> Floats:
    return np.clip((share - MARGIN) / (1 - 2 * MARGIN), 0, 1)


def between(share: Floats, low: Any, high: Any, decades: Any = DECADES) -> Any:
    """An end that is None is open. With more ``decades``, the values reach further out, and nearer to an end."""
    share = stretched(share)
    if low is not None and high is not None:
        return low + (high - low) / (1 + ((1 - share) / share) ** np.maximum(0.75 * decades, 3))
    if low is None and high is None:
        return np.sinh(2 * decades * (2 * share - 1)) / 10
    spread = 10 ** (decades * (2 * share - 1)) * (share > 0)
    return low + spread if high is None else high - spread


def inward(bound: Floats, decades: Any) -> Any:
    """Give the slight step by which a strict bound is moved inward."""
    return 1e-6 * np.maximum(abs(bound), 10.0 ** (1 - decades))

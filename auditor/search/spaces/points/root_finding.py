"""Solving one equation for one number, to the digits that a case lists. The replay then encloses the exact root."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq

from auditor.mdp.model import Floats
from auditor.numbers.arithmetic import BALLS, FLOATS, YES, as_fraction
from auditor.replay.points import Point
from auditor.replay.roots import LISTED_DIGITS, Definition
from auditor.search.spaces.points.interval import Interval

ZOOMS = 5
POINTS_PER_ZOOM = 513
LARGEST = 1e260
# A longer fraction could not be stored in a counterexample.
MOST_BITS = 990
_DISTANCES = np.concatenate([[0], np.geomspace(1 / LARGEST, LARGEST, 521), np.geomspace(1e-3, 1e3, 241)])


def nearest_root(definition: Definition, values: Mapping[str, Any], interval: Callable[[], Interval]) -> Fraction:
    """Find the root within the ``interval`` that is nearest to the number's value. If none is found, it stays."""
    present: Fraction = values[definition.name]
    if (formula := definition.formula) is not None:
        exact = Point(BALLS, values)(formula)
        if isinstance(value := exact.item(), fmpq):
            return as_fraction(value) if value.height_bits() <= MOST_BITS else present
        root = BALLS.floats(exact).item()
    elif Point(BALLS, values)(definition.premise.holds).item() == YES:
        return present
    else:
        root = _by_changes_of_sign(definition, values, interval())
    if not (root == 0 or 1 / LARGEST < abs(root) < LARGEST):
        return present
    listed = Fraction(f"{root:.{LISTED_DIGITS}g}")
    simple = listed.limit_denominator(1000)
    return simple if abs(simple - listed) * 10 ** (LISTED_DIGITS - 1) <= abs(listed) else listed


def _by_changes_of_sign(definition: Definition, values: Mapping[str, Any], interval: Interval) -> float:
    low = -np.inf if interval.low is None else float(interval.low)
    high = np.inf if interval.high is None else float(interval.high)
    centres = {0.0, *(end for end in (low, high) if np.isfinite(end))}
    grid: Floats = np.unique([centre + side * _DISTANCES for centre in centres for side in (-1, 1)])
    grid = grid[(low <= grid) & (grid <= high)]
    for _ in range(1 + ZOOMS):
        if len(grid) < 2:
            return np.nan
        residuals = Point(FLOATS, {**values, definition.name: grid[:, None]})(definition.residual)[:, 0]
        signs = np.sign(np.broadcast_to(residuals, len(grid)))
        changes = np.flatnonzero((signs[:-1] * signs[1:] <= 0) & (signs[:-1] != signs[1:]))
        if not len(changes):
            return np.nan
        nearest = changes[abs(grid[changes] - float(values[definition.name])).argmin()]
        grid = np.linspace(grid[nearest], grid[nearest + 1], POINTS_PER_ZOOM)
    return float(grid[0])

"""Discounted values, by policy iteration."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from auditor.errors import InputError
from auditor.mdp.chains import Endless
from auditor.mdp.model import MDP
from auditor.mdp.stages import Integers, Values
from auditor.numbers import exact as numbers

# Policy iteration learns of a far reward one step at a time. In floats, so many sweeps go between its steps.
SWEEPS = 50
NEAREST_IN_FLOATS = Fraction(1, 10**7)


@dataclass(frozen=True)
class DiscountedSolution:
    """``value`` is that from the start. ``v`` and ``policy`` have shape (state,)."""

    value: Any
    v: Values
    policy: Integers


def solve_discounted(mdp: MDP, discount: numbers.Number, *, exact: bool = False) -> DiscountedSolution:
    """V* and an optimal policy, whatever the MDP's horizon. Ties go to the lowest action.

    >>> mdp = MDP.from_tables([[["2/3", "1/3"]], [[0, 1]]], [[0], [1]], horizon=1)
    >>> solve_discounted(mdp, "1/2", exact=True).value
    Fraction(1, 2)
    """
    factor = numbers.exact(discount)
    if not 0 <= factor < 1:
        raise InputError(f"the discount must be at least 0 and below 1, not {discount}; without one, use --average")
    model = Endless(mdp, exact)
    fits_floats = 1 - factor >= NEAREST_IN_FLOATS
    if not (exact or fits_floats):
        raise InputError(f"a discount within {float(NEAREST_IN_FLOATS):g} of 1 needs --exact")
    (weight,) = model.lift([factor])

    def backup(values: Values) -> Values:
        return np.asarray(model.rewards + weight * model.stage.expect(values))

    if exact and fits_floats:  # exact steps are slow, so they start from the answer in floats
        policy = solve_discounted(mdp, factor).policy
    else:
        policy = model.among_the_best(model.rewards).argmax(axis=1)
    while True:
        rows, columns, chances = model.moves(policy)
        values = model.fixed_point((rows, columns, chances * weight), model.rewards[model.states, policy])
        best = model.among_the_best(backup(values))
        if best[model.states, policy].all():
            return DiscountedSolution(mdp.at_start(values), values, best.argmax(axis=1))
        if not exact:
            for _ in range(SWEEPS):
                values = backup(values).max(axis=1)
        further = model.improved(policy, model.among_the_best(backup(values)))
        policy = model.improved(policy, best) if np.array_equal(further, policy) else further

"""The lemmas that any proof may cite. Each states itself as a claim does, and is proved when it is first cited."""

from collections.abc import Iterable
from types import ModuleType

from auditor.claims.lemma import Lemma
from auditor.proofs.library import (
    bandits,
    deviations,
    layers,
    matrices,
    means,
    noise,
    numbers,
    runs,
    sums,
    totals,
    variances,
)

MODULES = (numbers, sums, means, variances, matrices, totals, runs, noise, deviations, bandits, layers)


def _stated_in(modules: Iterable[ModuleType]) -> dict[Lemma, ModuleType]:
    """A module may also import a lemma, but only from one before it."""
    homes: dict[Lemma, ModuleType] = {}
    for module in modules:
        for value in vars(module).values():
            if isinstance(value, Lemma):
                homes.setdefault(value, module)
    return homes


LEMMAS = _stated_in(MODULES)
"""Each lemma, with the module that states it."""

"""The manual's names, as plain loops. A draft's source runs on these as it does on auditor.

Nothing in `plain/` imports auditor. Each meaning there comes from the manual and from ordinary mathematics.
"""

from tests.soundness.plain import constructors, laws, matrices, mdp, models, numbers, ranges, runs
from tests.soundness.plain.cases import Case, Place
from tests.soundness.plain.runs import Agent, per_visit

__all__ = ["NAMES", "Agent", "Case", "Place", "per_visit"]

NAMES = {
    name: meaning
    for module in (numbers, ranges, laws, matrices, mdp, runs, models, constructors)
    for name, meaning in module.NAMES.items()
}

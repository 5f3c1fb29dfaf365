"""How the library's first lemmas about runs follow from what the logic says of histories.

No expression can speak of a history, so these derivations are in formulas. A module has its name in the library.
"""

from auditor.proofs.derivations import bandits, deviations, layers, noise, runs, totals
from auditor.proofs.derivations.table import DERIVATIONS

__all__ = ["DERIVATIONS", "bandits", "deviations", "layers", "noise", "runs", "totals"]

"""The tactic that proves a "with probability 1 - delta" claim about samples, or about a run's estimates, unaided."""

from auditor.proofs.concentration.tactic import by_concentration

__all__ = ["by_concentration"]

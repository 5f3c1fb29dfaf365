"""What a written proof imports. The lemmas that it may cite are in `auditor.proofs.library`."""

from auditor.proofs.language.outline import bellman, greedy, left_open
from auditor.proofs.language.writer import ProofWriter, Reasons, cite

__all__ = ["ProofWriter", "Reasons", "bellman", "cite", "greedy", "left_open"]

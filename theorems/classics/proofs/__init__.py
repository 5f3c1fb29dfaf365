"""Written proofs of those statements that the prover does not reach unaided."""

from theorems.classics.proofs import discounted, episodic, sums

__all__ = ["discounted", "episodic", "sums"]

"""The file formats of counterexamples and stored proofs, in every released version."""

"""The proofs, line by line."""

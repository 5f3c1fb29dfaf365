"""Polynomial certificates: each case of a claim becomes a polynomial, which is written as a sum of nonnegative terms.

A certificate is only the plan of a proof. `auditor.proofs.certificates` follows the plan with the rules of the logic.
"""

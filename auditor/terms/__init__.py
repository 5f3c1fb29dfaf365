"""Typed expressions, the table of their operators, and the canonical form that every back end reads."""

"""Sums, chances, martingales and runs in the formulas of the logic, for the tactics and the first lemmas."""

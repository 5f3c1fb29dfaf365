"""The proofs, line by line."""

from theorems.eqo.proofs import counting, events, martingales, regret, widths

__all__ = ["counting", "events", "martingales", "regret", "widths"]

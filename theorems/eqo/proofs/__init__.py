"""The proofs, line by line."""

from theorems.eqo.proofs import counting, events, martingales, pac, regret, sharp, widths

__all__ = ["counting", "events", "martingales", "pac", "regret", "sharp", "widths"]

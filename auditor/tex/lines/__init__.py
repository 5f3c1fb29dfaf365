"""Checking a paper's lines one by one, as a referee does: each from what the paper has said so far.

`survey` lists the relations with their roles. `meaning` reads one as a formula, with unknowns for what it does not
understand. `context` offers the facts that a line may use, and `deciding` gives its status.
"""

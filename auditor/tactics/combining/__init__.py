"""Showing a goal as a sum of facts, each times a weight. It finds the weights that a paper leaves unsaid.

`linear` asks z3 for a case in which the goal fails, with products taken for unknowns. `case` reads the inequalities
that hold in that case, and `multiples` finds weights with which they contradict each other. `tactic` tells z3 those
products, and asks again.
"""

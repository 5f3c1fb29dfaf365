"""Finite MDPs: the model, its solvers, families and files."""

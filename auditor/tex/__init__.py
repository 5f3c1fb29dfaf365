"""A paper's LaTeX: its statements, and their formulas as terms. Nothing in a .tex file is executed."""

"""Runs in floats: the compiled kernel, and agents that are Python code."""

"""Runs of an agent on an MDP."""

"""Bounds on what the next episodes can bring, which let a run leave out work."""

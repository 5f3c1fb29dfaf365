"""Reward shaping, and the three sets of pairs and nodes that a shaping rules out.

A shaping is an estimate of V* that lies above it once multiplied by beta. The rest of the engine reaches this package
through a few hooks: `hooks` for the search, `Example.add_figure` for the judge, and `report.extensions` for the pages.
"""

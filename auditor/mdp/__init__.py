"""Finite MDPs: the model, its solvers, families and file formats.

`stages` and `base` define an MDP. The readers and `constructions` build one, and `lookup` chooses among them.
`model` then defines `MDP`, the class that everything else uses, which has those readers as its constructors.
"""

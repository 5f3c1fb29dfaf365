"""The language of written proofs, in which a line is one of a claim's own expressions.

A script first writes its `outline`, which is plain data, with a `writer`. Then `checking` goes through the outline. It
has each line turned into a formula by `translation`, gathers `known` facts from the `setting` and by `citing`,
and hands both to the prover in `closing`. None of this is trusted: only the rules of the logic make a sequent.
"""

"""The entries of families, such as z[k] or the transitions of an MDP, chosen so that they meet the premises."""

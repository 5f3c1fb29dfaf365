"""From a claim to its finding: the table of strategies, the verdict rule, and the what-if questions."""

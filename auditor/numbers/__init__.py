"""Numbers as they were typed, three arithmetics to compute with them, and polynomials."""

"""From a relation's symbols to a formula of the logic. What is not understood becomes an unknown."""

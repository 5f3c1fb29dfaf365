"""The algorithms, one module each; what the compiled ones share; and the registry that finds them by name."""

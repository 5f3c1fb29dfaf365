"""The studies that the driver runs: each is a quantifier at work on a space."""

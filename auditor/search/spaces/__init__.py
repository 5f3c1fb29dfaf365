"""The spaces of cases. Each can draw a case, move it, grow it and shrink it."""

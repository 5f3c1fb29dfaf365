"""From terms to machine code."""

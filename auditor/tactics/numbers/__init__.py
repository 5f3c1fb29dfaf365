"""The tactics for arithmetic: signs, simplification, polynomials, exp and log, and derivatives."""

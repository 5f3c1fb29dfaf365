"""Points in floats, by the thousand. They only suggest cases, which the optimiser then tries exactly."""

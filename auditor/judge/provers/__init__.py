"""The strategies that look for a proof. Each returns a theorem of the logic, or says why it has none."""

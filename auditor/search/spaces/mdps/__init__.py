"""MDPs, with the parameters and tables that a claim reads."""

"""From the tokens of one formula to a term."""

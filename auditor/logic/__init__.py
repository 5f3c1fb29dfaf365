"""`Theorem`, and the checker and oracles that can make one. This is all that `proved` trusts."""

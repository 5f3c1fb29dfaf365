"""The tactics for sums, products, maxima and sequences."""

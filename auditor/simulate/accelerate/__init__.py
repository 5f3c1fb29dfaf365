"""Ways to do less work in a long run. Each may decline any term."""

"""From the words and formulas of a statement to what it assumes and what it asserts."""

"""A paper that is checked line by line: its source, the work on its lines, and the record of the results."""

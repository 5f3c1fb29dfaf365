"""Claims as data: how they are declared, where they are printed, and where to search."""

"""Points: values for the numbers, distributions and families of a claim."""

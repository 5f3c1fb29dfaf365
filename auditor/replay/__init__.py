"""The exact value of a term on a case. This is all that `refuted` trusts, and it neither searches nor compiles."""

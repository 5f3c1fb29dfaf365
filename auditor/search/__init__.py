"""The search for counterexamples. It knows no claim, and only exact replay or a statistical test confirms one."""

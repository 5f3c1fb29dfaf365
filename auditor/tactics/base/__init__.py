"""What every tactic works with: facts, contexts, polynomials and questions to z3."""

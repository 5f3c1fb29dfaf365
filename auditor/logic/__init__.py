"""Formulas, the rules that derive them, and what a claim means as a formula. `proved` trusts this package.

Read it in this order:

- The language: `sorts`, `formulas` and `notation`.
- What can be derived: `axioms` and `sequents`. Two rules ask an oracle: z3 in `smt_oracle` and `smt_text`, and Arb in
  `enclosures`.
- What a term means: `runs`, `cells`, `built_ins` and `meaning`.
- What a claim means: `statements`, `definedness` and `goals`.
- When a claim is proved: `theorem`.
"""

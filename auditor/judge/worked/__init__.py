"""A counterexample or a certificate, worked out so that a reader can check it by hand."""
